// The rows that a broken rule measured.
#pragma once

#include "base/table.h"
#include "gate/outcome.h"

// To account for a rule takes a pass over both builds, so a budget with thousands of broken rules
// gets that for only so many.
enum {
	MOST_EXPLAINED_RULES = 32
};

// Set the selector, and leave the rest zero.
struct subject {
	enum selector selector;
	struct table labels; // of sections, files or libraries; for other selectors, shown names
};

void subject_free(struct subject *subject);
struct osd_error *describe_subject(const struct build *build, const struct outcome *outcome,
				   struct subject *subject);
// For a subject whose selector is SELECT_REGION.
struct osd_error *describe_memory_region(const struct build *build,
					 const struct memory_region *region,
					 struct subject *subject);
bool subject_has(const struct subject *subject, const char *label);
// The keeps of a row_filter, whose context is the subject.
bool is_in_subject(const void *context, const struct build *build, const struct row *row);
