// Two builds set against each other.
#pragma once

#include "base/vector.h"
#include "diff/renames/record.h"
#include "view/naming.h"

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

struct diff_options {
	enum grouping by;
	struct naming_options naming;
	struct rename_options renaming;
	bool strict;			 // pair by raw name, and keep only functions with counts
	const struct row_filter *filter; // may be NULL
	bool owners;			 // as for a view, but only if both builds have them
	const enum metric *sorts_by; // what diff_fold_tail ranks by before all else; may be NULL
};

struct diff {
	struct arena arena;
	struct diff_options options;
	const struct build *builds[SIDES]; // with no old build, that one is empty and has no path
	struct view *views[SIDES];
	struct view own_views[SIDES]; // those that the diff had to make
	VECTOR(struct pair) pairs;
	// The renamed pairs once more, whether they changed or not, but without the parts that
	// follow their functions. diff_choose_renames names them.
	VECTOR(struct pair) renames;
	size_t unlisted_renames;	 // those that diff_choose_renames had no room for
	substitution_list substitutions; // the most used first
	const char *idle_request; // the old text of a requested rename that made no pair, or NULL
	struct change totals[METRIC_COUNT]; // of the whole builds, however pairs are narrowed later
	size_t left_out[METRIC_COUNT];	    // pairs that are not in a total, for want of a figure
};

// Groups both builds as the options say, and pairs the items. With no old build, every item is an
// added one. Fills in a zeroed diff, which the caller frees even on failure. The builds must
// outlive it.
struct osd_error *diff_builds(const struct attribution *old_build,
			      const struct attribution *new_build,
			      const struct diff_options *options, struct diff *diff);
// The same for views that the caller has made, and that must outlive the diff.
struct osd_error *diff_views(struct view *old_view, struct view *new_view,
			     const struct diff_options *options, struct diff *diff);
// Fills in a zeroed diff with the pairs and totals of another, which must outlive it. Its pairs can
// then be changed by themselves. It has no list of renames.
struct osd_error *diff_borrow(const struct diff *lender, struct diff *diff);
void diff_free(struct diff *diff);

// For each item of one view, the index of its pair, or NO_INDEX. The caller frees the array.
struct osd_error *index_pairs_by_item(const struct diff *diff, enum side side,
				      uint32_t **pair_of_item);
// The same for each row of one build.
struct osd_error *index_pairs_by_row(const struct diff *diff, enum side side,
				     uint32_t **pair_of_row);

// Drops the pairs in which no figure changed.
void diff_drop_unchanged(struct diff *diff);
// Names the pairs that are left, and the old item of each renamed one.
struct osd_error *diff_name_pairs(struct diff *diff);

// The same for any of the diff's pairs.
struct osd_error *name_pairs(struct diff *diff, struct pair *pairs, size_t count);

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
ALWAYS_INLINE void prefetch_pair_after(const struct diff *diff, const struct pair *pair)
{
	const ptrdiff_t distance = 8;
	if (diff->pairs.items + diff->pairs.count - pair <= 2 * distance)
		return;
	for (enum side side = OLD; side < SIDES; side++) {
		__builtin_prefetch(pair[2 * distance].items[side]);
		if (pair[distance].items[side])
			prefetch_row(pair[distance].items[side]->row);
	}
}

// For a pair whose items have rows.
static inline const struct unit *pair_unit(const struct diff *diff, const struct pair *pair)
{
	return unit_of(diff->builds[pair_side(pair)], pair_item(pair)->row);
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
