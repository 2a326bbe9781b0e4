#!/usr/bin/env bats
# shellcheck disable=SC2016 # the quoted programs are awk's
# --owners: unwinding data and linkage go to the function or variable that they are for.
load helpers

LLD=ld.lld$LLVM_SUFFIX

# listing FILE: what tests/details/print.c says of it. Reports add up an owner's sections.
listing() {
	"$BUILD_DIRECTORY/tests/details/print" "$1" --owners || note_failure "cannot list the details of $1"
}

# needs FILE OWNER: what that owner's unwinding data points to, sorted and on one line.
needs() {
	listing "$1" | awk -F'\t' -v owner="$2" '$1 == "edge" && $2 == "pointer" && $3 == owner && $4 !~ /^(\.|DW\.ref)/ { print $4 }' | sort -u | xargs
}

# owned FILE SECTION: "OWNER=BYTES" for each row that was cut from the sections whose names start
# so, sorted and on one line.
owned() {
	listing "$1" | awk -F'\t' -v start="$2" '$1 == "claim" && index($2, start) == 1 { bytes[$3] += $4 }
		END { for (owner in bytes) print owner "=" bytes[owner] }' | sort | xargs
}

# share FILE SECTION OWNER: one figure of those.
share() {
	owned "$1" "$2" | tr ' ' '\n' | sed -n "s/^$3=//p"
}

# cross TARGET OUTPUT SOURCE [FLAG...]: a C object.
cross() {
	"$CLANG" --target="$1" -O1 -xc -c - -o "$2" "${@:4}" <<<"$3"
}

FUNCTIONS='int other(int);
	int first(int n) { return n + 1; }
	int second(int n) { int a = other(n), b = other(a), c = other(b); return other(a * b) + a + b + c + n; }'

HANDLERS='struct A { virtual ~A(); }; struct B { virtual ~B(); }; struct Guard { ~Guard(); }; void risky();
	extern "C" {
	void cleans() { Guard guard; risky(); }
	int catches() { try { risky(); } catch (A &) { return 1; } catch (B &) { return 2; } catch (...) { return 3; } return 0; }
	void promises() throw(A, B) { risky(); }
	}'

@test "a function owns its entry in .eh_frame and in the index, as readelf lists them" {
	need "$CLANG" "$LLD"
	for target in x86_64 i386 aarch64 aarch64_be riscv64 powerpc mips s390x; do
		cross $target-linux-gnu a.o "$FUNCTIONS" -fPIC -fasynchronous-unwind-tables
		"$LLD" -shared --eh-frame-hdr a.o -o a.so
		for file in a.o a.so; do
			mapfile -t lengths < <(readelf -wf $file 2>/dev/null | awk '$4 == "FDE" { print $2 }')
			same "$(share $file .eh_frame second)" $((0x${lengths[1]} + 4 + $([ $file = a.so ] && echo 8 || echo 0)))
		done
		same "$(owned a.so .eh_frame_hdr)" "first=8 second=8"
	done
}

@test "a common entry goes to a function only if no other uses it" {
	compile one.o 'int only(int n) { return n + 1; }'
	same "$(owned one.o .eh_frame)" "only=$(section_size one.o .eh_frame)"
	compile two.o "$FUNCTIONS"
	common=$((0x$(readelf -wf two.o | awk '$4 == "CIE" { print $2 }') + 4))
	same $(($(share two.o .eh_frame first) + $(share two.o .eh_frame second))) $(($(section_size two.o .eh_frame) - common))
}

@test "a table of handlers is as long as the section that the compiler gives it" {
	need "$CLANGXX" "$LLD"
	for compiler in g++ "$CLANGXX" "$CLANGXX --target="{i386,riscv64,powerpc}-linux-gnu; do
		$compiler -std=c++14 -w -O1 -fPIC -ffunction-sections -xc++ -c - -o a.o <<<"$HANDLERS"
		"$LLD" -shared a.o -o a.so
		for name in catches cleans promises; do
			bytes=$(share a.o .gcc_except_table $name)
			same "$(share a.so .gcc_except_table $name)" "$bytes"
			[ "$compiler" = g++ ] || bytes=$(((bytes + 3) / 4 * 4)) # Clang pads the section
			same "$bytes" "$(section_size a.o .gcc_except_table.$name)"
		done
	done
}

