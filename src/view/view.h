// A build as a report lists it: its rows, or groups of them. Every grouping adds up to the same
// total.
#pragma once

#include "view/item.h"
#include "view/labels.h"

struct view {
	struct arena arena;
	const struct attribution *source; // which must outlive this
	struct item *items;
	size_t count;
	size_t first_share;    // the items that are shares come last, from this index on
	uint32_t *item_of_row; // NO_INDEX for a row that is left out; NULL if each row is an item
	const char *
		*bare_names; // by item; NULL, or NULL for an item, until make_bare_names is asked
	bool has_raw_names;  // set when items are named
};

static inline bool lists_any_share(const struct view *view)
{
	return view->first_share < view->count;
}

static inline uint32_t item_holding(const struct view *view, const struct row *row)
{
	uint32_t index = (uint32_t)(row - view->source->build->rows.items);
	return view->item_of_row ? view->item_of_row[index] : index;
}

// Tells whether a row takes part in a view.
struct row_filter {
	bool (*keeps)(const void *context, const struct build *, const struct row *);
	const void *context;
};

struct view_options {
	enum grouping by;
	// Whether shares count with their owners, or else are items of their own. Without this they
	// stay in their section's item.
	bool owners;
	const struct row_filter *filter; // may be NULL
	unsigned threads;
};

// Each of these fills in a zeroed view, which the caller frees even on failure.

// An item for each row, at the row's index.
struct osd_error *view_of_rows(const struct attribution *source, struct view *view);
// Under BY_SYMBOL only rest rows are joined: those of an archive's members, and those of one share.
struct osd_error *view_grouped(const struct attribution *source, const struct view_options *options,
			       struct view *view);
void view_free(struct view *view);
