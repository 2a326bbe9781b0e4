#!/usr/bin/env bats
# LLVM's remark files, held against llvm-remarkutil and against the objects that they describe.
load helpers

REMARKUTIL=llvm-remarkutil$LLVM_SUFFIX
SMALL=$TESTDATA/remarks/small

# count FUNCTION NUMBER and stack FUNCTION NUMBER write one remark.
remark() {
	printf -- '--- !Analysis\nPass: %s\nName: %s\nFunction: %s\nArgs:\n  - %s: %s\n...\n' \
		"$1" "$2" "$4" "$3" "'$5'"
}
count() {
	remark asm-printer InstructionCount NumInstructions "$@"
}
stack() {
	remark prologepilog StackSize NumStackBytes "$@"
}

# With ten functions or fewer, LLVM's order is that of a hash table.
padding() {
	for n in {1..11}; do count "same$n" 5; done
}

agrees() {
	local style
	for style in --report_style=human --report_style=json '--report_style=json --pretty'; do
		# shellcheck disable=SC2086
		cmp <(osd "$@" $style) <("$REMARKUTIL" size-diff "$@" $style) || return
	done
}

figures() {
	json '[.Builds[].Rows[] | [.Symbol, .InstCount, .StackSize]] | sort' size "$@"
}

apple_object() {
	"$CLANG" --target=x86_64-apple-macos11 -O1 -c "$SMALL.c" -o "$@"
}

@test "real remarks give LLVM's bytes, in both forms" {
	need "$CLANGXX" "$REMARKUTIL"
	for level in 1 s; do
		"$CLANGXX" -O$level -g -w -c "$TESTDATA/remarks/sample.cpp" -o $level.o -fsave-optimization-record
		spell_for_remarkutil $level.opt.yaml
		"$REMARKUTIL" yaml2bitstream $level.opt.yaml -o $level.bitstream
	done
	agrees --parser=yaml 1.opt.yaml s.opt.yaml
	agrees --parser=bitstream s.bitstream 1.bitstream
	contains "$(osd 1.opt.yaml s.bitstream)" "most_frequent(std::vector<"
}

@test "repeats, zeroes, lone remarks and quoted names give LLVM's bytes" {
	need "$REMARKUTIL"
	{
		padding
		count twice 1 && count twice 9 && stack only_stack 8 && stack gains_count 16
		count to_zero 4 && stack to_zero 8 && count from_zero 0 && stack from_zero 24
		count gains_stack 3 && count "'it''s: \$x'" 2 && count '"caf\\é\t\"x\""' 2 && count based 010
	} >old
	{
		padding
		count twice 4 && stack only_stack 32 && count gains_count 2 && count zero 0
		count to_zero 0 && stack to_zero 40 && count from_zero 6 && count based 0x10
		count gains_stack 4 && stack gains_stack 8 && count "'it''s: \$x'" 3
	} >new
	agrees --parser=yaml old new
	agrees --parser=yaml new old
	padding >flat
	agrees --parser=yaml flat new
}

@test "frame sizes are read under either name of their pass" {
	{ count f 10 && stack f 72; } >old
	{ count f 10 && remark prolog-epilog StackSize NumStackBytes f 4104; } >new
	same "$(figures new)" '[["f",10,4104]]'
	contains "$(osd --parser=yaml old new)" 'stack byte usage: 4032'
}

@test "--parser=auto takes each file in its own form, and gives LLVM's report" {
	{ count f 1 && count '"é\"x"' 2; } >other
	same "$(osd --parser=auto "$SMALL.v1.bitstream" other)" "$(osd --parser=yaml "$SMALL.opt.yaml" other)"
	same "$(osd --parser=auto other <(cat "$SMALL.v0.bitstream"))" "$(osd --parser=yaml other "$SMALL.opt.yaml")"
	mkdir both
	cp other both/a.opt.yaml
	cp "$SMALL.v1.bitstream" both/b.opt.bitstream
	echo notes >both/notes.txt
	same "$(figures --parser=auto both | jq length)" 4
	compile a.o 'int f(void) { return 1; }'
	refused "a.o: is neither bitstream remarks nor an object that points to some" --parser=auto a.o other
}

@test "without --parser, quoting is undone and a missing figure is unknown" {
	{ count '"é\"x"' 2 && stack "'it''s'" 8; } >file
	same "$(figures file)" '[["it'\''s",null,8],["é\"x",2,null]]'
}

@test "flags are taken as LLVM's users type them" {
	count f 1 >a
	count f 2 >b
	osd --parser=yaml --report_style=json --pretty a b >wanted
	osd size-diff a -parser yaml b -report_style json -pretty=true -o=first
	osd --parser yaml -report-style=json --pretty --o second a - <b
	cmp wanted first
	cmp wanted <(sed 's/"-"/"b"/' second)
}

@test "both container versions say what the YAML says" {
	wanted=$(awk '/^Function:/ { name = $2 } /NumInstructions:/ { print name, $3 }' "$SMALL.opt.yaml" | tr -d "'" | sort)
	for form in opt.yaml v0.bitstream v1.bitstream; do
		same "$(figures "$SMALL.$form" | jq -r '.[] | "\(.[0]) \(.[1])"')" "$wanted"
		same "$(figures "$SMALL.$form")" "$(figures <(cat "$SMALL.opt.yaml"))"
	done
}

@test "an unknown container version is refused by number" {
	# The metadata block follows BLOCKINFO, whose length in words is at byte 8. Its first record
	# starts 8 bytes in, with 3 bits of code and then the version.
	cp "$SMALL.v0.bitstream" future
	words=$(od -An -tu4 -j8 -N4 future)
	overwrite future $((12 + 4 * words + 8)) 074
	refused "future: has remark container version 7" size future
}

