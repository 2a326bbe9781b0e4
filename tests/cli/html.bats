#!/usr/bin/env bats
# The HTML report, as a browser shows it.
load helpers
load browser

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
	need g++ "$TEST_BROWSER"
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
		say(texts("#trail button"), texts("td.name").sort());
		press("Escape");
		say(texts("#trail button"), document.activeElement === tile("big"));
		await type("work::");
		tile("work").click();
		tile("work::scale").click();
		say(texts("#trail button"), texts("td.name").filter((name) => !/unwind/.test(name)).length);
	END
	)" '[3,"var(--grew)","var(--shrank)"]
[true]
[["All","big"],["big::added","big::table"]]
[["All"],true]
[["All","work","work::scale(double*, int)"],2]'
}

@test "the table is searched and sorted, and the total is size's" {
	need g++ "$TEST_BROWSER"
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
	need "$TEST_BROWSER"
	name='</script><script>document.title="run"</script><!--<img src=x>\&amp;'
	compile plain.o 'char x[900] = {1}, y[900] = {1};'
	objcopy --redefine-sym "y=$(printf 'bad\377\033')" plain.o
	printf 'x %s\n' "${name// /}" >names
	objcopy --redefine-syms names plain.o '<b>.o'
	osd size --report-style=html --by=function '<b>.o' -o page.html
	same "$(browse page.html <<<'say(document.title, all("img").length, ...texts("td.name").slice(0, 2));' | jq -r '.[]')" "<b>.o
0
${name// /}
bad\\xff\\x1b"
	compile odd.o 'const char *odd(void) { return "<img src=x> and some more"; }'
	osd size --report-style=html odd.o -o page.html
	same "$(browse page.html '#search=img' <<<'say(all("img").length, texts("td.name"));')" '[0,["\"<img src=x> and some more\""]]'
}

@test "remarks are drawn by instructions, and an empty build says so" {
	need "$TEST_BROWSER"
	osd size --report-style=html "$TESTDATA/remarks/small.opt.yaml" -o page.html
	total=$(awk -F"'" '/NumInstructions/ { sum += $2 } END { print sum }' "$TESTDATA/remarks/small.opt.yaml")
	same "$(browse page.html <<<'say(...texts("#detail b"));')" "[\"$total instrs\"]"
	as /dev/null -o empty.o
	osd size --report-style=html empty.o -o page.html
	contains "$(browse page.html <<<'say(texts("#map"));')" "Nothing here"
}

# Between old and new, "mover" goes from a.c to b.c, one function comes, one goes and one is renamed.
moved_pair() {
	local mover='int mover(int *p) { return p[0] * p[1] + p[2] / p[3]; }' side
	local body='(volatile int *p) { p[0] = p[1] * 77; p[2] = p[3] / 9; p[4] = p[5] ^ p[6]; p[7] = p[8] % 13; return p[9]; }'
	mkdir old.d new.d
	echo "$mover int gone(int x) { return x + 1; } char first[300] = {1}; int before$body" >old.d/a.c
	echo "char first[300] = {1}; int after$body" >new.d/a.c
	echo 'char second[100] = {1}; int main(void) { return 0; }' >old.d/b.c
	echo "$mover char second[140] = {1}; char fresh[50] = {2}; int main(void) { return 0; }" >new.d/b.c
	for side in old new; do
		(cd "$side.d" && gcc -O1 -g -c a.c b.c && ar rc lib.a a.o && gcc b.o lib.a -Wl,-u,first,-Map=../$side.map -o "../$side" && ar rc "../$side.a" a.o b.o)
	done
}

# agrees_by GROUPING ARGUMENT...: each group has the old and new bytes of the command line's.
agrees_by() {
	local by=$1 wanted
	shift
	# The page has a group for each kind of share that the command line leaves as rows.
	wanted=$(json '[.Other[] | select(.Role == null and .Name != "[padding]")
		| [(.Name | sub("^[^[].*/"; "")), .ByteSize[]]] | sort[]' --owners "--by=$by" "$@")
	for rows in 0 2; do
		osd --report-style=html "--by=$by" -n $rows "$@" -o page.html
		same "$(browse page.html <<-'END' | jq -cs 'map(select(.[0] | test("^\\[(shared )?(string|constant|unwind|linkage|padding)\\]$") | not)) | sort[]'
			const sums = new Map();
			function visit() {
				for (const index of all("#rows tr").keys()) {
					const { cells } = all("#rows tr")[index];
					if (cells[0].matches(".opens")) {
						cells[0].click();
						visit();
						press("Escape");
						continue;
					}
					const group = cells[1].textContent;
					const [old, now] = sums.get(group) ?? [0, 0];
					sums.set(group, [old + number(cells[2].textContent), now + number(cells[3].textContent)]);
				}
			}
			visit();
			for (const [group, sum] of sums) say(group, ...sum);
		END
		)" "$wanted"
	done
}

