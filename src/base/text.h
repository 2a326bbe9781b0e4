// A string being built. A zeroed text is empty. When memory runs out, failed is set and stays set,
// so a writer can add many pieces and check once.
#pragma once

#include "base/arena.h"
#include "base/span.h"

struct text {
	char *chars;
	size_t length, capacity;
	bool failed;
};

void text_free(struct text *text);
// Makes room for extra more bytes and a terminator. False if memory ran out at any time.
bool text_make_room(struct text *text, size_t extra);
// Appends the digits of a base up to 16, in lower case. It is much quicker than text_printf.
void text_add_number(struct text *text, uint64_t number, unsigned base);
PRINTF_LIKE(2, 3) void text_printf(struct text *text, const char *format, ...);
// The terminated string so far, valid until the text changes.
const char *text_string(struct text *text);
// A copy that lives in arena, or NULL if memory ran out at any time.
char *text_keep(const struct text *text, struct arena *arena);
// Empties the text and lends its memory as working space. NULL if memory ran out.
void *text_zeroed_space(struct text *text, size_t size);

static inline void text_add_bytes(struct text *text, const char *bytes, size_t length)
{
	if (length && (text->capacity - text->length > length || text_make_room(text, length))) {
		memcpy(text->chars + text->length, bytes, length);
		text->length += length;
	}
}

static inline void text_add(struct text *text, const char *string)
{
	text_add_bytes(text, string, strlen(string));
}

static inline void text_add_span(struct text *text, struct span span)
{
	text_add_bytes(text, span.start, span.length);
}

static inline struct span text_span(const struct text *text)
{
	return (struct span){ text->chars ? text->chars : "", text->length };
}
