// What "explain" and "why" tell. data.reasons is null where the inputs have no bytes, and else has:
//
//   causes          [change, sentence, place, row, change, row, change...], the largest first
//   omitted         [count, change] of the smaller ones
//   advice          what would give better causes, or null
//   steps           for each waypoint, how many waypoints further on the one before it is, on a shortest
//                   path from a root. 0 is for the first of a path, and null for one that none reaches.
//   stepKinds       a letter for each, from "a" on, that is an index into stepWords
//   stepWords       [the words after the first name of a path, those before any other]
//   waypoints       The first ones are the rows. This has the others, each as a row or a name.
//   unreachedWords  for each side, the sentence for a row without a path; null if it has no references
//   keeps           for each symbol, [distance, more, distance, more..., unlisted, before]. It keeps the
//                   row at that distance, and with it so many more bytes; then unlisted bytes besides.
//                   In the old build all this was larger by before, which is absent where that is unknown.
//   hasScopes       whether the new build has debug information
//   inside          [row, [name, ...sides]...] for the functions that were looked into. Where the two
//                   sides cannot be compared, there is only that of the row.
const { reasons } = data;

// rows leads from a row to its change by this cause.
const causes = (reasons?.causes ?? []).map(([change, sentence, place, ...effects]) => {
	const rows = new Map();
	for (let i = 0; i < effects.length; i += 2) rows.set(effects[i], (rows.get(effects[i]) ?? 0) + effects[i + 1]);
	return { change, sentence, place, rows };
});

const sideOf = (row) => (fateOf(row) === "removed" ? "old" : "now");
const unreachedWords = (row) => reasons.unreachedWords.at(sideOf(row) === "old" ? 0 : -1);
// The row that stands for many has no reasons.
const hasReasons = (row) => row < reasons.keeps.length;

// The steps from a root to a row, each with its name, its words, and its row if the page has one.
function pathTo(row) {
	const path = [];
	for (let at = row; reasons.steps[at] !== null; at += reasons.steps[at]) {
		const isFirst = reasons.steps[at] === 0;
		const known = hasReasons(at) ? at : reasons.waypoints[at - reasons.keeps.length];
		const words = reasons.stepWords[reasons.stepKinds.charCodeAt(at) - "a".charCodeAt(0)][isFirst ? 0 : 1];
		path.push(typeof known === "number" ? { row: known, name: names[known], words } : { name: known, words });
		if (isFirst) break;
	}
	return path.reverse();
}

// What would go with a symbol: all its retained bytes, those in the old build if they are known, and the
// largest rows that it keeps. null for any other row.
function keptBy(row) {
	const list = reasons.keeps[row];
	if (!list) return null;
	const bytes = measure[sideOf(row)];
	const end = list.length % 2 ? list.length - 1 : list.length - 2;
	const [unlisted, before] = list.slice(end);
	const rows = [];
	for (let i = 0; i < end; i += 2) rows.push({ row: row + list[i], bytes: bytes[row + list[i]] + list[i + 1] });
	const kept = rows.reduce((sum, held) => sum + held.bytes, unlisted);
	return { retained: bytes[row] + kept, old: before === undefined ? null : measure.old[row] + kept + before, rows, unlisted };
}

// [name, ...sides] for each source function in a row. Empty if the debug information does not describe it,
// and undefined if it was not looked into.
const insideOf = (row) => reasons.inside.find((entry) => entry[0] === row)?.slice(1);

