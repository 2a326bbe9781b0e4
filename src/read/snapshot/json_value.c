// Brackets, plain strings and plain numbers are read here, and they are nearly all of a snapshot.
// jansson reads every other token, so escapes, UTF-8 and the ranges of numbers follow its rules.
#include "read/snapshot/json_value.h"

#include "base/cursor.h"

enum {
	USUAL_VALUES = 16, // enough for most rows
	SAFE_DIGITS = 18,  // a json_int_t holds any number of this length
};

void value_tree_free(struct value_tree *tree)
{
	free(tree->values.items);
	arena_free(&tree->unescaped);
}

// How many of eight bytes come before a quote, a backslash, a control character or one that is not
// ASCII. Each test sets the top bit of such a byte, and its borrow can only reach later bytes.
static size_t plain_bytes_of_word(const char *bytes)
{
	const uint64_t ones = UINT64_MAX / UINT8_MAX;
	uint64_t word = load_integer((const uint8_t *)bytes, sizeof(word), false);
	uint64_t controls = word - ' ' * ones;
	uint64_t quotes = (word ^ '"' * ones) - ones;
	uint64_t backslashes = (word ^ '\\' * ones) - ones;
	uint64_t others = (word | controls | quotes | backslashes) & 0x80 * ones;
	return others ? (size_t)__builtin_ctzll(others) / 8 : sizeof(word);
}

// A string of ASCII with no escape, unless it is in the last word of the text.
static bool eat_plain_string(struct span *rest, struct value *value)
{
	if (!span_starts_with(*rest, "\""))
		return false;
	const char *first = rest->start + 1, *next = first, *end = span_end(*rest);
	for (size_t plain = sizeof(uint64_t); plain == sizeof(uint64_t); next += plain) {
		if (end - next < (ptrdiff_t)sizeof(uint64_t))
			return false;
		plain = plain_bytes_of_word(next);
	}
	if (*next != '"')
		return false;
	value->type = JSON_STRING;
	value->text = span_between(first, next);
	*rest = span_between(next + 1, end);
	return true;
}

// Digits with no sign, leading zero, fraction or exponent.
static bool eat_plain_integer(struct span *rest, struct value *value)
{
	json_int_t number = 0;
	size_t length = 0;
	for (; length < MIN(rest->length, SAFE_DIGITS) && is_digit(rest->start[length]); length++)
		number = 10 * number + (rest->start[length] - '0');
	if (!length || length == rest->length || (length > 1 && *rest->start == '0'))
		return false;
	char after = rest->start[length];
	if (after != ',' && after != ']' && after != '}' && !is_json_blank(after))
		return false;
	value->type = JSON_INTEGER;
	value->number = number;
	*rest = span_after(*rest, length);
	return true;
}

static bool eat_other_scalar(struct span *rest, struct arena *arena, struct value *value)
{
	json_error_t outcome;
	json_auto_t *scalar = json_loadb(rest->start, rest->length,
					 JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK, &outcome);
	if (!scalar)
		return false;
	// On success too, jansson sets the position: to the number of bytes that it has read.
	*rest = span_after(*rest, MIN((size_t)outcome.position, rest->length));
	value->type = json_typeof(scalar);
	if (!json_is_string(scalar)) {
		value->number = json_integer_value(scalar);
		return true;
	}
	value->text.length = json_string_length(scalar);
	value->text.start = arena_strndup(arena, json_string_value(scalar), value->text.length);
	return value->text.start != NULL;
}

static bool eat_scalar(struct span *rest, struct value_tree *tree, struct value *value)
{
	return eat_plain_string(rest, value) || eat_plain_integer(rest, value) ||
	       eat_other_scalar(rest, &tree->unescaped, value);
}

static bool eat_key(struct span *rest, struct value_tree *tree, struct span *key)
{
	struct value string;
	skip_json_blanks(rest);
	if (!span_starts_with(*rest, "\"") || !eat_scalar(rest, tree, &string))
		return false;
	*key = string.text;
	return eat_json_mark(rest, ':');
}

static uint64_t key_bit(struct span key)
{
	return UINT64_C(1) << (key.length ? 8 * key.length + (uint8_t)*key.start : 0) % 64;
}

static bool eat_value(struct span *rest, struct value_tree *tree, struct span key, unsigned depth);

// Takes what follows the opening bracket of the tree's last value.
static bool eat_contents(struct span *rest, struct value_tree *tree, json_type type, unsigned depth)
{
	size_t index = tree->values.count - 1, count = 0;
	char closing = type == JSON_OBJECT ? '}' : ']';
	uint64_t key_bits = 0;
	for (; !eat_json_mark(rest, closing); count++) {
		struct span key = { 0 };
		if ((count && !eat_json_mark(rest, ',')) ||
		    (type == JSON_OBJECT && !eat_key(rest, tree, &key)) ||
		    !eat_value(rest, tree, key, depth + 1))
			return false;
		key_bits |= key_bit(key);
	}
	struct value *container = &tree->values.items[index];
	container->type = type;
	if (type == JSON_OBJECT)
		container->key_bits = key_bits;
	else
		container->count = count;
	container->extent = (uint32_t)(tree->values.count - index);
	return true;
}

static bool eat_value(struct span *rest, struct value_tree *tree, struct span key, unsigned depth)
{
	if (depth > JSON_PARSER_MAX_DEPTH ||
	    !VECTOR_PUSH(&tree->values, (struct value){ .key = key, .extent = 1 }))
		return false;
	if (eat_json_mark(rest, '{'))
		return eat_contents(rest, tree, JSON_OBJECT, depth);
	if (eat_json_mark(rest, '['))
		return eat_contents(rest, tree, JSON_ARRAY, depth);
	return eat_scalar(rest, tree, &tree->values.items[tree->values.count - 1]);
}

bool parse_value(struct span *rest, struct value_tree *tree)
{
	return VECTOR_RESERVE(&tree->values, USUAL_VALUES) &&
	       eat_value(rest, tree, (struct span){ 0 }, 1);
}

const struct value *element_at(const struct value *array, size_t index)
{
	FOR_EACH_ELEMENT (element, array)
		if (index-- == 0)
			return element;
	return NULL;
}

const struct value *member_named(const struct value *object, const char *key)
{
	size_t length = strlen(key);
	if (!value_is(object, JSON_OBJECT) ||
	    !(object->key_bits & key_bit((struct span){ key, length })))
		return NULL;
	const struct value *found = NULL, *end = object + object->extent;
	for (const struct value *member = object + 1; member < end; member += member->extent)
		if (member->key.length == length && *member->key.start == *key &&
		    memcmp(member->key.start, key, length) == 0)
			found = member;
	return found;
}
