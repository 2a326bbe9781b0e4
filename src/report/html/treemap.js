// The treemap. Sizes are in CSS pixels.
const SMALLEST_AREA = 150;
const MOST_TILES = 300;
const HEADING = 18;
const LINE = 15;
const DEEPEST = 6;
const HUES = [212, 160, 38, 268, 350, 96, 188, 18, 310, 56];

// The children that are large enough to see, largest first, and one group for the others.
function tilesOf(branch, area, room) {
	const sorted = branch.largestBy(area);
	const smallest = (branch[area] * SMALLEST_AREA) / room;
	let shown = sorted.findIndex((child, i) => i >= MOST_TILES || child[area] < smallest);
	// Among many of one size, some must be shown, or zooming in would lead nowhere.
	if (shown >= 0 && room > SMALLEST_AREA * MOST_TILES) shown = Math.max(shown, MOST_TILES / 10);
	if (shown < 0 || shown >= sorted.length - 1) return sorted;
	return [...sorted.slice(0, shown), smallerOnes(sorted, shown, branch.skipped)];
}

// The squarified layout of Bruls, Huizing and van Wijk: a strip along the shorter side takes
// tiles for as long as that makes its worst one squarer.
function squarify(sizes, { x, y, width, height }) {
	const boxes = [];
	let left = sizes.reduce((sum, size) => sum + size, 0);
	for (let first = 0, end = 0; first < sizes.length; first = end) {
		const isColumn = width >= height;
		const [along, across] = isColumn ? [height, width] : [width, height];
		let sum = 0;
		for (let best = Infinity; end < sizes.length; sum += sizes[end++]) {
			const total = sum + sizes[end];
			const ratios = [sizes[first], sizes[end]]
				.map((size) => (along * size * left) / (across * total * total));
			const worst = Math.max(...ratios, ...ratios.map((ratio) => 1 / ratio));
			if (worst > best) break;
			best = worst;
		}
		const thickness = (across * sum) / left;
		for (let i = first, at = 0; i < end; i++) {
			const length = (along * sizes[i]) / sum;
			boxes.push(isColumn
				? { x, y: y + at, width: thickness, height: length }
				: { x: x + at, y, width: length, height: thickness });
			at += length;
		}
		if (isColumn) [x, width] = [x + thickness, width - thickness];
		else [y, height] = [y + thickness, height - thickness];
		left -= sum;
	}
	return boxes;
}

// In a diff the colour is growth. The cube root lets a change of one percent show.
function paint(tile, branch, order) {
	const change = branch.now - branch.old;
	if (isDiff) {
		const share = change ? Math.cbrt(Math.abs(change) / Math.max(branch.old, branch.now)) : 0;
		tile.style.setProperty("--tint", change > 0 ? "var(--grew)" : "var(--shrank)");
		tile.style.setProperty("--strength", `${Math.round(100 * share)}%`);
	} else if (order >= 0) {
		const hue = HUES[order % HUES.length];
		tile.style.setProperty("--tint", `hsl(${hue} var(--hue-saturation) var(--hue-lightness))`);
		tile.style.setProperty("--strength", "100%");
	}
}

// The figure that the area shows, and then the net change.
function sizeText(branch, area) {
	const change = branch.now - branch.old;
	return roughly(branch[area]) + (change ? `, ${change > 0 ? "+" : "\u2212"}${roughly(Math.abs(change))}` : "");
}

// A tile leaves out what the tiles around it have said: the scope, or for a part, its function.
function shortName(branch, parent) {
	const { name } = branch;
	if (parent.isFamily && name !== parent.name && name.startsWith(parent.name)) return name.slice(parent.name.length);
	const scope = `${branch.label}::`;
	return name.startsWith(scope) ? name.slice(scope.length) : name.replace(/^\[section (.*)\]$/, "[$1]");
}

// A function that is nearly all of its family would only say its name twice.
const isWorthDividing = (branch, area) => branch.children && !branch.isFolded &&
	!(branch.isFamily && branch.children.some((child) => child.row === branch.head && child[area] > 0.7 * branch[area]));

