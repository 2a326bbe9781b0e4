# PE programs and COFF objects, as MinGW makes them: references, owners and DWARF.
# bats file_tags=bfd
load helpers

# build [COMPILER_FLAG...]: testdata/windows for each processor that libbfd reads, listed in TARGETS.
build() {
	need "$CLANG" "lld-link$LLVM_SUFFIX"
	TARGETS=(x86_64 i686)
	[[ $HAVE_BFD != *multiarch* ]] || TARGETS+=(aarch64)
	for target in "${TARGETS[@]}"; do
		"$TESTDATA/windows/build" "$target" "$@"
	done
}

# why NAME FILTER FILE
why() {
	json ".Rows[0] | $2" why "$1" "$3"
}

# share FILE NAME: the bytes and the parents of a row of --owners.
share() {
	json ".Builds[0].Rows | map(select(.Name == $(jq -Rn --arg name "$2" '$name'))) |
		\"\(map(.ByteSize) | add) \(map(.Parents[]) | unique | join(\",\"))\"" size --owners "$1"
}

# table_offset FILE NAME: where in the file a data directory is.
table_offset() {
	local headers address start offset found
	headers=$("llvm-readobj$LLVM_SUFFIX" --file-headers --sections "$1")
	address=$(awk -v name="$2RVA:" '$1 == name { print $2 }' <<<"$headers")
	while read -r start offset; do
		((start > address)) || found=$((offset + address - start))
	done < <(awk '$1 == "VirtualAddress:" { start = $2 } $1 == "PointerToRawData:" { print start, $2 }' <<<"$headers")
	echo "$found"
}

# spoil FILE OFFSET: a copy, bad, with a huge number there.
spoil() {
	cp "$1" bad
	overwrite bad "$2" 0xf0 0xff 0xff 0x7f
}

@test "PE: references go through slots, thunks, pointers and pseudo-relocations" {
	build
	for file in "${TARGETS[@]/%/.exe}" "${TARGETS[@]/%/.obj}"; do
		same "$file $(why greet '.Uses | sort' "$file")" "$file"' ["state","through_slot"]'
		same "$file $(why first '[.UsedBy, .Uses]' "$file")" "$file"' [["handlers"],["through_thunk"]]'
		same "$file $(why pointer_into_library .Uses "$file")" "$file"' ["imported_data"]'
	done
	same "$(why by_ordinal '[.Path, .Uses]' x86_64.exe)" '[["start","handlers","second","by_ordinal"],["library.dll#7"]]'
}

@test "PE: the entry point, exports, constructors and TLS callbacks are roots" {
	build
	for file in "${TARGETS[@]/%/.exe}"; do
		same "$file $(json '[.Unreached[].Name] | sort' waste "$file")" "$file"' ["_pei386_runtime_relocator","unused"]'
		same "$(why construct .Path "$file") $(why on_thread .Path "$file")" '["construct"] ["on_thread"]'
	done
}

@test "PE: strings, imports, exports and base relocations have owners" {
	build
	for target in "${TARGETS[@]}"; do
		word=8
		[ "$target" != i686 ] || word=4
		same "$(share "$target.obj" '"a greeting from greet"')" "22 greet"
		same "$(share "$target.exe" '"a greeting from greet"')" "22 greet"
		# The lookup entry, the hint, the name and its padding. The slot has a symbol.
		same "$(share "$target.exe" 'through_slot [import]')" "$((word + 2 + 13 + 1)) greet"
		same "$(share "$target.exe" 'handlers [linkage]')" "4 handlers"
		same "$(share "$target.obj" 'construct [linkage]')" "$word construct"
		same "$(json '[.Builds[0].Rows[].ByteSize] | add' size --owners "$target.exe")" \
			"$(size "$target.exe" | awk 'END { print $4 }')"
	done
	# An address, a pointer to the name, an index and the name.
	same "$(share x86_64.exe 'exported [linkage]')" "$((4 + 4 + 2 + 9)) exported"
}

# assemble OUTPUT: an x86-64 object from standard input.
assemble() {
	"$CLANG" --target=x86_64-w64-mingw32 -xassembler -c - -o "$1"
}

@test "PE: the labels and stamps of GNU's tools are no rows" {
	need "$CLANG" "lld-link$LLVM_SUFFIX"
	assemble a.obj <<-'END'
		.globl start, __fu0_data
		start: .byte 0xb8
		__fu0_data: .long 0
		ret
		.section .rdata$zzz, "dr"
		.asciz "GCC: (GNU) 12-win32"
	END
	"lld-link$LLVM_SUFFIX" -entry:start -subsystem:console -debug:symtab a.obj -out:a.exe
	same "$(row start .ByteSize a.exe)" 6
	same "$(json '[.Builds[0].Rows[] | select(.Section | startswith(".rdata")) | .Name, .ByteSize]' size --owners a.obj)" '["[section .rdata]",20]'
}

