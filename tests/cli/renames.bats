#!/usr/bin/env bats
# A renamed function or variable is one row. Every true pair is known from how the input was made.
# shellcheck disable=SC2154 # bats sets stderr
load helpers

HASH='(const char *p) { int n = 7; while (*p) n = n * 31 + (*p++ ^ n >> 3); return n % 97; }'
EDIT='-DEXTRA=report("more", 5)'

# queue OUTPUT PREFIX [FLAG...]
queue() {
	compile "$1" "$(sed "s/@/$2/g" "$TESTDATA/renames/queue.c.in")" -O2 "${@:3}"
}

# renames ARGUMENT...: each renamed pair's raw names, as OLD>NEW, on one line.
renames() {
	json '[.InBoth[], .Other[] | select(.OldName) | .Symbol | join(">")] | sort | join(" ")' "$@"
}

alone() {
	json '[.OnlyInA[], .OnlyInB[], .Other[] | .Symbol // [] | select(any(. == null)) | add] | sort | join(" ")' "$@"
}

@test "a function with the same code is one row, and is listed once" {
	compile old.o "int crc$HASH"
	compile new.o "char moved[99] = {1}; int checksum$HASH"
	same "$(renames old.o new.o)" 'crc>checksum'
	same "$(osd old.o new.o | grep -e crc -e checksum)" 'crc -> checksum'
	contains "$(osd --report-style=markdown old.o new.o)" '| <code>crc</code> | <code>checksum</code> | 1 |'
	same "$(osd --report-style=csv old.o new.o | grep ^checksum | sed 's/.*,//')" crc
	same "$(alone --no-renames old.o new.o)" 'checksum crc moved'
	same "$(json '[.OnlyInA[].FunctionName]' --strict old.o new.o)" '["crc"]'
}

@test "tiny bodies, empty variables and twins prove nothing" {
	compile old.o "int a; int one(void) { return 1; } int left$HASH int right$HASH"
	compile new.o "int b; int yes(void) { return 1; } int up$HASH int down$HASH"
	same "$(alone old.o new.o)" 'a b down left one right up yes'
}

@test "the same code around other callees is no rename" {
	local body='(int n) { for (int i = 0; i < n; i++) CALLEE(i * 5 + n); return n * 3; }'
	compile old.o "void send(int); int talk${body/CALLEE/send}"
	compile new.o "void draw(int); int paint${body/CALLEE/draw}"
	same "$(alone old.o new.o)" 'paint talk'
}

@test "twins are told apart by what they use" {
	local body='(int n) { for (int i = 0; i < n; i++) puts(TEXT); return n * 3; }'
	compile old.o "int puts(const char *); int a${body/TEXT/\"yes\"} int b${body/TEXT/\"no\"}"
	compile new.o "int puts(const char *); int c${body/TEXT/\"no\"} int d${body/TEXT/\"yes\"}"
	same "$(renames old.o new.o)" 'a>d b>c'
}

@test "twins and empty variables are told apart by who uses them" {
	compile old.o "int x, y; int a$HASH int b$HASH int main(void) { x = a(\"\"); y = b(\"\"); return 0; }" -O0
	compile new.o "int u, v; int c$HASH int d$HASH int main(void) { v = d(\"\"); u = c(\"\"); return 0; }" -O0
	same "$(renames old.o new.o)" 'a>d b>c x>v y>u'
}

@test "a table of pointers is the same wherever they lead in memory" {
	local start='int f(void) { return 1; } int g(void) { return 2; } int main(void) { return 0; }' flag
	local table='[])(void) = { f, g, main };'
	for flag in -pie -no-pie; do
		gcc "$flag" -xc - -o old <<<"$start int (*jumps$table"
		gcc "$flag" -xc - -o new <<<"int first$HASH $start int (*handlers$table"
		same "$(renames old new)" 'jumps>handlers'
	done
}

