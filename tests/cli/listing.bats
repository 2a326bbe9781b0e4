#!/usr/bin/env bats
# Which rows diff and size list, in which order, and under which names.
load helpers

# The names in a table for people, without its titles and its total.
names() {
	osd "$@" | awk 'NR == 1 { start = index($0, "Name") } !NF { exit } NR > 1 { print substr($0, start) }' | grep -vx Total
}

# function_with NAME FRAME LENGTH: a function in x86-64's assembly.
function_with() {
	printf '.type %s,@function\n%s: sub $%d,%%rsp\n.rept %d\ninc %%eax\n.endr\nadd $%d,%%rsp\nret\n.size %s,.-%s\n' \
		"$1" "$1" "$2" "$3" "$2" "$1" "$1"
}

# In old.o and new.o, "long" is the larger and grows more, and "deep" does both by its frame.
long_and_deep() {
	[ "$(uname -m)" = x86_64 ] || skip "is in x86-64's assembly"
	{ function_with long 8 50 && function_with deep 200 1 && function_with still 24 9; } | as -o old.o
	{ function_with long 16 90 && function_with deep 1000 2 && function_with still 24 9; } | as -o new.o
}

@test "a table gives the bytes of functions too" {
	long_and_deep
	local old new
	old=$(nm_size old.o long) new=$(nm_size new.o long)
	same "$(osd --report-style=table old.o new.o | awk '$NF == "long" { print $1, $2, $3, $5, $6 }')" "$old $new +$((new - old)) +40 +8"
	same "$(names --report-style=table old.o new.o)" $'long\ndeep\n[1 unchanged]'
	same "$(names size --report-style=table new.o)" $'long\nstill\ndeep'
	refused 'explain has no table report' explain --report-style=table old.o new.o
	refused "LLVM's report is human or json" --strict --report-style=table old.o new.o
}

@test "--sort ranks by a metric, before -n keeps the first" {
	long_and_deep
	same "$(names size --sort=stack new.o)" $'deep\nstill\nlong'
	same "$(names --sort=stack -n 1 old.o new.o)" $'deep\n[2 more]'
	same "$(names --sort=INSTRS -n 1 old.o new.o)" $'long\n[2 more]'
	same "$(json '.Builds[0].Rows[0].Name' size --sort=stack -n 1 new.o)" deep
	same "$(osd size --sort=stack --by=section new.o | awk '$NF == ".text" { print $3 }')" 1000
	refused 'new.o: has no figures for --sort=registers' size --sort=registers new.o
	refused 'expected bytes, instrs, stack, registers, spills or smem' size --sort=name new.o
	refused 'does not apply to an html report' --sort=stack --report-style=html old.o new.o
}

@test "--in-region lists what runs in a memory region or is stored there" {
	need arm-none-eabi-ld
	for size in 64 100; do
		arm-none-eabi-as --defsym "TABLE_SIZE=$size" "$TESTDATA/firmware/board.s" -o a.o
		arm-none-eabi-ld -T "$TESTDATA/firmware/board.ld" -e reset a.o -o "$size.elf" -Map "$size.map"
	done
	local in_flash in_ram
	in_flash=$(names size --map 100.map --in-region FLASH 100.elf)
	in_ram=$(names size --map 100.map --in-region ram 100.elf)
	same "$(grep -xE 'reset|table|zeroed' <<<"$in_flash" | xargs)" 'reset table'
	same "$(grep -xE 'reset|table|zeroed' <<<"$in_ram" | xargs)" 'zeroed table'
	same "$(names size --map 100.map --in-region TIGHTLY_COUPLED_MEMORY 100.elf)" $'codec\nfilter'
	local both=(--map 64.map --map 100.map 64.elf 100.elf)
	same "$(changes --in-region RAM "${both[@]}")" table=36
	same "$(names --in-region TIGHTLY_COUPLED_MEMORY "${both[@]}")" '[2 unchanged]'
	same "$(json .Sizes --in-region UNUSED "${both[@]}")" "$(json .Sizes "${both[@]}")"
	refused "100.elf: has no memory region 'ROM'" size --map 100.map --in-region ROM 100.elf
	refused '100.elf: has no memory regions' size --in-region RAM 100.elf
}

@test "short names fold long lists, and still tell all rows apart" {
	g++ -O1 -xc++ -c - -o a.o <<-'END'
		template <class T, int N> struct a_box_with_a_long_name { bool operator<(const a_box_with_a_long_name &) const; };
		template <class T, int N> bool a_box_with_a_long_name<T, N>::operator<(const a_box_with_a_long_name &) const { return N; }
		template <class T> using box = a_box_with_a_long_name<T, 1>;
		template struct a_box_with_a_long_name<unsigned long long, 1>;
		void brief(int) {}
		void alone(box<box<int>>) {}
		void pick(unsigned long, long) {}
		void pick(unsigned long, char) {}
		void nested(box<box<box<int>>>) {}
		void nested(box<box<box<char>>>) {}
	END
	same "$(names size --names=short a.o | grep -v '^\[' | sort)" "$(printf '%s\n' \
		'a_box_with_a_long_name<...>::operator<(...) const' 'alone(...)' 'brief(int)' 'nested(...) #1' 'nested(...) #2' \
		'pick(unsigned long, char)' 'pick(unsigned long, long)')"
	compile empty.o ''
	contains "$(osd --names=short empty.o a.o)" '++ > alone(...), 1 instrs'
	same "$(names size --names=short --only 'alone(a_box*' a.o)" 'alone(...)'
	refused 'names are always whole in json' size --names=short --report-style=json a.o

	local library
	library=$(g++ -print-file-name=libstdc++.a)
	same "$(names size --names=short "$library" | sort -u | wc -l)" "$(names size --names=full "$library" | sort -u | wc -l)"
}

