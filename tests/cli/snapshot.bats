#!/usr/bin/env bats
load helpers

setup_file() {
	for version in old new; do
		g++ -O2 -g -fopenmp "$TESTDATA/demo/$version/heat.cpp" -o "$BATS_FILE_TMPDIR/$version"
		osd snapshot "$BATS_FILE_TMPDIR/$version" --label "commit-$version" -o "$BATS_FILE_TMPDIR/$version.json"
	done
	export OLD=$BATS_FILE_TMPDIR/old NEW=$BATS_FILE_TMPDIR/new
}

@test "a snapshot gives its binary's diff under every grouping" {
	for by in symbol function section file member namespace template; do
		same "$(osd "--by=$by" "$OLD.json" "$NEW")" "$(osd "--by=$by" "$OLD" "$NEW")"
		same "$(json 'del(.Files)' "--by=$by" "$OLD" "$NEW.json")" "$(json 'del(.Files)' "--by=$by" "$OLD" "$NEW")"
	done
}

@test "so does one of a large archive, and of regions that were traced by reference" {
	local library
	library=$(g++ -print-file-name=libstdc++.a)
	osd snapshot "$library" -o library.json
	same "$(json '.Builds[0] | del(.File)' size library.json | cksum)" "$(json '.Builds[0] | del(.File)' size "$library" | cksum)"
	same "$(osd library.json "$library" | grep -c '^[-+=]')" 0
	need clang-14
	for version in v1 v2; do
		clang-14 -O2 -fopenmp -I"$TESTDATA/regions" -c "$TESTDATA/regions/$version/steps.c" -o "$version.o"
	done
	same "$(osd snapshot v1.o | osd - v2.o)" "$(osd v1.o v2.o)"
}

@test "the verdict is the same, and shows the label" {
	local rules=(--rule 'warn data <= +0' --rule 'warn function heat::* stack <= +0' --rule 'file heat.cpp bytes <= 1M')
	osd snapshot --full "$OLD" -o full.json
	same "$(json .Rules gate "${rules[@]}" full.json "$NEW")" "$(json .Rules gate "${rules[@]}" "$OLD" "$NEW")"
	# A plain snapshot has no owners, so the same bytes are blamed on their section's rest row.
	local rest='(.Culprits[], .Causes[].Rows[] | select(.Name == "[padding .data]" or .Name == "[section .data]"))'
	local filter=".Rules[] | $rest |= .Change"
	same "$(json "$filter" gate "${rules[@]}" "$OLD.json" "$NEW")" "$(json "$filter" gate "${rules[@]}" "$OLD" "$NEW")"
	contains "$(osd gate "${rules[@]}" "$OLD.json" "$NEW")" '(commit-old)'
}

@test "it is JSON with a row a line, the same each time, and records the compiler" {
	same "$(jq '[.Units[].Rows[]] | length' "$OLD.json")" "$(grep -c '"Kind"' "$OLD.json")"
	same "$(osd snapshot -j1 "$OLD" --label commit-old)" "$(cat "$OLD.json")"
	same "$(osd snapshot "$OLD.json")" "$(cat "$OLD.json")"
	contains "$(jq -r '.Compilers[]' "$OLD.json")" "$(g++ -dumpfullversion)"
}

@test "it survives a BOM, CRLF and a formatter" {
	{ printf '\357\273\277' && jq -S . "$OLD.json" | sed 's/$/\r/'; } >saved.json
	same "$(osd saved.json "$NEW")" "$(osd "$OLD" "$NEW")"
}

@test "any spelling that JSON allows gives the same rows" {
	sed 's/"Kind":"f/"\\u004bind" : "\\u0066/; s/{"Symbol"/{"Later":[[],{},{"a":[-1,2.5e3,null,false,"é"]}],"ByteSize":0,"Symbol"/' "$OLD.json" >spelled.json
	grep -q u004bind spelled.json
	same "$(osd snapshot spelled.json)" "$(cat "$OLD.json")"
}

@test "a row that is not JSON is refused, with its line" {
	local line member
	line=$(grep -n '"Symbol":"_start"' "$OLD.json" | cut -d: -f1)
	for member in '"a":01' '"a":1x' '"a":99999999999999999999' '"a":truth' '"a":[1,]' '"a":{,}' '"a":[1 2]' '"a" 1' 'a:1' '1:1' \
		$'"a":"\t"' $'"a":"\351"' '"a":"\\q"' '"a":"\\u0000"' "\"a\":$(printf '[%.0s' {1..5000})"; do
		LC_ALL=C sed "${line}s/{/{$member,/" "$OLD.json" >bad.json
		refused "bad.json:$line: damaged snapshot: " bad.json "$NEW"
	done
}

