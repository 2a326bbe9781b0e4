// The page: its heading, and the controls that join the treemap and the table.
function addTotal(name, value, note, tone, ...more) {
	byId("totals").append(element("div", "", element("dt", "", name), element("dd", "", value === null ? "unknown" : plain(value)),
		...(note ? [element("dd", tone, note)] : []), ...more));
}

function showHeading() {
	document.title = byId("title").textContent = data.builds.map((build) => build.path).join(" \u2192 ");
	document.body.classList.toggle("one-build", !isDiff);
	for (const [name, old, now = old] of data.totals)
		addTotal(name, now, isDiff && changeText(old, now), toneOf(now - old));
	for (const [name, used, capacity] of data.builds.at(-1).regions) {
		const [, old = used] = data.builds[0].regions.find((region) => region[0] === name) ?? [];
		if (used === null) {
			addTotal(name, used);
			continue;
		}
		const growth = used - (old ?? used);
		const change = growth ? `, ${signed(growth)}` : "";
		const bar = Object.assign(element("meter"), { max: capacity, value: used, ariaLabel: name });
		addTotal(name, used, capacity && `${((100 * used) / capacity).toFixed(1)}% full${change}`, toneOf(growth),
			element("dd", "", bar));
	}
	byId("warnings").append(...data.warnings.map((text) => element("li", "", text)));
}

let view;
let trail; // the branches from the root to the one that fills the map

function showDetail(branch = trail.at(-1)) {
	const size = `${plain(branch.now)} ${UNITS[measure.name]}`;
	const rows = branch.children ? ` in ${counted(branch.count, "row")}` : "";
	const change = element("span", toneOf(branch.now - branch.old), changeText(branch.old, branch.now));
	byId("detail").replaceChildren(element("b", "", size), rows, ...(isDiff ? [" \u00b7 ", change] : []),
		" \u00b7 ", branch.name);
}

const zoomIn = (branches) => go(zoomTo([...trail, ...branches]));
const zoomOut = (depth) => go(zoomTo(trail.slice(0, depth + 1)), trail[depth + 1]);

function select(row) {
	go({ row: names[row] ?? "" });
	byId("portrait").scrollIntoView({ block: "nearest" });
}

// By area of change, so that removed rows show too. Choosing it again shows all rows.
function chooseCause(number) {
	const isNew = String(number) !== view.cause && number > 0;
	go({ ...FIRST_VIEW, by: view.by, in: [], ...(isNew && { cause: String(number), area: "moved" }) });
	if (isNew) byId("controls").scrollIntoView();
}

const table = new Table({ head: byId("head"), body: byId("rows"), count: byId("count"), more: byId("more") },
	{ onZoom: zoomIn, onSelect: select, onSort: go });
const causeList = new CauseList(byId("causes"), chooseCause);
const portrait = new Portrait(byId("portrait"), select);
const treemap = new Treemap(byId("map"), zoomIn, showDetail);
const showMap = (current) => treemap.show(trail.at(-1), { area: view.area, current });
const MENUS = { by: byId("grouping"), area: byId("area"), only: byId("only") };

function showTrail() {
	const steps = trail.map((branch, depth) => button("", () => {
		zoomOut(depth);
		byId("trail").lastChild.focus();
	}, branch.name));
	steps.at(-1).setAttribute("aria-current", "location");
	byId("trail").replaceChildren(...steps);
}

function showRows(current) {
	trail = trailOf(view);
	for (const [key, menu] of Object.entries(MENUS)) menu.value = view[key];
	if (byId("search").value !== view.search) byId("search").value = view.search;
	const cause = causeOf(view);
	causeList.mark(Number(view.cause));
	byId("chosen").hidden = !cause;
	byId("chosen").firstChild.textContent = cause?.sentence;
	showTrail();
	showDetail();
	const last = trail.at(-1);
	// One row needs little of a map, and its panel then comes into sight.
	byId("map").classList.toggle("of-one", last.head >= 0);
	showMap(current);
	table.show(last.children && !isNarrowed(view) ? last.children : last.leaves(), view, cause);
}

// Shows what the address says. current is the branch whose tile gets the keyboard.
function show(current) {
	const before = view;
	view = readView();
	// To select a row leaves the table as far as it was unfolded.
	if (!before || addressOf({ ...before, row: view.row }) !== addressOf(view)) showRows(current);
	const row = view.row ? names.indexOf(view.row) : trail.at(-1).head;
	table.mark(row);
	portrait.show(row);
}

// Changes part of the view. A search that is being typed is one step of the history, not many.
function go(changes, current) {
	const address = addressOf({ ...view, search: byId("search").value, ...changes });
	if (address === addressOf(view)) return;
	if (changes.search && view.search) history.replaceState(null, "", address);
	else history.pushState(null, "", address);
	show(current);
}

showHeading();
byId("grouping").append(...CHOICES.by.map((word) => element("option", "", word)));
show();
if (view.row) byId("portrait").scrollIntoView({ block: "nearest" });

// The search is done ahead, a slice at a time, so that the next key need not wait for it and can end it.
let typing;
function searchAfter(delay, work) {
	clearTimeout(typing);
	typing = setTimeout(() => {
		if (!work.next().done) return searchAfter(0, work);
		go({ search: byId("search").value });
		byId("listing").ariaBusy = null;
	}, delay);
}

byId("search").addEventListener("input", () => {
	byId("listing").ariaBusy = true;
	searchAfter(120, narrowing({ ...view, search: byId("search").value }));
});
MENUS.by.addEventListener("change", () => go({ by: MENUS.by.value, in: [], skip: "" }));
MENUS.area.addEventListener("change", () => go({ area: MENUS.area.value, skip: "" }));
MENUS.only.addEventListener("change", () => go({ only: MENUS.only.value, skip: "" }));
byId("chosen").addEventListener("click", () => chooseCause(0));
addEventListener("popstate", () => show());
document.addEventListener("keydown", (event) => {
	const isBackspaceInMap = event.key === "Backspace" && byId("map").contains(event.target);
	if ((event.key === "Escape" || isBackspaceInMap) && trail.length > 1) zoomOut(trail.length - 2);
	else if (event.key === "Escape" && view.row) go({ row: "" });
	else if (event.key === "Escape" && view.cause) chooseCause(0);
	else if (event.key === "/" && event.target !== byId("search")) byId("search").focus();
	else return;
	event.preventDefault();
});
new ResizeObserver(() => treemap.isResized && showMap()).observe(byId("map"));
