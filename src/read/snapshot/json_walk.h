// Reads a large JSON document piece by piece: the outer objects and arrays are walked here, and
// one small value at a time is parsed.
#pragma once

#include "base/error.h"
#include "base/span.h"
#include "read/input.h"
#include "read/snapshot/json_value.h"

// One value, such as a row, may be this long. The tree for it is many times larger.
enum {
	LONGEST_JSON_VALUE = 16 << 20
};

struct json_walk {
	const struct input *input;
	struct span rest;
	size_t released; // for input_release_behind
};

// Must take exactly one value from the walk. key is NULL in an array.
typedef struct osd_error *json_visitor(struct json_walk *, const char *key, void *context);

struct json_walk json_walk_over(const struct input *input);
// Calls visit for each member of the object, or each element of the array, that comes next.
struct osd_error *walk_object(struct json_walk *walk, json_visitor *visit, void *context);
struct osd_error *walk_array(struct json_walk *walk, json_visitor *visit, void *context);
// Parses the next value into an empty tree, which the caller frees even on failure.
struct osd_error *walk_value(struct json_walk *walk, struct value_tree *tree);
// Fails unless only blanks are left.
struct osd_error *walk_end(struct json_walk *walk);
// An error at the line that the walk has reached.
struct osd_error *walk_failure(const struct json_walk *walk, const char *problem,
			       const char *subject);
