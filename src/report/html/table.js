// The table of the branches that the treemap shows. Only a page of them is in the document.
const PAGE = 100;

// A group's figure takes a walk through all its rows.
const codeFigureOf = (branch, figure, side) => (branch.children
	? branch.remember(`${side} ${figure.name}`, () => branch.codeFigure(figure, side))
	: branch.codeFigure(figure, side));
const figureOf = (branch, figure, side) => (figure === measure ? measureOf(branch, side) : codeFigureOf(branch, figure, side) ?? null);
const measureOf = (branch, side) => (branch.children || branch.isPiece ? branch[side] : measure[side][branch.row]);

function figureColumns(figure) {
	const title = figure.name[0].toUpperCase() + figure.name.slice(1);
	const old = (branch) => figureOf(branch, figure, "old");
	const now = (branch) => figureOf(branch, figure, "now");
	const change = (branch) => (now(branch) === null || old(branch) === null ? null : now(branch) - old(branch));
	const className = figure === measure ? "now" : "minor";
	if (!isDiff) return [{ title, className, value: now }];
	if (figure !== measure)
		return [{ title, className, value: now }, { title: `\u0394 ${figure.name}`, className, value: change, isChange: true }];
	return [
		{ title: `Old ${figure.name}`, className: "old", value: old },
		{ title: `New ${figure.name}`, className, value: now },
		{ title: "Change", className: "", value: change, isChange: true },
	];
}

// Unless a column is chosen, the largest net changes lead, whichever way they go, and then the largest.
const byChange = (a, b) => Math.abs(b.now - b.old) - Math.abs(a.now - a.old) || b.now - a.now;

// Each value is worked out once, not at every comparison.
function byColumn(branches, valueOf, direction) {
	const values = new Map(branches.map((branch) => [branch, valueOf(branch)]));
	return (first, second) => {
		const a = values.get(first);
		const b = values.get(second);
		if (a === b) return 0;
		return a === null ? 1 : b === null ? -1 : a < b ? -direction : direction;
	};
}

// What sorting would put first. Sorting them all would hold up typing.
function firstOf(items, count, compare) {
	let best = [];
	let last; // of those, once there are enough
	for (const item of items) {
		if (last !== undefined && compare(item, last) >= 0) continue;
		best.push(item);
		if (best.length < 2 * count) continue;
		best = best.sort(compare).slice(0, count);
		last = best.at(-1);
	}
	return best.sort(compare).slice(0, count);
}

class Table {
	// onZoom([branch]) goes into a group, onSelect(row) selects a row, and onSort({ sort, up }) asks for
	// another order.
	constructor({ head, body, count, more }, { onZoom, onSelect, onSort }) {
		Object.assign(this, { body, count, more, branchOf: new WeakMap() });
		this.causeColumn = { title: "By this cause", className: "by-cause", isChange: true, value: (branch) => this.changeByCause(branch) };
		this.columns = [
			{ title: "Name", className: "name", isText: true, value: (branch) => branch.name },
			{ title: "Group", className: "group", isText: true, value: (branch) => branch.label },
			...figures.flatMap(figureColumns),
			this.causeColumn,
		];
		for (const column of this.columns) {
			const sort = () => onSort({ sort: column.title, up: (column === this.sorted ? !this.ascends : column.isText) ? "1" : "" });
			column.heading = element("th", column.className, button("", sort, column.title));
			column.heading.scope = "col";
			head.append(column.heading);
		}
		more.addEventListener("click", () => this.extend(5 * PAGE));

		const open = (line) => {
			const branch = this.branchOf.get(line);
			if (branch.isFamily) this.toggleFamily(line);
			if (branch.isFamily || !branch.children) return onSelect(branch.head);
			onZoom([branch]);
			body.firstChild?.firstChild.focus({ preventScroll: true });
		};
		// A click that ends a selection is for copying.
		body.addEventListener("click", ({ target }) => getSelection().isCollapsed && target.closest("tr") && open(target.closest("tr")));
		body.addEventListener("keydown", (event) => {
			const line = event.target.parentElement;
			const next = { ArrowDown: line.nextSibling, ArrowUp: line.previousSibling }[event.key];
			if (next) next.firstChild.focus();
			else if (event.key === "Enter") open(line);
			else return;
			event.preventDefault();
		});
		// The keyboard selects nothing, so it copies the name that has the focus.
		document.addEventListener("copy", (event) => {
			if (!getSelection().isCollapsed || !document.activeElement.matches("td.name")) return;
			event.clipboardData.setData("text/plain", document.activeElement.textContent);
			event.preventDefault();
		});
	}

	// It cannot be told for a piece of a row.
	changeByCause(branch) {
		return branch.isPiece ? null : this.cause?.rows.get(branch.row) ?? null;
	}

	show(branches, { sort, up }, cause) {
		const bySize = isDiff ? undefined : this.columns.find((column) => column.className === "now");
		this.sorted = this.columns.find((column) => column.title === sort) ?? bySize;
		this.ascends = Boolean(up);
		for (const column of this.columns) column.heading.removeAttribute("aria-sort");
		this.sorted?.heading.setAttribute("aria-sort", up ? "ascending" : "descending");
		Object.assign(this, { branches, cause, shown: 0 });
		this.body.parentElement.classList.toggle("of-cause", Boolean(cause));
		if (this.sorted) this.compare = byColumn(branches, this.sorted.value, up ? 1 : -1);
		else if (cause) this.compare = byColumn(branches, (branch) => Math.abs(cause.rows.get(branch.row)), -1);
		else this.compare = byChange;
		this.body.replaceChildren();
		this.extend(PAGE);
	}

	extend(by) {
		const added = firstOf(this.branches, this.shown + by, this.compare).slice(this.shown);
		this.body.append(...added.map((branch) => this.line(branch)));
		this.shown += added.length;
		if (this.shown) this.body.firstChild.firstChild.tabIndex = 0;
		this.count.textContent = `${plain(this.shown)} of ${plain(this.branches.length)}`;
		this.more.hidden = this.shown === this.branches.length;
	}

	mark(row) {
		for (const line of this.body.children) line.classList.toggle("selected", row >= 0 && this.branchOf.get(line).head === row);
	}

	// Lists a family's rows under its line, or takes them away again.
	toggleFamily(line) {
		const opens = line.classList.toggle("unfolded");
		while (line.nextSibling?.matches(".member")) line.nextSibling.remove();
		if (!opens) return;
		const members = [...this.branchOf.get(line).children].sort(byChange).map((branch) => this.line(branch));
		for (const member of members) member.classList.add("member");
		line.after(...members);
	}

	line(branch) {
		const cells = this.columns.map((column) => {
			const value = column.value(branch);
			const text = value === null ? "" : column.isText ? value : column.isChange ? signed(value) : plain(value);
			const cell = element("td", column.className, column.className === "group" ? text.replace(/^[^[].*\//, "") : text);
			if (column.isText) cell.title = value;
			if (column.isChange) cell.classList.add(toneOf(value));
			return cell;
		});
		const [name] = cells;
		name.tabIndex = -1;
		if (branch.children) name.classList.add(branch.isFamily ? "family" : "opens");
		// The style sheet draws the mark, so that it is no part of a copied name.
		const mark = fateOf(branch.head) ?? (branch.isPiece ? "part" : undefined);
		if (mark) name.dataset.mark = mark;
		if (mark === "renamed") name.title = `${oldNames.get(branch.head)} \u2192 ${branch.name}`;
		const line = element("tr", "", ...cells);
		this.branchOf.set(line, branch);
		return line;
	}
}
