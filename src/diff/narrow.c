#include "diff/narrow.h"

#include "base/sort.h"
#include "names/glob.h"

static struct osd_error *keep_matching(struct diff *diff, const char *const *patterns, size_t count,
				       struct pair *pairs, size_t *pair_count)
{
	if (!count)
		return NULL;
	const char **prepared = arena_array(&diff->arena, count, sizeof(*prepared));
	TRY_ALLOC(prepared);
	for (size_t i = 0; i < count; i++)
		TRY_ALLOC(prepared[i] = glob_prepare(patterns[i], &diff->arena));
	size_t kept = 0;
	FOR_EACH_OF (pair, pairs, *pair_count) {
		bool matches = false;
		for (size_t i = 0; i < count && !matches; i++)
			matches = pair_matches(pair, prepared[i]);
		if (matches)
			pairs[kept++] = *pair;
	}
	*pair_count = kept;
	return NULL;
}

struct osd_error *diff_keep_matching(struct diff *diff, const char *const *patterns, size_t count)
{
	return keep_matching(diff, patterns, count, diff->pairs.items, &diff->pairs.count);
}

bool pair_matches(const struct pair *pair, const char *prepared)
{
	return item_matches(pair_item(pair), prepared) ||
	       (pair->items[OLD] && pair->items[NEW] && item_matches(pair->items[OLD], prepared));
}

int compare_pair_names(const struct pair *a, const struct pair *b)
{
	int order = compare_strings(item_raw_name(pair_item(a)), item_raw_name(pair_item(b)));
	if (!order)
		order = compare_strings(a->name, b->name);
	if (!order)
		order = COMPARE(a->items[NEW] != NULL, b->items[NEW] != NULL);
	// Rows of one symbol keep their order in a snapshot.
	return order ? order : COMPARE((uintptr_t)pair_item(a), (uintptr_t)pair_item(b));
}

static int compare_sizes(const void *first, const void *second)
{
	uint64_t a = item_metric(pair_item(first), METRIC_BYTES),
		 b = item_metric(pair_item(second), METRIC_BYTES);
	return a != b ? COMPARE(b, a) : compare_pair_names(first, second);
}

static int compare_changes(const void *first, const void *second)
{
	static const enum metric ranking[] = { METRIC_BYTES, METRIC_INSTRUCTIONS, METRIC_SPILLS,
					       METRIC_STACK, METRIC_REGISTERS,	  METRIC_SHARED };
	for (size_t i = 0; i < COUNT_OF(ranking); i++) {
		uint64_t a = change_size(pair_change(first, ranking[i])),
			 b = change_size(pair_change(second, ranking[i]));
		if (a != b)
			return COMPARE(b, a);
	}
	if (pair_changed(first) != pair_changed(second))
		return pair_changed(first) ? -1 : 1;
	return compare_sizes(first, second);
}

void diff_sort_by_change(struct diff *diff)
{
	sort_array(diff->pairs.items, diff->pairs.count, sizeof(struct pair), compare_changes);
}

// Puts the largest changes of one metric first. Equal ones keep their order.
static struct osd_error *sort_by_metric(struct diff *diff, enum metric metric)
{
	size_t count = diff->pairs.count;
	AUTO_FREE struct sort_entry *entries = new_array(count, sizeof(*entries));
	TRY_ALLOC(entries);
	for (uint32_t i = 0; i < count; i++) {
		uint64_t size = change_size(pair_change(&diff->pairs.items[i], metric));
		entries[i] = (struct sort_entry){ UINT64_MAX - size, i };
	}
	TRY_ALLOC(sort_entries(entries, count) &&
		  apply_order(diff->pairs.items, sizeof(struct pair), entries, count));
	return NULL;
}

// Sets *sum to one item for a side of the pairs from first on, unless they all lack that side.
static struct osd_error *sum_tail(struct diff *diff, size_t first, enum side side, const char *name,
				  const struct item **sum)
{
	struct group *group = group_new(&diff->arena);
	struct item *item = ARENA_NEW(&diff->arena, struct item);
	TRY_ALLOC(group && item);
	*item = labelled_item(name, group);
	FOR_EACH_OF (pair, diff->pairs.items + first, diff->pairs.count - first) {
		if (pair->items[side]) {
			TRY(add_to_group(group, pair->items[side], &diff->arena));
			*sum = item;
		}
	}
	// The largest stack among rows that have nothing in common means nothing.
	group->stack = UNKNOWN;
	return NULL;
}

struct osd_error *diff_fold_sorted_tail(struct diff *diff, size_t count)
{
	if (count >= diff->pairs.count)
		return NULL;
	const char *name =
		arena_printf(&diff->arena, "[%zu %s]", diff->pairs.count - count,
			     pair_changed(&diff->pairs.items[count]) ? "more" : "unchanged");
	TRY_ALLOC(name);
	struct pair tail = { .name = name };
	for (enum side side = OLD; side < SIDES; side++)
		TRY(sum_tail(diff, count, side, name, &tail.items[side]));
	diff->pairs.items[count] = tail;
	diff->pairs.count = count + 1;
	return NULL;
}

struct osd_error *diff_fold_tail(struct diff *diff, size_t count, bool only_changed)
{
	diff_sort_by_change(diff);
	if (diff->options.sorts_by)
		TRY(sort_by_metric(diff, *diff->options.sorts_by));
	size_t changed = 0;
	while (changed < diff->pairs.count && pair_changed(&diff->pairs.items[changed]))
		changed++;
	return diff_fold_sorted_tail(diff, only_changed ? MIN(count, changed) : count);
}

struct osd_error *diff_choose_renames(struct diff *diff, const char *const *patterns, size_t count,
				      size_t most)
{
	struct pair *renames = diff->renames.items;
	size_t kept = 0;
	FOR_EACH (pair, &diff->renames)
		if (count || !pair->is_substituted)
			renames[kept++] = *pair;
	if (count)
		diff->substitutions.count = 0;
	if (kept)
		TRY(name_pairs(diff, renames, kept));
	TRY(keep_matching(diff, patterns, count, renames, &kept));
	sort_array(renames, kept, sizeof(*renames), compare_sizes);
	diff->renames.count = MIN(kept, most);
	diff->unlisted_renames = kept - diff->renames.count;
	return NULL;
}
