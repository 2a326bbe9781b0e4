# What the command-line tests share. Each test runs in a directory of its own.
# OBJSIZEDIFF is the program under test; tests/run sets it.
#
# A line such as "# bats test_tags=bfd" above a test says where it applies:
#   bfd, no-bfd    only to a build with libbfd, or only to one without it
#   multiarch      only where libopcodes knows other processors than this machine's
#   llvm-demangle  only to a build with LLVM's Demangle library
#   no-sanitizer   only to a build without sanitizers
# shellcheck disable=SC2154 # bats sets status, output and stderr
bats_require_minimum_version 1.8.0

TESTDATA=$(cd "$BATS_TEST_DIRNAME/../../testdata" && pwd)
export TESTDATA LC_ALL=C

setup() {
	cd "$BATS_TEST_TMPDIR" || return
}

# The shell drops the status of a command in "$(...)", in <(...) or early in a pipeline. So the
# helpers note a failure in a file, and the test fails at its end if there is a note.
failure_notes() {
	echo "$BATS_FILE_TMPDIR/failures-${BATS_TEST_NUMBER:-setup}"
}

note_failure() {
	echo "$1" >>"$(failure_notes)"
}

teardown() {
	[ -e "$(failure_notes)" ] || return 0
	cat "$(failure_notes)" >&2
	return 1
}

# osd ARGUMENT...: the program. Any status but 0 fails the test, unless "run -STATUS" asks for it.
osd() {
	local status=0
	"$OBJSIZEDIFF" "$@" || status=$?
	# expected_rc is the variable in which bats's run keeps -STATUS.
	if [ "$status" != 0 ] && [ "$status" != "${expected_rc:-}" ]; then
		note_failure "unexpected status $status from: objsizediff $*"
	fi
	return "$status"
}

# json FILTER ARGUMENT...: the JSON report through jq, with strings raw and the rest on one line.
json() {
	local filter=$1 report
	shift
	report=$(osd "$@" --report-style=json) || return
	[ -n "$report" ] && jq -rc "$filter" <<<"$report" && return
	note_failure "no JSON that suits the filter '$filter' from: objsizediff $*"
	return 1
}

# row SYMBOL FILTER ARGUMENT...: a filter over the size report's row for a raw symbol or alias.
row() {
	local symbol=$1 filter=$2
	shift 2
	json ".Builds[].Rows[] | select(.Symbol == \"$symbol\" or any(.Aliases[]; . == \"$symbol\")) | $filter" size "$@"
}

# need PROGRAM...: skips the test unless all are there.
need() {
	local program
	for program; do
		command -v "$program" >/dev/null || skip "$program is not installed"
	done
}

# The newest LLVM that is installed. LLVM_SUFFIX is "-19" for clang-19, or empty for plain clang.
if [ -z "${LLVM_SUFFIX+set}" ]; then
	LLVM_SUFFIX=$(compgen -c llvm-objdump- | sed -n 's/^llvm-objdump\(-[0-9]*\)$/\1/p' | sort -t- -k2n | tail -n 1)
fi
export LLVM_SUFFIX CLANG=clang$LLVM_SUFFIX CLANGXX=clang++$LLVM_SUFFIX
# For links with LTO: lld cannot read the bitcode of a Clang that is newer than itself.
export LTO_CLANG=${LTO_CLANG:-$CLANG}

# Unless it is told otherwise, an assembler may add a note to what a test has written out in full.
as() {
	command as -mx86-used-note=no "$@"
}

# spell_for_remarkutil FILE...: LLVM 23 renamed the pass that gives frame sizes, and an older
# llvm-remarkutil would pass over them without a word.
spell_for_remarkutil() {
	local version
	version=$("llvm-remarkutil$LLVM_SUFFIX" --version | sed -n 's/.*LLVM version \([0-9]*\).*/\1/p')
	[ "$version" -ge 23 ] || sed -i '/^Pass:/ s/prolog-epilog/prologepilog/' "$@"
}

# same GOT WANTED. Two empty texts do not pass, since two commands that both went wrong give those.
same() {
	[ -n "$2" ] && [ "$1" = "$2" ] && return
	printf 'got:\n%s\nwanted:\n%s\n' "$1" "${2:-(nothing; if that is meant, use is_empty)}" >&2
	return 1
}

is_empty() {
	[ -z "$1" ] && return
	printf 'got:\n%s\nwanted nothing\n' "$1" >&2
	return 1
}

contains() {
	[[ $1 == *"$2"* ]] && return
	printf 'got:\n%s\nwhich lacks: %s\n' "$1" "$2" >&2
	return 1
}

# lacks TEXT PART. An empty text does not pass, since it lacks everything.
lacks() {
	[[ -n $1 && $1 != *"$2"* ]] && return
	printf 'got:\n%s\nwanted some text without: %s\n' "$1" "$2" >&2
	return 1
}

# refused TEXT ARGUMENT...: status 2, nothing on standard output, and TEXT in the message.
refused() {
	local text=$1
	shift
	run --separate-stderr -2 osd "$@" || return
	is_empty "$output" && contains "$stderr" "$text"
}

# compile OUTPUT SOURCE [FLAG...]: a C object from text.
compile() {
	gcc -O1 -Wa,-mx86-used-note=no -xc -c - -o "$1" "${@:3}" <<<"$2"
}

# nm_size FILE SYMBOL: the size that the symbol table states.
nm_size() {
	nm -S -t d "$1" | awk -v name="$2" '$4 == name { print $2 + 0; exit }'
}

# The named rows of a diff whose bytes changed, as sorted lines of NAME=CHANGE.
changes() {
	json '[.InBoth[], .OnlyInA[], .OnlyInB[], .Other[] | {name: (.FunctionName // .Name), by: (.ByteSize[1] - .ByteSize[0])}
		| select(.by != 0 and (.name | startswith("[") | not)) | "\(.name)=\(.by)"] | sort[]' "$@"
}

# Our table equals GNU size's, and the rows add up to it.
agrees_with_size() {
	same "$(osd size "$1" 2>/dev/null)" "$(size --common "$1")" &&
		same "$(json '[.Builds[0].Rows[].ByteSize] | add' size "$1" 2>/dev/null)" "$(size --common -t "$1" | awk 'END { print $4 }')"
}

# section_size FILE SECTION
section_size() {
	"llvm-size$LLVM_SUFFIX" -A "$1" | awk -v name="$2" '$1 == name { print $2 }'
}

# section_offset FILE SECTION
section_offset() {
	echo $((0x$(readelf -SW "$1" | sed 's/^.*\] //' | awk -v name="$2" '$1 == name { print $4 }')))
}

# overwrite FILE OFFSET BYTE...
overwrite() {
	printf %b "$(printf '\\x%02x' "${@:3}")" | dd of="$1" bs=1 seek="$2" conv=notrunc status=none
}
