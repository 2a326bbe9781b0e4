// The totals of the figures that only functions have.
#pragma once

#include "diff/diff.h"

// Fills in those totals, and left_out, from the diff's pairs.
struct osd_error *add_up_functions(struct diff *diff);
