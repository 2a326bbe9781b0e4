// Bounded reading of binary data. A read past the end gives zero and sets overrun for good, so a
// parser can read a whole record and check once.
#pragma once

#include <endian.h>

#include "base/common.h"

struct cursor {
	const uint8_t *bytes;
	size_t size, offset;
	bool big_endian;
	bool overrun;
};

// An unsigned integer of 1 to 8 bytes. The caller has checked the bounds.
static inline uint64_t load_integer(const uint8_t *bytes, size_t width, bool big_endian)
{
	// The widths of pointers take one load each.
	if (width == sizeof(uint64_t)) {
		uint64_t word;
		memcpy(&word, bytes, sizeof(word));
		return big_endian ? be64toh(word) : le64toh(word);
	}
	if (width == sizeof(uint32_t)) {
		uint32_t word;
		memcpy(&word, bytes, sizeof(word));
		return big_endian ? be32toh(word) : le32toh(word);
	}
	uint64_t value = 0;
	for (size_t i = 0; i < width; i++)
		value |= (uint64_t)bytes[big_endian ? width - 1 - i : i] << 8 * i;
	return value;
}

static inline void store_integer(uint8_t *bytes, size_t width, bool big_endian, uint64_t value)
{
	for (size_t i = 0; i < width; i++)
		bytes[big_endian ? width - 1 - i : i] = (uint8_t)(value >> 8 * i);
}

// The low 1 to 64 bits of value, as a two's complement number.
static inline int64_t sign_extend(uint64_t value, unsigned bits)
{
	uint64_t sign_bit = UINT64_C(1) << (bits - 1);
	uint64_t low_bits = value & (sign_bit | (sign_bit - 1));
	// This leaves a positive number as it is, and takes 2^bits from one with the sign bit set.
	return (int64_t)((low_bits ^ sign_bit) - sign_bit);
}

static inline struct cursor cursor_over(const void *bytes, size_t size)
{
	return (struct cursor){ .bytes = bytes, .size = size };
}

static inline size_t cursor_left(const struct cursor *cursor)
{
	return cursor->size - cursor->offset;
}

static inline void cursor_seek(struct cursor *cursor, uint64_t offset)
{
	cursor->overrun |= offset > cursor->size;
	cursor->offset = cursor->overrun ? cursor->size : (size_t)offset;
}

// The next size bytes, or NULL.
static inline const uint8_t *cursor_take(struct cursor *cursor, uint64_t size)
{
	if (cursor->overrun || size > cursor_left(cursor)) {
		cursor->overrun = true;
		cursor->offset = cursor->size;
		return NULL;
	}
	cursor->offset += (size_t)size;
	return cursor->bytes + cursor->offset - size;
}

static inline uint64_t cursor_integer(struct cursor *cursor, size_t width)
{
	const uint8_t *bytes = cursor_take(cursor, width);
	return bytes ? load_integer(bytes, width, cursor->big_endian) : 0;
}

// An unsigned LEB128 number: seven bits in each byte, lowest first, and the eighth bit set in every
// byte but the last.
static inline uint64_t cursor_uleb128(struct cursor *cursor)
{
	uint64_t value = 0;
	for (unsigned shift = 0; shift < 64; shift += 7) {
		uint64_t byte = cursor_integer(cursor, 1);
		value |= (byte & 0x7f) << shift;
		if (byte < 0x80)
			return value;
	}
	cursor->overrun = true;
	return 0;
}

// A signed LEB128 number, whose last bit is its sign.
static inline int64_t cursor_sleb128(struct cursor *cursor)
{
	size_t start = cursor->offset;
	uint64_t value = cursor_uleb128(cursor);
	size_t bits = 7 * (cursor->offset - start);
	return bits && bits < 64 ? sign_extend(value, (unsigned)bits) : (int64_t)value;
}

// The string at the cursor, or "" if that is overrun.
static inline const char *cursor_string(struct cursor *cursor)
{
	size_t left = cursor_left(cursor);
	size_t length = left ? strnlen((const char *)cursor->bytes + cursor->offset, left) : 0;
	const char *string = (const char *)cursor_take(cursor, length + 1);
	return string ? string : "";
}

// A table whose strings can be read without further checks: it is cut after its last NUL.
static inline struct cursor up_to_last_nul(struct cursor strings)
{
	while (strings.size && strings.bytes[strings.size - 1])
		strings.size--;
	return strings;
}