@test "Arm's index and its records go to their functions" {
	need arm-none-eabi-g++ "$CLANGXX" "$LLD"
	for compiler in "arm-none-eabi-g++ -mthumb" "$CLANGXX --target="{armv7-linux-gnueabihf,armebv7-none-eabi}; do
		$compiler -std=c++14 -w -O1 -fPIC -ffunction-sections -xc++ -c - -o a.o <<<"$HANDLERS"
		"$LLD" -shared a.o -o a.so
		wanted=$(for name in catches cleans promises; do echo "$name=$(section_size a.o .ARM.extab.text.$name)"; done | xargs)
		for file in a.o a.so; do
			same "$(owned $file .ARM.extab)" "$wanted"
			same "$(owned $file .ARM.exidx)" "catches=8 cleans=8 promises=8"
		done
	done
}

@test "an entry of Arm's index that the linker made serve two functions is neither's" {
	need "$CLANG" "$LLD"
	cross armv7-none-eabi a.o "int twin(int n) { return n - 1; } $FUNCTIONS" -fPIC -funwind-tables -ffunction-sections
	"$LLD" -shared a.o -o a.so
	same "$(owned a.o .ARM.exidx)" "first=8 second=8 twin=8"
	same "$(owned a.so .ARM.exidx)" "second=8"
}

@test "unwinding data needs its personality routine and the types that it catches" {
	need "$CLANG" "$CLANGXX" "$LLD"
	for compiler in g++ "$CLANGXX --target="{i386-linux-gnu,aarch64-linux-gnu,riscv64-linux-gnu,armv7-linux-gnueabihf}; do
		$compiler -std=c++14 -w -O1 -fPIC -xc++ -c - -o a.o <<<"$HANDLERS"
		"$LLD" -shared a.o -o a.so
		for file in a.o a.so; do
			same "$(needs $file cleans)" __gxx_personality_v0
			same "$(needs $file catches)" '_ZTI1A _ZTI1B __gxx_personality_v0'
		done
	done
	cross armv7-none-eabi a.o "int twin(int n) { return n - 1; } $FUNCTIONS" -fPIC -funwind-tables
	"$LLD" -shared a.o -o a.so
	same "$(needs a.o first) $(needs a.so first)" '__aeabi_unwind_cpp_pr0 __aeabi_unwind_cpp_pr0'
}

@test "SFrame from the assembler, however it is linked" {
	need "$LLD"
	header=28
	compile first.o 'int first(int n) { return n + 1; }' -Wa,--gsframe
	compile second.o 'int first(int); int second(int n) { return first(first(n)) + n; }' -Wa,--gsframe
	first=$(($(section_size first.o .sframe) - header)) second=$(($(section_size second.o .sframe) - header))
	same "$(owned second.o .sframe)" "second=$second"
	for linker in ld.bfd "$LLD"; do
		$linker -e second first.o second.o -o linked
		same "$(owned linked .sframe)" "first=$first second=$second"
	done
}

@test "SFrame of versions 2 and 3" {
	# Rows of 3 and 7 bytes, for a function whose offsets take one byte.
	rows='.byte 0, 0x03, 8,  1, 0x25; .short 300, -16; .byte 0, 0, 0; end:'
	start='.text; .globl f; .type f, @function; f: nop; ret; .size f, 2; .section .sframe, "a"; .short 0xdee2'
	as -o 2.o <<<"$start; .byte 2, 5, 3, 0, -8, 0; .long 1, 2, end - rows, 0, 20
		.long f - ., 2, 0, 2; .byte 0, 0, 0, 0; rows: $rows"
	as -o 3.o <<<"$start; .byte 3, 5, 3, 0, -8, 0; .long 1, 2, end - rows, 0, 16
		.quad f - .; .long 2, 0; rows: .short 2; .byte 0, 0, 0; $rows"
	for version in 2 3; do
		objcopy --rename-section .sframe=.kept $version.o # so that the linker leaves it as it is
		ld -e f $version.o -o $version
		objcopy --rename-section .kept=.sframe $version
	done
	same "$(owned 2 .sframe)" "f=$((20 + 3 + 6))"
	same "$(owned 3 .sframe)" "f=$((16 + 5 + 3 + 6))"
}

