# What the command-line tests share. Each test runs in a directory of its own.
# OBJSIZEDIFF is the program under test; tests/run sets it.
# shellcheck disable=SC2154 # bats sets status, output and stderr
bats_require_minimum_version 1.5.0

TESTDATA=$(cd "$BATS_TEST_DIRNAME/../../testdata" && pwd)
export TESTDATA LC_ALL=C

setup() {
	cd "$BATS_TEST_TMPDIR" || return
}

osd() {
	"$OBJSIZEDIFF" "$@"
}

# json FILTER ARGUMENT...: the JSON report through jq, with strings raw and the rest on one line.
json() {
	local filter=$1 report
	shift
	report=$(osd "$@" --report-style=json) || return
	jq -rc "$filter" <<<"$report"
}

# row SYMBOL FILTER ARGUMENT...: a filter over the size report's row for a raw symbol or alias.
row() {
	local symbol=$1 filter=$2
	shift 2
	json ".Builds[].Rows[] | select(.Symbol == \"$symbol\" or any(.Aliases[]; . == \"$symbol\")) | $filter" size "$@"
}

# need PROGRAM...: skips the test unless all are there. CI has them all, so there it fails instead.
need() {
	local program
	for program; do
		command -v "$program" >/dev/null && continue
		[ -z "${TESTS_NEED_EVERYTHING:-}" ] || {
			echo "$program is not installed" >&2
			return 1
		}
		skip "$program is not installed"
	done
}

# The newest LLVM that is installed. LLVM_SUFFIX is "-19" for clang-19, or empty for plain clang.
if [ -z "${LLVM_SUFFIX+set}" ]; then
	LLVM_SUFFIX=$(compgen -c llvm-objdump- | sed -n 's/^llvm-objdump\(-[0-9]*\)$/\1/p' | sort -t- -k2n | tail -n 1)
fi
export LLVM_SUFFIX CLANG=clang$LLVM_SUFFIX CLANGXX=clang++$LLVM_SUFFIX

same() {
	[ "$1" = "$2" ] && return
	printf 'got:\n%s\nwanted:\n%s\n' "$1" "$2" >&2
	return 1
}

contains() {
	[[ $1 == *"$2"* ]] && return
	printf 'got:\n%s\nwhich lacks: %s\n' "$1" "$2" >&2
	return 1
}

lacks() {
	[[ $1 != *"$2"* ]] && return
	printf 'got:\n%s\nwhich has: %s\n' "$1" "$2" >&2
	return 1
}

# refused TEXT ARGUMENT...: status 2, nothing on standard output, and TEXT in the message.
refused() {
	local text=$1
	shift
	run --separate-stderr osd "$@"
	same "$status:$output" 2: && contains "$stderr" "$text"
}

# compile OUTPUT SOURCE [FLAG...]: a C object from text.
compile() {
	gcc -O1 -xc -c - -o "$1" "${@:3}" <<<"$2"
}

# nm_size FILE SYMBOL: the size that the symbol table states.
nm_size() {
	nm -S -t d "$1" | awk -v name="$2" '$4 == name { print $2 + 0; exit }'
}

need_bfd() {
	[ -n "${HAVE_BFD:-}" ] || skip "built without libbfd"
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
