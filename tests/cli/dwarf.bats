#!/usr/bin/env bats
# The forms in which ELF files hold debug information and symbols.
load helpers

# Two parallel regions, on lines 5 and 9, and a thread-local variable.
two_regions() {
	cat >two.c <<-'END'
		void sink(int);
		struct point { int x, y; } origin = { 1, 2 };
		__thread int own;
		void first(void) {
		#pragma omp parallel
			sink(origin.x);
		}
		void second(void) {
		#pragma omp parallel
			sink(own);
		}
	END
}

regions() {
	json '[.Builds[0].Rows[] | select(.Role == "omp-parallel") | "\(.Parents[0]) \(.Source.File):\(.Source.Line)"] | unique | join(", ")' size "$@"
}

# Each source file that has rows.
files() {
	json '[.Builds[0].Rows[].Name | select(endswith(".c"))] | sort | join(" ")' size --by=file "$@"
}

BOTH='first two.c:5, second two.c:9'

@test "an object's DWARF is read however it is compressed or grouped" {
	two_regions
	for flags in -gdwarf-4 -gdwarf-5 '-gdwarf-4 -fdebug-types-section' '-g3 -fdebug-types-section' '-g -gdwarf64' '-g -m32'; do
		# shellcheck disable=SC2086 # a list of words
		gcc -O2 -fopenmp -ffunction-sections $flags -c two.c
		for method in none zlib zlib-gnu zstd; do
			objcopy --compress-debug-sections=$method two.o packed.o
			same "$flags $method $(regions packed.o)" "$flags $method $BOTH"
		done
	done
}

@test "an object's DWARF is relocated for each processor, from plain and from compact relocations" {
	need "$CLANG"
	mkdir src
	echo '__thread int own; int one(void) { return own; }' >src/one.c
	echo 'int other; int two(void) { return other; }' >src/two.c
	for target in x86_64 i686 aarch64 aarch64_be armv7 riscv32 riscv64 mips mips64el powerpc powerpc64le s390x sparcv9; do
		for form in -g '-g -Wa,--crel,--allow-experimental-crel'; do
			[[ $target != mips* || $form = -g ]] || continue
			# shellcheck disable=SC2086 # a list of words
			"$CLANG" --target=$target-linux-gnu -fintegrated-as -O2 $form -c src/one.c src/two.c
			ar rc both.a one.o two.o
			same "$target $form $(files both.a 2>stderr)" "$target $form src/one.c src/two.c"
			is_empty "$(grep 'debug information' stderr)"
		done
	done
}

@test "compact relocations lead from a region to its parent, as plain ones do" {
	need "$CLANG"
	two_regions
	for target in x86_64 i686 aarch64 armv7 riscv64; do
		"$CLANG" --target=$target-linux-gnu -O2 -fopenmp -c two.c -o plain.o
		"$CLANG" --target=$target-linux-gnu -O2 -fopenmp -Wa,--crel,--allow-experimental-crel -c two.c -o compact.o
		contains "$(readelf -SW compact.o)" .crel.text
		same "$("$BUILD_DIRECTORY/tests/details/print" compact.o)" "$("$BUILD_DIRECTORY/tests/details/print" plain.o)"
	done
}

@test "split DWARF is found beside a file that has moved" {
	mkdir made
	cd made
	echo 'int table[100] = { 1 };' >table.c
	gcc -O2 -g -gsplit-dwarf -fdebug-prefix-map="$PWD"=/nowhere -c table.c
	gcc -shared -nostdlib table.o -o table.so
	objcopy --compress-debug-sections=zstd table.so packed.so
	cd "$BATS_TEST_TMPDIR"
	mv made moved
	for file in table.o table.so packed.so; do
		same "$file $(files moved/$file)" "$file table.c"
	done
}

@test "a relocation that cannot be applied gives a warning and no DWARF" {
	two_regions
	gcc -O2 -g -fopenmp -c two.c
	read -r index entries < <(readelf -SW two.o | tr -d '[]' | awk '$2 == ".rela.debug_info" { print $1, $5 }')
	headers=$(readelf -h two.o | awk '/Start of section headers/ { print $5 }')
	cp two.o type.o
	overwrite type.o $((0x$entries + 8)) 0310
	cp two.o encoding.o
	overwrite encoding.o $((headers + 64 * index + 7)) 0140
	for file in type.o encoding.o; do
		same "$(regions $file 2>$file.stderr)" 'first null:null, second null:null'
	done
	contains "$(cat type.o.stderr)" 'the debug information is not used: .debug_info has a relocation of type 200'
	contains "$(cat encoding.o.stderr)" 'the relocations of .debug_info are damaged, or in an unknown encoding'
}

