#!/usr/bin/env bats
# The HTML report, as headless Chromium shows it.
load helpers

# browse PAGE <SCRIPT: runs the script after the page's own, and prints what it passes to say().
browse() {
	local flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
		--disable-component-update --disable-sync --window-size="1280,900" --virtual-time-budget=5000)
	[ "$(id -u)" != 0 ] || flags+=(--no-sandbox)
	{
		cat "$1"
		echo '<script type="module">'
		cat "$TESTDATA/html/driver.js" -
		echo '</script>'
	} >driven.html
	chromium "${flags[@]}" --user-data-dir="$PWD/profile" --dump-dom "file://$PWD/driven.html" 2>/dev/null |
		sed -n 's/.*<output>\(.*\)<\/output>.*/\1/p' | jq -Rr '@base64d'
}

pair() {
	g++ -O2 -g -fopenmp -c "$TESTDATA/html/shapes.cpp" -o old.o
	g++ -O2 -g -fopenmp -c "$TESTDATA/html/shapes.cpp" -o new.o -DNEWER
}

@test "the page is one file that refers to nothing, and is the same on any thread count" {
	need g++
	pair
	osd --report-style=html -j1 old.o new.o -o page.html
	cmp page.html <(osd --report-style=html -j4 old.o new.o)
	run -1 grep -Ei '(src|href)=|url\(|@import|https?:' page.html
}

@test "a diff's treemap has area by size and colour by growth, and zooms by keyboard" {
	need g++ chromium
	pair
	osd --report-style=html --by=namespace old.o new.o -o page.html
	same "$(browse page.html <<-'END'
		const area = (name) => tile(name).offsetWidth * tile(name).offsetHeight;
		const tint = (name) => tile(name).style.getPropertyValue("--tint");
		say(Math.round(area("big") / area("small")), tint("big"), tint("small"));
		tile("big").focus();
		press("ArrowRight");
		say(document.activeElement !== tile("big"));
		press("ArrowLeft");
		press("Enter");
		say(texts("#trail button"), texts("td.name"));
		press("Escape");
		say(texts("#trail button"), document.activeElement === tile("big"));
		await type("work::");
		tile("work").click();
		tile("work::scale").click();
		say(texts("#trail button"), all("#map > .tile").length);
	END
	)" '[3,"var(--grew)","var(--shrank)"]
[true]
[["All","big"],["big::table","newbig::added"]]
[["All"],true]
[["Matches","work","work::scale(double*, int)"],2]'
}

@test "the table is searched and sorted, and the total is size's" {
	need g++ chromium
	pair
	osd size --report-style=html new.o -o page.html
	total=$(size new.o | awk 'NR == 2 { print $4 }')
	same "$(browse page.html <<-'END'
		say(Number(texts("#detail b")[0].replace(/\D/g, "")), all("#grouping")[0].value);
		await type("TABLE ::");
		say(texts("td.name"), texts("td:nth-child(3)"));
		all("th button")[2].click();
		say(texts("td.name"));
	END
	)" "[$total,\"file\"]"'
[["big::table","small::table"],["5,900","2,000"]]
[["small::table","big::table"]]'
}

@test "names stay text" {
	need chromium
	name='</script><script>document.title="run"</script><!--<img src=x>\&amp;'
	compile plain.o 'char x[900] = {1}, y[900] = {1};'
	objcopy --redefine-sym "y=$(printf 'bad\377\033')" plain.o
	printf 'x %s\n' "${name// /}" >names
	objcopy --redefine-syms names plain.o '<b>.o'
	osd size --report-style=html '<b>.o' -o page.html
	same "$(browse page.html <<<'say(document.title, all("img").length, ...texts("td.name").slice(0, 2));' | jq -r '.[]')" "<b>.o
0
${name// /}
bad\\xff\\x1b"
}

@test "remarks are drawn by instructions, and an empty build says so" {
	need chromium
	osd size --report-style=html "$TESTDATA/remarks/small.opt.yaml" -o page.html
	total=$(awk -F"'" '/NumInstructions/ { sum += $2 } END { print sum }' "$TESTDATA/remarks/small.opt.yaml")
	same "$(browse page.html <<<'say(...texts("#detail b"));')" "[\"$total instrs\"]"
	as /dev/null -o empty.o
	osd size --report-style=html empty.o -o page.html
	contains "$(browse page.html <<<'say(texts("#map"));')" "Nothing here"
}
