// The list of causes, and the panel about the selected row.
const FIRST_CAUSES = 5;
const MORE_CAUSES = 25;
const NO_BYTES = "These inputs have no bytes or references. Give the binaries to see";

const note = (text) => element("p", "quiet", text);
const changeFigure = (change) => element("span", `figure ${toneOf(change)}`, signed(change));

class CauseList {
	// onChoose(number) asks for the rows of a cause. They count from 1.
	constructor(container, onChoose) {
		Object.assign(this, { container, onChoose, list: element("ol") });
		container.append(this.list);
		if (!reasons) container.append(note(`${NO_BYTES} the causes.`));
		else if (!causes.length) container.append(note("No byte changed."));
		else this.extend(FIRST_CAUSES);
		if (reasons?.advice) container.append(note(reasons.advice));
	}

	// Shows so many, and then one line for all the others, so that the figures add up.
	extend(shown) {
		this.buttons = causes.slice(0, shown).map(({ change, sentence, place }, i) =>
			button("", () => this.onChoose(i + 1), changeFigure(change),
				element("span", "", element("span", "sentence", sentence), place && element("small", "", place))));
		const others = causes.slice(shown);
		const count = others.length + reasons.omitted[0];
		const change = others.reduce((sum, cause) => sum + cause.change, reasons.omitted[1]);
		const more = button("quiet", () => {
			this.extend(shown + MORE_CAUSES);
			this.buttons[shown].focus();
		}, changeFigure(change), element("span", "", counted(count, "smaller cause"), others.length ? element("small", "", "show more") : ""));
		more.disabled = !others.length;
		this.list.replaceChildren(...[...this.buttons, ...(count ? [more] : [])].map((line) => element("li", "", line)));
		this.mark(this.chosen);
	}

	mark(number) {
		this.chosen = number;
		this.buttons?.forEach((line, i) => line.setAttribute("aria-pressed", i + 1 === number));
	}
}

class Portrait {
	// onSelect(row) asks for another row.
	constructor(container, onSelect) {
		Object.assign(this, { container, onSelect });
	}

	show(row) {
		const hadFocus = this.container.contains(document.activeElement);
		this.container.hidden = !(row in names);
		if (this.container.hidden) return;
		const title = element("h2", "", names[row]);
		title.tabIndex = -1;
		const size = element("p", "", element("b", "", `${plain(measure[sideOf(row)][row] ?? 0)} ${UNITS[measure.name]}`));
		const [old, now] = [measure.old[row], measure.now[row]];
		if (isDiff && now !== null) size.append(" \u00b7 ", element("span", toneOf(now - old), changeText(old, now)));
		if (fateOf(row)) size.append(" \u00b7 ", oldNames.has(row) ? `was ${oldNames.get(row)}` : fateOf(row));
		this.container.replaceChildren(title, size, ...this.reasonsFor(row));
		if (hadFocus) title.focus({ preventScroll: true });
	}

	reasonsFor(row) {
		if (!reasons) return [note(`${NO_BYTES} why it is there, what it keeps and what is inside it.`)];
		if (!hasReasons(row)) return [note("This stands for the rows that -n left out.")];
		const graph = unreachedWords(row) ? [...this.path(row), ...this.keeps(row)]
			: [note("For why it is there and what it keeps, make the snapshot with --full.")];
		return [...graph, ...(data.kinds[row] === "f" ? this.inside(row) : [])];
	}

	link(row, name = names[row]) {
		return row === undefined ? element("span", "code", name) : button("code", () => this.onSelect(row), name);
	}

	path(row) {
		const steps = pathTo(row).map(({ row: at, name, words }, i) => {
			const link = this.link(at === row ? undefined : at, name);
			return i ? element("li", "", words, link) : element("li", "", link, words);
		});
		// Padding and a section's other bytes have nothing in common, and so no path.
		if (data.kinds[row] === "u" && steps.length < 2) return [];
		return [element("h3", "", sideOf(row) === "old" ? "Why it was there" : "Why it is here"),
			steps.length ? element("ol", "path", ...steps) : note(unreachedWords(row))];
	}

	keeps(row) {
		const kept = keptBy(row);
		if (!kept) return [];
		const line = (bytes, what) => element("li", "", element("span", "figure", plain(bytes)), what);
		const title = element("h3", "retained", sideOf(row) === "old" ? "It kept " : "Removing it would save ", `${plain(kept.retained)} B`);
		if (kept.old !== null && kept.old !== kept.retained) title.append(" (", changeFigure(kept.retained - kept.old), ")");
		const lines = kept.rows.map((held) => line(held.bytes, this.link(held.row)));
		if (kept.unlisted) lines.push(line(kept.unlisted, element("span", "quiet", "in other rows")));
		return [title, ...(lines.length ? [element("ul", "keeps", ...lines)] : [])];
	}

	inside(row) {
		const title = element("h3", "", "Inside it");
		const parts = insideOf(row);
		if (!parts && reasons.hasScopes)
			return [title, note(`This page looks only into ${counted(reasons.inside.length, "function")}: those that ` +
				`${isDiff ? "changed most, and then the" : "are"} largest. For this one, run objsizediff why.`)];
		if (!parts?.length) return [title, note("For inlined code, compile with -g; a snapshot needs --full.")];
		const isCompared = parts[0].length > 2;
		const line = (what, old, now = old) => element("li", "", element("span", "figure", plain(now)),
			...(isCompared && now !== old ? [changeFigure(now - old)] : isCompared ? [element("span", "figure")] : []), what);
		const left = (side, at) => parts.reduce((bytes, part) => bytes - part.at(at), measure[side][row]);
		const others = isCompared ? [left("old", 1), left("now", -1)] : [left(sideOf(row), -1)];
		const lines = parts.map(([name, ...sides]) => line(element("span", "code", name), ...sides));
		if (others.some(Boolean)) lines.push(line(element("span", "quiet", "in other functions"), ...others));
		return [title, element("ul", "inside", ...lines)];
	}
}

