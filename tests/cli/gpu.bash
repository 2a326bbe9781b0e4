# What the tests of GPU inputs share. The files come from testdata/gpu/regenerate.
GPU=$TESTDATA/gpu

# line_of SOURCE TEXT: the number of the line that holds TEXT.
line_of() {
	grep -n -m 1 -F "$2" "$GPU/src/$1" | cut -d: -f1
}

# logged LOG...: "SYMBOL STACK STORES LOADS" for each report, sorted.
logged() {
	awk '/Function properties for/ { name = $NF } /bytes stack frame/ { print name, $1, $5, $9 }' "$@" | sort
}

# reported ARGUMENT...: the same from spills.
reported() {
	json '.Rows[] | "\(.Symbol) \(.StackSize) \(.SpillStores) \(.SpillLoads)"' spills "$@" | sort
}

# spill SYMBOL FILTER ARGUMENT...: a filter over the spills report's rows for a symbol.
spill() {
	json ".Rows[] | select(.Symbol == \"$1\") | $2" spills "${@:3}"
}

# host_object OUTPUT SECTION FILE...: an object with host code, and the files in one section.
host_object() {
	local file
	{
		printf '.text\n.globl host\nhost: .long 0\n.section %s,"a"\n' "$2"
		for file in "${@:3}"; do printf '.balign 8\n.incbin "%s"\n' "$file"; done
	} | gcc -x assembler -c - -o "$1"
}
