// A map from 64-bit keys, usually hashes, to 32-bit values, usually indices. A zeroed table is
// empty. Any number of threads may look up while none inserts.
#pragma once

#include "base/common.h"

struct table_slot {
	uint64_t key;
	uint32_t value;
	bool used;
};

struct table {
	struct table_slot *slots;
	size_t count, capacity;
};

void table_free(struct table *table);
// Makes room for count keys in all. False if memory ran out.
bool table_reserve(struct table *table, size_t count);
// Where the key's value is kept until the next insertion; a new key's value starts as NO_INDEX.
// NULL if memory ran out.
uint32_t *table_insert(struct table *table, uint64_t key);

// The slot that holds key, or the free one where it belongs.
static inline struct table_slot *table_probe(const struct table *table, uint64_t key)
{
	size_t mask = table->capacity - 1;
	size_t index = (size_t)(key * 0x9e3779b97f4a7c15 >> 32) & mask;
	while (table->slots[index].used && table->slots[index].key != key)
		index = (index + 1) & mask;
	return &table->slots[index];
}

// The key's value, or NO_INDEX.
static inline uint32_t table_get(const struct table *table, uint64_t key)
{
	if (!table->count)
		return NO_INDEX;
	const struct table_slot *slot = table_probe(table, key);
	return slot->used ? slot->value : NO_INDEX;
}
