// A radix sort, which takes a key as a number with digits of 11 bits.
#include "base/sort.h"

enum {
	DIGIT_BITS = 11,
	DIGIT_VALUES = 1 << DIGIT_BITS,
	FEW_ENTRIES = 48 // up to here, insertion sort is used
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

static size_t digit_of(uint64_t key, unsigned shift)
{
	return (key >> shift) % DIGIT_VALUES;
}

// A counting sort by the digit that starts at bit shift. Equal digits keep their order.
static void sort_by_digit(const struct sort_entry *from, struct sort_entry *to, size_t count,
			  unsigned shift)
{
	// Each digit is counted in the slot after its own. The running sum then gives the number of
	// entries with a smaller digit, which is where the first with this one goes.
	uint32_t next_place[DIGIT_VALUES + 1] = { 0 };
	for (size_t i = 0; i < count; i++)
		next_place[digit_of(from[i].key, shift) + 1]++;
	for (size_t digit = 1; digit < DIGIT_VALUES; digit++)
		next_place[digit] += next_place[digit - 1];
	for (size_t i = 0; i < count; i++)
		to[next_place[digit_of(from[i].key, shift)]++] = from[i];
}

// Sorts by the two highest digits in which the keys differ. That leaves only short runs to be
// sorted further, be the keys hashes or addresses.
static void sort_with(struct sort_entry *entries, struct sort_entry *spare, size_t count)
{
	uint64_t varying_bits = 0;
	bool sorted = true;
	for (size_t i = 1; i < count; i++) {
		varying_bits |= entries[i].key ^ entries[0].key;
		sorted &= entries[i - 1].key <= entries[i].key;
	}
	if (sorted)
		return;
	if (count <= FEW_ENTRIES) {
		insertion_sort(entries, count);
		return;
	}
	unsigned varying_width = 64 - (unsigned)__builtin_clzll(varying_bits);
	unsigned shift = varying_width > 2 * DIGIT_BITS ? varying_width - 2 * DIGIT_BITS : 0;
	sort_by_digit(entries, spare, count, shift);
	sort_by_digit(spare, entries, count, shift + DIGIT_BITS);
	if (shift == 0)
		return;
	// Each run of keys that agree in those two digits is still to be sorted by the lower bits.
	for (size_t first = 0, end = 0; first < count; first = end) {
		while (end < count && entries[end].key >> shift == entries[first].key >> shift)
			end++;
		if (end - first > 1)
			sort_with(entries + first, spare, end - first);
	}
}

bool sort_entries(struct sort_entry *entries, size_t count)
{
	AUTO_FREE struct sort_entry *spare =
		count > FEW_ENTRIES ? new_unzeroed_array(count, sizeof(*spare)) : NULL;
	if (count > FEW_ENTRIES && !spare)
		return false;
	sort_with(entries, spare, count);
	return true;
}

// For each entry, the place of the next with its key, or NO_INDEX. A table with open addressing
// leads from a key to the earliest place so far.
static bool link_equal_keys(const struct sort_entry *entries, size_t count, uint32_t *next)
{
	const size_t prefetch_distance = 12;
	size_t capacity = 1;
	while (capacity < 3 * count)
		capacity *= 2;
	AUTO_FREE uint32_t *earliest = new_unzeroed_array(capacity, sizeof(*earliest));
	if (!earliest)
		return false;
	memset(earliest, 0xff, capacity * sizeof(*earliest));
	for (size_t i = count; i-- > 0;) {
		if (i >= prefetch_distance)
			__builtin_prefetch(
				&earliest[entries[i - prefetch_distance].key & (capacity - 1)]);
		size_t slot = entries[i].key & (capacity - 1);
		while (earliest[slot] != NO_INDEX && entries[earliest[slot]].key != entries[i].key)
			slot = (slot + 1) & (capacity - 1);
		next[i] = earliest[slot];
		earliest[slot] = (uint32_t)i;
	}
	return true;
}

bool group_entries(struct sort_entry *entries, size_t count)
{
	const uint32_t taken = NO_INDEX - 1;
	AUTO_FREE uint32_t *next = new_unzeroed_array(count, sizeof(*next));
	if (!next || !link_equal_keys(entries, count, next))
		return false;
	AUTO_FREE struct sort_entry *grouped = new_unzeroed_array(count, sizeof(*grouped));
	if (!grouped)
		return false;
	size_t filled = 0;
	for (uint32_t first = 0; first < count; first++) {
		for (uint32_t i = first, following; i != NO_INDEX && next[i] != taken;
		     i = following) {
			grouped[filled++] = entries[i];
			following = next[i];
			next[i] = taken;
		}
	}
	if (count)
		memcpy(entries, grouped, count * sizeof(*entries));
	return true;
}

bool apply_order(void *items, size_t size, const struct sort_entry *order, size_t count)
{
	if (!count)
		return true;
	AUTO_FREE char *arranged = new_unzeroed_array(count, size);
	if (!arranged)
		return false;
	for (size_t i = 0; i < count; i++)
		memcpy(arranged + i * size, (char *)items + order[i].index * size, size);
	memcpy(items, arranged, count * size);
	return true;
}
