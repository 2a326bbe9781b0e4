#include "diff/pair.h"

// The common case, which needs no look at each metric.
static bool are_equal_host_rows(const struct item *old, const struct item *new)
{
	if (old->group || new->group || old->row->gpu)
		return false;
	return old->row->bytes == new->row->bytes && old->row->size_class == new->row->size_class &&
	       old->row->instructions == new->row->instructions &&
	       old->row->stack == new->row->stack;
}

bool pair_changed(const struct pair *pair)
{
	if (!pair->items[OLD] || !pair->items[NEW])
		return true;
	if (are_equal_host_rows(pair->items[OLD], pair->items[NEW]))
		return false;
	for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
		if (change_delta(pair_change(pair, metric)))
			return true;
	return false;
}

bool pair_moved(const struct pair *pair)
{
	const struct item *old = pair->items[OLD], *new = pair->items[NEW];
	if (!old || !new || !item_symbol(old) || !item_symbol(new))
		return false;
	bool has_bytes = old->row->bytes != UNKNOWN && new->row->bytes != UNKNOWN;
	return has_bytes && old->row->size_class != new->row->size_class;
}
