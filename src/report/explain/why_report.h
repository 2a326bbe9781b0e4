// The report of "why".
#pragma once

#include "explain/why.h"
#include "report/report.h"

struct why_layout {
	size_t portraits;     // of the first matches
	size_t most_items;    // in each list
	bool has_short_names; // in text; they then differ within each portrait
};

// Draws each portrait as it goes, since all together can be far larger than the builds.
struct osd_error *write_why_json(struct survey *survey, struct why_layout layout,
				 const struct report *report);
// For a terminal, or as Markdown.
struct osd_error *write_why_text(struct survey *survey, struct why_layout layout,
				 const struct report *report);

static inline bool has_two_builds(const struct survey *survey)
{
	return survey->study.diff.builds[OLD]->path != NULL;
}
