#!/usr/bin/env bats
# shellcheck disable=SC2154 # bats sets stderr
load helpers

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	compile a.o 'int main(void) { return 0; }' -g
}

@test "a missing, foreign or empty input is named with its cause" {
	echo hello >notes.txt
	gzip -c a.o >a.o.gz
	mkdir hollow
	ln -s loop loop
	: >empty
	refused 'missing: No such file' missing a.o
	refused 'notes.txt: format not recognised' a.o notes.txt
	refused 'a.o.gz: is compressed with gzip' a.o.gz a.o
	refused 'hollow: the directory has no' hollow a.o
	refused 'loop: Too many levels' loop a.o
	refused 'empty: the file is empty' empty a.o
	refused '/dev/zero: is a device' /dev/zero a.o
}

@test "a file that is cut anywhere is refused" {
	gcc a.o -o a.out
	ar rc a.a a.o
	osd snapshot a.o -o a.json
	for file in a.o a.out a.a a.json; do
		size=$(stat -c %s "$file")
		for length in 3 17 63 $((size / 3)) $((size / 2)) $((size - 70)) $((size - 3)); do
			head -c "$length" "$file" >"cut-$file"
			refused "cut-$file" "cut-$file" a.o
		done
	done
}

@test "wrong usage is status 2" {
	refused 'usage: objsizediff diff OLD NEW' a.o
	refused '--bogus: unknown option' --bogus a.o a.o
	refused '-o: needs a value' a.o a.o -o
	refused "expected symbol, function" --by=colour a.o a.o
	refused "expected a number" -n many a.o a.o
	refused '--rule: is not an option of diff' --rule 'text <= 1' a.o a.o
	refused 'gate has no html report' gate --report-style=html --rule 'text <= 1' a.o
	refused 'standard input' - -
}

@test "flags may have one dash or two, and a value after a space or an equals sign" {
	local wanted
	wanted=$(osd --report-style=json --pretty a.o a.o)
	same "$(osd a.o -report_style json a.o -pretty=true)" "$wanted"
	osd size-diff -o=one --report_style=JSON --pretty a.o a.o
	osd --o two -report-style=json -j2 --pretty -- a.o a.o
	same "$(cat one)$(cat two)" "$wanted$wanted"
}

@test "pipes and standard input are inputs" {
	cp a.o b.o
	same "$(osd <(cat a.o) - <b.o)" "$(osd a.o a.o)"
}

@test "a failure leaves the output file as it was, and nothing beside it" {
	mkdir out
	echo earlier >out/report
	refused missing -o out/report missing a.o
	limited() (ulimit -f 1 && osd "$@")
	run -2 limited size --report-style=json -o out/report "$(gcc -print-file-name=libgcc.a)"
	contains "$output" 'out/report: cannot write'
	same "$(cat out/report) $(ls -A out)" 'earlier report'
	refused 'will not be overwritten' -o a.o a.o a.o
	refused nowhere/report -o nowhere/report a.o a.o
}

@test "-o replaces no input, however it is reached" {
	mkdir logs
	cp "$TESTDATA/remarks/small.opt.yaml" remarks.yaml
	ln -s ../remarks.yaml logs/link.opt.yaml
	echo 'text <= 1M' >budget
	ln -s budget link
	echo notes >notes.txt
	ar rcT thin.a a.o notes.txt
	osd snapshot a.o -o base.json
	cksum remarks.yaml budget notes.txt base.json >sums
	refused 'remarks.yaml: is an input' snapshot logs -o remarks.yaml
	refused 'link: is an input' gate --budget budget a.o -o link
	refused 'notes.txt: is an input' snapshot thin.a -o notes.txt
	# shellcheck disable=SC2094 # that is the mistake
	refused 'base.json: is an input' snapshot - -o base.json <base.json
	refused '/dev/stdin: is an input' snapshot - -o /dev/stdin <base.json
	same "$(cksum remarks.yaml budget notes.txt base.json)" "$(cat sums)"
	is_empty "$(find . -name '.objsizediff-*')"
}

@test "-o replaces no binary, but an old report even among the inputs" {
	mkdir tree
	cp a.o tree/a.o
	ar rc other.a a.o
	objcopy -O binary a.o image.bin
	for file in tree/a.o other.a image.bin; do
		refused "$file: is a binary" snapshot a.o -o "$file"
	done
	for _ in first again; do
		osd snapshot tree -o tree/base.json
		osd size -o tree/report.txt tree
	done
	same "$(cat tree/report.txt)" "$(size tree/a.o)"
}

