// A set of hashes that may say yes by mistake, though seldom. It goes before a table in which most
// look-ups would fail: it is small enough for the cache, and its answer is easy to foresee.
#pragma once

#include "base/table.h"

struct sieve {
	uint64_t *words;
	size_t mask; // one less than the number of words, which is a power of two
};

static inline void sieve_free(struct sieve *sieve)
{
	free(sieve->words);
}

static inline uint64_t *sieve_word(const struct sieve *sieve, uint64_t hash)
{
	return &sieve->words[(hash >> 32) & sieve->mask];
}

// Two bits of the word, which the hash's lowest bits choose.
static inline uint64_t sieve_bits(uint64_t hash)
{
	return UINT64_C(1) << hash % 64 | UINT64_C(1) << hash / 64 % 64;
}

// Makes the sieve of a table whose keys are hashes. False if memory ran out.
static inline bool sieve_make(const struct table *table, struct sieve *sieve)
{
	size_t words = MAX(table->capacity / 4, 1);
	*sieve = (struct sieve){ new_array(words, sizeof(uint64_t)), words - 1 };
	if (!sieve->words)
		return false;
	FOR_EACH_OF (slot, table->slots, table->capacity)
		if (slot->used)
			*sieve_word(sieve, slot->key) |= sieve_bits(slot->key);
	return true;
}

static inline bool sieve_may_hold(const struct sieve *sieve, uint64_t hash)
{
	return (*sieve_word(sieve, hash) & sieve_bits(hash)) == sieve_bits(hash);
}

static inline bool table_holds(const struct table *table, const struct sieve *sieve, uint64_t hash)
{
	return sieve_may_hold(sieve, hash) && table_get(table, hash) != NO_INDEX;
}