@test "a bitstream that is cut anywhere is refused, or between remarks warned of" {
	for form in v0 v1; do
		for ((size = 4; size < $(wc -c <"$SMALL.$form.bitstream") - 100; size += 44)); do
			head -c $size "$SMALL.$form.bitstream" >part
			run "$OBJSIZEDIFF" size part
			[ "$status" = 2 ] || [[ $status == 0 && $output == *"was it cut off?"* ]]
			contains "$output" "part: "
		done
	done
}

@test "the separate form is read from either file, also after a move" {
	need "$CLANG"
	mkdir made
	apple_object text.o -fsave-optimization-record
	apple_object made/code.o -fsave-optimization-record=bitstream
	cp -r made moved
	apple_object made/code.o -DMORE -fsave-optimization-record=bitstream
	same "$(figures moved/code.opt.bitstream)" "$(figures text.opt.yaml)"
	same "$(figures --parser=bitstream moved/code.o)" "$(figures text.opt.yaml)"
	same "$(figures --parser=auto moved/code.o)" "$(figures text.opt.yaml)"
	same "$(figures --parser=bitstream moved)" "$(figures text.opt.yaml)"
	contains "$(osd --parser=bitstream moved/code.o made/code.o)" "== > framed, "
}

@test "a separate file without its own strings is refused" {
	need clang-14 # from version 22 on, Clang keeps the strings in the file
	CLANG=clang-14 apple_object code.o -fsave-optimization-record=bitstream
	CLANG=clang-14 apple_object other.o -O0 -fsave-optimization-record=bitstream
	mv other.o code.o
	refused "does not fit the strings in code.o" size code.opt.bitstream
	rm code.o
	refused "has no string table" size code.opt.bitstream
}

@test "CRLF, a BOM, comments and blank lines change nothing" {
	{ printf '\357\273\277# saved\n\n' && cat "$SMALL.opt.yaml"; } | sed 's/$/\r/' >saved
	same "$(figures saved)" "$(figures "$SMALL.v0.bitstream")"
}

@test "other YAML is not claimed" {
	printf -- '--- !ELF\nFileHeader: {}\n' >object.yaml
	printf -- '---\nPass: yes\n' >settings.yaml
	refused "format not recognised" size object.yaml
	refused "format not recognised" size settings.yaml
}

@test "faults are named with their line" {
	stack f 8 >none
	refused "none: has no instruction-count remarks; compile with -fsave-optimization-record" size none
	{ count f 1 && count g many; } >word
	refused "word:13: expected a number of instructions, at most 2^40, found 'many'" size word
	count f -1 >negative
	refused "negative:6: expected a number" size negative
	count f 1 | sed s/NumInstructions/Total/ >argument
	refused "argument:6: expected the key NumInstructions, found 'Total'" size argument
	remark inline Inlined Callee f g >other
	{ cat other && sed s/Function/Funktion/ other; } >key
	refused "key:11: unexpected key 'Funktion'" size key
	{ cat other && sed 's/^Args:/  Args: [/' other; } >broken
	refused "broken:12: broken YAML" size broken
	{ cat other other && count $'f\377' 1; } >bytes
	refused "bytes:18: broken YAML" size bytes
	refused "give --parser=bitstream" --parser=yaml "$SMALL.v0.bitstream" "$SMALL.opt.yaml"
}

@test "a file that stops inside a remark gives a warning" {
	{ count f 1 && count g 2 | head -n 6; } >short
	contains "$(osd size short 2>&1)" "was it cut off?"
}

@test "a directory counts an inline function once, and each static" {
	need "$CLANGXX"
	mkdir -p tree/sub
	for name in a sub/b; do
		"$CLANGXX" -xc++ -c - -o object.o -foptimization-record-file=tree/$name.opt.yaml <<-END
			inline int shared(int x) { return x + 1; }
			static int own(int x) { return x + 2; }
			namespace n { static int own(int x) { return x + 3; } }
			namespace { int hidden(int x) { return x + 4; } }
			int ${name#*/}(int x) { return shared(x) + own(x) + n::own(x) + hidden(x); }
		END
		mv object.o "${name#*/}.o"
	done
	: >tree/empty.opt.yaml
	remark inline Inlined Callee f g >tree/no-counts.opt.yaml
	ld -r a.o b.o -o linked.o
	same "$(figures tree | jq -r '.[][0]')" "$(nm -j linked.o | sort)"
	rm tree/a.opt.yaml tree/sub/b.opt.yaml
	refused "tree: has no instruction-count remarks" size tree
}

@test "remarks and their object compare as equal" {
	need "$CLANG"
	"$CLANG" --target=x86_64-linux-gnu -O1 -mno-red-zone -c "$SMALL.c" -fsave-optimization-record
	same "$(json '[.InBoth[] | .InstCount[0] == .InstCount[1] and .StackSize[0] == .StackSize[1]], .OnlyInA + .OnlyInB + .Other' small.opt.yaml small.o)" $'[true,true]\n[]'
}

@test "remarks can be gated, and saved as a snapshot" {
	{ count f 10 && stack f 8; } >old
	{ count f 12 && stack f 8; } >new
	osd snapshot old -o old.json
	osd gate --rule 'instrs <= +2' old.json new
	run -1 osd gate --rule 'symbol f instrs <= +10%' old.json new
	refused text gate --rule 'text <= +0' old new
}
