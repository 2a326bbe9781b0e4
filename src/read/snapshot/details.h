// Reads the ranges, edges, scopes and parts of a full snapshot.
#pragma once

#include "base/text.h"
#include "model/snapshot_format.h"
#include "read/snapshot/fields.h"

// The tables refer to rows and texts, which may come later in the file, so they wait as text.
// Set fields, and leave the rest zero.
struct saved_details {
	struct fields *fields;
	struct text tables[SAVED_TABLES];
	name_list texts;
	struct value_tree counts;
};

void saved_details_free(struct saved_details *details);
// For walk_object, with the saved_details as its context.
struct osd_error *read_details_member(struct json_walk *walk, const char *key, void *context);
// Fills the draft's tables, once its rows are there. A fault is noted in the fields.
struct osd_error *restore_details(struct saved_details *details);
