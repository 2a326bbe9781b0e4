// The report's data, and the tree that is made of it. Where it says "sides", there is one item
// for a size report, and old and new for a diff.
//
//   builds     {path, regions: [name, used, capacity]} for each side
//   warnings   all that the run warned of
//   totals     [metric, ...sides]
//   packed     the keys below, as packing.h describes
//
//   nameEnds   for each row, its name without the start that it shares with the one before. The
//              arrays below are in the same order.
//   nameStarts the length of that start; or -1 if it is the whole name before, -2 if all but its last
//              character, and so on
//   oldNames   row, name, row, name... for the rows that were renamed
//   presence   for a diff, a character for each row: "+" added, "-" removed or "=" in both
//   kinds      a character for each row: "f" a function, "d" data, "u" bytes with no symbol, and "m" many
//              rows folded into one, with functions among them
//   figures    [metric, new figures, changes], with null for an unknown figure
//   opensBy    the word of the first grouping to show
//   groupings  [word, labels]; a label that came before is given by its number. A row that lies
//              in several groups has a list of [label, ...sides] in place of its label. One more such
//              list comes last, for bytes that are in no row.
//   owners     for each row, how many rows further on the one is that it stands under, or the name of a
//              function that has no row
//   reasons    see reasons.js
async function unpack(packed) {
	const characters = atob(packed);
	const bytes = new Uint8Array(characters.length).map((_, i) => characters.charCodeAt(i));
	const source = new ReadableStream({
		start(stream) {
			stream.enqueue(bytes);
			stream.close();
		},
	});
	const reader = source.pipeThrough(new DecompressionStream("deflate")).pipeThrough(new TextDecoderStream()).getReader();
	let text = "";
	for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) text += chunk.value;
	return JSON.parse(text);
}

const data = JSON.parse(document.getElementById("data").textContent);
Object.assign(data, await unpack(data.packed));
const isDiff = data.builds.length > 1;
const UNITS = { bytes: "B", instrs: "instrs", stack: "stack B" };

const names = [];
data.nameEnds.forEach((end, row) => {
	const start = data.nameStarts[row];
	const previous = names[row - 1] ?? "";
	names.push(previous.slice(0, start < 0 ? previous.length + 1 + start : start) + end);
});

const figures = data.figures.map(([name, now, changes]) =>
	({ name, now, old: changes ? now.map((value, row) => (value === null ? null : value - changes[row])) : now }));
// What the treemap measures: bytes, unless the input has none.
const measure = figures.find((figure) => figure.now.some((value) => value !== null)) ?? figures[0];

// For each row of a family, the row or the name that heads it. A family is a function with its parts,
// or any symbol with the strings and tables that it alone needs.
const heads = new Array(names.length);
data.owners.forEach((owner, row) => {
	if (owner === 0) return;
	const next = typeof owner === "number" ? data.owners[row + owner] : owner;
	heads[row] = typeof next === "string" ? next : row + owner;
	if (typeof heads[row] === "number") heads[heads[row]] = heads[row];
});

const oldNames = new Map();
for (let i = 0; i < data.oldNames.length; i += 2) oldNames.set(data.oldNames[i], data.oldNames[i + 1]);

// "added", "removed", "renamed", or undefined for any other row.
const fateOf = (row) => (oldNames.has(row) ? "renamed" : { "+": "added", "-": "removed" }[data.presence[row]]);

// A search goes through this many rows before it lets the browser take keys again.
const ROWS_IN_SLICE = 10000;

