// What the readers of GPU code and of its logs do alike.
#pragma once

#include "base/examples.h"
#include "base/span.h"
#include "model/draft.h"

// Starts a unit that has no bytes. processor may be NULL.
struct osd_error *add_gpu_unit(struct draft *draft, enum input_kind input, const char *processor);
// Gives a function's row figures that are all unknown.
struct osd_error *add_gpu_figures(struct draft *draft, struct row *row);
// Adds such a row to the last unit. *row holds until the next is added.
struct osd_error *add_gpu_function(struct draft *draft, struct span symbol, struct row **row);
// A path from line information, without the "./" that some compilers put first. NULL if memory
// ran out.
const char *keep_source_path(struct draft *draft, struct span path);
// A short name for the unit whose rows are [first, end): that of one of its kernels, chosen so
// that it is the same in the next build. NULL for a unit with no kernel.
struct osd_error *name_after_kernel(struct draft *draft, size_t first, size_t end,
				    const char **name);
// Counts one more function that a warning is about.
void add_example_symbol(struct examples *examples, struct span symbol);
// Warns and names the examples, if there are any.
struct osd_error *warn_of_examples(struct draft *draft, const char *warning,
				   struct examples *examples);