class Treemap {
	// onZoom(branches) goes in through those, outermost first, and onPoint(branch) asks for details.
	constructor(container, onZoom, onPoint) {
		this.container = container;
		this.branchOf = new WeakMap();
		const pointed = (event) => onPoint(this.branchOf.get(event.target.closest(".tile")));
		container.addEventListener("mouseover", pointed);
		container.addEventListener("focusin", pointed);
		container.addEventListener("mouseleave", () => onPoint(undefined));
		container.addEventListener("click", (event) => {
			const branches = [];
			for (let tile = event.target.closest(".tile"); tile; tile = tile.parentElement.closest(".tile"))
				branches.unshift(this.branchOf.get(tile));
			if (branches.length && branches[0] !== this.shown) onZoom(branches);
		});
		container.addEventListener("keydown", (event) => {
			if (event.altKey || event.ctrlKey || event.metaKey) return;
			if (event.key === "Enter" || event.key === " ") event.target.click();
			else if (event.key.startsWith("Arrow")) this.focusOn(this.neighbour(event.target, event.key));
			else return;
			event.preventDefault();
		});
	}

	// If the keyboard is in the map it stays there, on the tile of current or else the first.
	show(branch, { area, current }) {
		const { container } = this;
		const hadFocus = container.contains(document.activeElement);
		const box = { x: 0, y: 0, width: container.clientWidth, height: container.clientHeight };
		Object.assign(this, { area, shown: branch, width: box.width, height: box.height });
		const tiles = this.tiles(branch.children ? branch : new Branch("").with([branch]), box, 1);
		container.replaceChildren(...tiles);
		if (!tiles.length) container.append(element("p", "", "Nothing here has any area to show."));
		const start = tiles.find((tile) => this.branchOf.get(tile).name === current?.name) ?? tiles[0];
		if (start) start.tabIndex = 0;
		if (hadFocus) start?.focus({ preventScroll: true });
	}

	get isResized() {
		return this.width !== this.container.clientWidth || this.height !== this.container.clientHeight;
	}

	tiles(parent, room, depth) {
		const branches = tilesOf(parent, this.area, room.width * room.height);
		const boxes = squarify(branches.map((branch) => branch[this.area]), room);
		return branches.map((branch, i) => {
			const tile = this.tile(branch, shortName(branch, parent), boxes[i], depth);
			paint(tile, branch, depth === 1 ? i : -1);
			return tile;
		});
	}

	tile(branch, name, box, depth) {
		const gap = depth === 1 ? 2 : 1;
		const [x, y] = [Math.round(box.x), Math.round(box.y)];
		const width = Math.max(Math.round(box.x + box.width) - x - gap, 1);
		const height = Math.max(Math.round(box.y + box.height) - y - gap, 1);
		const tile = element("div", branch.isFolded ? "tile folded" : "tile");
		tile.style.cssText = `left:${x + gap - 1}px;top:${y}px;width:${width}px;height:${height}px`;
		this.branchOf.set(tile, branch);
		if (depth === 1) {
			tile.tabIndex = -1;
			tile.setAttribute("role", "button");
			tile.setAttribute("aria-label", `${branch.name}, ${sizeText(branch, this.area)}`);
		}
		const size = width > 130 ? sizeText(branch, this.area) : roughly(branch[this.area]);
		if (isWorthDividing(branch, this.area) && depth < DEEPEST && width > 90 && height > 3 * HEADING) {
			const inside = { x: 3, y: HEADING + 1, width: width - 5, height: height - HEADING - 3 };
			tile.classList.add("open");
			tile.append(element("span", "", name, width > 200 ? element("small", "", size) : ""),
				...this.tiles(branch, inside, depth + 1));
		} else if (width > 36 && height >= HEADING) {
			const lines = Math.floor((height - 3) / LINE);
			const hasSize = width > 56 && lines > 1;
			const label = element("span", "label", name);
			label.style.webkitLineClamp = Math.min(lines - hasSize, width > 90 && !branch.isFolded ? 3 : 1);
			tile.append(label, hasSize ? element("span", "", size) : "");
		}
		return tile;
	}

	// The nearest tile beyond an edge, of those that lie alongside.
	neighbour(from, key) {
		const [near, far, low, high, sign] = {
			ArrowRight: ["left", "right", "top", "bottom", 1],
			ArrowLeft: ["right", "left", "top", "bottom", -1],
			ArrowDown: ["top", "bottom", "left", "right", 1],
			ArrowUp: ["bottom", "top", "left", "right", -1],
		}[key];
		const start = from.getBoundingClientRect();
		let best = from;
		let bestDistance = Infinity;
		for (const tile of this.container.children) {
			const box = tile.getBoundingClientRect();
			const distance = sign * (box[near] - start[far]);
			if (distance >= 0 && distance < bestDistance && box[low] < start[high] && box[high] > start[low])
				[best, bestDistance] = [tile, distance];
		}
		return best;
	}

	focusOn(tile) {
		for (const other of this.container.children) other.tabIndex = other === tile ? 0 : -1;
		tile.focus();
	}
}