@test "a row's old bytes stay in its old group, and -n keeps every total whole" {
	need "$TEST_BROWSER"
	moved_pair
	agrees_by file old new
	agrees_by section old new
	agrees_by member old.a new.a
	agrees_by library --map old.map --map new.map old new
	agrees_by member --map old.map --map new.map old new
	osd --report-style=html --by=file old new -o page.html
	local bytes
	bytes=$(nm_size old mover)
	same "$(browse page.html '#search=mover' <<<'say(lines().filter(([name]) => name === "mover").sort());')" "[[[\"mover\",0,$bytes],[\"mover\",$bytes,0]]]"
}

@test "the table has filters, and a copied name is just the name" {
	need "$TEST_BROWSER"
	moved_pair
	osd --report-style=html --by=function old new -o page.html
	same "$(browse page.html <<-'END'
		const symbols = () => texts("td.name").filter((name) => !name.includes("["));
		say(all("#grouping")[0].value);
		for (const fate of ["added", "removed", "renamed"]) {
			choose("#only", fate);
			say(symbols());
		}
		const name = cell("after");
		name.focus();
		const copy = new ClipboardEvent("copy", { clipboardData: new DataTransfer(), bubbles: true });
		name.dispatchEvent(copy);
		getSelection().selectAllChildren(name);
		say(copy.clipboardData.getData("text/plain"), String(getSelection()));
		choose("#only", "");
		await type("gone");
		say(symbols());
	END
	)" '["function"]
[["fresh"]]
[["gone"]]
[["after"]]
["after","after"]
[["gone"]]'
}

@test "a search through many rows goes in slices, and a later one ends it" {
	seq 25000 | awk '{ printf ".type row%d,@object\nrow%d: .byte 1\n.size row%d,1\n", $1, $1, $1 }' | cat <(echo .data) - | as -o many.o
	osd size --report-style=html -o page.html many.o
	same "$(browse page.html <<-'END'
		// The page's next timer is that of the first slice.
		await new Promise((resolve) => {
			const real = setTimeout;
			window.setTimeout = (slice, delay) => {
				window.setTimeout = real;
				return setTimeout(() => resolve(slice()), delay);
			};
			type("row1");
		});
		const address = location.hash;
		await type("999");
		say(address, location.hash, texts("#count")[0]);
	END
	)" "[\"\",\"#search=999\",\"$(seq 25000 | grep -c 999) of $(seq 25000 | grep -c 999)\"]"
}

