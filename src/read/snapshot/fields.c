#include "read/snapshot/fields.h"

#include "base/hash.h"

void fields_free(struct fields *fields)
{
	free(fields->strings.items);
	free(fields->traits.items);
	table_free(&fields->string_index);
}

void *fields_allocate(struct fields *fields, size_t count, size_t size)
{
	void *memory = arena_array(&fields->draft->arena, count, size);
	fields->out_of_memory |= !memory;
	return memory;
}

void require_field(struct fields *fields, const char *key, bool holds)
{
	if (!holds && !fields->bad_key)
		fields->bad_key = key;
}

const struct value *get_member(struct fields *fields, const struct value *object, const char *key,
			       json_type type)
{
	const struct value *value = member_named(object, key);
	if (!value || value->type == JSON_NULL)
		return NULL;
	require_field(fields, key, value->type == type);
	return value->type == type ? value : NULL;
}

// Takes the next byte of a string, where the writer's \xNN stands for one.
static char take_byte(struct span *rest)
{
	struct span escape = { rest->start, MIN(rest->length, strlen("\\xNN")) };
	uint64_t value;
	if (span_eat(&escape, "\\x") && span_eat_number(&escape, 16, &value)) {
		*rest = span_between(escape.start, span_end(*rest));
		return (char)value;
	}
	char byte = rest->start[0];
	*rest = span_after(*rest, 1);
	return byte;
}

const char *restore_text(struct fields *fields, const struct value *string)
{
	struct span rest = value_text(string);
	if (!rest.start)
		return NULL;
	if (!memchr(rest.start, '\\', rest.length)) {
		const char *copy = arena_strndup(&fields->draft->arena, rest.start, rest.length);
		fields->out_of_memory |= !copy;
		return copy;
	}
	char *text = fields_allocate(fields, rest.length + 1, 1);
	for (size_t length = 0; text && rest.length; length++)
		text[length] = take_byte(&rest);
	return text;
}

const char *get_text(struct fields *fields, const struct value *object, const char *key)
{
	return restore_text(fields, get_member(fields, object, key, JSON_STRING));
}

const char *get_shared_text(struct fields *fields, const struct value *object, const char *key)
{
	const struct value *string = get_member(fields, object, key, JSON_STRING);
	if (!string)
		return NULL;
	uint64_t hash = hash_bytes(0, string->text.start, string->text.length);
	uint32_t *index = table_insert(&fields->string_index, hash);
	if (index && *index != NO_INDEX)
		return fields->strings.items[*index];
	const char *text = restore_text(fields, string);
	if (index && VECTOR_PUSH(&fields->strings, text))
		*index = (uint32_t)fields->strings.count - 1;
	else
		fields->out_of_memory = true;
	return text;
}

uint64_t get_figure(struct fields *fields, const struct value *object, const char *key,
		    uint64_t absent)
{
	const struct value *number = get_member(fields, object, key, JSON_INTEGER);
	uint64_t value = (uint64_t)value_integer(number);
	if (value > LARGEST_FIGURE && !fields->bad_key)
		fields->is_out_of_range = true;
	require_field(fields, key, value <= LARGEST_FIGURE);
	return number ? value : absent;
}

uint64_t get_hexadecimal(struct fields *fields, const struct value *object, const char *key,
			 uint64_t absent)
{
	const struct value *string = get_member(fields, object, key, JSON_STRING);
	struct span text = value_text(string);
	uint64_t value = absent;
	require_field(fields, key,
		      !string || (span_eat(&text, "0x") && span_eat_number(&text, 16, &value) &&
				  !text.length));
	return value;
}

unsigned get_word(struct fields *fields, const struct value *object, const char *key,
		  const char *const *words, unsigned count, unsigned absent)
{
	struct span word = value_text(get_member(fields, object, key, JSON_STRING));
	for (unsigned i = 0; word.start && i < count; i++)
		if (span_is(word, words[i]))
			return i;
	require_field(fields, key, !word.start);
	return absent;
}

bool get_flag(const struct value *object, const char *key)
{
	return value_is(member_named(object, key), JSON_TRUE);
}

struct source_place get_place(struct fields *fields, const struct value *object)
{
	return (struct source_place){ get_shared_text(fields, object, "File"),
				      (uint32_t)get_figure(fields, object, "Line", 0) };
}

struct osd_error *check_record(struct json_walk *walk, const struct fields *fields)
{
	TRY_ALLOC(!fields->out_of_memory);
	if (fields->is_out_of_range)
		return walk_failure(walk, "a figure below 0 or above 2^53 for ", fields->bad_key);
	if (fields->bad_key)
		return walk_failure(walk, "a wrong or missing value for ", fields->bad_key);
	return NULL;
}
