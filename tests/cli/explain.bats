#!/usr/bin/env bats
# explain, on planted edits. The expected figures are nm's and size's.
# shellcheck disable=SC2154 # bats sets stderr
load helpers

# pair SOURCE [FLAG...]: builds old and new, in which NEW is 0 and 1.
pair() {
	echo "#define KEEP __attribute__((noinline))
		volatile int port[8];
		$1" >app.c
	local flags=(-O1 -g -w -ffunction-sections -fdata-sections -fno-asynchronous-unwind-tables '-Wl,--gc-sections' "${@:2}")
	gcc "${flags[@]}" -DNEW=0 app.c -o old && gcc "${flags[@]}" -DNEW=1 app.c -o new
}

# cause KIND NAME FILTER [OLD NEW]
cause() {
	json ".Causes[] | select(.Kind == \"$1\" and .Name == \"$2\") | $3" explain "${4:-old}" "${5:-new}"
}

grown() {
	echo $(($(nm_size new "$1") - $(nm_size old "$1")))
}

adds_up() {
	same "$(json '[.Causes[].Change] | add' explain "$1" "$2")" "$(size old new | awk 'NR > 1 { by = $4 - by } END { print by }')" &&
		is_empty "$(json '.Causes[] | select(.Change != ([.Rows[].Change] | add // 0))' explain "$1" "$2")"
}

BRINGS_IN='const char table[3000] = {1};
	KEEP int look(int n) { return table[n]; }
	KEEP int format(int n) { return look(n) + look(n + 1); }
	KEEP void report(int n) {
		port[0] = NEW ? format(n) : n;
	}
	int main(int n) { report(n); }'

@test "a new use takes all that only it brings in, and has its line" {
	pair "$BRINGS_IN"
	local brought=$((3000 + $(nm_size new look) + $(nm_size new format)))
	same "$(json '.Causes[0] | [.Kind, .Name, .Through, .Change, .Source.Line]' explain old new)" "[\"new-use\",\"report\",[\"format\"],$brought,7]"
	same "$(cause edited report .Change)" "$(grown report)"
	same "$(cause dropped-use report '[.Change, .Source.Line]' new old)" "[-$brought,7]"
	contains "$(osd explain old new)" 'report() now calls format, which brings in 3 symbols   app.c:7'
	adds_up old new
	same "$(json .Causes explain new new)" '[]'
}

@test "a program's copy of a library's variable belongs to the use that brought it in" {
	compile library.o 'int table[1000] = {1};' -fpic
	gcc -shared library.o -o libtable.so
	local source='extern int table[1000]; int main(int n) { return NEW ? table[n] : n; }'
	compile old.o "$source" -DNEW=0 -fno-pic && gcc -no-pie old.o ./libtable.so -o old
	compile new.o "$source" -DNEW=1 -fno-pic && gcc -no-pie new.o ./libtable.so -o new
	contains "$(readelf -rW new)" _COPY
	same "$(json '.Causes[0] | [.Kind, .Name, .Through, .Rows[0].Change]' explain old new)" '["new-use","main",["table"],4000]'
	same "$(json '.Rows[0].Path[-2:]' why table new)" '["main","table"]'
}

@test "what several rows newly share is one cause of its own" {
	pair 'const char table[3000] = {1}; KEEP int look(int n) { return table[n]; }
		KEEP void one(int n) { port[0] = NEW ? look(n) : n; } KEEP void two(int n) { port[1] = NEW ? look(n) : n; }
		int main(int n) { one(n); two(n); }'
	same "$(cause added look .Change)" $((3000 + $(nm_size new look)))
	same "$(cause removed look .Change new old)" $((-3000 - $(nm_size new look)))
	contains "$(osd explain old new)" 'and others use it'
}

@test "a helper that grew is one cause, however often it is inlined" {
	local steps='' calls='' i total=0
	for i in $(seq 12); do
		steps+="KEEP void step$i(int n) { check(n + $i); port[$((i % 8))] = $i; } "
		calls+="step$i(n); "
	done
	pair "static inline __attribute__((always_inline)) void check(int n) { port[0] = n; if (NEW) { port[1] = n * 77 + port[2]; port[3] = n ^ port[4]; port[5] = n / 9; } }
		$steps int main(int n) { $calls }"
	for i in $(seq 12); do total=$((total + $(grown "step$i"))); done
	same "$(json '.Causes[0] | [.Kind, .Name, .Change, .Source.Line]' explain old new)" "[\"inlined\",\"check\",$total,3]"
	contains "$(osd explain old new)" 'check() grew, and is inlined into 12 functions'
	adds_up old new
}

@test "a function that is no longer inlined is one cause, with its net effect" {
	pair '#if NEW
		KEEP
		#else
		inline __attribute__((always_inline))
		#endif
		static void work(int n) { port[1] = n * 77 + port[2]; port[3] = n ^ port[4]; port[5] = n / 9; port[6] = port[7] - n; }
		KEEP void a(int n) { work(n); port[0] = 1; } KEEP void b(int n) { work(n); port[0] = 2; } KEEP void c(int n) { work(n); port[0] = 3; }
		int main(int n) { a(n); b(n); c(n); }'
	local net=$(($(nm_size new work) + $(grown a) + $(grown b) + $(grown c)))
	same "$(json '[.Causes[] | select(.Kind != "layout") | [.Kind, .Name, .Change]]' explain old new)" "[[\"inlined\",\"work\",$net]]"
	contains "$(osd explain old new)" 'work() is no longer inlined into 3 functions'
	contains "$(osd explain new old)" 'work() is now inlined into 3 functions'
}