@test "only LLVM's own totals say None and INF" {
	compile old.o 'int f(void) { return 1; }'
	compile new.o 'int f(void) { return 1; } char table[64] = {1};'
	same "$(osd old.o new.o | grep -E '^  (instruction count|data|bss):')" \
		$'  instruction count: None\n  data: 64 (new)\n  bss: no change'
}

@test "a warning about functions names the first few" {
	[ "$(uname -m)" = x86_64 ] || skip "is in x86-64's assembly"
	# A loop that lowers the stack pointer an unknown number of times.
	for name in a b c d; do
		echo ".type $name,@function; $name: 1: sub \$4096,%rsp; dec %ecx; jne 1b; ret; .size $name,.-$name"
	done >odd.s
	head -n 2 odd.s | as -o two.o
	as odd.s -o four.o
	contains "$(osd two.o two.o 2>&1)" $'2 functions have no stack size, and are left out of that total: a, b\n'
	contains "$(osd four.o four.o 2>&1)" '4 functions have no stack size, and are left out of that total: a, b, c, ...'
	compile known.o 'int known(void) { return 1; }'
	ld -r known.o four.o -o five.o
	contains "$(osd compare five.o known.o 2>&1)" 'the total of stack leaves out 4 of the functions: a, b, c, ...'
}

# overloads OBJECT [LINKAGE]: two overloads that are twins, whose names are alike once they are folded, and their caller.
overloads() {
	compile empty.o ''
	g++ -O1 -xc++ -c - -o "$1" "-DLINKAGE=${2:-}" <<-'END'
		template <class> struct a_box_with_a_long_name;
		template <class T> using box = a_box_with_a_long_name<a_box_with_a_long_name<T>>;
		__attribute__((noipa)) LINKAGE int nested(box<int> *p) { return p != nullptr; }
		__attribute__((noipa)) LINKAGE int nested(box<char> *p) { return p != nullptr; }
		int outer(unsigned long, unsigned) { return nested((box<int> *)0) + nested((box<char> *)0); }
	END
}

@test "every command has short names, which still differ" {
	overloads a.o
	overloads kept.o static
	local line words text
	for line in 'explain empty.o a.o' 'why outer kept.o' 'stack a.o' 'waste a.o' 'compare -n 0 empty.o a.o'; do
		read -ra words <<<"$line"
		text=$(osd "${words[@]}" --names=short)
		contains "$text" 'nested(...) #1'
		contains "$text" 'nested(...) #2'
		lacks "$text" 'unsigned long'
	done
	run -1 osd gate --names=short --rule 'symbol nested(a_box* bytes <= 1' a.o
	contains "$output" 'nested(...) #2'
	refused 'names are always whole in json' explain --names=short --report-style=json empty.o a.o
}

# on_terminal WIDTH ARGUMENT...: what the program writes to a terminal of that width.
on_terminal() {
	python3 - "$1" "$OBJSIZEDIFF" "${@:2}" <<-'END'
		import fcntl, os, pty, struct, subprocess, sys, termios
		reader, terminal = pty.openpty()
		fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 24, int(sys.argv[1]), 0, 0))
		program = subprocess.Popen(sys.argv[2:] + ["--color=never"], stdout=terminal)
		os.close(terminal)
		try:
		    while True:
		        sys.stdout.buffer.write(os.read(reader, 4096).replace(b"\r", b""))
		except OSError:
		    pass
		sys.exit(program.wait())
	END
}

@test "tables give up the width of their names to fit a terminal" {
	overloads a.o
	cp "$TESTDATA"/gpu/stencil.log .
	local line words width
	for line in '--report-style=table empty.o a.o' 'size -n 0 a.o' 'compare -n 0 empty.o a.o' \
		'gate --rule=bytes<=1 --waive=yes a.o' 'waste a.o' 'spills stencil.log'; do
		read -ra words <<<"$line"
		for width in 64 80; do
			on_terminal $width "${words[@]}" >shown
			same "$line: $(grep '  ' shown | wc -L)" "$line: $width"
		done
	done
}

@test "waste's advice wraps on a narrow terminal, and loses no word" {
	overloads a.o
	on_terminal 50 waste a.o >narrow
	same "$(wc -L <narrow)" 50
	local remedies='/takes$/,/^$/p'
	contains "$(osd waste a.o | sed -n "$remedies")" -Wl,--icf=safe
	same "$(sed -n "$remedies" narrow | tr -s ' \n' ' ')" "$(osd waste a.o | sed -n "$remedies" | tr -s ' \n' ' ')"
}
