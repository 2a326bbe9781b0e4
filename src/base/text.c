#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/vector.h"

void text_free(struct text *text)
{
	free(text->chars);
	*text = (struct text){ 0 };
}

bool text_make_room(struct text *text, size_t extra)
{
	const size_t slack = 64; // saves a short text from growing many times
	if (!text->failed && text->capacity - text->length <= extra)
		text->failed =
			!vector_grow(&text->chars, &text->capacity, text->length, extra + slack, 1);
	return !text->failed;
}

void text_add_number(struct text *text, uint64_t number, unsigned base)
{
	char digits[64], *end = digits + sizeof(digits), *first = end;
	do {
		*--first = "0123456789abcdef"[number % base];
		number /= base;
	} while (number);
	text_add_span(text, span_between(first, end));
}

void text_printf(struct text *text, const char *format, ...)
{
	// The first try uses whatever room there is. If that is too little, it has told the length.
	size_t length = 0;
	while (text_make_room(text, length)) {
		size_t room = text->capacity - text->length;
		va_list arguments;
		va_start(arguments, format);
		int written = vsnprintf(text->chars + text->length, room, format, arguments);
		va_end(arguments);
		text->failed = written < 0;
		length = (size_t)written;
		if (length < room) {
			text->length += length;
			return;
		}
	}
}

const char *text_string(struct text *text)
{
	if (!text->chars)
		return "";
	text->chars[text->length] = '\0';
	return text->chars;
}

char *text_keep(const struct text *text, struct arena *arena)
{
	return text->failed ? NULL : arena_strndup(arena, text->chars, text->length);
}

void *text_zeroed_space(struct text *text, size_t size)
{
	text->length = 0;
	return text_make_room(text, size) ? memset(text->chars, 0, size) : NULL;
}
