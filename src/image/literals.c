#include "image/literals.h"

#include "base/cursor.h"
#include "base/utf8.h"

enum {
	// A string may have one odd byte in so many: a control code, or a letter in Latin-1.
	ODD_BYTE_RATE = 8,
	SHORTEST_WIDE_STRING = 3,
	ESCAPE = 0x1b,
	DELETE = 0x7f,
	FIRST_LOW_SURROGATE = 0xdc00,
	SURROGATE_BITS = 10,
	FIRST_SUPPLEMENTARY = 0x10000,
};

static bool is_text_character(uint32_t code)
{
	if (code < ' ')
		return (code >= '\a' && code <= '\r') || code == ESCAPE;
	return code != DELETE && code <= LAST_CODE;
}

// The size of the character of text that the bytes start with, or 0.
static size_t character_size_at(struct bytes bytes)
{
	uint32_t code = bytes.start[0];
	size_t size = code < DELETE ? 1 : utf8_decode((const char *)bytes.start, bytes.size, &code);
	return is_text_character(code) ? size : 0;
}

// The lowest bit is in the first byte that is not printable ASCII. Subtracting from each byte
// leaves its top bit set if it was smaller, and adding 1 sets that of the code for "delete".
static uint64_t unprintable_bits(uint64_t word)
{
	const uint64_t each_byte = UINT64_C(0x0101010101010101), top_bits = 0x80 * each_byte;
	return ((word - ' ' * each_byte) | (word + each_byte) | word) & top_bits;
}

size_t count_printable(const uint8_t *bytes, size_t size)
{
	size_t count = 0;
	for (; size - count >= sizeof(uint64_t); count += sizeof(uint64_t)) {
		uint64_t others =
			unprintable_bits(load_integer(bytes + count, sizeof(uint64_t), false));
		if (others)
			return count + (size_t)__builtin_ctzll(others) / 8;
	}
	while (count < size && bytes[count] >= ' ' && bytes[count] < DELETE)
		count++;
	return count;
}

static size_t narrow_string_size(struct bytes bytes)
{
	size_t length = 0, odd = 0;
	while (length < bytes.size && bytes.start[length]) {
		if (bytes.start[length] >= ' ' && bytes.start[length] < DELETE) {
			length += count_printable(bytes.start + length, bytes.size - length);
			continue;
		}
		size_t size = character_size_at(bytes_after(bytes, length));
		length += size ? size : 1;
		// The first few are allowed on credit, as Linux starts a message with a control
		// code.
		if (!size && ++odd > length / ODD_BYTE_RATE + 2)
			return 0;
	}
	return length < bytes.size && odd <= length / ODD_BYTE_RATE ? length + 1 : 0;
}

static uint32_t unit_at(struct bytes bytes, size_t offset, unsigned size)
{
	return (uint32_t)load_integer(bytes.start + offset, size, bytes.is_big_endian);
}

// The blocks of Unicode from Greek to Thai, kana, the usual Han characters and Hangul.
static bool is_foreign_letter(uint32_t code, unsigned character_size)
{
	bool is_east_asian = (code >= 0x3000 && code < 0xa000) || (code >= 0xac00 && code < 0xd7a4);
	// In 16 bits, any two letters of ASCII would pass for one of the latter.
	return (code >= 0x370 && code < 0xe80) || (is_east_asian && character_size == 4);
}

// A table of small numbers is made of valid characters too. But text is mostly letters, and unlike
// a table it neither rises nor falls all the way.
static size_t wide_string_size(struct bytes bytes, unsigned character_size)
{
	size_t count = 0, letters = 0, foreign = 0, rises = 0, falls = 0;
	for (uint32_t previous = 0; (count + 1) * character_size <= bytes.size; count++) {
		uint32_t code = unit_at(bytes, count * character_size, character_size);
		if (!code)
			break;
		if (!is_text_character(code))
			return 0;
		letters += code < DELETE && (is_letter((char)code) || code == ' ' || code == '%');
		foreign += is_foreign_letter(code, character_size);
		rises += count && code > previous;
		falls += count && code < previous;
		previous = code;
		// Narrow text is valid in 16 bits too, and Rust has megabytes of it with no zero.
		if ((letters + foreign + SHORTEST_WIDE_STRING) * 4 < count)
			return 0;
	}
	bool is_terminated = (count + 1) * character_size <= bytes.size;
	bool is_wordy = letters * 3 >= count * 2 || (letters + foreign) * 8 >= count * 7;
	bool is_varied = (rises && falls) || letters == count;
	return is_terminated && count >= SHORTEST_WIDE_STRING && is_wordy && is_varied
		       ? (count + 1) * character_size
		       : 0;
}

size_t terminated_string_size(struct bytes bytes, unsigned character_size)
{
	return character_size == 1 ? narrow_string_size(bytes)
				   : wide_string_size(bytes, character_size);
}

bool is_all_text(struct bytes bytes)
{
	for (size_t size; bytes.size; bytes = bytes_after(bytes, size))
		if (!(size = character_size_at(bytes)))
			return false;
	return true;
}

size_t leading_zeros(struct bytes bytes)
{
	size_t count = 0;
	while (count < bytes.size && !bytes.start[count])
		count++;
	return count;
}

size_t trailing_zeros(struct bytes bytes)
{
	size_t count = 0;
	while (count < bytes.size && !bytes.start[bytes.size - 1 - count])
		count++;
	return count;
}

void add_string_text(struct bytes bytes, unsigned character_size, struct text *text)
{
	if (character_size == 1) {
		const char *start = (const char *)bytes.start;
		text_add_bytes(text, start, strnlen(start, bytes.size));
		return;
	}
	// The terminator is there, so a unit follows every other.
	for (size_t offset = 0; offset + character_size < bytes.size; offset += character_size) {
		uint32_t code = unit_at(bytes, offset, character_size);
		uint32_t next = unit_at(bytes, offset + character_size, character_size);
		if (code >= FIRST_SURROGATE && code < FIRST_LOW_SURROGATE &&
		    next >= FIRST_LOW_SURROGATE && next <= LAST_SURROGATE) {
			code = FIRST_SUPPLEMENTARY + ((code - FIRST_SURROGATE) << SURROGATE_BITS) +
			       (next - FIRST_LOW_SURROGATE);
			offset += character_size;
		}
		utf8_add(text, code);
	}
}
