#include "base/table.h"

void table_free(struct table *table)
{
	free(table->slots);
	*table = (struct table){ 0 };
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
			*table_probe(&grown, table->slots[i].key) = table->slots[i];
	free(table->slots);
	*table = grown;
	return true;
}

uint32_t *table_insert(struct table *table, uint64_t key)
{
	if (!table_reserve(table, table->count + 1))
		return NULL;
	struct table_slot *slot = table_probe(table, key);
	if (!slot->used) {
		*slot = (struct table_slot){ key, NO_INDEX, true };
		table->count++;
	}
	return &slot->value;
}
