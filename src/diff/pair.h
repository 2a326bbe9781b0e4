// One line of a diff, and its figures.
#pragma once

#include "view/item.h"

// For a parallel loop that does little with each.
enum {
	PAIRS_IN_PIECE = 2048
};

// An item and its counterpart. One side is NULL for an item that was removed or added.
struct pair {
	const struct item *items[SIDES];
	const char *name;    // set by diff_name_pairs
	bool is_renamed;     // its two sides have different names in the source
	bool is_substituted; // and the diff's substitutions account for the difference
	bool is_dropped;     // working space for diff_drop_unchanged
};

// A metric on both sides.
struct change {
	uint64_t values[SIDES];
	bool is_known; // both are there, in one unit; else neither may be used
};

static inline struct change pair_change(const struct pair *pair, enum metric metric)
{
	const struct item *old = pair->items[OLD], *new = pair->items[NEW];
	struct change change = { { item_metric(old, metric), item_metric(new, metric) }, false };
	change.is_known = change.values[OLD] != UNKNOWN && change.values[NEW] != UNKNOWN;
	if (change.is_known && metric == METRIC_SPILLS && old && new)
		change.is_known = item_gpu(old)->spill_unit == item_gpu(new)->spill_unit;
	return change;
}

bool pair_changed(const struct pair *pair);
// Whether a symbol went from one of text, data and bss to another.
bool pair_moved(const struct pair *pair);

// The side that stands for a pair: the new one, unless the item was removed.
static inline enum side pair_side(const struct pair *pair)
{
	return pair->items[NEW] ? NEW : OLD;
}

static inline const struct item *pair_item(const struct pair *pair)
{
	return pair->items[pair_side(pair)];
}

// The two sides of a pair lie far apart, so a loop over pairs waits for memory at each unless it
// asks ahead: first for the items, and later for their rows.
ALWAYS_INLINE void prefetch_pair_before(const struct pair *end, const struct pair *pair)
{
	const ptrdiff_t distance = 8;
	if (end - pair <= 2 * distance)
		return;
	for (enum side side = OLD; side < SIDES; side++) {
		__builtin_prefetch(pair[2 * distance].items[side]);
		if (pair[distance].items[side])
			prefetch_row(pair[distance].items[side]->row);
	}
}

// 0 for a change that is not known.
static inline int64_t change_delta(struct change change)
{
	return change.is_known ? (int64_t)change.values[NEW] - (int64_t)change.values[OLD] : 0;
}

static inline uint64_t change_size(struct change change)
{
	return (uint64_t)llabs(change_delta(change));
}
