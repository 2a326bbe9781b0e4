#!/usr/bin/env bats
# shellcheck disable=SC2154 # bats sets stderr
load helpers

WORK='int work(int *p, int n) { int s = 0; while (n--) s += *p++ * n; return s; }'

@test "the system's programs, libraries and archives give GNU size's tables" {
	local file
	for file in "$(command -v size)" "$(gcc -print-file-name=libc.so.6)" "$(gcc -print-file-name=libgcc.a)" "$(gcc -print-file-name=crt1.o)"; do
		agrees_with_size "$file"
		same "$(osd size -A "$file" 2>/dev/null)" "$(size --common -A "$file")"
		same "$(osd size -t "$file" "$file" 2>/dev/null)" "$(size --common -t "$file" "$file")"
	done
}

@test "aliases share a row under the strong name, and an absolute symbol has none" {
	as -o a.o <<-'END'
		.globl body, rom_call; .weak irq_a, irq_b
		.type body,@function; .type irq_a,@function; .type irq_b,@function; .type rom_call,@function
		irq_a: body: irq_b: .fill 64,1,0xc3
		.size body,64; .size irq_a,64; .size irq_b,64
		.set rom_call,0x4000; .size rom_call,500
	END
	ld -e body a.o -o a.elf
	same "$(json '.Builds[0].Rows[] | [.Name, .Aliases, .ByteSize]' size a.elf)" '["body",["irq_a","irq_b"],64]'
}

@test "of nested symbols the inner one owns the bytes" {
	as -o a.o <<-'END'
		.type outer,@function; .type table,@object; .type entry,@function
		outer: .fill 10,1,0xc3
		table: .fill 8,1,0xc3; .size table,8
		entry: .fill 4,1,0xc3; .size entry,4
		.fill 5,1,0xc3; .size outer,.-outer
	END
	same "$(json '[.Builds[0].Rows[] | [.Name, .ByteSize, .InstCount]]' size a.o)" '[["outer",15,15],["table",8,null],["entry",4,4]]'
}

@test "a function with no size runs to the next, past its labels; a marker before padding is none" {
	as -o a.o <<-'END'
		.globl first; .type second,@function
		first: .fill 3,1,0xc3
		loop: .fill 4,1,0xc3
		second: .fill 2,1,0xc3; .fill 3,1,0xcc
		.globl text_end; text_end: .fill 50,1,0xcc
	END
	same "$(json '[.Builds[0].Rows[] | [.Name, .ByteSize, .InstCount]]' size a.o)" '[["[section .text]",50,null],["first",7,7],["second",5,2]]'
}

@test "an untyped label before data in code is data" {
	need arm-none-eabi-as
	arm-none-eabi-as -o a.o <<<'.thumb; .globl vectors, reset; vectors: .word 1, 2, 3; reset: bx lr; bx lr'
	same "$(json '[.Builds[0].Rows[] | [.Name, .Kind, .ByteSize, .InstCount]]' size a.o)" '[["vectors","data",12,null],["reset","function",4,2]]'
}

@test "same-named statics stay apart" {
	build() {
		echo "static char buf[$2]; char *uart(void) { return buf; }" >uart.c
		echo "static char buf[$3]; char *spi(void) { return buf; }" >spi.c
		gcc -O1 -shared -fPIC -nostdlib uart.c spi.c -o "$1"
	}
	build old.so 200 300
	build new.so 300 200
	same "$(changes old.so new.so)" $'buf (spi.c)=-100\nbuf (uart.c)=100'
}

@test "thread-locals, COMMON symbols and unnamed strings are all counted" {
	local source='__thread char set[16] = {1}; __thread char zeroed[4096]; char pool[4000];
		const char *_start(void) { set[0] = zeroed[1] + pool[2]; return "0123456789"; }' file
	compile a.o "$source" -fcommon
	gcc -static -nostdlib a.o -o a.elf
	for file in a.o a.elf; do
		agrees_with_size "$file"
		same "$(row set .ByteSize "$file") $(row zeroed .ByteSize "$file") $(row pool .ByteSize "$file")" '16 4096 4000'
		same "$(json '.Builds[0].Rows[] | select(.Name == "[section .rodata]").ByteSize' size "$file")" 11
	done
}

@test "two versions of a symbol are two rows, stripped or not" {
	printf 'V1 { global: get; local: *; }; V2 { global: get; } V1;' >versions
	compile a.o 'int old(int x) { return x; } int new(int x) { return x * x / 3; }
		__asm__(".symver old,get@V1"); __asm__(".symver new,get@@V2");' -fPIC
	gcc -shared -nostdlib -Wl,--version-script=versions,--build-id=none a.o -o full.so
	strip full.so -o bare.so
	same "$(row get@V1 .ByteSize bare.so) $(row get .ByteSize bare.so)" "$(nm_size a.o old) $(nm_size a.o new)"
	is_empty "$(changes full.so bare.so)"
}

