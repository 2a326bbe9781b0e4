// --report-style=html, for diff and size.
#pragma once

#include "cli/load.h"

// Turns loading into what a page needs: it reads the inputs twice, as "explain" does.
struct osd_error *prepare_html_report(const struct options *options, struct open_inputs *inputs,
				      struct load_options *loading);
// For the one or two builds that were loaded so.
struct osd_error *run_html_report(const struct options *options, const struct load_options *loading,
				  const struct loaded *loaded, const struct report *report);