// A row, or a group of them. moved is the sum of the changes, whatever their sign.
class Branch {
	// A piece is the share of a row that lies in one group, as [...sides].
	constructor(name, row = -1, label = "", piece = null) {
		this.name = name;
		this.row = row;
		this.label = label;
		this.isPiece = piece !== null;
		this.old = row < 0 ? 0 : (piece ? piece[0] : measure.old[row]) ?? 0;
		this.now = row < 0 ? 0 : (piece ? piece.at(-1) : measure.now[row]) ?? 0;
		this.moved = Math.abs(this.now - this.old);
		this.count = row < 0 ? 0 : 1;
		this.children = row < 0 ? [] : null;
		this.byKey = this.memory = null;
		this.separator = undefined; // for a step of a path
		this.isFamily = this.isFolded = false;
		this.head = row; // the row that it is about, or -1
		this.skipped = 0; // for "N smaller": how many larger ones are left out
	}

	// The group under this one that has a key, made if it is new.
	group(key, name = key) {
		this.byKey ??= new Map();
		if (!this.byKey.has(key)) {
			this.byKey.set(key, new Branch(name));
			this.children.push(this.byKey.get(key));
		}
		return this.byKey.get(key);
	}

	addUp() {
		for (const child of this.children) {
			this.old += child.old;
			this.now += child.now;
			this.moved += child.moved;
			this.count += child.count;
		}
		return this;
	}

	// Adds up the whole tree, and gives it without the levels that offer no choice.
	finish() {
		if (!this.children) return this;
		this.children = this.children.map((child) => child.finish());
		const [only, other] = this.children;
		if (only && !other && only.separator) {
			only.name = this.name + this.separator + only.name;
			return only;
		}
		if (only && !other && (this.isFamily || only.name === this.name)) return only;
		return this.addUp();
	}

	leaves(found = []) {
		if (this.children) for (const child of this.children) child.leaves(found);
		else found.push(this);
		return found;
	}

	// A group like this one, of other children.
	with(children) {
		const group = new Branch(this.name, -1, this.label);
		return Object.assign(group, { children, isFamily: this.isFamily, head: this.head }).addUp();
	}

	// The same tree with only the rows that pass a test, or null if none does. It shares the branches that
	// lose nothing.
	keeping(passes) {
		if (!this.children) return passes(this) ? this : null;
		return this.reducedTo(this.children.map((child) => child.keeping(passes)));
	}

	// The same as a generator, which yields after about every ROWS_IN_SLICE rows.
	*keepingInSlices(passes, slice = { rows: 0 }) {
		if (!this.children) return this.keeping(passes);
		const left = [];
		for (const child of this.children) {
			const isLarge = child.count > ROWS_IN_SLICE;
			left.push(isLarge ? yield* child.keepingInSlices(passes, slice) : child.keeping(passes));
			if (!isLarge) slice.rows += child.count;
			if (slice.rows < ROWS_IN_SLICE) continue;
			slice.rows = 0;
			yield;
		}
		return this.reducedTo(left);
	}

	// left has what remains of each child, or null.
	reducedTo(left) {
		if (!left.some(Boolean)) return null;
		return left.every((child, i) => child === this.children[i]) ? this : this.with(left.filter(Boolean));
	}

	// Works something out once. A finished tree does not change.
	remember(key, workOut) {
		this.memory ??= new Map();
		if (!this.memory.has(key)) this.memory.set(key, workOut());
		return this.memory.get(key);
	}

	// The instructions or the stack on one side, as the command line has them for a group: the sum or
	// the most of its functions. null if that is unknown, and undefined if there is no function.
	codeFigure(figure, side) {
		if (!this.children) {
			if (!"fm".includes(data.kinds[this.row])) return undefined;
			if (!this.isPiece) return figure[side][this.row];
			// A function that moved lies wholly in one group on each side.
			return !this[side] ? 0 : this[side] === measure[side][this.row] ? figure[side][this.row] : null;
		}
		let total;
		for (const child of this.children) {
			const value = child.codeFigure(figure, side);
			if (value === null) return null;
			if (value !== undefined) total = figure.name === "stack" ? Math.max(total ?? 0, value) : (total ?? 0) + value;
		}
		return total;
	}

	// The children that have some of an area, largest first.
	largestBy(area) {
		return this.remember(area, () => this.children.filter((child) => child[area] > 0).sort((a, b) => b[area] - a[area]));
	}
}

