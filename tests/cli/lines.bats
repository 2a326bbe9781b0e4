#!/usr/bin/env bats
# Line tables, in each form that compilers and linkers leave them.
# shellcheck disable=SC2086 # flags are lists of words
load helpers

SAMPLE=$TESTDATA/details/sample.c
LLD=ld.lld$LLVM_SUFFIX

# "FILE:LINE BYTES" for each line that has code.
lines() {
	json '.Builds[0].Rows[] | select(.Name | test(":[0-9]+$")) | "\(.Name | sub(".*/"; "")) \(.ByteSize)"' size --by=line "$1" | sort
}

# The same by llvm-symbolizer, which is asked about every byte of every function.
symbolizer_lines() {
	local start size
	"llvm-nm$LLVM_SUFFIX" -S --defined-only "$1" | awk 'NF == 4 && $3 ~ /^[tT]$/ { print $1, $2 }' | sort -u |
		while read -r start size; do seq $((0x$start)) $((0x$start + 0x$size - 1)); done |
		xargs printf '0x%x\n' | "llvm-symbolizer$LLVM_SUFFIX" --obj="$1" --no-inlines --functions=none |
		awk -F: 'NF && $2 { sub(/.*\//, "", $1); bytes[$1 ":" $2]++ } END { for (line in bytes) print line, bytes[line] }' | sort
}

# agrees CASE FILE
agrees() {
	contains "$(lines "$2")" 'sample.c:12 '
	same "$1 $(lines "$2")" "$1 $(symbolizer_lines "$2")"
}

@test "each version of GCC's line tables gives llvm-symbolizer's bytes for each line" {
	need "llvm-symbolizer$LLVM_SUFFIX" "llvm-nm$LLVM_SUFFIX"
	for flags in -gdwarf-{2,3,4,5} '-g -ffunction-sections' -gdwarf-{4,5}' -gno-as-loc-support '{-gdwarf32,-gdwarf64}; do
		gcc -O2 $flags -shared -nostdlib -fPIC "$SAMPLE" -o a.so
		agrees "$flags" a.so
	done
}

@test "so does each of Clang's, for either width and byte order" {
	need "$CLANG" "$LLD" "llvm-symbolizer$LLVM_SUFFIX" "llvm-nm$LLVM_SUFFIX"
	for flags in x86_64' '{-gdwarf-2,-gdwarf-4,'-gdwarf-5 -gembed-source','-g -gdwarf64',-gline-tables-only} \
		{i686,aarch64_be,powerpc,riscv64}' -g -ffunction-sections'; do
		"$CLANG" --target=${flags/ /-linux-gnu } -O2 -fPIC -c "$SAMPLE" -o a.o
		"$LLD" -shared a.o -o a.so
		agrees "$flags" a.so
	done
}

@test "a file is named from the directory of the compilation, or else in full" {
	mkdir -p project/include project/src elsewhere
	echo 'static inline void near(volatile int *p) { *p = 1; }' >project/include/near.h
	echo 'static inline void far(volatile int *p) { *p = 2; }' >elsewhere/far.h
	printf '#include "near.h"\n#include "far.h"\nvoid f(int *p) { near(p); far(p); }\n' >project/src/f.c
	for flags in -gdwarf-4 -gdwarf-5; do
		(cd project && gcc -O2 $flags -Iinclude "-I$OLDPWD/elsewhere" -c src/f.c -o ../f.o)
		same "$(json '[.Builds[0].Rows[].Name | select(test(":[0-9]+$"))] | sort | join(" ")' size --by=line f.o)" \
			"$PWD/elsewhere/far.h:1 include/near.h:1 src/f.c:3"
	done
}

# Three functions on three lines. The first is the longest, and nothing calls it.
firmware() {
	cat >boot.c <<-'END'
		volatile int port; void unused(void) { port--; port *= 3; port /= 7; port ^= 9; port <<= 2; port %= 11; }
		void tick(void) { port++; }
		void _start(void) { for (;;) tick(); }
	END
	arm-none-eabi-gcc -mcpu=cortex-m3 -mthumb -O1 -ffunction-sections -fno-inline -nostdlib -Wl,--gc-sections "$@" boot.c -o a.elf
	lacks "$(arm-none-eabi-nm a.elf)" unused
}

@test "code at low addresses has its own lines, and not those of dropped code" {
	need arm-none-eabi-gcc
	for flags in -gdwarf-{4,5}' -Wl,-Ttext='{0,8}; do
		firmware $flags
		same "$flags $(lines a.elf)" "$flags boot.c:2 $(nm_size a.elf tick)"$'\n'"boot.c:3 $(nm_size a.elf _start)"
	done
}

@test "code at address 0 has no line if dropped code of its size could be it" {
	need arm-none-eabi-gcc
	echo 'extern volatile int port; void other(void) { port--; }' >same.h
	firmware -g -Wl,-Ttext=0 -include same.h
	contains "$(arm-none-eabi-nm a.elf)" '00000000 T tick'
	same "$(lines a.elf)" "boot.c:3 $(nm_size a.elf _start)"
}

@test "functions that the linker folded have the lines of the one that it kept" {
	need "$LLD"
	printf 'int first(int x) { return x * 77 + 1; }\nint second(int x) { return x * 77 + 1; }\n' >twins.c
	gcc -O1 -g -ffunction-sections -fno-ipa-icf -c twins.c
	contains "$("$LLD" -e first --icf=all --print-icf-sections twins.o -o folded)" 'selected section twins.o:(.text.first)'
	same "$(lines folded)" "twins.c:1 $(nm_size folded first)"
}

@test "a line table with random damage leaves the totals as they are" {
	RANDOM=1
	for flags in -gdwarf-4 -gdwarf-5; do
		gcc -O2 $flags -shared -nostdlib -fPIC "$SAMPLE" -o a.so
		start=$(section_offset a.so .debug_line) size=$(section_size a.so .debug_line)
		total=$(size a.so | awk 'END { print $4 }')
		for i in {0..49}; do
			cp a.so damaged
			overwrite damaged $((start + i)) $((RANDOM % 3 ? RANDOM % 256 : 0)) # in the header
			overwrite damaged $((start + RANDOM % size)) $((RANDOM % 256))
			same "$(json '[.Builds[0].Rows[].ByteSize] | add' size --by=line damaged)" "$total"
		done
	done
}

@test "a row at the very end of a section does not pass to the code after it" {
	cat >two.s <<-'END'
		.file 1 "two.c"
		.section .text.a, "ax"; .type a, @function
		a: .loc 1 1; nop; .loc 1 2 view -0; .size a, .-a
		.section .text.b, "ax"; .type b, @function
		b: nop; nop; .loc 1 3; nop; .size b, .-b
	END
	sed 's/; /\n/g' two.s | as --64 -o two.o
	ld -e 0 two.o -o two
	same "$(lines two)" $'two.c:1 1\ntwo.c:3 1'
}

# in_directory_of LENGTH: the lines of an object whose source is in a directory with so long a name.
in_directory_of() {
	printf '.file 1 "/%0*d/long.c"\n.type f, @function\nf: .loc 1 7\nnop\n.size f, .-f\n' $(($1 - 1)) 0 | as --64 -o a.o
	lines a.o
}

@test "a directory's name may have 4096 bytes" {
	same "$(in_directory_of 4096)" 'long.c:7 1'
	is_empty "$(in_directory_of 4097)"
}
