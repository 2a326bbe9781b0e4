// A view of part of a string, not terminated.
#pragma once

#include "base/common.h"

struct span {
	const char *start;
	size_t length;
};

// The two arguments of a "%.*s".
#define SPAN_ARGS(span) (int)(span).length, (span).start

static inline struct span span_of(const char *text)
{
	return (struct span){ text, strlen(text) };
}

static inline struct span span_between(const char *start, const char *end)
{
	return (struct span){ start, (size_t)(end - start) };
}

static inline const char *span_end(struct span span)
{
	return span.start + span.length;
}

// What follows the first count bytes, which must be there.
static inline struct span span_after(struct span span, size_t count)
{
	return (struct span){ span.start + count, span.length - count };
}

ALWAYS_INLINE bool span_starts_with(struct span span, const char *prefix)
{
	size_t length = strlen(prefix);
	return span.length >= length && memcmp(span.start, prefix, length) == 0;
}

ALWAYS_INLINE bool span_ends_with(struct span span, const char *suffix)
{
	size_t length = strlen(suffix);
	return span.length >= length && memcmp(span_end(span) - length, suffix, length) == 0;
}

ALWAYS_INLINE bool span_is(struct span span, const char *text)
{
	return span.length == strlen(text) && span_starts_with(span, text);
}

// Drops prefix from the front, if it is there.
ALWAYS_INLINE bool span_eat(struct span *span, const char *prefix)
{
	if (!span_starts_with(*span, prefix))
		return false;
	*span = span_after(*span, strlen(prefix));
	return true;
}

// Drops suffix from the end, if it is there.
ALWAYS_INLINE bool span_eat_suffix(struct span *span, const char *suffix)
{
	if (!span_ends_with(*span, suffix))
		return false;
	span->length -= strlen(suffix);
	return true;
}

// "f.cold." for "f.cold.12".
static inline struct span span_without_end_digits(struct span span)
{
	while (span.length && is_digit(span.start[span.length - 1]))
		span.length--;
	return span;
}

// Where needle first occurs, or NULL.
static inline const char *span_find(struct span span, const char *needle)
{
	return span.length ? memmem(span.start, span.length, needle, strlen(needle)) : NULL;
}

// Whether a character is anywhere followed by one of some others. For a character that is rare, it
// is many times quicker than span_find.
ALWAYS_INLINE bool span_has_pair(struct span span, char first, const char *followers)
{
	if (!span.length)
		return false;
	const char *last = span_end(span) - 1;
	for (const char *next = span.start; (next = memchr(next, first, (size_t)(last - next)));) {
		next++;
		for (const char *follower = followers; *follower; follower++)
			if (*next == *follower)
				return true;
	}
	return false;
}

// How many bytes two spans have in common at their starts.
size_t common_length(struct span a, struct span b);
bool span_is_any_case(struct span span, const char *text);
// Without blanks at either end.
struct span span_trim(struct span span);
// Takes what comes before the next separator, or all that is left, and drops the separator.
struct span span_split(struct span *rest, char separator);
// Takes the next run of anything but blanks; it is empty at the end.
struct span span_word(struct span *rest);
// Takes digits of a base up to 16. False, with nothing taken, if there are none or they overflow.
bool span_eat_number(struct span *span, unsigned base, uint64_t *number);
