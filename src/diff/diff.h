// Two builds set against each other.
#pragma once

#include "base/vector.h"
#include "diff/pair.h"
#include "diff/renames/record.h"
#include "view/naming.h"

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

// For a pair whose items have rows.
static inline const struct unit *pair_unit(const struct diff *diff, const struct pair *pair)
{
	return unit_of(diff->builds[pair_side(pair)], pair_item(pair)->row);
}

ALWAYS_INLINE void prefetch_pair_after(const struct diff *diff, const struct pair *pair)
{
	prefetch_pair_before(diff->pairs.items + diff->pairs.count, pair);
}
