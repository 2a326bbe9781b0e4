// Fast 64-bit hashes, the same on every host. Snapshots hold some, so their values never change.
#pragma once

#include <endian.h>

#include "base/common.h"

// Multiplying by a large odd number carries each bit upwards, and shifting brings the high bits
// back down. The offset keeps a hash of 0 from staying 0.
#define HASH_MULTIPLIER UINT64_C(0x9e3779b97f4a7c15) // 2^64 divided by the golden ratio
#define HASH_SECOND_MULTIPLIER UINT64_C(0xd6e8feb86659fd93)
#define HASH_OFFSET UINT64_C(0x2545f4914f6cdd1d)

// Continues hash over one number.
static inline uint64_t hash_mix(uint64_t hash, uint64_t value)
{
	hash = (hash ^ value) * HASH_MULTIPLIER + HASH_OFFSET;
	hash = (hash ^ (hash >> 32)) * HASH_SECOND_MULTIPLIER;
	return hash ^ (hash >> 29);
}

// The hash of two numbers. hash_mix would give one value for all that have the same exclusive or.
static inline uint64_t hash_two(uint64_t first, uint64_t second)
{
	return hash_mix(hash_mix(0, first), second);
}

// The bytes after the last whole word, as a little-endian number.
static inline uint64_t bytes_after_words(const uint8_t *bytes, size_t size)
{
	size_t count = size % sizeof(uint64_t);
	uint64_t value = 0;
	if (size < sizeof(value)) {
		for (; count; count--)
			value = value << 8 | bytes[count - 1];
		return value;
	}
	// One load is quicker than a loop whose length cannot be foreseen. The shift is in two
	// steps, since it may be by all 64 bits.
	memcpy(&value, bytes + size - sizeof(value), sizeof(value));
	return le64toh(value) >> 8 >> 8 * (sizeof(value) - 1 - count);
}

// Continues hash over bytes. They are read as little-endian words, of which only the bits in mask
// count.
static inline uint64_t hash_masked(uint64_t hash, const void *bytes, size_t size, uint64_t mask)
{
	uint64_t word;
	hash = hash_mix(hash, size);
	for (size_t at = 0; at + sizeof(word) <= size; at += sizeof(word)) {
		memcpy(&word, (const uint8_t *)bytes + at, sizeof(word));
		hash = (hash ^ (le64toh(word) & mask)) * HASH_MULTIPLIER;
		hash ^= hash >> 29;
	}
	return hash_mix(hash, bytes_after_words(bytes, size) & mask);
}

static inline uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size)
{
	return hash_masked(hash, bytes, size, UINT64_MAX);
}

// The same as hash_bytes, where room bytes may be read. For a few bytes whose number cannot be
// foreseen, one load is quicker than a loop.
static inline uint64_t hash_short(uint64_t hash, const void *bytes, size_t size, size_t room)
{
	uint64_t word;
	if (size >= sizeof(word) || room < sizeof(word))
		return hash_bytes(hash, bytes, size);
	memcpy(&word, bytes, sizeof(word));
	return hash_mix(hash_mix(hash, size), le64toh(word) & ((UINT64_C(1) << 8 * size) - 1));
}

// NULL leaves the hash as it is.
static inline uint64_t hash_string(uint64_t hash, const char *text)
{
	return text ? hash_bytes(hash, text, strlen(text)) : hash;
}
