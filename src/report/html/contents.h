// What an HTML report is made from.
#pragma once

#include "explain/causes.h"
#include "explain/why.h"

struct page {
	// By symbol, and its pairs, which are the page's rows, have names. It may have no old
	// build.
	struct diff diff;
	// By row of a build: the page's row that has it, or NO_INDEX.
	uint32_t *row_of[SIDES];
	size_t unfolded_count; // of the rows; any one after those stands for all the smaller ones
	// The grouping that the page opens on. For BY_SYMBOL it is the one that suits the build.
	enum grouping by;
	bool is_narrowed; // some pairs were dropped, for not matching a pattern

	// The rest is zero where the inputs have no bytes.
	struct survey survey;
	VECTOR(uint32_t) opened; // the rows whose insides are told, if the survey has their parts
	struct cause_list causes;
	const char *advice; // on the causes; may be NULL
	struct arena arena;
};

void page_free(struct page *page);
// Fills in the rows from a diff by symbol whose pairs have names, and which must outlive the page.
// Those that match the patterns, if there are any, are kept, and all but the most_rows largest
// changes are folded.
struct osd_error *choose_page_rows(struct page *page, const struct diff *whole,
				   const char *const *patterns, size_t pattern_count,
				   size_t most_rows);
// Chooses the functions whose insides are told, and wishes for their parts.
struct osd_error *choose_opened_rows(struct page *page, struct part_wishes *wishes);

static inline enum side first_side_of(const struct page *page)
{
	return page->diff.builds[OLD]->path ? OLD : NEW;
}

// The index in its build of an item's row.
static inline uint32_t build_row_of(const struct page *page, uint32_t row, enum side side)
{
	return (uint32_t)(page->diff.pairs.items[row].items[side]->row -
			  page->diff.builds[side]->rows.items);
}

// For a row that is not the folded one.
static inline uint32_t surveyed_pair_of(const struct page *page, uint32_t row)
{
	enum side side = pair_side(&page->diff.pairs.items[row]);
	return page->survey.study.sides[side].pair_of_row[build_row_of(page, row, side)];
}