@test "a thread's variable does not take on the pointers that lie at its address" {
	local table='void *const table[] = { a, b, c, d };' functions='void a(void), b(void), c(void), d(void);'
	compile old.so "$functions $table __thread char first[8];" -shared -fPIC -nostdlib
	compile new.so "$functions $table __thread char second[8];" -shared -fPIC -nostdlib
	contains "$(readelf -SW new.so | grep -A1 ' .tbss ' | awk '{ print $(NF - 7) }' | uniq -c)" ' 2 '
	same "$(alone old.so new.so)" 'first second'
}

@test "a shared substitution pairs changed code, and parts and __func__ follow" {
	queue old.o fifo
	queue new.o ring "$EDIT"
	is_empty "$(alone old.o new.o)"
	same "$(json .Substitutions old.o new.o)" '[{"Old":"fifo_","New":"ring_","Count":5}]'
	same "$(osd old.o new.o | sed -n '/Renames/,$p')" $'### Renames ###\nfifo_ -> ring_, in 5 names'
	contains "$(renames old.o new.o)" 'fifo_push.cold>ring_push.cold'
	contains "$(renames old.o new.o)" '__func__.0>__func__.0'
	same "$(osd --only fifo_sum old.o new.o | sed '1,/Renames/d')" 'fifo_sum -> ring_sum'
	is_empty "$(alone --by=function old.o new.o)"
	same "$(json '.Other[] | select(.Name == "ring_sum [unwind]") | .ByteSize | .[0] == .[1]' --owners old.o new.o)" true
}

@test "text may be put into a name or taken out of it, even inside a word" {
	sed 's/@_\([a-z]*\)/fs_raw\1/g' "$TESTDATA/renames/queue.c.in" | gcc -O1 -xc -c - -o old.o
	sed 's/@_\([a-z]*\)/fs_\1_/g' "$TESTDATA/renames/queue.c.in" | gcc -O1 "$EDIT" -xc -c - -o new.o
	same "$(json '[.Substitutions[] | [.Old, .New, .Count]]' old.o new.o)" '[["","_",5],["raw","",5]]'
}

@test "a type's new name is learnt from functions that moved to a new namespace" {
	local kept="int a$HASH int b${HASH/97/(n >> 9) / 7}" name edited=
	for name in read write flush; do
		edited+="int $name(TYPE &, int n) { return n * FACTOR; }"
	done
	g++ -O1 -DTYPE=sink -DFACTOR=2 -xc++ -c - -o old.o <<<"namespace v1 { struct sink; $kept $edited }"
	g++ -O1 '-DTYPE=basic_sink<char>' -DFACTOR=n/9 -xc++ -c - -o new.o \
		<<<"namespace v2 { template <class> struct basic_sink; $kept $edited }"
	same "$(json '[.Substitutions[] | [.Old, .New, .Count]]' old.o new.o)" '[["v1","v2",5],["v1::sink","v2::basic_sink<char>",3]]'
}

@test "one pair makes no substitution" {
	compile old.o "int usb_hash$HASH int usb_init(int n) { return n + 1; }"
	compile new.o "int spi_hash$HASH int spi_init(int n) { return n * n / 3; }"
	same "$(alone old.o new.o)" 'spi_init usb_init'
}

@test "a function that only becomes a clone is not renamed to its twin" {
	compile old.o "int f$HASH"
	compile new.o "int f(const char *) __asm__(\"f.isra.0\"); int f$HASH"
	is_empty "$(renames old.o new.o)"
}

@test "--rename replaces text in shown names, before any other matching" {
	compile old.o 'int a(int n) { return n; } int b(int n) { return n * n / 3; }'
	cp old.o new.o
	same "$(renames --rename a=b --rename b=a old.o new.o)" 'a>b b>a'
	g++ -xc++ -c - -o old.o <<<'namespace one { int f(int n) { return n; } }'
	g++ -xc++ -c - -o new.o <<<'namespace two { int f(int n) { return n * n; } }'
	same "$(renames --no-renames --rename one::=two:: old.o new.o)" '_ZN3one1fEi>_ZN3two1fEi'
	same "$(json '.Other[] | select(.Name == "two") | .Count' --by=namespace --rename one=two old.o new.o)" '[1,1]'
	contains "$(json .Warnings --rename three=two old.o new.o)" "replacing 'three' makes no name"
	refused 'expected OLD=NEW' --rename one old.o new.o
	refused 'expected OLD=NEW' --rename =two old.o new.o
	refused 'drop --strict' --strict --rename one=two old.o new.o
}

