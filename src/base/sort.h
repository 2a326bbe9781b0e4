// Sorting.
#pragma once

#include "base/common.h"

struct sort_entry {
	uint64_t key;
	uint32_t index;
};

// Sorts by key in linear time; equal keys keep their order. False if memory ran out.
bool sort_entries(struct sort_entry *entries, size_t count);
// Brings entries with equal keys together, where only that matters and the keys are hashes. It is
// quicker than sorting. Groups come in the order of their first entries, and each keeps its own.
// False if memory ran out.
bool group_entries(struct sort_entry *entries, size_t count);
// Rearranges items so that the one at each entry's index comes to that entry's place. False if
// memory ran out.
bool apply_order(void *items, size_t size, const struct sort_entry *order, size_t count);

// qsort, which also accepts the null pointer of an empty vector.
static inline void sort_array(void *items, size_t count, size_t size,
			      int (*compare)(const void *, const void *))
{
	if (count > 1)
		qsort(items, count, size, compare);
}

// How many of the sorted items have a key of at most key. Each item starts with its uint64_t key.
static inline size_t count_at_most(const void *items, size_t count, size_t size, uint64_t key)
{
	size_t low = 0;
	while (low < count) {
		size_t middle = low + (count - low) / 2;
		if (*(const uint64_t *)((const char *)items + middle * size) <= key)
			low = middle + 1;
		else
			count = middle;
	}
	return low;
}
