// Fast 64-bit hashes, the same on every host. Snapshots hold some, so their values never change.
#pragma once

#include <endian.h>

#include "base/common.h"

static inline uint64_t hash_mix(uint64_t hash, uint64_t value)
{
	hash = (hash ^ value) * 0x9e3779b97f4a7c15 + 0x2545f4914f6cdd1d;
	hash = (hash ^ hash >> 32) * 0xd6e8feb86659fd93;
	return hash ^ hash >> 29;
}

// Continues hash over bytes, each word of which is first reduced to the bits in mask.
static inline uint64_t hash_masked(uint64_t hash, const void *bytes, size_t size, uint64_t mask)
{
	const uint8_t *next = bytes;
	uint64_t word;
	hash = hash_mix(hash, size);
	for (; size >= sizeof(word); size -= sizeof(word), next += sizeof(word)) {
		memcpy(&word, next, sizeof(word));
		hash = (hash ^ (le64toh(word) & mask)) * 0x9e3779b97f4a7c15;
		hash ^= hash >> 29;
	}
	for (word = 0; size; size--)
		word = word << 8 | next[size - 1];
	return hash_mix(hash, word & mask);
}

static inline uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size)
{
	return hash_masked(hash, bytes, size, UINT64_MAX);
}

// NULL leaves the hash as it is.
static inline uint64_t hash_string(uint64_t hash, const char *text)
{
	return text ? hash_bytes(hash, text, strlen(text)) : hash;
}
