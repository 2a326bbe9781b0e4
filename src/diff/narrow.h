// Choosing and ordering the pairs of a diff. They must have names, except where it says otherwise.
#pragma once

#include "diff/diff.h"

// Whether a pattern from glob_prepare fits either side.
bool pair_matches(const struct pair *pair, const char *prepared);
// Keeps the pairs that match any of the patterns, or all if there is none.
struct osd_error *diff_keep_matching(struct diff *diff, const char *const *patterns, size_t count);
// Puts the largest changes first. Among equal changes, such as none, larger rows come first.
// Names are not needed.
void diff_sort_by_change(struct diff *diff);
// Sorts so, or by the metric that the options name, and folds the pairs after the first count into
// one. With only_changed, those that did not change are folded in any case.
struct osd_error *diff_fold_tail(struct diff *diff, size_t count, bool only_changed);
// Only folds. Among the pairs after the first count, any that changed must come first.
struct osd_error *diff_fold_sorted_tail(struct diff *diff, size_t count);
// Leaves in diff->renames, with names and the largest first, those that a report lists one by one:
// at most so many of those that no substitution accounts for. If there are patterns, it leaves any
// that match one instead, and drops the substitutions.
struct osd_error *diff_choose_renames(struct diff *diff, const char *const *patterns, size_t count,
				      size_t most);
// The order of raw names, which breaks every tie.
int compare_pair_names(const struct pair *a, const struct pair *b);
