// What the page shows. It is all in the address, after the "#", so that Back, reload and links work.
//
//   by, area     the two menus
//   search, only the search, and the fate that rows must have
//   cause        the number of the cause that rows must have
//   row          the name of the selected row
//   in           the names of the groups that were zoomed into, outermost first
//   skip         how many of the last group's largest children are left out, after "N smaller"
//   sort, up     the title of the column that the table is sorted by, and whether it ascends
const FIRST_VIEW = { by: data.opensBy, area: "now", search: "", only: "", cause: "", row: "", skip: "", sort: "", up: "" };
const CHOICES = {
	by: [...data.groupings.map(([word]) => word), "function"],
	area: ["now", "old", "moved"],
	only: ["", "added", "removed", "renamed"],
	cause: ["", ...causes.map((_, i) => String(i + 1))],
};

function readView() {
	const given = new URLSearchParams(location.hash.slice(1));
	const view = { ...FIRST_VIEW, in: given.getAll("in") };
	for (const key of Object.keys(FIRST_VIEW))
		if (given.has(key) && (CHOICES[key]?.includes(given.get(key)) ?? true)) view[key] = given.get(key);
	return view;
}

function addressOf(view) {
	const changed = Object.keys(FIRST_VIEW).filter((key) => view[key] !== FIRST_VIEW[key]);
	return `#${new URLSearchParams([...changed.map((key) => [key, view[key]]), ...view.in.map((name) => ["in", name])])}`;
}

const causeOf = (view) => causes[view.cause - 1];
const isNarrowed = (view) => view.search.trim() !== "" || view.only !== "" || view.cause !== "";

const trees = new Map();

// The branches from the root to the one that was zoomed into.
function wholeTrailOf(view) {
	if (!trees.has(view.by)) trees.set(view.by, buildTree(view.by));
	const trail = [trees.get(view.by)];
	for (const name of view.in) {
		const child = trail.at(-1).children?.find((branch) => branch.name === name);
		if (!child) break;
		trail.push(child);
	}
	return trail;
}

let lastNarrowed; // { whole, key, branch }

// Returns what a view leaves of the branch that was zoomed into. It yields now and then, so that a caller
// can pause or give up. The last result is kept, and asking for it again takes no time.
function* narrowing(view) {
	const whole = wholeTrailOf(view).at(-1);
	if (!isNarrowed(view)) return whole;
	const key = JSON.stringify([view.search, view.only, view.cause]);
	if (lastNarrowed?.whole !== whole || lastNarrowed.key !== key) {
		const kept = yield* whole.keepingInSlices(rowTest(view.search, view.only, causeOf(view)));
		lastNarrowed = { whole, key, branch: kept ?? whole.with([]) };
	}
	return lastNarrowed.branch;
}

function withoutPause(work) {
	let step = work.next();
	while (!step.done) step = work.next();
	return step.value;
}

// The branches from the root to the one that fills the map. Only the last is narrowed by a search,
// so that searching keeps the zoom.
function trailOf(view) {
	const last = withoutPause(narrowing(view));
	const trail = [...wholeTrailOf(view).slice(0, -1), last];
	const sorted = view.skip > 0 && last.children ? last.largestBy(view.area) : [];
	if (view.skip > 0 && view.skip < sorted.length) trail.push(smallerOnes(sorted, Number(view.skip)));
	return trail;
}

// The part of a view that leads to the last of some branches, which start at the root.
function zoomTo(branches) {
	const named = branches.slice(1).filter((branch) => !branch.isFolded);
	return { row: "", in: named.map((branch) => branch.name), skip: String(branches.at(-1).skipped || "") };
}