@test "folded twins share a row, and unfolding shows as one addition" {
	need "$CLANG" "ld.lld$LLVM_SUFFIX"
	for constant in 7 9; do
		"$CLANG" -O1 -ffunction-sections -xc -c - -o a.o <<<"int aa(int x) { return x * x + 7; } int bb(int x) { return x * x + $constant; }"
		"ld.lld$LLVM_SUFFIX" --icf=all -e aa a.o -o "$constant.elf"
	done
	same "$(row bb .Symbol 7.elf)" aa
	same "$(changes 7.elf 9.elf)" "bb=$(nm_size 9.elf bb)"
}

@test "overlays that share an address keep their own rows" {
	need arm-none-eabi-gcc
	arm-none-eabi-as --defsym TABLE_SIZE=64 "$TESTDATA/firmware/board.s" -o a.o
	arm-none-eabi-ld -T "$TESTDATA/firmware/board.ld" -e reset a.o -o a.elf
	agrees_with_size a.elf
	same "$(row codec .ByteSize a.elf) $(row filter .ByteSize a.elf)" '300 200'
}

# overlays COUNT FLAG...: links a.elf, in which work1, work2... have one address and differing
# frames, and "plain" has an address of its own. Clang states each frame in NAME.su.
overlays() {
	local n sections=
	rm -f work*
	echo 'void use(char *b) {}' >use.c
	echo 'void use(char *); void plain(void) { char b[40]; use(b); }' >plain.c
	for n in $(seq "$1"); do
		echo "void use(char *); __attribute__((section(\".overlay$n\"))) void work$n(void) { char b[${n}00]; use(b); }" >"work$n.c"
		sections+=".overlay$n { *(.overlay$n) } "
	done
	echo "SECTIONS { .text 0x1000 : { *(.text) } OVERLAY 0x8000 : { $sections } }" >link.ld
	"$CLANG" -O1 -fno-pic -fomit-frame-pointer -fstack-usage "${@:2}" -c ./*.c
	"ld.lld$LLVM_SUFFIX" -T link.ld -e plain ./*.o -o a.elf
	same "$(nm a.elf | grep -c '^0*8000 T work')" "$1"
	same "$(row plain .StackSize a.elf)" "$(cut -f2 plain.su)"
}

@test "three overlays at one address each get their own frame" {
	need "$CLANG" "ld.lld$LLVM_SUFFIX"
	for target in x86_64-linux-gnu aarch64-linux-gnu riscv32-unknown-elf; do
		overlays 3 "--target=$target" -funwind-tables -fstack-size-section
		for n in 1 2 3; do
			same "$target $n: $(row "work$n" .StackSize a.elf)" "$target $n: $(cut -f2 "work$n.su")"
		done
	done
}

# No built-in decoder reads PowerPC's prologues, so its frames come only from .stack_sizes or CFI.
# Both go by address, which does not say which overlay is meant.
@test "an overlay whose prologue is not read has an unknown frame, never another's" {
	need "$CLANG" "ld.lld$LLVM_SUFFIX"
	for tables in -fstack-size-section -funwind-tables; do
		for count in 2 3 4 5; do
			overlays "$count" --target=powerpc-linux-gnu -fno-asynchronous-unwind-tables "$tables"
			same "$tables, $count: $(row "work$count" .StackSize a.elf)" "$tables, $count: null"
		done
	done
}

@test "more sections than 16 bits can count" {
	awk 'BEGIN { for (i = 1; i <= 66000; i++) printf ".section .text.f%d,\"ax\"\n.type f%d,@function\nf%d: .fill %d,1,0xc3\n.size f%d,.-f%d\n", i, i, i, i % 7 + 1, i, i }' | as -o a.o
	same "$(osd size a.o)" "$(size a.o)"
	same "$(json '.Builds[0].Rows[] | [.Section, .InstCount]' size --only f65999 a.o)" "[\".text.f65999\",$((65999 % 7 + 1))]"
}

@test "an object merged like a kernel module, and an image linked high like a kernel" {
	compile a.o "$WORK"' __attribute__((section(".init.text"))) int start(void) { return 4; }' -mcmodel=kernel -fno-pic
	compile b.o '__attribute__((section(".data..percpu"))) long counter[4] = {1};'
	ld -r a.o b.o -o module.ko
	ld -e start -Ttext=0xffffffff81000000 --section-start=.data..percpu=0 --emit-relocs module.ko -o kernel
	for file in module.ko kernel; do
		agrees_with_size "$file"
		same "$(row work .ByteSize "$file") $(row counter .ByteSize "$file")" "$(nm_size a.o work) 32"
	done
}

@test "with no section headers the segments are counted, empty ones aside" {
	need "llvm-objcopy$LLVM_SUFFIX"
	compile a.o 'char z[4000]; char d[8] = {1}; void _start(void) { for (;;) z[0] += d[1]; }' -fno-asynchronous-unwind-tables
	echo 'PHDRS { none PT_LOAD; code PT_LOAD; data PT_LOAD; } SECTIONS { . = 0x1000; .text : { *(.text) } :code
		. = 0x3000; .data : { *(.data) } :data .bss : SUBALIGN(8) { *(.bss) } :data }' >link.ld
	ld -T link.ld a.o -o full.elf
	"llvm-objcopy$LLVM_SUFFIX" --strip-sections full.elf bare.elf
	run --separate-stderr -0 json '.Builds[0].Sizes | [.Text, .Data, .Bss >= 4000]' size bare.elf
	same "$output" "[$(nm_size a.o _start),8,true]"
	contains "$stderr" segments
}

# bats test_tags=no-bfd
@test "without libopcodes, other processors get bytes and frames, and unknown counts" {
	need "$CLANG"
	echo 'void use(char *); int work(int n) { char b[200]; use(b); return b[n] + 1; }' >a.c
	"$CLANG" --target=powerpc64le-linux-gnu -O1 -fomit-frame-pointer -funwind-tables -fstack-usage -c a.c
	same "$(row work '[.ByteSize, .InstCount, .StackSize]' a.o)" "[$(nm_size a.o work),null,$(cut -f2 a.su)]"
}

# bats test_tags=bfd,multiarch
@test "other processors, in either byte order, get counts from libopcodes and frames from CFI" {
	need "$CLANG"
	local target
	echo 'void use(char *); int work(int n) { char b[200]; use(b); return b[n] + 1; }' >a.c
	for target in mips-linux-gnu mips64el-linux-gnuabi64 powerpc64le-linux-gnu 'powerpc64-linux-gnu -mabi=elfv1' s390x-linux-gnu; do
		# shellcheck disable=SC2086 # the target may come with a flag
		"$CLANG" --target=$target -O1 -fomit-frame-pointer -funwind-tables -fstack-usage -c a.c
		agrees_with_size a.o
		same "$target $(row work '[.Section, .ByteSize, .InstCount > 5, .StackSize]' a.o)" "$target [\".text\",$(nm_size a.o work),true,$(cut -f2 a.su)]"
	done
}

@test "a frame that CFI gives only in part is unknown" {
	need "$CLANG"
	"$CLANG" --target=mips-linux-gnu -O1 -fno-omit-frame-pointer -funwind-tables -xc -c - -o a.o <<<'void use(char *); void work(int n) { char b[n]; use(b); }'
	same "$(row work .StackSize a.o)" null
}

@test ".stack_sizes gives frames where nothing else does" {
	need "$CLANG"
	echo 'void use(char *); void small(void) { char b[40]; use(b); } void large(void) { char b[900]; use(b); }' >a.c
	"$CLANG" --target=powerpc-linux-gnu -O1 -fno-asynchronous-unwind-tables -fstack-size-section -ffunction-sections -fstack-usage -c a.c
	same "$(row small .StackSize a.o) $(row large .StackSize a.o)" "$(cut -f2 a.su | xargs)"
}

@test "an unknown processor has bytes only, with a warning" {
	compile old.o 'int work(int x) { return x; }'
	compile new.o "$WORK"
	local growth=$(($(nm_size new.o work) - $(nm_size old.o work)))
	for file in old.o new.o; do
		overwrite "$file" 18 0x34 0x12
	done
	same "$(row work '[.InstCount, .StackSize]' new.o)" '[null,null]'
	run --separate-stderr -0 osd old.o new.o
	contains "$stderr" 'no decoder'
	contains "$output" 'instruction count: unknown'
	contains "${output#*Bytes}" "== > work, $growth B"
	refused 'no instruction counts' --strict old.o new.o
	refused unknown gate --rule 'instrs <= 1M' new.o
}

@test "LTO objects are refused, alone or in an archive, and fat ones are read" {
	compile slim.o "$WORK" -flto
	compile fat.o "$WORK" -flto -ffat-lto-objects
	ar rc slim.a fat.o slim.o
	refused -ffat-lto-objects size slim.o
	refused 'slim.a(slim.o)' size slim.a
	agrees_with_size fat.o
	need "$CLANG"
	"$CLANG" -flto -xc -c - -o bitcode.o <<<"$WORK"
	refused 'LLVM bitcode' size bitcode.o
}
