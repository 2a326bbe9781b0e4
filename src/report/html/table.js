// The table of the rows that the treemap shows. Only a page of them is in the document.
const PAGE = 100;

function figureColumns(figure) {
	const title = figure.name[0].toUpperCase() + figure.name.slice(1);
	const now = (row) => figure.now[row];
	const change = (row) => (figure.now[row] === null ? null : figure.now[row] - figure.old[row]);
	const className = figure === measure ? "" : "minor";
	if (!isDiff) return [{ title, className, value: now }];
	if (figure !== measure)
		return [{ title, className, value: now }, { title: `\u0394 ${figure.name}`, className, value: change, isChange: true }];
	return [
		{ title: `Old ${figure.name}`, className, value: (row) => figure.old[row] },
		{ title: `New ${figure.name}`, className, value: now },
		{ title: "Change", className, value: change, isChange: true },
	];
}

class Table {
	constructor(head, body, count, more) {
		Object.assign(this, { head, body, count, more });
		this.columns = [
			{ title: "Name", className: "name", isText: true, value: (row) => data.names[row] },
			{ title: "Group", className: "group", isText: true, value: (row) => this.labels[row] },
			...figures.flatMap(figureColumns),
		];
		for (const column of this.columns) {
			const button = element("button", "", column.title);
			button.addEventListener("click", () => this.sortBy(column));
			column.heading = element("th", column.className, button);
			column.heading.scope = "col";
			head.append(column.heading);
		}
		// At first the largest changes lead, whichever way they go.
		this.sorted = isDiff ? null : this.columns.find((column) => !column.className);
		this.direction = -1;
		more.addEventListener("click", () => this.extend(5 * PAGE));
		body.addEventListener("keydown", (event) => {
			const line = event.target.parentElement;
			const next = { ArrowDown: line.nextSibling, ArrowUp: line.previousSibling }[event.key];
			if (!next) return;
			next.firstChild.focus();
			event.preventDefault();
		});
	}

	show(rows, labels) {
		// The data is in that first order, so row numbers sort by it.
		this.rows = Uint32Array.from(rows).sort();
		this.labels = labels;
		this.refresh();
	}

	sortBy(column) {
		this.direction = column === this.sorted ? -this.direction : column.isText ? 1 : -1;
		this.sorted = column;
		this.refresh();
	}

	refresh() {
		const { sorted, direction } = this;
		for (const column of this.columns) column.heading.removeAttribute("aria-sort");
		if (sorted) {
			sorted.heading.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
			this.rows.sort((first, second) => {
				const a = sorted.value(first);
				const b = sorted.value(second);
				if (a === b) return first - second;
				return a === null ? 1 : b === null ? -1 : a < b ? -direction : direction;
			});
		}
		this.body.replaceChildren();
		this.extend(PAGE);
	}

	extend(by) {
		const start = this.body.childElementCount;
		for (const row of this.rows.subarray(start, start + by)) this.body.append(this.line(row));
		const shown = this.body.childElementCount;
		if (shown) this.body.firstChild.firstChild.tabIndex = 0;
		this.count.textContent = `${plain(shown)} of ${plain(this.rows.length)} rows`;
		this.more.hidden = shown === this.rows.length;
	}

	line(row) {
		const cells = this.columns.map((column) => {
			const value = column.value(row);
			const text = value === null ? "" : column.isText ? value : column.isChange ? signed(value) : plain(value);
			const cell = element("td", column.className, column.className === "group" ? text.replace(/^[^[].*\//, "") : text);
			if (column.isText) cell.title = value;
			if (column.isChange) cell.classList.add(toneOf(value));
			return cell;
		});
		cells[0].tabIndex = -1;
		if (data.presence[row] === "+") cells[0].prepend(element("small", "grew", "new"));
		if (data.presence[row] === "-") cells[0].prepend(element("small", "shrank", "gone"));
		return element("tr", "", ...cells);
	}
}

