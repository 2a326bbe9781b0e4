// What --sort, --in-region and --names ask of the rows that diff and size list.
#pragma once

#include "cli/options.h"

// Refuses the first two in a style that could not honour them.
struct osd_error *check_listing_options(const struct options *options);
// Whether the report for people must be a table, as nothing else could show what was asked.
bool asks_for_table(const struct options *options);
// diff_builds, with only the rows of the memory region if one is named. The totals remain those of
// the whole builds. old may be NULL.
struct osd_error *pair_listed_rows(const struct options *options, const struct attribution *old,
				   const struct attribution *new, struct diff_options diffing,
				   struct diff *diff);
// Whether the rows of the grouping are named as in the source.
bool lists_source_names(const struct options *options);
// Shortens the names of the pairs, if that was asked for.
struct osd_error *apply_name_length(const struct options *options, struct diff *diff);