@test "the address holds the view, a search keeps the zoom, and Esc zooms out from anywhere" {
	need g++ "$TEST_BROWSER"
	pair
	osd --report-style=html --by=namespace old.o new.o -o page.html
	local said
	said=$(browse page.html <<-'END'
		choose("#area", "old");
		tile("big").click();
		await type("table");
		say(location.hash);
		say(texts("#trail button"), texts("td.name"));
		all("#search")[0].focus();
		press("Escape");
		say(texts("#trail button"), texts("td.name").sort());
	END
	)
	same "$(sed 1d <<<"$said")" '[["All","big"],["big::table"]]
[["All"],["big::table","small::table"]]'
	same "$(browse page.html "$(head -n 1 <<<"$said" | jq -r '.[0]')" <<-'END'
		say(texts("#trail button"), texts("td.name"), all("#area")[0].value, all("#search")[0].value);
		history.replaceState(null, "", "#by=nonsense&in=nowhere&skip=x");
		dispatchEvent(new PopStateEvent("popstate"));
		say(texts("#trail button"), all("#grouping")[0].value);
	END
	)" '[["All","big"],["big::table"],"old","table"]
[["All"],"namespace"]'
}

@test "a click opens the tile under the pointer, whose label is the figure of its area" {
	need "$TEST_BROWSER"
	g++ -xc++ -c - -o old.o <<<'namespace a { char x[900] = {1}, y[500] = {1}; }'
	g++ -xc++ -c - -o new.o <<<'namespace a { char x[700] = {1}, y[500] = {1}; }'
	osd --report-style=html --by=namespace old.o new.o -o page.html
	same "$(browse page.html <<-'END'
		all(".tile .tile").find((inner) => inner.textContent.startsWith("x")).click();
		say(texts("#trail button"));
		for (const area of ["now", "old", "moved"]) {
			choose("#area", area);
			say(parseInt(texts(".tile > span + span")[0]));
		}
	END
	)" $'[["All","a","a::x"]]\n[700]\n[900]\n[200]'
}

@test "the smaller ones of the smaller ones are one step of the trail, and rows are packed" {
	need "$TEST_BROWSER"
	compile many.o "$(for i in $(seq 3000); do echo "char a_variable_with_a_name_that_is_long_enough_to_weigh_more_than_its_figures_${i}_[$((i + 9))];"; done)"
	osd size --report-style=html --by=function many.o -o page.html
	(($(wc -c <page.html) < 3000 * 40))
	same "$(browse page.html <<-'END'
		const left = [];
		while (all("#map > .folded").length) {
			all("#map > .folded")[0].click();
			left.push(number(texts("#trail button").at(-1)));
		}
		say(left.length > 2, all("#trail button").length, number(texts("#count")[0].split("of")[1]) === left.at(-1));
	END
	)" '[true,2,true]'
}

@test "Back, Forward and reload keep the view" {
	need g++ "$TEST_BROWSER"
	pair
	osd --report-style=html --by=namespace old.o new.o -o page.html
	same "$(browse page.html <<-'END'
		const tell = () => say(texts("#trail button"), all("#search")[0].value, all("#portrait")[0].checkVisibility());
		if (isReloaded) return tell();
		tile("big").click();
		await type("tab");
		await type("table");
		cell("big::table").click();
		for (const steps of [-1, -1, -1, 3]) {
			await travel(steps);
			tell();
		}
		await reload();
	END
	)" '[["All","big"],"table",false]
[["All","big"],"",false]
[["All"],"",false]
[["All","big"],"table",true]
[["All","big"],"table",true]'
}

@test "groups have the command line's instructions and stack, and unwind rows stand under their function" {
	need "$TEST_BROWSER"
	moved_pair
	osd --report-style=html --by=file old new -o page.html
	same "$(browse page.html <<-'END'
		for (const file of ["a.c", "b.c"])
			say(file, ...[...cell(file).parentElement.cells].slice(5, 9).map((found) => number(found.textContent)));
	END
	)" "$(json '[.Other[] | select(.Name | test("^[ab].c$"))] | sort_by(.Name)[]
		| [.Name, (.InstCount, .StackSize | .[1], .[1] - .[0])]' --by=file old new)"
	osd --report-style=html --by=function old new -o page.html
	same "$(browse page.html <<-'END'
		say(lines().find(([name]) => name === "gone"), cell("gone [unwind]") === undefined);
		cell("gone").click();
		say(texts(".member .name").sort());
		cell("gone").click();
		say(all(".member").length);
	END
	)" "[$(json '.OnlyInA[] | select(.FunctionName == "gone") | ["gone", .ByteSize[]]' --by=function --owners old new),true]"'