@test "names that are not text come back whole" {
	printf '.data\n.type "caf\351\\\\x41",@object\n"caf\351\\\\x41": .space 24\n.size "caf\351\\\\x41",24\n' | as -o a.o
	osd snapshot a.o -o a.json
	same "$(json '[.Other[].ByteSize]' a.json a.o)" '[[24,24]]'
}

@test "a newer version, a cut or a lost line is refused" {
	sed 's/"Version": 1/"Version": 99/' "$OLD.json" >newer.json
	refused 'version 99 is newer' newer.json "$NEW"
	head -n 50 "$OLD.json" >cut.json
	refused 'cut.json:51: damaged snapshot: it is cut short' cut.json "$NEW"
	grep -v '"Symbol":"_start"' "$OLD.json" >merged.json
	refused 'do not add up' merged.json "$NEW"
}

@test "a unit states its kind of input, which is inferred for a snapshot that lacks it" {
	printf -- '--- !Analysis\nPass: asm-printer\nName: InstructionCount\nFunction: f\nArgs:\n  - NumInstructions: 7\n...\n' >a.yaml
	local input
	local -A kind_of=([a.yaml]=remarks ["$TESTDATA/gpu/relax.log"]=gpu-log
		["$TESTDATA/gpu/relax.ptx"]=ptx ["$TESTDATA/gpu/relax.cubin"]=null ["$OLD"]=null)
	for input in "${!kind_of[@]}"; do
		osd snapshot "$input" -o stated.json
		same "$(jq -r '[.Units[].Unit.Input] | unique[]' stated.json)" "${kind_of[$input]}"
		for edit in 'del(.Units[].Unit.Input)' '.Units[].Unit.Input = "from-a-later-release"'; do
			jq "$edit" stated.json >unstated.json
			osd snapshot unstated.json -o inferred.json
			cmp stated.json inferred.json
		done
	done
}

@test "a stated kind of input holds where the figures suggest another" {
	osd snapshot "$TESTDATA/gpu/relax.ptx" -o ptx.json
	jq '.Units[].Unit.Input = "gpu-log"' ptx.json >stated.json
	osd snapshot stated.json -o again.json
	same "$(jq -r '.Units[].Unit.Input' again.json)" gpu-log
}

@test "the snapshot of format version 1 still opens, whole" {
	local saved=$TESTDATA/snapshots/version-1.json
	same "$(osd snapshot "$saved" | jq -S 'del(.Version, .Gaps, .Imports, .UnitCount, .Units[].Unit.RowCount)')" "$(jq -S 'del(.Version)' "$saved")"
	same "$(json '.Builds[0].Sizes.Text' size "$saved")" "$(jq '[.Units[].Unit.Text] | add' "$saved")"
	same "$(row _ZN4heat5relaxEPdi._omp_fn.0 .Name "$saved")" 'heat::relax(double*, int) [omp parallel heat.cpp:24]'
}

@test "the snapshots of release 0.2.0 still open, whole" {
	local saved=$TESTDATA/snapshots/0.2.0
	for kind in traits map cubin log; do
		same "$(osd snapshot "$saved-$kind.json" | jq -S .)" "$(jq -S . "$saved-$kind.json")"
	done
	same "$(osd snapshot --full "$saved-full.json" | jq -S .)" "$(jq -S . "$saved-full.json")"
	# In the sources, line 42 has this call, and first and second have the same body.
	contains "$(osd why 'heat::legacy_checksum*' "$saved-full.json")" 'int)   heat.cpp:42'
	contains "$(osd waste "$saved-full.json")" 'first (twins.so) = second (twins.so)'
	for kind in cubin log; do
		same "$(osd spills "$saved-$kind.json")" "$(osd spills "$TESTDATA/gpu/scale.$kind")"
	done
}

@test "a snapshot of release 0.2.0 still tells a rename by its content" {
	sed 's/checksum/digest/g; s/primes/table/g' "$TESTDATA/snapshots/checksum.s" | as --64 -mx86-used-note=no -o renamed.o
	same "$(osd "$TESTDATA/snapshots/0.2.0-traits.json" renamed.o | grep -e ' -> ')" $'checksum -> digest\nprimes -> table'
}