@test "a dynamic symbol owns its entry, name, version and hash chains" {
	compile a.o 'int puts(const char *); int table[4] = {1}; int greet(char *s) { return puts(s) + 1; }' -fPIC
	gcc -shared -nostartfiles -Wl,--hash-style=both a.o -o a.so
	same "$(owned a.so .dynsym)" "greet=24 puts=24 table=24"
	same "$(owned a.so .dynstr)" "greet=6 puts=5 table=6"
	same "$(owned a.so .gnu.version)" "greet=2 puts=2 table=2"
	same "$(owned a.so .hash)" "greet=4 puts=4 table=4"
	same "$(owned a.so .gnu.hash)" "greet=4 table=4"
}

# calling COUNT: a function that calls that many imports.
calling() {
	echo "void f1(void), f2(void), f3(void); int caller(void) { $(seq -f 'f%g();' "$1") return 1; }"
}

# stubs_agree TARGET 'COMPILER FLAGS' LINKER...: an import owns what the PLT and its slots grow by
# when one is added.
stubs_agree() {
	local count section step
	for count in 1 2 3; do
		# shellcheck disable=SC2086
		cross "$1" $count.o "$(calling $count)" -fPIC $2
		"${@:3}" -shared $count.o -o $count.so
	done
	step=0
	for section in .plt .plt.sec; do
		step=$((step + $(section_size 3.so $section) + 0 - ($(section_size 2.so $section) + 0)))
	done
	same "$*: $(owned 1.so .plt)" "$*: f1=$step"
	same "$*: $(owned 3.so .plt)" "$*: f1=$step f2=$step f3=$step"
	[ "$3" != ld.gold ] || return 0 # it has a symbol that covers the slots
	step=$(($(section_size 3.so .got.plt) + $(section_size 3.so .got) + 0 - ($(section_size 2.so .got.plt) + $(section_size 2.so .got) + 0)))
	same "$*: $(owned 3.so .got)" "$*: f1=$step f2=$step f3=$step"
}

@test "an import owns its PLT entry and its slot, from every linker" {
	need "$CLANG" "$LLD" ld.gold mold aarch64-linux-gnu-ld arm-none-eabi-ld riscv64-linux-gnu-ld
	for linker in ld.bfd ld.gold "$LLD" mold; do
		stubs_agree x86_64-linux-gnu '' "$linker" -m elf_x86_64
		stubs_agree i386-linux-gnu '' "$linker" -m elf_i386
	done
	stubs_agree x86_64-linux-gnu -fcf-protection ld.bfd -z ibtplt
	stubs_agree x86_64-linux-gnu -fcf-protection "$LLD"
	stubs_agree i386-linux-gnu '-fcf-protection -march=i686' ld.bfd -m elf_i386 -z ibtplt
	for linker in aarch64-linux-gnu-ld "$LLD" mold; do
		stubs_agree aarch64-linux-gnu '' "$linker" -m aarch64linux
	done
	stubs_agree aarch64-linux-gnu -mbranch-protection=standard aarch64-linux-gnu-ld -z pac-plt
	stubs_agree aarch64-linux-gnu -mbranch-protection=standard "$LLD"
	for linker in arm-none-eabi-ld "$LLD" "mold -m armelf_linux_eabi"; do
		# shellcheck disable=SC2086
		stubs_agree armv7-linux-gnueabihf '' $linker
	done
	for linker in riscv64-linux-gnu-ld "$LLD" mold; do
		stubs_agree riscv64-linux-gnu '' "$linker" -m elf64lriscv
	done
}

POINTERS='static int a, b; extern int outside; int inside = 1;
	int *three[] = { &a, &b, &outside }; int read(void) { return inside + outside; }
	__attribute__((constructor)) static void start(void) { a = read(); }'

