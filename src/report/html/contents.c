#include "report/html/contents.h"

#include "base/sort.h"
#include "diff/narrow.h"

// The debug information of each takes time to read, and its list takes room in the page.
enum {
	MOST_OPENED_ROWS = 1000
};

void page_free(struct page *page)
{
	diff_free(&page->diff);
	free(page->row_of[OLD]);
	free(page->row_of[NEW]);
	survey_free(&page->survey);
	free(page->opened.items);
	arena_free(&page->arena);
}

static int compare_shown_names(const void *first, const void *second)
{
	const struct pair *a = first, *b = second;
	int order = strcmp(a->name, b->name);
	return order ? order : compare_pair_names(a, b);
}

struct osd_error *choose_page_rows(struct page *page, const struct diff *whole,
				   const char *const *patterns, size_t pattern_count,
				   size_t most_rows)
{
	struct diff *diff = &page->diff;
	TRY(diff_borrow(whole, diff));
	TRY(diff_keep_matching(diff, patterns, pattern_count));
	page->is_narrowed = pattern_count > 0;
	size_t kept = page->unfolded_count = MIN(most_rows, diff->pairs.count);
	if (kept < diff->pairs.count)
		diff_sort_by_change(diff);
	// In the order of their names, rows pack to half the size.
	sort_array(diff->pairs.items, kept, sizeof(struct pair), compare_shown_names);
	for (enum side side = OLD; side < SIDES; side++) {
		TRY(index_pairs_by_row(diff, side, &page->row_of[side]));
		FOR_EACH_OF (row, page->row_of[side], diff->builds[side]->rows.count)
			if (*row != NO_INDEX)
				*row = (uint32_t)MIN(*row, kept);
	}
	return diff_fold_sorted_tail(diff, kept);
}

// The largest change comes first, and among equal ones the largest function.
static uint64_t rank_of(const struct pair *pair)
{
	uint64_t change = MIN(change_size(pair_change(pair, METRIC_BYTES)), UINT32_MAX);
	uint64_t size = MIN(item_metric(pair_item(pair), METRIC_BYTES), UINT32_MAX);
	return UINT64_MAX - (change << 32 | size);
}

struct osd_error *choose_opened_rows(struct page *page, struct part_wishes *wishes)
{
	const struct pair *pairs = page->diff.pairs.items;
	AUTO_FREE VECTOR(struct sort_entry) functions = { 0 };
	for (uint32_t i = 0; i < page->unfolded_count; i++)
		if (item_is(pair_item(&pairs[i]), ROW_FUNCTION))
			TRY_ALLOC(VECTOR_PUSH(&functions,
					      (struct sort_entry){ rank_of(&pairs[i]), i }));
	TRY_ALLOC(sort_entries(functions.items, functions.count));
	FOR_EACH_OF (function, functions.items, MIN(functions.count, MOST_OPENED_ROWS)) {
		TRY_ALLOC(VECTOR_PUSH(&page->opened, function->index));
		FOR_EACH_OF (item, pairs[function->index].items, SIDES)
			if (*item)
				TRY(wish_for_parts(wishes, (*item)->row));
	}
	return NULL;
}
