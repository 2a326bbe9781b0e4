// --names=short, for the commands that do not list the pairs of a diff.
#pragma once

#include "cli/options.h"
#include "diff/short_names.h"
#include "explain/causes.h"

struct comparison;
struct verdict;

// Each of these does nothing unless short names were asked for. The list is zeroed, and must last
// until the report is written.
struct osd_error *shorten_causes(const struct options *options, struct cause_list *causes,
				 struct shown_names *list);
struct osd_error *shorten_verdict(const struct options *options, struct verdict *verdict,
				  struct shown_names *list);
struct osd_error *shorten_comparison(const struct options *options, struct comparison *comparison,
				     struct shown_names *list);
// For the items that have names, once no pattern is left to match them. longest is as in the list.
struct osd_error *shorten_items(const struct options *options, struct view *view, size_t longest,
				struct shown_names *list);