@test "snapshots, pipes, archives and any number of threads give the same pairs" {
	queue old.o fifo
	queue new.o ring "$EDIT"
	local wanted side
	wanted=$(osd old.o new.o)
	for side in old new; do
		osd snapshot "$side.o" -o "$side.json"
		ar rc "$side.a" "$side.o"
	done
	same "$(osd old.json new.o)" "$wanted"
	same "$(osd -j1 old.json new.json)" "$wanted"
	same "$(osd -j7 <(cat old.o) - <new.o)" "$wanted"
	same "$(osd old.a new.a)" "$wanted"
	same "$(osd snapshot old.json)" "$(cat old.json)"
	sed 's/"Traits": *"/&!/' old.json >damaged.json
	refused Traits damaged.json new.o
}

@test "a real library with a new prefix has no row left over, from a snapshot too" {
	cp "$(gcc -print-file-name=libgcov.a)" old.a
	nm --defined-only old.a | awk '$3 ~ /^__gcov_/ { print $3, "cover_" substr($3, 8) }' | sort -u >names
	objcopy --redefine-syms names old.a new.a
	is_empty "$(alone old.a new.a)"
	same "$(renames old.a new.a | tr ' >' '\n ' | sort -u | comm -23 - names | wc -l)" 0
	same "$(osd snapshot old.a | osd - new.a)" "$(osd old.a new.a)"
}

@test "a snapshot without traits is matched by figures and names alone" {
	queue old.o fifo
	queue new.o ring "$EDIT"
	osd snapshot old.o | jq 'del(.Units[].Rows[].Traits)' >old.json
	is_empty "$(alone old.json new.o)"
	compile old.o "int crc$HASH"
	compile new.o "int checksum$HASH"
	osd snapshot old.o | jq 'del(.Units[].Rows[].Traits)' >old.json
	same "$(alone old.json new.o)" 'checksum crc'
}

@test "compare gives a renamed function one line" {
	compile old.o "int crc$HASH"
	compile new.o "int checksum$HASH"
	lacks "$(osd compare --by=symbol old.o new.o)" checksum
	contains "$(osd compare --by=symbol --no-renames old.o new.o)" checksum
}

@test "a pure rename is no growth" {
	compile old.o "int crc$HASH"
	compile new.o "int checksum$HASH"
	same "$(json '[.Result, .Warnings]' gate --rule 'symbol * bytes <= +0' --rule 'function * instrs <= +0' old.o new.o)" '["pass",[]]'
	run -1 osd gate --no-renames --rule 'symbol * bytes <= +0' old.o new.o
}

@test "a limit for the old name follows the row, and warns" {
	queue old.o fifo
	queue new.o ring "$EDIT"
	run --separate-stderr -1 osd gate --rule 'symbol fifo_pop bytes <= +0' old.o new.o
	contains "$output" ring_pop
	contains "$stderr" 'follows the rename fifo_pop -> ring_pop'
	run --separate-stderr -0 osd gate --rule 'function ring_* bytes <= +30' old.o new.o
	contains "$stderr" 'passes only by the rename fifo_pop -> ring_pop'
}

@test "a rename never excuses the new name" {
	compile old.o "int crc$HASH"
	compile new.o "int checksum$HASH"
	run -1 osd gate --rule 'forbid symbol checksum' old.o new.o
	run -1 osd gate --rule 'symbol checksum bytes <= 1' old.o new.o
	run -1 osd gate --rule 'symbol * except crc bytes <= 1' old.o new.o
	run -1 osd gate --rule 'forbid function * except crc' old.o new.o
	run --separate-stderr -0 osd gate --rule 'forbid symbol crc' old.o new.o
	contains "$stderr" 'does not follow the rename crc -> checksum'
}