@test "a closed standard stream stays closed" {
	gcc -s a.o -o stripped # which draws a warning
	osd snapshot stripped -o wanted.json
	"$OBJSIZEDIFF" snapshot stripped -o got.json <&- >&- 2>&-
	cmp got.json wanted.json
	no_output() { osd "$@" >&-; }
	no_input() { osd "$@" <&-; }
	run -2 no_output size a.o
	run -2 no_output size a.o -o /dev/stdout
	run -2 no_input size - -o report
	contains "$output" 'standard input: is closed'
	run -2 no_input annotate a.o -o report
}

# while_reading COMMAND...: runs it when the program has opened "input" and waits for its debug
# file. Sets program to the process, and then status and output.
while_reading() {
	rm -f pipe && mkfifo pipe
	env --default-signal "$OBJSIZEDIFF" snapshot input --debug-file pipe -o report 2>errors 3>&- &
	program=$!
	# If the program ends without opening the pipe, this lets the next line go on.
	{ tail -s 0.1 --pid="$program" -f /dev/null && exec cat pipe; } >/dev/null 2>&1 3>&- &
	local stand_in=$!
	{ "$@" && { cat input.debug || true; }; } >pipe
	# A subshell that had only just started would catch TERM, and report the test a second time.
	kill -KILL "$stand_in" 2>/dev/null || true
	status=0
	wait "$program" || status=$?
	output=$(cat errors)
	is_empty "$(find . -name '.objsizediff-*')"
}

stripped_input() {
	compile big.o "char table[$1] = {1}; int main(void) { return table[5]; }"
	gcc big.o -o input.debug
	strip input.debug -o whole
	cp whole input
}

@test "an input that is cut or rewritten while it is read is refused" {
	for size in 100 1000000; do # one that is copied, and one that is mapped
		stripped_input "$size"
		while_reading true
		same "$status" 0
		for change in 'truncate -s 0 input' 'cp -p whole input' 'rm input'; do
			cp -p whole input
			sleep 0.02 # a file's times move in ticks
			while_reading eval "$change"
			same "$status" 2
			contains "$output" 'input: changed while it was being read'
		done
	done
}

# Runs a command while the diff waits for the rest of its report to be read, and prints its status.
status_after() {
	cp whole input
	sleep 0.02 # a file's times move in ticks
	{ "$OBJSIZEDIFF" old.o input 2>errors && echo 0 >status || echo $? >status; } |
		{ read -r && "$@" && cat >/dev/null; }
	cat status
}

@test "an input that is rewritten while the diff is being written is refused" {
	# The report is too long for a pipe to hold.
	awk 'BEGIN { for (i = 0; i < 20000; i++) printf ".type f%d,@function\nf%d: ret\n.size f%d,1\n", i, i, i }' | as -o whole
	compile old.o 'int main(void) { return 0; }'
	same "$(status_after true)" 0
	same "$(status_after cp whole input)" 2
	contains "$(cat errors)" 'input: changed while it was being read'
}

@test "a signal leaves no temporary file" {
	stripped_input 100
	send() { kill "-$1" "$program"; }
	for signal in INT TERM HUP; do
		while_reading send "$signal"
		same "$(kill -l "$status") $(find . -name report)" "$signal "
	done
}

@test "size takes the options of GNU size, and prints the same bytes" {
	compile b.o 'int common; const char text[99] = "a"; int datum = 3; int f(void) { return 1; }' -fcommon
	printf '.section .reserved,"a",@nobits\n.zero 70\n' | as -o c.o
	gcc a.o b.o -o a.out
	ar rc lib.a a.o b.o
	echo '-G -x "b.o"' >arguments
	local flags
	for flags in {-B,-A,-G}' '{-d,-o,-x,'-t -x'} -to -Ax -ot '-A -B' '-x -d' -f --format={SysV,gnu,b} \
		--radix={8,10,16} '--radix 16 --format gnu' --target=elf64-x86-64 @arguments; do
		# shellcheck disable=SC2086 # several flags
		diff <(osd size $flags b.o c.o lib.a a.out) <(size --common $flags b.o c.o lib.a a.out)
	done
	same "$(osd size)" "$(size --common)"
	same "$(osd size -o b.o)" "$(size --common -o b.o)"
	same "$(osd size b.o -o)" "$(size --common -o b.o)"
	osd snapshot a.out -o a.json
	same "$(osd size -G -o a.json)" "$(size -G -o a.out | sed s/a.out/a.json/)"
	refused 'does not say whether' size -G "$TESTDATA/snapshots/version-1.json"
	refused 'expected 8, 10 or 16' size --radix=7 a.o
	refused 'only the plain tables' size -x --by=symbol a.o
	refused 'ihex has no sections' size --target=ihex a.o
}