@test "a relocation goes to what it changes, or to what its slot is for" {
	need "$CLANG" "$LLD"
	for case in x86_64:8:24 i386:4:8 aarch64_be:8:24 armv7:4:8; do
		IFS=: read -r target word entry <<<"$case"
		cross "$target-linux-gnu" a.o "$POINTERS" -fPIC -fno-inline -mno-global-merge -w
		"$LLD" -shared --no-relax -Bsymbolic a.o -o a.so
		same "$(owned a.so .rel)" "inside=$entry outside=$entry start=$entry three=$((3 * entry))"
		same "$(owned a.so .got)" "inside=$word outside=$word"
		same "$(owned a.so .init_array) $(owned a.o .init_array)" "start=$word start=$word"
	done
}

@test "packed relocations" {
	need "$LLD"
	compile a.o 'static int a; int *many[100] = { [0 ... 99] = &a };' -fPIC
	"$LLD" -shared --pack-dyn-relocs=relr a.o -o relr.so
	same "$(owned relr.so .relr.dyn)" "many=$(section_size relr.so .relr.dyn)"
	compile b.o "$POINTERS" -fPIC -fno-inline -w
	"$LLD" -shared --no-relax -Bsymbolic --pack-dyn-relocs=android b.o -o android.so
	same "$(owned android.so .got) $(owned android.so .init_array)" "inside=8 outside=8 start=8"
	same "$(owned android.so .rela.dyn | sed 's/=[0-9]*//g')" "inside outside start three"
}

@test "slots of thread-local variables" {
	source='__thread int shared = 1; static __thread int own = 2; extern __thread int outside;
		int *pick(int n) { return n > 1 ? &shared : n ? &own : &outside; }'
	compile a.o "$source" -fPIC -ftls-model=initial-exec
	ld -shared a.o -o a.so
	same "$(owned a.so .got)" "outside=8 own=8 shared=8"
	compile a.o "$source" -fPIC -mtls-dialect=gnu2
	ld -shared a.o -o a.so
	same "$(owned a.so .got)" "outside=16 own=16 shared=16"
}

