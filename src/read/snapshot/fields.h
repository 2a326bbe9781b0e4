// Takes typed values out of a snapshot's JSON. The getters note the first key whose value is wrong,
// so that a record is checked once.
#pragma once

#include "base/table.h"
#include "model/draft.h"
#include "read/snapshot/json_walk.h"

// Set the draft, in whose arena texts are kept, and leave the rest zero.
struct fields {
	struct draft *draft;
	const char *bad_key;
	bool is_out_of_range; // that is what is wrong with it
	bool out_of_memory;
	struct table string_index; // sections' and files' names are kept once
	VECTOR(const char *) strings;
	bool wants_traits;
	VECTOR(struct traits) traits; // if so, of each row of the unit at hand
};

void fields_free(struct fields *fields);

void *fields_allocate(struct fields *fields, size_t count, size_t size);
void require_field(struct fields *fields, const char *key, bool holds);
// NULL if the key is absent or null.
const struct value *get_member(struct fields *fields, const struct value *object, const char *key,
			       json_type type);
// A copy of the text that was saved. NULL if the value is not a string.
const char *restore_text(struct fields *fields, const struct value *string);
const char *get_text(struct fields *fields, const struct value *object, const char *key);
// As get_text, but equal texts share one copy.
const char *get_shared_text(struct fields *fields, const struct value *object, const char *key);
uint64_t get_figure(struct fields *fields, const struct value *object, const char *key,
		    uint64_t absent);
uint64_t get_hexadecimal(struct fields *fields, const struct value *object, const char *key,
			 uint64_t absent);
// The index of the key's value among the words.
unsigned get_word(struct fields *fields, const struct value *object, const char *key,
		  const char *const *words, unsigned count, unsigned absent);
bool get_flag(const struct value *object, const char *key);
struct source_place get_place(struct fields *fields, const struct value *object);
struct osd_error *check_record(struct json_walk *walk, const struct fields *fields);
