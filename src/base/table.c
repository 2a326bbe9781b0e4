#include "base/table.h"

struct table_slot {
	uint64_t key;
	uint32_t value;
	bool used;
};

void table_free(struct table *table)
{
	free(table->slots);
	*table = (struct table){ 0 };
}

// The slot that holds key, or the free one where it belongs.
static struct table_slot *probe(const struct table *table, uint64_t key)
{
	size_t mask = table->capacity - 1;
	size_t index = (size_t)(key * 0x9e3779b97f4a7c15 >> 32) & mask;
	while (table->slots[index].used && table->slots[index].key != key)
		index = (index + 1) & mask;
	return &table->slots[index];
}

bool table_reserve(struct table *table, size_t count)
{
	if (count < table->capacity / 4 * 3)
		return true;
	struct table grown = { .count = table->count, .capacity = 16 };
	while (count >= grown.capacity / 4 * 3)
		grown.capacity *= 2;
	grown.slots = calloc(grown.capacity, sizeof(*grown.slots));
	if (!grown.slots)
		return false;
	for (size_t i = 0; i < table->capacity; i++)
		if (table->slots[i].used)
			*probe(&grown, table->slots[i].key) = table->slots[i];
	free(table->slots);
	*table = grown;
	return true;
}

uint32_t table_get(const struct table *table, uint64_t key)
{
	if (!table->count)
		return NO_INDEX;
	const struct table_slot *slot = probe(table, key);
	return slot->used ? slot->value : NO_INDEX;
}

uint32_t *table_insert(struct table *table, uint64_t key)
{
	if (!table_reserve(table, table->count + 1))
		return NULL;
	struct table_slot *slot = probe(table, key);
	if (!slot->used) {
		*slot = (struct table_slot){ key, NO_INDEX, true };
		table->count++;
	}
	return &slot->value;
}
