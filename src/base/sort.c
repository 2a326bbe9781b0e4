#include "base/sort.h"

enum {
	DIGIT_BITS = 11,
	DIGIT_VALUES = 1 << DIGIT_BITS,
	FEW_ENTRIES = 48
};

static void insertion_sort(struct sort_entry *entries, size_t count)
{
	for (size_t i = 1; i < count; i++) {
		struct sort_entry entry = entries[i];
		size_t place = i;
		for (; place && entries[place - 1].key > entry.key; place--)
			entries[place] = entries[place - 1];
		entries[place] = entry;
	}
}

static void sort_by_digit(const struct sort_entry *from, struct sort_entry *to, size_t count,
			  unsigned shift)
{
	uint32_t next[DIGIT_VALUES + 1] = { 0 };
	for (size_t i = 0; i < count; i++)
		next[(from[i].key >> shift) % DIGIT_VALUES + 1]++;
	for (size_t digit = 1; digit < DIGIT_VALUES; digit++)
		next[digit] += next[digit - 1];
	for (size_t i = 0; i < count; i++)
		to[next[(from[i].key >> shift) % DIGIT_VALUES]++] = from[i];
}

bool sort_entries(struct sort_entry *entries, size_t count)
{
	if (count <= FEW_ENTRIES) {
		insertion_sort(entries, count);
		return true;
	}
	uint64_t varying = 0;
	bool sorted = true;
	for (size_t i = 1; i < count; i++) {
		varying |= entries[i].key ^ entries[0].key;
		sorted &= entries[i - 1].key <= entries[i].key;
	}
	if (sorted)
		return true;
	AUTO_FREE struct sort_entry *spare = reallocarray(NULL, count, sizeof(*spare));
	if (!spare)
		return false;
	struct sort_entry *from = entries, *to = spare;
	// Digits in which all the keys agree, such as the top of an address, are passed over.
	while (varying) {
		unsigned shift = (unsigned)__builtin_ctzll(varying);
		varying &= ~((uint64_t)(DIGIT_VALUES - 1) << shift);
		sort_by_digit(from, to, count, shift);
		struct sort_entry *emptied = from;
		from = to;
		to = emptied;
	}
	if (from != entries)
		memcpy(entries, from, count * sizeof(*entries));
	return true;
}
