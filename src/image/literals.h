// Tells strings from other bytes.
#pragma once

#include "base/text.h"

// Some bytes of a section.
struct bytes {
	const uint8_t *start;
	size_t size;
	bool is_big_endian;
};

// The size of the string that the bytes start with, with its terminator, or 0. Its characters are
// 1, 2 or 4 bytes each.
size_t terminated_string_size(struct bytes bytes, unsigned character_size);
// Whether all the bytes are text in UTF-8, as in a string that is stored with its length.
bool is_all_text(struct bytes bytes);
// How many bytes of printable ASCII come first.
size_t count_printable(const uint8_t *bytes, size_t size);
size_t leading_zeros(struct bytes bytes);
size_t trailing_zeros(struct bytes bytes);
// Appends a string's characters up to any terminator. Wide ones become UTF-8.
void add_string_text(struct bytes bytes, unsigned character_size, struct text *text);

static inline struct bytes bytes_after(struct bytes bytes, size_t count)
{
	return (struct bytes){ bytes.start + count, bytes.size - count, bytes.is_big_endian };
}