@test "-o keeps a link and a mode, and a full disk is reported" {
	touch real && chmod 640 real && ln -s real link
	osd size a.o -o link
	same "$(cat real) $(stat -c %a real)" "$(size a.o) 640"
	full() { osd size a.o >/dev/full; }
	run -2 full
}

@test "a closed pipe ends the program quietly" {
	(trap '' PIPE && "$OBJSIZEDIFF" size --by=symbol "$(g++ -print-file-name=libstdc++.a)" 2>errors | head -n 1 >first)
	contains "$(cat first)" Name
	is_empty "$(cat errors)"
}

@test "a name that is too long, or expands enormously, is shown as its outline" {
	local bomb=_Z1f1AIiE digits=0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ long
	# Each parameter is a template of the one before, twice.
	for i in {0..34}; do bomb+="S_IS${digits:i:1}_S${digits:i:1}_E"; done
	long=$(printf 'x%.0s' {1..20000})
	for pair in "$bomb f(...)" "_Z20000${long}v $long(...)"; do
		name=${pair% *}
		printf '.type %s,@function\n%s: ret\n.size %s,1\n' "$name" "$name" "$name" | as -o a.o
		same "$(json '.Builds[0].Rows[].Name' size a.o)" "${pair#* }"
	done
}

object_with_long_name() {
	{ printf '.data\n' && head -c 5000000 /dev/zero | tr '\0' x && printf ': .byte 0\n'; } | as -o "$1"
}

@test "a name past the limit is refused" {
	object_with_long_name long.o
	refused 'long.o: a name is longer than 4 MiB' size long.o
}

# A sanitizer needs more address space than the cap allows.
# bats test_tags=no-sanitizer
@test "under a cap on memory, a long name is refused and a small file is read" {
	object_with_long_name long.o
	(ulimit -v 100000 && refused 'longer than 4 MiB' long.o a.o && osd a.o a.o)
}

@test "a message names the limit that was passed" {
	{ printf '{"Format": "objsizediff snapshot", "Version": 1, "Note": "' &&
		head -c 17000000 /dev/zero | tr '\0' x && echo '"}'; } >long.json
	refused 'longer than 16 MiB' size long.json
	osd snapshot a.o | jq '.Units[0].Rows[0].ByteSize = -1' >negative.json
	refused 'below 0 or above 2^53 for ByteSize' size negative.json
	printf '!<arch>\n%-48s%-10s`\n%5000s' '#1/5000' 5000 name >long.a
	refused 'longer than 4096 bytes' size long.a
}

@test "a list that is repeated for each row is cut, and says how long it is" {
	for i in {1..100}; do
		for name in "kernel$i" "__omp_outlined__$i"; do
			[[ $name != kernel* ]] || echo "ptxas info    : Compiling entry function '$name' for 'sm_80'"
			echo "ptxas info    : Function properties for $name"
			echo '    8 bytes stack frame, 4 bytes spill stores, 4 bytes spill loads'
			[[ $name != kernel* ]] || echo 'ptxas info    : Used 32 registers'
		done
	done >many.log
	same "$(json '[.Rows[] | select(.Kernel | not) | [(.Candidates | length), .CandidateCount]] | unique' spills many.log)" '[[64,100]]'
}

@test "the regions in a table list only so many of its users" {
	function_of() { printf '.type %s,@function\n%s: %s; ret\n.size %s,.-%s\n' "$1" "$1" "$2" "$1" "$1"; }
	{
		for i in {1..300}; do function_of "user$i" 'leaq table(%rip), %rdx'; done
		for i in {1..40}; do function_of ".omp_outlined..$i" nop; done
		printf '.data\n.type table,@object\n.size table,320\ntable:\n'
		printf '.quad .omp_outlined..%s\n' {1..40}
	} | as -o table.o
	osd snapshot table.o -o table.json
	for file in table.o table.json; do
		same "$(row .omp_outlined..7 '[(.Parents | length), .UnlistedParents]' "$file")" '[256,44]'
		contains "$(row .omp_outlined..7 .Name "$file")" 'and 297 more'
	done
}

@test "directories nested past the limit are refused" {
	mkdir -p "$(printf 'd/%.0s' {1..70})"
	refused 'more than 64 deep' size d
}