@test "under LTO, growth goes to the library's function" {
	echo 'extern volatile int port[8]; __attribute__((always_inline)) void transmit(int n) { port[0] = n; if (NEW) { port[1] = n * 77 + port[2]; port[3] = n / 9; port[4] ^= n; } }' >library.c
	pair 'void transmit(int); int main(int n) { transmit(n); return 0; }' -O2 -flto library.c
	same "$(json '.Causes[0] | [.Kind, .Name, .Source.File, .Change]' explain old new)" "[\"inlined\",\"transmit\",\"library.c\",$(grown main)]"
}

@test "an inlined helper is found in a nested function, and in any number of hosts" {
	local helper='static inline __attribute__((always_inline)) void send(int n) { port[0] = n; if (NEW) { port[1] = n * 77 + port[2]; port[3] = n / 9; } }'
	pair "$helper
		int main(int n) { KEEP void inner(int k) { send(k); } inner(n); return 0; }" -no-pie
	local symbol hosts='' calls='' growth=0
	symbol=$(nm new | awk '$3 ~ /^inner/ { print $3 }')
	same "$(cause inlined send .Change)" "$(grown "$symbol")"

	for i in {1..20}; do
		hosts+="KEEP void host$i(int n) { port[7] = $i; send(n); }"
		calls+="host$i(n);"
	done
	pair "$helper $hosts int main(int n) { $calls return 0; }" -no-pie
	for i in {1..20}; do growth=$((growth + $(grown "host$i"))); done
	same "$(cause inlined send .Change)" "$growth"
}

@test "a function's strings and tables are part of its edit, and padding is layout" {
	pair 'KEEP const char *name(void) { return NEW ? "a message that has become a good deal longer" : "a message"; }
		short gamma_table[NEW ? 1024 : 256] = {1}; char pool[NEW ? 4096 : 64];
		int main(int n) { return *name() + gamma_table[n] + (pool[n] = 1); }'
	same "$(cause edited name .Change) $(cause edited gamma_table .Change) $(cause edited pool .Change)" '35 1536 4032'
	adds_up old new
}

@test "a rename is one cause, of no size" {
	pair '#if NEW
		#define crc checksum
		#endif
		KEEP int crc(const char *p, int n) { unsigned c = ~0u;
			while (n--) { c ^= *p++; for (int k = 0; k < 8; k++) c = c >> 1 ^ (c & 1 ? 0xedb88320 : 0); port[1] = c; } return ~c; }
		int main(int n, char **v) { return crc(*v, n); }'
	same "$(json '[.Causes[] | [.Kind, .OldName, .Name, .Change]]' explain old new)" '[["renamed","crc","checksum",0]]'
}

@test "without debug information or a full snapshot, explain gives what it can and says so" {
	pair "$BRINGS_IN"
	osd snapshot --full old -o full.json && osd snapshot --full new -o new.json && osd snapshot old -o plain.json
	same "$(osd explain full.json new.json)" "$(osd explain old new)"
	same "$(osd explain <(cat old) - <new)" "$(osd explain old new)"
	same "$(cause new-use report '[.Through, .Source.Line]' plain.json new 2>/dev/null)" '[["format"],7]'
	contains "$(osd explain plain.json new 2>/dev/null)" --full
	adds_up plain.json new 2>/dev/null
	strip --strip-debug old new
	same "$(cause new-use report .Source)" null
	contains "$(osd explain old new)" 'with -g'
}

@test "-n and --only narrow the causes, and the rest still adds up" {
	pair "$BRINGS_IN"
	same "$(json '[(.Causes | length), .Causes[0].Change + .Omitted.Change]' explain -n 1 old new)" \
		"[1,$(json '[.Causes[].Change] | add' explain old new)]"
	same "$(json '[.Causes[] | [.Name, .Change]]' explain --only table old new)" '[["report",3000]]'
	contains "$(osd explain --report-style=csv old new)" new-use,report,
}

@test "the gate and the comments lead with the causes" {
	pair "$BRINGS_IN"
	run -1 osd gate --rule 'text <= +1K' old new
	contains "${lines[1]}" 'report() now calls format'
	run -1 osd gate --rule 'forbid symbol table' --report-style=markdown old new
	contains "${lines[2]}" '<code>report</code>() now calls <code>format</code>'
	contains "$(osd --report-style=markdown old new | sed -n 3p)" 'now calls'
	same "$(json '[.Causes[0].Name, .Rules[0].Causes[0].Change]' gate --rule 'warn section .rodata bytes <= +1' old new)" '["report",3000]'
}

@test "explain refuses an input with no bytes" {
	refused 'has no bytes' explain "$TESTDATA/gpu/relax.log" "$TESTDATA/gpu/relax.log"
}

@test "a runtime that several functions newly share is one cause" {
	echo 'volatile int port; struct Guard { ~Guard() { port = 0; } };
		__attribute__((noinline)) int parse(int n) {
		#if __cpp_exceptions
			if (n < 0) throw n;
		#endif
			return n * 3; }
		__attribute__((noinline)) int step(int n) { Guard guard; return parse(n) + 1; }
		int main() { return step(port); }' >app.cpp
	local flags=(-Os -g -static-libstdc++ -static-libgcc '-Wl,--gc-sections')
	g++ "${flags[@]}" -fno-exceptions app.cpp -o old && g++ "${flags[@]}" app.cpp -o new
	local total first
	total=$(size old new | awk 'NR > 1 { by = $4 - by } END { print by }')
	first=$(json '.Causes[0].Change' explain old new)
	[ "$first" -gt $((total * 3 / 4)) ]
	[[ $(json '.Causes[0].Name' explain old new) =~ ^(__cxa_|_Unwind_) ]]
	adds_up old new
}