@test "PE: a big object with more relocations than its section's header can count" {
	need "$CLANG"
	assemble a.obj <<-'END'
		.globl first, last
		first: ret
		last: ret
		.data
		table: .rept 70000
		.quad first
		.endr
		.quad last
		.macro filler
		.section .rdata$\@, "dr"
		.endm
		.rept 66000
		filler
		.endr
	END
	same "$(od -An -tx1 -N4 a.obj)" " 00 00 ff ff"
	same "$(why last .UsedBy a.obj)" '["table"]'
}

@test "PE: i386 unwinds by .eh_frame" {
	need "$CLANG" "lld-link$LLVM_SUFFIX"
	"$TESTDATA/windows/build" i686 -fasynchronous-unwind-tables -fdwarf-exceptions
	# The first entry after the common one is that of the first function.
	name=$("llvm-nm$LLVM_SUFFIX" -n i686.obj | awk 'tolower($2) == "t" { print substr($3, 2); exit }')
	length=$("llvm-dwarfdump$LLVM_SUFFIX" --eh-frame i686.obj | awk '$4 == "FDE" { print $2; exit }')
	same "$(json ".Builds[0].Rows[] | select(.Name == \"$name [unwind]\") | .ByteSize" size --owners i686.obj)" $((4 + 16#$length))
	same "$(share i686.exe "$name [unwind]")" "$((4 + 16#$length)) $name"
}

@test "PE: inlined code is where llvm-symbolizer says, in programs, objects and archives" {
	build -ffunction-sections -gdwarf-5
	for target in "${TARGETS[@]}"; do
		start=$("llvm-nm$LLVM_SUFFIX" "$target.exe" | awk '$3 ~ /^_?greet$/ { print "0x" $1 }')
		bytes=$(seq $((start)) $((start + $(row greet .ByteSize "$target.obj") - 1)) |
			"llvm-symbolizer$LLVM_SUFFIX" --output-style=JSON "--obj=$target.exe" |
			jq -s 'map(select(.Symbol[0].FunctionName == "scramble")) | length')
		[ "$bytes" -gt 0 ]
		"llvm-ar$LLVM_SUFFIX" rc "$target.a" "$target.obj"
		for file in "$target".{exe,obj,a}; do
			same "$file $(why greet '.Inside[] | select(.Name == "scramble") | .ByteSize' "$file")" "$file $bytes"
		done
		contains "$(osd size --by=file "$target.exe")" program.c
	done
}

@test "PE: an OpenMP region has its parent and its line" {
	need "$CLANG"
	printf '%s\n' 'void work(int);' 'void spread(void) {' '#pragma omp parallel' 'work(1);' '}' >a.c
	"$CLANG" --target=x86_64-w64-mingw32 -O1 -g -fopenmp -c a.c -o a.obj
	same "$(json '.Builds[0].Rows[] | select(.Symbol // "" | contains("outlined")) | [.Parents, .Source.Line]' size a.obj)" '[["spread"],3]'
}

@test "PE: explain, renames, the gate and full snapshots" {
	need "$CLANG" "lld-link$LLVM_SUFFIX"
	"$TESTDATA/windows/build" x86_64
	mv x86_64.exe old.exe
	"$TESTDATA/windows/build" x86_64 -Dgreet=welcome
	same "$(json '[.Causes[] | select(.Kind == "renamed") | .Name]' explain old.exe x86_64.exe)" '["welcome"]'
	run -1 osd gate --rule 'forbid symbol through_thunk' old.exe
	osd snapshot --full old.exe >full.json
	same "$(why greet . full.json)" "$(why greet . old.exe)"
	same "$(json '[.Rows[] | select(.Name == "greet") | .Gaps[] | .Name, .Reason]' stack old.exe)" '["through_slot","external"]'
}

@test "PE: damaged tables are refused by name" {
	need "$CLANG" "lld-link$LLVM_SUFFIX"
	"$TESTDATA/windows/build" x86_64
	spoil x86_64.exe "$(table_offset x86_64.exe ImportTable)"
	refused "bad: the import table is cut short or damaged" waste bad
	spoil x86_64.exe $(($(table_offset x86_64.exe ExportTable) + 20))
	refused "bad: the export table is cut short or damaged" waste bad
	spoil x86_64.exe $(($(table_offset x86_64.exe BaseRelocationTable) + 4))
	refused "bad: the table of base relocations is cut short or damaged" waste bad
	relocations=$("llvm-readobj$LLVM_SUFFIX" --sections x86_64.obj | awk '$1 == "PointerToRelocations:" { print $2; exit }')
	for field in 0 4; do
		spoil x86_64.obj $((relocations + field))
		refused "bad: a table of relocations is cut short or damaged" waste bad
	done
}
