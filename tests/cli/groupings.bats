#!/usr/bin/env bats
load helpers

# build DIRECTORY SIZE: a program from two files, in a checkout of its own
build() {
	mkdir -p "$1/src/net"
	echo "namespace net { template <int N> [[gnu::noinline]] int scale(int x) { return x * N; } char pool[$2] = {1};
		int send(int x) { static char log[40]; return scale<3>(x) + scale<1000>(x) + log[x]++; } }" >"$1/src/net/send.cpp"
	echo 'namespace net { int send(int); } int main(int argc, char **) { return net::send(argc); }' >"$1/src/main.cpp"
	(cd "$1" && g++ -O1 "${@:3}" "$PWD/src/main.cpp" "$PWD/src/net/send.cpp" -o a.out)
}

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	build old 100 -g
	build new 400 -g
	export OLD=$PWD/old/a.out NEW=$PWD/new/a.out
}

group() {
	json ".Builds[0].Rows[] | select(.Name == \"$2\") | $3" size "--by=$1" "${4:-$NEW}"
}

bytes_matching() {
	nm -S -t d "${2:-$NEW}" | awk -v pattern="$1" '$4 ~ pattern { sum += $2 } END { print sum }'
}

@test "every grouping adds up to GNU size's total, folded or not" {
	local library by
	library=$(g++ -print-file-name=libstdc++.a)
	for by in symbol function section file member namespace template dir; do
		same "$(json '[.Builds[0].Rows[].ByteSize] | [add, length <= 4]' size "--by=$by" -n 3 "$library")" "[$(size -t --common "$library" | awk 'END { print $4 }'),true]"
		same "$(json '[.InBoth[], .OnlyInA[], .OnlyInB[], .Other[] | .ByteSize] | transpose | map(add) | join(" ")' "--by=$by" "$OLD" "$NEW")" \
			"$(size "$OLD" "$NEW" | awk 'NR > 1 { print $4 }' | xargs)"
	done
}

@test "by section, namespace and template" {
	same "$(group section .data .ByteSize)" "$(size -A "$NEW" | awk '$1 == ".data" { print $2 }')"
	same "$(group namespace net .ByteSize)" "$(bytes_matching 3net)"
	same "$(group template 'net::scale<>' '[.ByteSize, .Count]')" "[$(bytes_matching scale),2]"
}

@test "by file, from DWARF, whatever the checkout is called, and after LTO" {
	same "$(group file src/net/send.cpp .ByteSize)" "$(bytes_matching 3net)"
	same "$(changes --by=file "$OLD" "$NEW")" 'src/net/send.cpp=300'
	build lto 100 -g -flto -fno-inline
	contains "$(json '[.Builds[0].Rows[].Name]' size --by=file lto/a.out)" '"src/net/send.cpp"'
}

@test "by file, from the symbol table, where there is no DWARF" {
	build plain 100
	same "$(group file send.cpp .ByteSize plain/a.out)" 40
	(cd plain && g++ -O1 -c src/net/send.cpp)
	same "$(group file send.cpp .ByteSize plain/send.o)" "$(bytes_matching 3net plain/send.o)"
}

@test "a table shows old, new, change and share, in line" {
	run -0 osd --by=namespace "$OLD" "$NEW"
	same "$(tr -s ' ' <<<"${lines[0]}" | sed 's/^ //')" 'Old New Change Share Name'
	read -r old new change _ name <<<"${lines[1]}"
	same "$old $new $change $name" "$(bytes_matching 3net "$OLD") $(bytes_matching 3net) +300 net"
	same "$(awk 'NR > 1 { print index($0, "%") }' <<<"$output" | sort -u | wc -l)" 1
}

@test "a terminal gets long names shortened in the middle" {
	need script
	compile a.o "char start_$(printf 'x%.0s' {1..200})_end[9] = {1};"
	run -0 script -eqc "stty cols 70; '$OBJSIZEDIFF' size --by=symbol a.o" /dev/null
	[[ ${lines[1]} == *start_x*...*x_end* && ${#lines[1]} -le 71 ]]
}

@test "a slow run shows progress, on a terminal only" {
	need script
	run -0 script -eqc "(sleep 2.2; cat '$NEW') | '$OBJSIZEDIFF' size -" /dev/null
	contains "$output" 'objsizediff: reading, 1 s'
}

@test "names stay text in CSV, Markdown, JSON and a terminal" {
	need python3
	local name=$'=cmd|`x`,<b>\e[2J\351'
	printf '.data\n.type "%s",@object\n"%s": .space 24\n.size "%s",24\n' "$name" "$name" "$name" | as -o a.o
	compile empty.o ''
	# shellcheck disable=SC2016 # the backquotes are part of the name
	local shown='=cmd|`x`,<b>\x1b[2J\xe9'
	contains "$(osd empty.o a.o)" "++ > $shown, 24 B"
	same "$(osd --report-style=csv empty.o a.o | python3 -c 'import csv, sys; row = next(csv.DictReader(sys.stdin)); print(row["Name"], row["BytesChange"])')" "'$shown 24"
	same "$(osd size --by=symbol --report-style=csv a.o | python3 -c 'import csv, sys; print(next(csv.DictReader(sys.stdin))["Name"])')" "'$shown"
	contains "$(osd --report-style=markdown empty.o a.o)" '<code>=cmd&#124;&#96;x&#96;,&lt;b&gt;'
	same "$(json '.Other[].Name' empty.o a.o)" "${name%?}\\xe9"
}

@test "by inlined, a variable is told from a function of its name" {
	compile a.o 'static int count[3] = {1}; int *get(void) { return count; }'
	compile b.o 'int count(void) { return 1; }'
	ar rc lib.a a.o b.o
	same "$(json '[.Builds[0].Rows[] | select(.Name | startswith("count")) | "\(.Name)=\(.ByteSize)"] | sort[]' size --by=inlined lib.a)" \
		"count (.data)=12
count=$(nm_size b.o count)"
}

@test "an instance that exists only as clones is counted, and once" {
	local symbol
	for symbol in _Z1fIiEvv _Z1fIiEvv.cold _Z1fIlEvv.isra.0 _Z1fIcEvv.constprop.{0,1} _Z1gIiEvv.isra.0{,.cold}; do
		printf '.type %s, %%function\n%s: nop\n.size %s, .-%s\n' "$symbol" "$symbol" "$symbol" "$symbol"
	done | as -o a.o
	same "$(json '[.Builds[0].Rows[] | select(.Name | endswith("<>")) | [.Name, .Count]]' size --by=template a.o)" '[["f<>",3],["g<>",1]]'
}