// One group for what is left of a list once its first few, and earlier ones before those, are gone.
function smallerOnes(sorted, shown, earlier = 0) {
	const rest = sorted.slice(shown);
	const group = new Branch(`${plain(rest.length)} smaller`).with(rest);
	return Object.assign(group, { isFolded: true, skipped: earlier + shown });
}

// Labels of these groupings are paths.
const SEPARATORS = { file: "/", member: "/", namespace: "::" };

function groupFor(root, label, separator) {
	const steps = separator && !label.startsWith("[") ? label.split(separator).filter(Boolean) : [label];
	let group = root;
	for (const step of steps) {
		group = group.group(step);
		group.separator = separator;
	}
	return group;
}

// Group, then family, then its rows. By "function" there is no group above those.
function buildTree(word) {
	const root = new Branch("All");
	const groups = new Map([["", root]]);
	const seen = [];
	const spelt = (label) => (typeof label === "number" ? seen[label] : (seen.push(label), label));

	function place(row, label, piece) {
		let group = groups.get(label);
		if (!group) groups.set(label, (group = groupFor(root, label, SEPARATORS[word])));
		const head = heads[row];
		if (head !== undefined) {
			const isRow = typeof head === "number";
			group = group.group(isRow ? head : `function ${head}`, isRow ? names[head] : head);
			group.isFamily = true;
			group.label = label;
			if (isRow) group.head = head;
		}
		group.children.push(new Branch(names[row] ?? "[unnamed bytes]", row, label, piece));
	}

	const [, labels] = data.groupings.find((grouping) => grouping[0] === word) ?? [];
	(labels ?? names).forEach((_, row) => {
		if (!labels) place(row, "");
		else if (!Array.isArray(labels[row])) place(row, spelt(labels[row]));
		else for (const [label, ...piece] of labels[row]) place(row, spelt(label), piece);
	});
	root.children = root.children.map((child) => child.finish());
	return root.addUp();
}

// A test for the rows that have a fate and a cause, if those are given, and every word of the query in their
// name, their old name or their label.
function rowTest(query, fate, cause) {
	const patterns = query.split(/\s+/).filter(Boolean)
		.map((text) => new RegExp(text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "i"));
	return ({ name, label, row }) => (!fate || fateOf(row) === fate) && (!cause || cause.rows.has(row)) &&
		patterns.every((pattern) => pattern.test(name) || pattern.test(label) || (oldNames.has(row) && pattern.test(oldNames.get(row))));
}

const numberFormat = new Intl.NumberFormat("en-US");
const plain = (value) => numberFormat.format(value);
const signed = (value) => (value > 0 ? "+" : value < 0 ? "\u2212" : "") + plain(Math.abs(value));
const counted = (count, noun) => `${plain(count)} ${noun}${count === 1 ? "" : "s"}`;
const toneOf = (change) => (change > 0 ? "grew" : change < 0 ? "shrank" : "quiet");

function changeText(old, now) {
	if (old === now) return "no change";
	if (!old) return signed(now);
	const percent = (100 * Math.abs(now - old)) / old;
	return `${signed(now - old)} (${percent < 0.01 ? "< 0.01" : percent.toFixed(2)}%)`;
}

// For a tile, where room is short.
function roughly(value) {
	if (measure.name !== "bytes" || value < 1024) return `${plain(value)} ${UNITS[measure.name]}`;
	const power = Math.min(Math.floor(Math.log2(value) / 10), 4);
	return `${(value / 1024 ** power).toFixed(1)} ${" KMGT"[power]}iB`;
}

// Names reach the page only through here, and so only as text.
function element(tag, className, ...children) {
	const made = document.createElement(tag);
	if (className) made.className = className;
	made.append(...children);
	return made;
}

function button(className, onClick, ...children) {
	const made = element("button", className, ...children);
	made.addEventListener("click", onClick);
	return made;
}

const byId = (id) => document.getElementById(id);

