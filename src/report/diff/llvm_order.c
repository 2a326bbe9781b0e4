#include "report/diff/llvm_order.h"

#include "base/parallel.h"
#include "base/sort.h"
#include "diff/narrow.h"

static enum presence presence_of(const struct diff *diff, const struct pair *pair)
{
	if (!diff->options.strict)
		return !pair->items[NEW] ? ONLY_IN_OLD : !pair->items[OLD] ? ONLY_IN_NEW : IN_BOTH;
	// LLVM takes a count of 0 for a function that is not there.
	struct change count = pair_change(pair, METRIC_INSTRUCTIONS);
	return !count.values[OLD] ? ONLY_IN_NEW : !count.values[NEW] ? ONLY_IN_OLD : IN_BOTH;
}

bool list_pair(pair_list *list, const struct diff *diff, const struct pair *pair, int64_t rank)
{
	const char *raw_name = diff->options.strict ? pair->name : item_raw_name(pair_item(pair));
	return VECTOR_PUSH(list,
			   (struct listed_pair){ rank, raw_name, pair, presence_of(diff, pair) });
}

static int compare_names(const void *first, const void *second)
{
	const struct listed_pair *a = first, *b = second;
	int order = strcmp(a->raw_name, b->raw_name);
	return order ? order : compare_pair_names(a->pair, b->pair);
}

// Orders the pairs by presence and rank, and gives each run that shares both a key of its own.
static bool sort_by_rank(const pair_list *list, struct sort_entry *order)
{
	const uint64_t sign_bit = UINT64_C(1) << 63; // flipped, it puts negative ranks first
	struct sort_entry *next = order;
	for (enum presence presence = 0; presence < PRESENCES; presence++) {
		struct sort_entry *first = next;
		for (uint32_t i = 0; i < list->count; i++)
			if (list->items[i].presence == presence)
				*next++ = (struct sort_entry){
					(uint64_t)list->items[i].rank ^ sign_bit, i
				};
		if (!sort_entries(first, (size_t)(next - first)))
			return false;
	}
	for (size_t i = 0, run = 0; i < list->count; i++) {
		const struct listed_pair *listed = &list->items[order[i].index];
		const struct listed_pair *previous = &list->items[order[i ? i - 1 : 0].index];
		run += listed->presence != previous->presence || listed->rank != previous->rank;
		order[i].key = run;
	}
	return true;
}

static struct osd_error *sort_by_name(void *context, size_t begin, size_t end, unsigned worker)
{
	(void)worker;
	struct listed_pair *listed = context;
	sort_array(listed + begin, end - begin, sizeof(*listed), compare_names);
	return NULL;
}

// Comparing names takes nearly all of the time, so that part is spread over threads.
struct osd_error *sort_as_llvm(pair_list *list, unsigned threads)
{
	enum {
		GRAIN = 1024
	};
	AUTO_FREE struct sort_entry *order = new_unzeroed_array(list->count, sizeof(*order));
	TRY_ALLOC(order && sort_by_rank(list, order) &&
		  apply_order(list->items, sizeof(*list->items), order, list->count));
	return parallel_for_runs(threads, order, list->count, GRAIN, sort_by_name, list->items);
}
