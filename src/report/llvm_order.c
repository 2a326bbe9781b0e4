#include "report/llvm_order.h"

#include "base/sort.h"
#include "diff/narrow.h"

bool list_pair(pair_list *list, const struct pair *pair, int64_t rank)
{
	enum presence presence = !pair->rows[NEW]   ? ONLY_IN_OLD
				 : !pair->rows[OLD] ? ONLY_IN_NEW
						    : IN_BOTH;
	return VECTOR_PUSH(list, (struct listed_pair){ rank, pair, presence });
}

static int compare_listed(const void *first, const void *second)
{
	const struct listed_pair *a = first, *b = second;
	if (a->presence != b->presence)
		return COMPARE(a->presence, b->presence);
	return a->rank != b->rank ? COMPARE(a->rank, b->rank)
				  : compare_pair_names(a->pair, b->pair);
}

void sort_as_llvm(pair_list *list)
{
	sort_array(list->items, list->count, sizeof(*list->items), compare_listed);
}