@test "a region that follows a tail call has its own line" {
	printf 'void work(int, int);\n' >tasks.c
	for name in first second third; do
		printf 'void %s(int a) {\n#pragma omp task\n\twork(a, %d);\n}\n' $name ${#name}$((++n)) >>tasks.c
	done
	for level in -O0 -O2 -Os '-O2 -fno-align-functions'; do
		# shellcheck disable=SC2086 # a list of words
		gcc $level -g -fopenmp -c tasks.c
		same "$(json '[.Builds[0].Rows[] | select(.Role == "omp-task") | "\(.Parents[0]):\(.Source.Line)"] | sort | join(" ")' size tasks.o)" \
			'first:3 second:7 third:11'
	done
}

@test "a cold part has the line in its parent, which is not in its name" {
	cat >cold.c <<-'END'
		__attribute__((cold, noreturn)) void fail(int);
		static inline void check(int x) { if (x > 9) fail(x); }
		int direct(int x) {
			if (x < 0)
				fail(1);
			return x;
		}
		int inlined(int x) {
			check(x);
			return x;
		}
	END
	gcc -O2 -g -c cold.c
	gcc -shared cold.o -o cold.so
	osd snapshot cold.so -o cold.json
	for file in cold.o cold.so cold.json; do
		same "$(row direct.cold '"\(.Name) \(.Source.File):\(.Source.Line)"' $file)" 'direct [cold] cold.c:5'
		same "$(row inlined.cold .Source.Line $file)" 9
	done
}

# file_bytes FILE SOURCE
file_bytes() {
	json ".Builds[0].Rows[] | select(.Name == \"$2\") | .ByteSize" size --by=file "$1"
}

@test "code at address 0 is told from the code that the linker dropped" {
	need arm-none-eabi-gcc
	# The dropped function is as large as the one at 0, and comes first.
	echo 'extern volatile int port; int spare = 1; void unused(void) { port--; }' >dropped.c
	echo 'volatile int port; void tick(void) { port++; } void _start(void) { for (;;) tick(); }' >boot.c
	for flags in -gdwarf-4 -gdwarf-5 '-gdwarf-4 -ffunction-sections' '-gdwarf-5 -ffunction-sections'; do
		# shellcheck disable=SC2086 # a list of words
		arm-none-eabi-gcc -mcpu=cortex-m3 -mthumb -O1 $flags -fno-inline -nostdlib -Wl,-Ttext=0,--gc-sections dropped.c boot.c -o a.elf
		contains "$(arm-none-eabi-nm a.elf)" '00000000 T tick'
		same "$(files a.elf)" boot.c
		same "$(file_bytes a.elf boot.c)" "$(($(nm_size a.elf tick) + $(nm_size a.elf _start) + 4))"
	done
}

@test "so is a table at address 0 from the variables that it dropped" {
	need arm-none-eabi-gcc
	echo 'int spare = 1;' >dropped.c
	echo 'void _start(void) { for (;;); } __attribute__((section(".vectors"))) void (*const vectors[8])(void) = { _start };' >boot.c
	echo 'SECTIONS { .text 0 : { KEEP(*(.vectors)) *(.text*) } }' >flash.ld
	arm-none-eabi-gcc -mcpu=cortex-m3 -mthumb -O1 -g -nostdlib -T flash.ld -Wl,--gc-sections dropped.c boot.c -o a.elf
	same "$(files a.elf)" boot.c
}

# with_mini OUTPUT [OBJCOPY_FLAG...]: the library "whole", stripped, with those of its symbols that
# the flags leave in .gnu_debugdata.
with_mini() {
	cat >lib.c <<-'END'
		static volatile int counts[100] = { 1 };
		static int hidden(int x) { return counts[x] * 3; }
		int shown(int x) { return hidden(x); }
	END
	gcc -shared -fPIC lib.c -o whole
	objcopy --only-keep-debug whole mini
	objcopy "${@:2}" mini
	xz -f mini
	objcopy -S --add-section .gnu_debugdata=mini.xz whole "$1"
}

@test "the functions in .gnu_debugdata join the exported ones, and the variables stay missing" {
	need xz
	with_mini lib.so -S --keep-symbol=hidden
	for name in hidden shown; do
		same "$(row $name .ByteSize lib.so 2>stderr)" "$(nm_size whole $name)"
	done
	contains "$(cat stderr)" '.gnu_debugdata has only some symbols'
	run -2 osd gate --rule 'symbol count* bytes <= 1K' lib.so
}

@test "a whole table in .gnu_debugdata gives the rows of the unstripped file" {
	need xz
	with_mini lib.so
	rows='[.Builds[0].Rows[] | [.Name, .Aliases, .ByteSize]]'
	same "$(json "$rows" size lib.so 2>stderr)" "$(json "$rows" size whole)"
	is_empty "$(cat stderr)"
}

@test "a .gnu_debugdata that is cut short or from another build is not used" {
	need xz
	with_mini lib.so
	head -c 200 mini.xz >cut.xz
	objcopy -S --add-section .gnu_debugdata=cut.xz whole cut.so
	gcc -shared -fPIC -O2 lib.c -o other
	objcopy -S --add-section .gnu_debugdata=mini.xz other other.so
	for file in cut.so other.so; do
		is_empty "$(row hidden .ByteSize $file 2>stderr)"
		contains "$(cat stderr)" '.gnu_debugdata is not used'
		contains "$(cat stderr)" 'only exported symbols have rows'
	done
}

@test "a package of split DWARF is read, or a warning says that libdw is too old" {
	need "$CLANG" "llvm-dwp$LLVM_SUFFIX"
	echo 'int table[100] = { 1 };' >table.c
	for version in 4 5; do
		"$CLANG" -O2 -gdwarf-$version -gsplit-dwarf -c table.c
		gcc -shared -nostdlib table.o -o table.so
		"llvm-dwp$LLVM_SUFFIX" table.dwo -o table.so.dwp
		rm table.dwo
		found=$(files table.so 2>stderr)
		if [ -s stderr ]; then
			contains "$(cat stderr)" 'table.so.dwp is not used'
			contains "$(cat stderr)" 'only from elfutils 0.191 on'
			is_empty "$found"
		else
			same "$found" table.c
		fi
	done
}
