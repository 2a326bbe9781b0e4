// All that goes to standard error.
#pragma once

#include "base/examples.h"
#include "model/attribution.h"
#include "report/report.h"

void show_error(const struct osd_error *error);
// Shows a warning, and keeps it for the report, so it must come before that is written. file may be
// NULL.
PRINTF_LIKE(2, 3) void warn(const char *file, const char *format, ...);
// Shows advice, if standard error is a terminal. No report repeats it.
void hint(const char *advice);
// The list that warn adds to. It lasts until the program ends.
const struct warnings *kept_warnings(void);

// If standard error is a terminal and the work takes over a second, shows this activity, which must
// be a literal, until the next one or progress_end.
void progress(const char *activity);
void progress_end(void);

// Counts one more function that a warning is about.
void add_example(struct examples *examples, const struct attribution *source, const struct row *row,
		 bool is_raw);