@test "a static program's slots and PLT entries" {
	need "$LLD"
	compile a.o 'extern int far; static int plain(void) { return 1; } static void *choose(void) { return plain; }
		int chosen(void) __attribute__((ifunc("choose"))); int _start(void) { return chosen() + far; }' -fPIC -Wa,-mrelax-relocations=no
	compile b.o 'int far = 1;'
	for case in ld.bfd:.plt "$LLD:.iplt"; do
		"${case%:*}" -static --no-relax a.o b.o -o a
		same "$(owned a .got)" "chosen=8 far=8"
		same "$(owned a "${case#*:}")" "chosen=$(section_size a "${case#*:}")"
	done
}

# kernel BUG_ENTRY: an object with two functions and Linux's tables for them.
kernel() {
	as -o kernel.o <<-EOF
		.section .init.text, "ax"; .globl f, g; .type f, @function; .type g, @function
		f: nop; nop; ret; .size f, 3; g: nop; ret; .size g, 2
		.section .orc_unwind_ip, "a"; .long f - ., f + 1 - ., g - ., g + 2 - ., f + 2 - .
		.section .orc_unwind, "a"; .fill 5 * 6, 1, 1
		.section __ex_table, "a"; .long f - ., g - ., 1, g - ., g - ., 1
		.section __bug_table, "a"; .long g - ., name - ., 7; $1
		.section .return_sites, "a"; .long f + 2 - ., g + 1 - .
		.section __ksymtab, "a"; .long g - ., 1f - ., 2f - .
		.section __kcrctab, "a"; .long 0x1234
		.section __ksymtab_strings, "a"; 1: .asciz "g"; 2: .asciz ""
		.section .rodata; name: .asciz "file.c"; .balign 8
		.globl __start___jump_table, __stop___jump_table
		__start___jump_table: .long f - ., f + 1 - .; .quad name - .; __stop___jump_table:
	EOF
	ld -e f kernel.o -o kernel
}

@test "Linux's tables, in a kernel and in a module" {
	kernel '.long g + 1 - ., name - ., 8'
	for file in kernel kernel.o; do
		same "$(owned $file .orc_unwind)" "f=$((3 * 10)) g=$((2 * 10))"
		same "$(owned $file __ex_table)" "f=12 g=12"
		same "$(owned $file __bug_table)" "g=24"
		same "$(owned $file .return_sites)" "f=4 g=4"
		same "$(owned $file __k)" "g=$((12 + 4 + 2))"
	done
	same "$(owned kernel .rodata)" "f=16"
}

@test "a table that fits no known layout stays unowned" {
	kernel '.long name - ., name - ., 8'
	is_empty "$(owned kernel __bug_table)"
}

@test "patchable function entries" {
	compile a.o "$FUNCTIONS" -fPIC -fpatchable-function-entry=2
	ld -shared a.o -o a.so
	same "$(owned a.o __patchable) $(owned a.so __patchable)" "first=8 second=8 first=8 second=8"
}

# bats test_tags=bfd
@test "Windows's function table and unwinding records" {
	need "$CLANG" "$CLANGXX" "lld-link$LLVM_SUFFIX"
	for case in x86_64:12 aarch64:8; do
		target=${case%:*}-windows-gnu entry=${case#*:}
		"$CLANGXX" --target="$target" -std=c++14 -w -O1 -ffunction-sections -xc++ -c - -o a.obj <<<"$HANDLERS"
		cross "$target" b.obj 'int __gxx_personality_seh0(void) { return 1; }' -fno-asynchronous-unwind-tables -fno-unwind-tables
		"lld-link$LLVM_SUFFIX" -lldmingw -entry:catches -subsystem:console -debug:symtab -opt:noref -force:unresolved a.obj b.obj -out:a.exe 2>/dev/null
		for file in a.exe:.rdata a.obj:.xdata; do
			same "$(owned "${file%:*}" .pdata)" "catches=$entry cleans=$entry promises=$entry"
			for name in catches cleans promises; do
				bytes=$(share "${file%:*}" "${file#*:}" $name)
				same $(((bytes + 3) / 4 * 4)) "$(section_size a.obj ".xdata\$$name")"
			done
		done
	done
}

@test "a dynamic symbol whose section index is stale, as BOLT leaves it, goes by its address" {
	compile a.o 'int only(void) { return 1; }' -fPIC
	ld -shared a.o -o a.so
	overwrite a.so $(($(section_offset a.so .dynsym) + 24 + 6)) 1 0
	same "$(owned a.so .dynsym)" only=24
}

@test "a damaged entry stays unowned, and the others keep their owners" {
	compile a.o "$FUNCTIONS" -fPIC
	ld -shared --no-ld-generated-unwind-info a.o -o a.so
	read -r entry _ < <(readelf -wf a.so | grep FDE)
	wanted=$(share a.so .eh_frame second)
	common=$((0x$entry))
	overwrite a.so $(($(section_offset a.so .eh_frame) + 0x$entry + 4)) 255 255 255 127
	same "$(owned a.so .eh_frame)" "second=$((wanted + common))"
}

@test "tables with random damage leave the totals as they are" {
	need "$CLANGXX" "$LLD"
	g++ -std=c++14 -w -O1 -fPIC -Wa,--gsframe -xc++ -c - -o a.o <<<"$HANDLERS"
	ld -shared --eh-frame-hdr --hash-style=both a.o -o x86.so
	"$CLANGXX" --target=armv7-linux-gnueabihf -std=c++14 -w -O1 -fPIC -xc++ -c - -o a.o <<<"$HANDLERS"
	"$LLD" -shared a.o -o arm.so
	RANDOM=1
	for case in x86.so:{.eh_frame,.eh_frame_hdr,.gcc_except_table,.sframe,.gnu.hash,.hash,.plt,.rela.dyn} arm.so:{.ARM.exidx,.ARM.extab}; do
		file=${case%:*} section=${case#*:}
		start=$(section_offset "$file" "$section") size=$(section_size "$file" "$section")
		total=$(size "$file" | awk 'END { print $4 }')
		cp "$file" damaged
		for _ in {1..6}; do
			overwrite damaged $((start + RANDOM % size)) $((RANDOM % 256))
			same "$(json '[.Builds[0].Rows[].ByteSize] | add' size --owners damaged)" "$total"
		done
	done
}
