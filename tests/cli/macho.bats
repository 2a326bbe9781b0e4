#!/usr/bin/env bats
# shellcheck disable=SC2154 # bats sets stderr
load helpers

ARCHES='arm64 x86_64'

setup_file() {
	command -v "$CLANG" "ld64.lld$LLVM_SUFFIX" >/dev/null || return 0
	cd "$BATS_FILE_TMPDIR" && "$TESTDATA/macho/build" "$LLVM_SUFFIX"
}

setup() {
	need "$CLANG" "ld64.lld$LLVM_SUFFIX"
	cd "$BATS_TEST_TMPDIR" && cp -p "$BATS_FILE_TMPDIR"/*{arm64,x86_64,universal}* .
}

llvm() {
	"llvm-$1$LLVM_SUFFIX" "${@:2}"
}

# mac_compile ARCH ARGUMENT...
mac_compile() {
	"$CLANG" "--target=$1-apple-macos12" -O1 -fno-stack-protector -c "${@:2}"
}

# mac_link ARCH ARGUMENT...
mac_link() {
	"ld64.lld$LLVM_SUFFIX" -platform_version macos 12 12 -undefined dynamic_lookup -arch "$@"
}

# Each kind of file that has app.c, for each processor.
programs() {
	echo {app-{arm64,x86_64}.o,{opcodes,chains}-{arm64,x86_64}}
}

# share FILE NAME: the bytes of a row that --owners makes.
share() {
	json "[.Builds[].Rows[] | select(.Name == \"$2\") | .ByteSize] | add" size --owners "$1"
}

# command_field FILE COMMAND FIELD: a number in a load command.
command_field() {
	llvm otool -l "$1" | awk -v command="$2" -v field="$3" '$1 == "cmd" { ours = $2 == command } ours && $1 == field { print $2; exit }'
}

@test "Mach-O: the rows add up to llvm-size's sections, and names lose their underscore" {
	for file in $(programs); do
		same "$(json '[.Builds[0].Rows[].ByteSize] | add' size "$file")" \
			"$(llvm size -A "$file" | awk '/^__/ && !/^__(debug|apple)/ { sum += $2 } END { print sum }')"
		same "$(row table .ByteSize "$file")" 512
		same "$(json '.Builds[0].Sizes.Bss' size "$file")" 400
	done
	same "$(row _Z6castori .Name catch-arm64.dylib)" 'castor(int)'
}

@test "Mach-O: frames are the compiler's, and a jump table is no code" {
	for arch in $ARCHES; do
		for file in "app-$arch.o" "chains-$arch"; do
			same "$(json '[.Builds[0].Rows[] | select(.StackSize != null) | "\(.Name) \(.StackSize)"] | sort[]' size "$file")" \
				"$(awk '{ sub(/.*:/, "", $1); print $1, $2 }' "app-$arch.su" | sort)"
		done
	done
	local instructions
	instructions=$(mac_compile x86_64 -S "$TESTDATA/macho/app.c" -w -o - | sed -n '/^_choose:/,/cfi_endproc/p' | grep -c $'^\t[a-z]')
	contains "$(llvm objdump --macho --data-in-code chains-x86_64)" JUMP_TABLE32
	same "$(row choose .InstCount app-x86_64.o) $(row choose .InstCount chains-x86_64)" "$instructions $instructions"
}

@test "Mach-O: an x86 function has neither its padding as bytes nor its data as instructions" {
	mac_compile x86_64 -xassembler - -o f.o <<-'EOF'
		_f: jmp 1f
		.data_region
		.long 0x50505050
		.end_data_region
		1: ret
		.p2align 4
		_g: .byte 0xeb, 0x90
		.p2align 4, 0x90
		_h: ret
		.zero 6
	EOF
	same "$(json '[.Builds[0].Rows[] | select(.Symbol) | [.Name, .ByteSize, .InstCount]] | sort' size f.o)" '[["f",7,2],["g",2,1],["h",7,1]]'
}

@test "Mach-O: why follows calls and pointers, in either form of fixups" {
	for file in $(programs); do
		same "$(json '.Rows[0].Path' why leaf "$file")" '["main","greet","leaf"]'
		same "$(json '.Rows[0].UsedBy' why by_pointer "$file")" '["hook"]'
		same "$(json '.Rows[0].Path' why prepare "$file")" '["prepare"]'
	done
}

@test "Mach-O: arm64e's signed pointers are followed" {
	mac_compile arm64e -xassembler - -o signed.o <<-'EOF'
		_target: ret
		.data
		.p2align 3
		.globl _slot
		_slot: .quad _target@AUTH(ia,42)
	EOF
	same "$(json '.Rows[0].Path' why --arch arm64e target signed.o)" '["slot","target"]'
}

@test "Mach-O: what waste finds unreached is what -dead_strip drops" {
	for arch in $ARCHES; do
		mac_link "$arch" -dead_strip "app-$arch.o" -o lean
		same "$(comm -23 <(llvm nm -jU "opcodes-$arch") <(llvm nm -jU lean))" _unused
		same "$(json '[.Unreached[].Name]' waste "chains-$arch")" '["unused"]'
		same "$(json '[.Unreached[].Name]' waste "opcodes-$arch")" '["unused"]'
	done
}

@test "Mach-O: functions whose handlers differ are no twins" {
	for file in catch-{arm64,x86_64}.{o,dylib}; do
		same "$(json '[.Twins[].Names | sort]' waste "$file")" '[["castor(int)","pollux(int)"]]'
	done
}

@test "Mach-O: strings, stubs, slots and unwinding data get owners" {
	local text='a greeting from the program'
	for file in $(programs); do
		same "$(json '.Builds[0].Rows[] | select(.Role == "string") | [.ByteSize, .Parents]' size --owners "$file")" \
			"[$((${#text} + 1)),[\"greet\"]]"
	done
	same "$(share chains-arm64 'puts [import]')" $((12 + 8))
	same "$(share chains-x86_64 'puts [import]')" $((6 + 8))
	same "$(share opcodes-x86_64 'puts [import]')" $((6 + 8 + 10))
	same "$(share app-arm64.o 'greet [unwind]')" 32
	# The two tables of handlers are alike, so each is half of the section.
	same "$(share catch-arm64.o 'first(int) [unwind]')" $((32 + $(section_size catch-arm64.o __gcc_except_tab) / 2))
	for file in catch-{arm64,x86_64}.{o,dylib}; do
		lacks "$(json '.Builds[0].Rows[].Name' size --owners "$file")" '[section __TEXT,__gcc_except_tab]'
	done
	lacks "$(json '.Builds[0].Rows[] | select(.ByteSize > 24) | .Name' size --owners app-x86_64.o)" __eh_frame
}

@test "Mach-O: stack adds up the frames, and does not bound a call of an import" {
	local frame
	frame=$(awk '$1 ~ /:leaf$/ { print $2 }' app-arm64.su)
	for file in app-arm64.o chains-arm64 opcodes-arm64; do
		same "$(json '.Rows[] | select(.Name == "leaf") | [.Depth, .Bounded]' stack "$file")" "[$frame,true]"
		same "$(json '.Rows[] | select(.Name == "greet") | .Gaps[] | [.Name, .Reason]' stack "$file")" '["puts","external"]'
	done
}

@test "Mach-O: explain names the new use, and the gate sees it" {
	mac_compile arm64 -DBIG "$TESTDATA/macho/app.c" -o big.o
	mac_link arm64 -fixup_chains big.o -o big
	same "$(json '.Causes[] | select(.Kind == "new-use") | [.Name, .Through]' explain chains-arm64 big)" '["main",["extra"]]'
	run -1 osd gate --rule 'forbid symbol extra' big
	run -0 osd gate --rule 'forbid symbol extra' --rule 'section __TEXT,__cstring bytes <= 28' chains-arm64
	run -1 osd gate --rule 'forbid symbol puts' chains-arm64
}

@test "Mach-O: DWARF is read in an object, and in a dSYM beside the file or named" {
	local inside='[.Rows[0].Inside[].Name] | sort'
	for arch in $ARCHES; do
		same "$(json "$inside" why leaf "app-$arch.o")" '["cube","leaf"]'
	done
	"dsymutil$LLVM_SUFFIX" --flat chains-arm64 chains-x86_64
	mkdir -p universal.dSYM/Contents/Resources/DWARF
	llvm lipo -create chains-*.dwarf -output universal.dSYM/Contents/Resources/DWARF/universal
	same "$(json "$inside" why --arch x86_64 leaf universal)" '["cube","leaf"]'
	mv universal.dSYM elsewhere.dSYM
	lacks "$(osd why leaf chains-arm64 2>&1)" cube
	same "$(json "$inside" why --debug-file elsewhere.dSYM leaf chains-arm64)" '["cube","leaf"]'
}

@test "Mach-O: a stripped file keeps its functions' sizes, and no rule on symbols passes" {
	for arch in $ARCHES; do
		llvm strip -x "chains-$arch" -o stripped
		same "$(row main .ByteSize stripped)" "$(row main .ByteSize "chains-$arch")"
		run -2 osd gate --rule 'forbid symbol leaf' stripped
		contains "$output" 'local symbols are stripped'
	done
	mac_compile arm64 -xc - -o data.o <<<'int first = 1; static int hidden[9] = { 1 }; int *get(void) { return hidden; }'
	mac_link arm64 -dylib -x data.o -o data.dylib
	run -2 osd gate --rule 'forbid symbol hidden' data.dylib
}

@test "Mach-O: a dSYM gives a stripped file its symbols, unless its UUID differs" {
	mkdir -p build/Foo.app
	"dsymutil$LLVM_SUFFIX" chains-arm64 -o build/Foo.app.dSYM
	llvm strip chains-arm64 -o build/Foo.app/Foo
	same "$(row leaf .ByteSize build/Foo.app/Foo)" "$(row leaf .ByteSize chains-arm64)"
	same "$(json '.Builds[0].Sizes' size build)" "$(json '.Builds[0].Sizes' size chains-arm64)"
	llvm strip opcodes-arm64 -o build/Foo.app/Foo
	contains "$(osd size build/Foo.app/Foo 2>&1)" 'that of another build'
	refused 'is not from this build' size --debug-file build/Foo.app.dSYM build/Foo.app/Foo
}

@test "Mach-O: slices are kept apart, and --arch picks one by either name" {
	for file in universal universal.a; do
		same "$(json '[.Builds[].Rows[] | select(.Symbol == "leaf") | .Arch] | sort' size "$file")" '["AArch64","x86-64"]'
		same "$(json '[.Rows[].Path | length]' why 'leaf*' "$file")" '[3,3]'
	done
	same "$(row leaf .ByteSize --arch x86_64 universal.a)" "$(row leaf .ByteSize app-x86_64.o)"
	same "$(row leaf .ByteSize --arch aarch64 universal)" "$(row leaf .ByteSize chains-arm64)"
	is_empty "$(changes --arch arm64 chains-arm64 universal)"
	same "$(json '.OnlyInA + .OnlyInB | map(select(.FunctionName)) | length' --arch arm64:x86_64 universal universal)" 0
	refused 'only for AArch64, x86-64' size --arch armv7 universal
}

@test "Mach-O: a snapshot of a universal file gives the same answers" {
	osd snapshot --full universal -o full.json
	is_empty "$(changes full.json universal)"
	same "$(json .Rows why 'leaf*' full.json)" "$(json .Rows why 'leaf*' universal)"
}

@test "Mach-O: a 32-bit file gives bytes, and says that its references are not read" {
	"$CLANG" --target=armv7-apple-ios9 -O1 -c "$TESTDATA/macho/app.c" -o old.o
	same "$(row table .ByteSize old.o)" 512
	contains "$(osd why leaf old.o 2>&1)" 'references are not read in Mach-O files for armv7'
}

@test "Mach-O: a file that is cut short or damaged is refused with the cause" {
	for file in app-arm64.o chains-arm64 opcodes-x86_64 universal universal.a; do
		for length in 20 200 $(($(stat -c %s "$file") - 9)); do
			head -c "$length" "$file" >cut.bin
			refused 'cut.bin: ' size cut.bin
			contains "$stderr" 'cut short'
		done
	done
	# The trie's root gets one child, which is itself.
	overwrite chains-arm64 "$(command_field chains-arm64 LC_DYLD_EXPORTS_TRIE dataoff)" 0 1 0 0
	refused 'the table of exports is cut short or damaged' why main chains-arm64
	overwrite opcodes-arm64 "$(command_field opcodes-arm64 LC_DYLD_INFO_ONLY rebase_off)" 0x22 0 0x60 0xff 0xff 0xff 0x7f
	refused 'the information for the loader is cut short or damaged' why main opcodes-arm64
}

@test "Mach-O: a frame that Apple's Clang probes has its whole size" {
	cat >arm64.s <<-'END'
		.globl _big
		_big: stp x28, x27, [sp, #-32]!
		stp x29, x30, [sp, #16]
		add x29, sp, #16
		mov w9, #0x1260
		adrp x16, ___chkstk_darwin@GOTPAGE
		ldr x16, [x16, ___chkstk_darwin@GOTPAGEOFF]
		blr x16
		sub sp, sp, #1, lsl #12
		sub sp, sp, #0x260
		bl _use
		add sp, sp, #1, lsl #12
		add sp, sp, #0x260
		ldp x29, x30, [sp, #16]
		ldp x28, x27, [sp], #32
		ret
	END
	cat >x86_64.s <<-'END'
		.globl _big
		_big: push %rbp
		mov %rsp, %rbp
		push %rbx
		push %rax
		mov $0x1288, %eax
		call ____chkstk_darwin
		sub %rax, %rsp
		pop %rax
		call _use
		add $0x1288, %rsp
		pop %rbx
		pop %rbp
		ret
	END
	local -A frame=([arm64]=$((32 + 0x1260)) [x86_64]=$((16 + 0x1288)))
	for arch in $ARCHES; do
		"$CLANG" "--target=$arch-apple-macos12" -c "$arch.s" -o big.o
		mac_link "$arch" -dylib big.o -o big.dylib
		for file in big.o big.dylib; do
			same "$(row big '[.StackSize, .DynamicStack]' "$file")" "[${frame[$arch]},false]"
		done
	done
}