[["gone","gone [unwind]"]]
[0]'
}

@test "memory regions are bars, as full as the linker says" {
	need arm-none-eabi-ld "$TEST_BROWSER"
	arm-none-eabi-as --defsym TABLE_SIZE=100 "$TESTDATA/firmware/board.s" -o a.o
	arm-none-eabi-ld -T "$TESTDATA/firmware/board.ld" -e reset a.o -o a.elf -Map a.map --print-memory-usage >usage
	osd size --report-style=html --map a.map a.elf -o page.html
	same "$(browse page.html <<-'END' | jq -r '.[]'
		for (const bar of all("meter").filter((found) => found.offsetWidth > 100))
			say(`${bar.ariaLabel}: ${((100 * bar.value) / bar.max).toFixed(2)}%`);
	END
	)" "$(awk 'NR > 1 { print $1, $NF }' usage)"
}

# A page with long names, large figures, growth and shrinkage.
crowded_page() {
	need g++ "$TEST_BROWSER"
	local source='#include <map>
		#include <string>
		namespace a_namespace_with_a_long_name { char big[SIZE], other[90000000 - SIZE / 2]; std::map<std::string, int> m; int get(const char *k) { return m[k] * SIZE; } }'
	g++ -O1 -g -xc++ -c - -DSIZE=1 -o an_old_build_with_a_very_long_file_name.o <<<"$source"
	g++ -Os -g -xc++ -c - -DSIZE=80000000 -o new.o <<<"$source"
	osd --report-style=html --by=namespace an_old*.o new.o -o page.html
}

@test "at 320 px no name, figure or step of the trail is cut off" {
	crowded_page
	same "$(WIDTH=320 browse page.html <<-'END'
		function check() {
			const isTiny = (found) => parseFloat(getComputedStyle(found).fontSize) < 12;
			const shown = withText().filter((found) => !found.closest("#map"));
			say(innerWidth, document.documentElement.scrollWidth <= innerWidth, all("td.name")[0].offsetWidth > 90,
				[...shown, ...all("th")].filter((found) => isCut(found) || isTiny(found)).map((found) => found.textContent));
		}
		check();
		all("#causes button")[0].click();
		check();
		all("#chosen")[0].click();
		cell("std").click();
		while (all("td.opens").length) all("td.opens")[0].click();
		all("td.name")[0].click();
		check();
	END
	)" $'[320,true,true,[]]\n[320,true,true,[]]\n[320,true,true,[]]'
}

@test "all text has WCAG's contrast of 4.5, in the light and in the dark" {
	crowded_page
	compile colours.o "$(for i in $(seq 10); do echo "char v${i}[1000];"; done)"
	osd size --report-style=html --by=function colours.o -o colours.html
	for scheme in light dark; do
		for page in page.html colours.html; do
			same "$(SCHEME=$scheme browse $page <<-'END'
				const faint = new Set();
				for (const area of ["now", "old", "moved"]) {
					choose("#area", area);
					await type(area === "now" ? "" : "std");
					all("td.name").at(-1)?.click();
					const others = [...all("[data-mark]").map((found) => [found, "::before"]), [all("#search")[0], "::placeholder"]];
					for (const [found, pseudo] of [...withText().map((found) => [found]), ...others])
						if (contrastOf(found, pseudo) < 4.5) faint.add(`${found.textContent} ${contrastOf(found, pseudo)}`);
				}
				say(blend([getComputedStyle(document.body).backgroundColor])[0] < 128 ? "dark" : "light", [...faint]);
			END
			)" "[\"$scheme\",[]]"
		done
	done
}
