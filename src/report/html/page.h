// The HTML report: one file, with a treemap and a table.
#pragma once

#include "diff/diff.h"
#include "report/report.h"

// The diff is by symbol and its pairs have names; it may have no old build. The page opens on the
// grouping by, or for BY_SYMBOL and BY_FUNCTION on the one that suits the build.
struct osd_error *write_html(const struct diff *diff, enum grouping by,
			     const struct report *report);
