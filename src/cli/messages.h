// All that goes to standard error.
#pragma once

#include "base/error.h"

void show_error(const struct osd_error *error);
// file may be NULL.
PRINTF_LIKE(2, 3) void warn(const char *file, const char *format, ...);

// If standard error is a terminal and the work takes over a second, shows this activity, which must
// be a literal, until the next one or progress_end.
void progress(const char *activity);
void progress_end(void);
