// The totals of the figures that only functions have.
#pragma once

#include "diff/pair.h"

// For each such metric, fills in the total and the number of pairs that lack the figure.
struct osd_error *add_up_functions(const struct build *const builds[SIDES],
				   const struct pair *pairs, size_t count, unsigned threads,
				   struct change totals[METRIC_COUNT],
				   size_t left_out[METRIC_COUNT]);
