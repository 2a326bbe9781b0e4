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

// Sorts by the two highest digits in which the keys differ. That leaves only short runs to be
// sorted further, be the keys hashes or addresses.
static void sort_with(struct sort_entry *entries, struct sort_entry *spare, size_t count)
{
	uint64_t varying = 0;
	bool sorted = true;
	for (size_t i = 1; i < count; i++) {
		varying |= entries[i].key ^ entries[0].key;
		sorted &= entries[i - 1].key <= entries[i].key;
	}
	if (sorted || count <= FEW_ENTRIES) {
		insertion_sort(entries, sorted ? 0 : count);
		return;
	}
	unsigned shift = (unsigned)MAX(64 - 2 * DIGIT_BITS - __builtin_clzll(varying), 0);
	sort_by_digit(entries, spare, count, shift);
	sort_by_digit(spare, entries, count, shift + DIGIT_BITS);
	for (size_t first = 0, end = 0; shift && first < count; first = end) {
		while (end < count && entries[end].key >> shift == entries[first].key >> shift)
			end++;
		if (end - first > 1)
			sort_with(entries + first, spare, end - first);
	}
}

bool sort_entries(struct sort_entry *entries, size_t count)
{
	AUTO_FREE struct sort_entry *spare =
		count > FEW_ENTRIES ? reallocarray(NULL, count, sizeof(*spare)) : NULL;
	if (count > FEW_ENTRIES && !spare)
		return false;
	sort_with(entries, spare, count);
	return true;
}
