#include "base/vector.h"

bool vector_grow(void *items_variable, size_t *capacity, size_t count, size_t extra, size_t size)
{
	if (extra > SIZE_MAX / 2 - count)
		return false;
	size_t wanted = MAX(count + extra, *capacity * 2 + 4);
	void *items;
	memcpy(&items, items_variable, sizeof(items));
	items = reallocarray(items, wanted, size);
	if (!items)
		return false;
	memcpy(items_variable, &items, sizeof(items));
	*capacity = wanted;
	return true;
}
