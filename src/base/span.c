#include "base/span.h"

#include <limits.h>
#include <strings.h>

// A space, or one of \t, \n, \v, \f and \r.
static bool is_blank(char c)
{
	return c == ' ' || (c >= '\t' && c <= '\r');
}

size_t common_length(struct span a, struct span b)
{
	const size_t word = sizeof(uint64_t); // mangled names have long starts in common
	size_t same = 0, shorter = MIN(a.length, b.length);
	while (shorter - same >= word && memcmp(a.start + same, b.start + same, word) == 0)
		same += word;
	while (same < shorter && a.start[same] == b.start[same])
		same++;
	return same;
}

bool span_is_any_case(struct span span, const char *text)
{
	return span.length == strlen(text) && strncasecmp(span.start, text, span.length) == 0;
}

struct span span_trim(struct span span)
{
	while (span.length && is_blank(span.start[0]))
		span = span_after(span, 1);
	while (span.length && is_blank(span.start[span.length - 1]))
		span.length--;
	return span;
}

struct span span_split(struct span *rest, char separator)
{
	const char *found = rest->length ? memchr(rest->start, separator, rest->length) : NULL;
	struct span first = found ? span_between(rest->start, found) : *rest;
	*rest = span_after(*rest, first.length + (found != NULL));
	return first;
}

struct span span_word(struct span *rest)
{
	*rest = span_trim(*rest);
	struct span word = { rest->start, 0 };
	while (word.length < rest->length && !is_blank(word.start[word.length]))
		word.length++;
	*rest = span_after(*rest, word.length);
	return word;
}

// UINT_MAX for a character that is a digit in no base up to 16.
static unsigned digit_value(char c)
{
	if (is_digit(c))
		return (unsigned)(c - '0');
	if (c >= 'a' && c <= 'f')
		return (unsigned)(c - 'a' + 10);
	if (c >= 'A' && c <= 'F')
		return (unsigned)(c - 'A' + 10);
	return UINT_MAX;
}

bool span_eat_number(struct span *span, unsigned base, uint64_t *number)
{
	uint64_t value = 0;
	size_t length = 0;
	for (; length < span->length && digit_value(span->start[length]) < base; length++)
		if (__builtin_mul_overflow(value, base, &value) ||
		    __builtin_add_overflow(value, digit_value(span->start[length]), &value))
			return false;
	if (!length)
		return false;
	*span = span_after(*span, length);
	*number = value;
	return true;
}
