#!/usr/bin/env bats
# What the HTML report has of "explain" and "why", held against those commands.
load helpers
load browser

# sensors FLAG...: makes old and new.
sensors() {
	need "$TEST_BROWSER"
	gcc -O1 "$@" "$TESTDATA/html/sensor.c" -o old
	gcc -O1 "$@" "$TESTDATA/html/sensor.c" -o new -DNEWER
}

@test "the page opens with explain's causes, and each leads to its rows" {
	sensors -g
	osd --report-style=html old new -o page.html
	local said
	said=$(browse page.html <<-'END'
		say(listed("#causes").reduce((sum, [change]) => sum + change, 0), all("#causes li").length);
		all("#causes button").at(-1).click();
		for (const cause of all("#causes button")) {
			cause.click();
			const rows = all("#rows tr").map(({ cells }) => [cells[0].textContent, number(cells[cells.length - 1].textContent)]);
			const [change, sentence, place = ""] = [...cause.querySelectorAll(".figure, .sentence, small")].map((part) => part.textContent);
			say(number(change), sentence, place, rows.sort((a, b) => (a[0] < b[0] ? -1 : 1)));
		}
		all("#chosen")[0].click();
		say(location.hash);
	END
	)
	same "$said" "[$(($(size new old | awk 'NR > 1 { printf "%s-", $4 }')0)),6]
$(json '.Causes[] | [.Change, .Text, if .Source then "sensor.c:\(.Source.Line)" else "" end, ([.Rows[] | [.Name, .Change]] | sort)]' explain old new)
[\"\"]"
	contains "$said" 'report() now calls format'
	contains "$said" 'clamp() grew, and is inlined into 2 functions'
}

# portraits PAGE NAME...: [name, path, retained, the change of that, inside] for each.
portraits() {
	local page=$1 names
	shift
	names=$(jq -nc '$ARGS.positional' --args "$@")
	browse "$page" <<-END
		for (const name of $names) {
			select(name);
			const [retained, change = "0"] = texts(".retained")[0].split("(");
			say(name, texts(".path .code"), number(retained), number(change), listed(".inside").sort((a, b) => (a.at(-1) < b.at(-1) ? -1 : 1)));
		}
	END
}

@test "a selected row has the path, the retained bytes and the inside that why gives" {
	sensors -g
	local names
	mapfile -t names < <(json '.Rows[].Name' why '*' old new)
	osd --report-style=html old new -o page.html
	# An empty cell stands for no change. Only sensor.c has debug information.
	# shellcheck disable=SC2016 # jq's variables
	same "$(portraits page.html "${names[@]}")" "$(json '.Rows[] | (.Symbol | all) as $both | (if .Symbol[1] then 1 else 0 end) as $side
		| [.Name, (if $side == 1 then .Path else .Old.Path end // []), .Retained[$side], (if $both then .Retained[1] - .Retained[0] else 0 end),
		   ([select(.Source) | .Inside | sort_by(.Name)[] | [.ByteSize[$side], (select($both) | .ByteSize[1] - .ByteSize[0]), .Name]])]' why '*' old new)"

	mapfile -t names < <(json '.Rows[].Name' why '*' new)
	osd size --report-style=html new -o page.html
	same "$(portraits page.html "${names[@]}")" "$(json '.Rows[] | [.Name, (.Path // []), .Retained, 0,
		[select(.Source) | .Inside | sort_by(.Name)[] | [.ByteSize, .Name]]]' why '*' new)"
}

@test "a click selects a row, whose panel has why's words and leads on to what it keeps" {
	sensors -g
	osd size --report-style=html --by=function new -o page.html
	local text
	text=$(osd why format new)
	same "$(browse page.html <<-'END' | jq -r '.[]'
		cell("format").click();
		say(...texts(".path li"), ...listed(".keeps").map((line) => line.join("  ")));
		all(".keeps button")[0].click();
		say(...texts("#portrait h2"), ...texts(".selected .name"));
		cell("unused").focus();
		press("Enter");
		say(texts("#portrait p")[1]);
		press("Escape");
		say(all("#portrait")[0].checkVisibility());
	END
	)" "$(sed -n '/^Why/,/Used by/p; /^Removing/,/^$/p' <<<"$text" | sed -n '/Used by/d; s/^  *//p' | sed 's/   .*//')
digit
digit
Nothing reaches it.
false"
}

@test "paths and retained bytes stay whole under -n and --only" {
	sensors -g
	local wanted option
	wanted=$(json '.Rows[] | [.Name, .Path, .Retained[1]]' why digits old new)
	for option in -n2 --only=digits; do
		osd --report-style=html "$option" old new -o page.html
		same "$(portraits page.html digits | jq -c '.[:3]')" "$wanted"
	done
	osd --report-style=html --only=format old new -o page.html
	same "$(portraits page.html format | jq '.[2]')" "$(json '.Rows[].Retained[1]' why format old new)"
	same "$(browse page.html <<<'say(listed("#causes").map(([change]) => change));')" "$(json '[[.Causes[].Change]]' explain --only=format old new)"
}

@test "the page says what an input cannot tell" {
	sensors
	notes() {
		osd --report-style=html --by=function "$1" "$2" -o page.html
		browse page.html <<<"select($3); say(texts('#causes p, #portrait p.quiet'), texts('#portrait h3').length);"
	}
	same "$(notes old new '"raw"')" '[["For source lines and inlined code, compile both builds with -g.","For inlined code, compile with -g; a snapshot needs --full."],3]'
	osd snapshot old -o old.json
	contains "$(notes old.json new '"copy"')" 'make the snapshot with --full.","For why it is there and what it keeps, make the snapshot with --full."'
	local remarks=$TESTDATA/remarks/small.opt.yaml
	contains "$(notes "$remarks" "$remarks" 'texts("td.name")[0]')" 'to see the causes.","These inputs have no bytes or references. Give the binaries to see why'

	compile many.o "$(for i in $(seq 1000); do echo "int f$i(int x) { return x * $i + 1000; }"; done) void tiny(void) {}" -g -O0
	osd size --report-style=html many.o -o page.html
	contains "$(browse page.html '#row=tiny' <<<'say(texts("#portrait p"));')" 'looks only into 1,000 functions'
}

@test "a full snapshot and a pipe give the reasons of the binary" {
	sensors -g
	osd snapshot --full old -o old.json
	osd --report-style=html old new -o page.html
	osd --report-style=html old.json <(cat new) -o other.html
	same "$(portraits other.html copy raw format)" "$(portraits page.html copy raw format)"
}
