// One JSON value, taken apart. jansson's own tree takes several allocations for each member, which
// would be most of the time of reading a snapshot. This one is an array that points into the text.
#pragma once

#include <jansson.h>

#include "base/arena.h"
#include "base/span.h"
#include "base/vector.h"

// What an array or an object holds comes right after it, in the order of the text.
struct value {
	struct span key; // of a member of an object
	union {
		struct span text;  // of a string
		json_int_t number; // of an integer
		size_t count;	   // of an array's elements
		uint64_t key_bits; // of an object; most keys that it lacks can be told from these
	};
	uint32_t extent; // how many values it is made of, with itself
	json_type type;
};

// A zeroed tree is empty.
struct value_tree {
	VECTOR(struct value) values; // the first is the whole
	struct arena unescaped;	     // the strings that do not stand in the text as they are
};

void value_tree_free(struct value_tree *tree);
// Takes the next value from a text of less than 4 GiB, which must outlive the tree. False if it is
// not JSON, or if memory ran out.
bool parse_value(struct span *rest, struct value_tree *tree);

static inline bool is_json_blank(char c)
{
	return c <= ' ' && (c == ' ' || c == '\t' || c == '\r' || c == '\n');
}

static inline void skip_json_blanks(struct span *rest)
{
	while (rest->length && is_json_blank(*rest->start))
		*rest = span_after(*rest, 1);
}

// Takes blanks, and then a bracket, a comma or a colon if it is the one given.
static inline bool eat_json_mark(struct span *rest, char mark)
{
	skip_json_blanks(rest);
	if (!rest->length || *rest->start != mark)
		return false;
	*rest = span_after(*rest, 1);
	return true;
}

// All that follows accepts NULL and values of any type, and takes the wrong type for nothing.

static inline bool value_is(const struct value *value, json_type type)
{
	return value && value->type == type;
}

// Its start is NULL unless the value is a string.
static inline struct span value_text(const struct value *value)
{
	return value_is(value, JSON_STRING) ? value->text : (struct span){ 0 };
}

static inline json_int_t value_integer(const struct value *value)
{
	return value_is(value, JSON_INTEGER) ? value->number : 0;
}

static inline size_t element_count(const struct value *array)
{
	return value_is(array, JSON_ARRAY) ? array->count : 0;
}

// NOLINTBEGIN(bugprone-macro-parentheses): element is declared here
#define FOR_EACH_ELEMENT(element, array) \
	for (const struct value *element = element_count(array) ? (array) + 1 : NULL; \
	     element && element < (array) + (array)->extent; element += element->extent)
// NOLINTEND(bugprone-macro-parentheses)

// NULL if there are too few.
const struct value *element_at(const struct value *array, size_t index);
// NULL if no member has the key, which must not be empty. Of several that have it, the last counts.
const struct value *member_named(const struct value *object, const char *key);
