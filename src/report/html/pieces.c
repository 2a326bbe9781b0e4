#include "report/html/pieces.h"

#include "base/hash.h"
#include "base/sort.h"
#include "view/libraries.h"

// The work on one side.
struct cutting {
	enum side side;
	enum metric metric;
	struct pieces *pieces;
	struct table *piece_at;	    // by row and group; both sides share it
	uint32_t *group_of_item;    // for the items of the grouped view
	struct table item_of_label; // likewise, where rows are cut into slices
	struct text label;
};

static void cutting_free(struct cutting *cutting)
{
	free(cutting->group_of_item);
	table_free(&cutting->item_of_label);
	text_free(&cutting->label);
}

void pieces_free(struct pieces *pieces)
{
	diff_free(&pieces->grouped);
	free(pieces->list.items);
}

static struct osd_error *index_labels(struct cutting *cutting, const struct view *groups)
{
	for (uint32_t i = 0; i < groups->first_share; i++) {
		uint32_t *item = table_insert(&cutting->item_of_label,
					      hash_string(0, groups->items[i].name));
		TRY_ALLOC(item);
		*item = i;
	}
	return NULL;
}

// Adds the figure of a row of the build, or of a slice of one, to a piece.
static struct osd_error *add_to_piece(struct cutting *cutting, uint32_t page_row,
				      uint32_t group_item, const struct row *row)
{
	uint32_t group = group_item == NO_INDEX ? NO_INDEX : cutting->group_of_item[group_item];
	if (group == NO_INDEX)
		return NULL;
	uint32_t *index = table_insert(cutting->piece_at, hash_mix(hash_mix(0, page_row), group));
	TRY_ALLOC(index);
	if (*index == NO_INDEX) {
		*index = (uint32_t)cutting->pieces->list.count;
		TRY_ALLOC(VECTOR_PUSH(&cutting->pieces->list,
				      (struct piece){ page_row, group, { 0 } }));
	}
	uint64_t *value = &cutting->pieces->list.items[*index].values[cutting->side];
	*value = add_figures(*value, row_metric(row, cutting->metric));
	return NULL;
}

static struct osd_error *add_slices(struct cutting *cutting, uint32_t page_row,
				    const struct row *row)
{
	const struct diff *grouped = &cutting->pieces->grouped;
	const struct build *build = grouped->builds[cutting->side];
	for (size_t i = 0, count = count_slices(build, row); i < count; i++) {
		struct slice slice = slice_of(build, row, i);
		cutting->label.length = 0;
		add_slice_label(&slice, grouped->options.by == BY_MEMBER, &cutting->label);
		TRY_ALLOC(!cutting->label.failed);
		uint64_t key = hash_string(0, text_string(&cutting->label));
		TRY(add_to_piece(cutting, page_row, table_get(&cutting->item_of_label, key),
				 &slice.row));
	}
	return NULL;
}

// As in struct piece, or NO_INDEX for a row that the page leaves out.
static uint32_t page_row_of(const struct page *page, enum side side, const struct row *row)
{
	if (item_holding(page->diff.views[side], row) == NO_INDEX && !page->is_narrowed)
		return (uint32_t)page->diff.pairs.count;
	return page->row_of[side][row - page->diff.builds[side]->rows.items];
}

static struct osd_error *cut_side(const struct page *page, struct cutting *cutting)
{
	enum side side = cutting->side;
	const struct diff *grouped = &cutting->pieces->grouped;
	const struct build *build = grouped->builds[side];
	const struct view *groups = grouped->views[side];
	TRY(index_pairs_by_item(grouped, side, &cutting->group_of_item));
	bool has_slices = goes_by_slices(build, grouped->options.by);
	if (has_slices)
		TRY(index_labels(cutting, groups));

	FOR_EACH (row, &build->rows) {
		uint32_t page_row = page_row_of(page, side, row);
		if (page_row == NO_INDEX)
			continue;
		TRY(has_slices ? add_slices(cutting, page_row, row)
			       : add_to_piece(cutting, page_row, item_holding(groups, row), row));
	}
	return NULL;
}

static int compare_pieces(const void *first, const void *second)
{
	const struct piece *a = first, *b = second;
	return a->row != b->row ? COMPARE(a->row, b->row) : COMPARE(a->group, b->group);
}

struct osd_error *find_pieces(const struct page *page, enum grouping by, struct pieces *pieces)
{
	const struct diff *diff = &page->diff;
	struct diff_options options = diff->options;
	options.by = by;
	const struct attribution *old = diff->builds[OLD]->path ? diff->views[OLD]->source : NULL;
	TRY(diff_builds(old, diff->views[NEW]->source, &options, &pieces->grouped));

	enum metric metric =
		diff->totals[METRIC_BYTES].is_known ? METRIC_BYTES : METRIC_INSTRUCTIONS;
	AUTO(table_free) struct table piece_at = { 0 };
	for (enum side side = old ? OLD : NEW; side < SIDES; side++) {
		AUTO(cutting_free)
		struct cutting cutting = {
			.side = side, .metric = metric, .pieces = pieces, .piece_at = &piece_at
		};
		TRY(cut_side(page, &cutting));
	}
	sort_array(pieces->list.items, pieces->list.count, sizeof(struct piece), compare_pieces);
	return NULL;
}
