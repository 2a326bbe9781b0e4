#!/bin/sh
# embed.sh NAME FILE...: prints a C array that holds the files' bytes and a NUL.
set -eu
name=$1
shift
bytes=$(od -An -v -tx1 "$@")
echo "const unsigned char ${name}[] = {"
echo "$bytes" | sed 's/[0-9a-f][0-9a-f]/0x&,/g'
echo '0 };'
