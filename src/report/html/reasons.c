#include "report/html/reasons.h"

#include "base/hash.h"
#include "base/sort.h"
#include "report/explain/causes.h"
#include "report/explain/words.h"

enum {
	MOST_KEPT_ROWS = 5,
	MOST_INLINED_FUNCTIONS = 12,
};

// Where "explain" takes a function and the clone that replaced it for one row, the page has two.
static void put_effect(struct page_writer *writer, const struct effect *effect)
{
	const struct page *page = writer->page;
	uint32_t rows[SIDES];
	for (enum side side = OLD; side < SIDES; side++) {
		uint32_t row = row_of_pair(&page->survey.study, effect->pair, side);
		rows[side] = row == NO_INDEX ? NO_INDEX : page->row_of[side][row];
	}
	int64_t change = effect->change;
	if (rows[OLD] < page->unfolded_count && rows[NEW] != NO_INDEX && rows[OLD] != rows[NEW]) {
		const struct pair *joined = &page->survey.study.diff.pairs.items[effect->pair];
		struct change bytes = pair_change(joined, METRIC_BYTES);
		if (change == change_delta(bytes)) {
			page_figure(writer, rows[OLD]);
			page_change(writer, -(int64_t)bytes.values[OLD]);
			change = (int64_t)bytes.values[NEW];
		}
	}
	uint32_t row = rows[NEW] != NO_INDEX ? rows[NEW] : rows[OLD];
	if (row != NO_INDEX) {
		page_figure(writer, row);
		page_change(writer, change);
	}
}

static void put_page_causes(struct page_writer *writer)
{
	const struct cause_list *causes = &writer->page->causes;
	page_begin(writer, "\"causes\":[");
	FOR_EACH (cause, causes) {
		page_begin(writer, "[");
		page_change(writer, cause->change);
		writer->label.length = 0;
		add_sentence(&writer->label, cause, STYLE_HUMAN);
		page_printable(writer, text_string(&writer->label));
		writer->label.length = 0;
		if (cause->source.line)
			add_place(&writer->label, cause->source, STYLE_HUMAN);
		page_printable(writer, text_string(&writer->label));
		FOR_EACH_OF (effect, cause->rows, cause->row_count)
			put_effect(writer, effect);
		page_end(writer, "]");
	}
	page_end(writer, "]");
	page_begin(writer, "\"omitted\":[");
	page_figure(writer, causes->omitted_count);
	page_change(writer, causes->omitted_change);
	page_end(writer, "]");
	page_begin(writer, "\"advice\":");
	page_string(writer, writer->page->advice);
}

static void put_words(struct page_writer *writer)
{
	page_begin(writer, "\"stepWords\":[");
	for (enum edge_kind kind = 0; kind <= EDGE_KINDS; kind++) {
		page_begin(writer, "[");
		page_string(writer, words_for_step(kind, true));
		page_string(writer, words_for_step(kind, false));
		page_end(writer, "]");
	}
	page_end(writer, "]");
	page_begin(writer, "\"unreachedWords\":[");
	for (enum side side = first_side_of(writer->page); side < SIDES; side++) {
		const struct studied_build *studied = &writer->page->survey.study.sides[side];
		page_string(writer,
			    studied->has_edges ? words_for_unreached(studied->build) : NULL);
	}
	page_end(writer, "]");
}

// A row of a build that a path leads through.
struct waypoint {
	enum side side;
	uint32_t row;
};

// Each unfolded row of the page is a waypoint, under its index and on the side that stands for it.
// Others follow: the old sides on the way to removed rows, and what the page does not list.
struct waypoints {
	VECTOR(struct waypoint) list;
	struct table others; // by side and row: the index in the list
	struct text kinds;   // a letter for each
};

static void waypoints_free(struct waypoints *waypoints)
{
	free(waypoints->list.items);
	table_free(&waypoints->others);
	text_free(&waypoints->kinds);
}

static struct osd_error *find_waypoint(const struct page *page, struct waypoints *waypoints,
				       struct waypoint wanted, uint32_t *index)
{
	*index = page->row_of[wanted.side][wanted.row];
	if (*index < page->unfolded_count && waypoints->list.items[*index].side == wanted.side &&
	    waypoints->list.items[*index].row == wanted.row)
		return NULL;
	uint32_t *other =
		table_insert(&waypoints->others, hash_mix(hash_mix(0, wanted.side), wanted.row));
	TRY_ALLOC(other);
	if (*other == NO_INDEX) {
		*other = (uint32_t)waypoints->list.count;
		TRY_ALLOC(VECTOR_PUSH(&waypoints->list, wanted));
	}
	*index = *other;
	return NULL;
}

static struct osd_error *put_step(struct page_writer *writer, struct waypoints *waypoints,
				  uint32_t index)
{
	const struct page *page = writer->page;
	struct waypoint at = waypoints->list.items[index];
	struct approach approach = approach_to(&page->survey, at.side, at.row);
	text_add_bytes(&waypoints->kinds, &(char){ (char)('a' + approach.kind) }, 1);
	if (approach.from == NO_INDEX) {
		page_figure(writer, UNKNOWN);
		return NULL;
	}
	uint32_t from = index;
	if (approach.from != page->survey.study.sides[at.side].graph.root)
		TRY(find_waypoint(page, waypoints, (struct waypoint){ at.side, approach.from },
				  &from));
	page_change(writer, (int64_t)from - index);
	return NULL;
}

static struct osd_error *put_other_waypoint(struct page_writer *writer, struct waypoint waypoint)
{
	const struct page *page = writer->page;
	uint32_t row = page->row_of[waypoint.side][waypoint.row];
	if (row < page->unfolded_count) {
		page_figure(writer, row);
		return NULL;
	}
	AUTO(arena_free) struct arena arena = { 0 };
	const char *name = name_of_step(&page->survey, waypoint.side, waypoint.row, &arena);
	TRY_ALLOC(name);
	page_string(writer, name);
	return NULL;
}

static struct osd_error *put_paths(struct page_writer *writer)
{
	const struct page *page = writer->page;
	AUTO(waypoints_free) struct waypoints waypoints = { 0 };
	for (uint32_t row = 0; row < page->unfolded_count; row++) {
		enum side side = pair_side(&page->diff.pairs.items[row]);
		TRY_ALLOC(VECTOR_PUSH(&waypoints.list,
				      (struct waypoint){ side, build_row_of(page, row, side) }));
	}
	page_begin(writer, "\"steps\":[");
	for (uint32_t i = 0; i < waypoints.list.count; i++) // which grows meanwhile
		TRY(put_step(writer, &waypoints, i));
	page_end(writer, "]");
	TRY_ALLOC(!waypoints.kinds.failed);
	page_begin(writer, "\"stepKinds\":");
	page_printable(writer, text_string(&waypoints.kinds));
	page_begin(writer, "\"waypoints\":[");
	for (size_t i = page->unfolded_count; i < waypoints.list.count; i++)
		TRY(put_other_waypoint(writer, waypoints.list.items[i]));
	page_end(writer, "]");
	return NULL;
}

// A row of the page that another keeps, with all that it keeps in turn.
struct holding {
	uint32_t row;
	uint64_t bytes;
};

typedef VECTOR(struct holding) holding_list;

static int compare_holding_rows(const void *first, const void *second)
{
	const struct holding *a = first, *b = second;
	return COMPARE(a->row, b->row);
}

static int compare_holding_sizes(const void *first, const void *second)
{
	const struct holding *a = first, *b = second;
	return a->bytes != b->bytes ? COMPARE(b->bytes, a->bytes) : COMPARE(a->row, b->row);
}

// The largest first. One row of the page may be several of the build.
static struct osd_error *list_holdings(const struct page *page, uint32_t row, holding_list *list)
{
	enum side side = pair_side(&page->diff.pairs.items[row]);
	const struct surveyed_build *surveyed = &page->survey.sides[side];
	list->count = 0;
	FOR_EACH_ARC (arc, &surveyed->tree.out, build_row_of(page, row, side)) {
		struct holding holding = { page->row_of[side][arc->node],
					   surveyed->retained[arc->node] };
		if (holding.row < page->unfolded_count)
			TRY_ALLOC(VECTOR_PUSH(list, holding));
	}
	sort_array(list->items, list->count, sizeof(struct holding), compare_holding_rows);
	size_t count = 0;
	FOR_EACH (holding, list) {
		if (count && list->items[count - 1].row == holding->row)
			list->items[count - 1].bytes += holding->bytes;
		else
			list->items[count++] = *holding;
	}
	list->count = count;
	sort_array(list->items, list->count, sizeof(struct holding), compare_holding_sizes);
	return NULL;
}

static int64_t bytes_of(const struct page *page, uint32_t row, enum side side)
{
	return (int64_t)item_metric(page->diff.pairs.items[row].items[side], METRIC_BYTES);
}

// Each figure is given less what the page can work out, which leaves most of them 0.
static struct osd_error *put_keeps(struct page_writer *writer, uint32_t row, holding_list *holdings)
{
	const struct page *page = writer->page;
	const struct pair *pair = &page->diff.pairs.items[row];
	enum side side = pair_side(pair);
	if (!item_symbol(pair_item(pair)) || !page->survey.study.sides[side].has_edges) {
		page_figure(writer, UNKNOWN);
		return NULL;
	}
	uint32_t surveyed = surveyed_pair_of(page, row);
	int64_t kept =
		(int64_t)retained_by(&page->survey, surveyed, side) - bytes_of(page, row, side);
	int64_t unlisted = kept;
	TRY(list_holdings(page, row, holdings));
	page_begin(writer, "[");
	FOR_EACH_OF (holding, holdings->items, MIN(holdings->count, MOST_KEPT_ROWS)) {
		page_change(writer, (int64_t)holding->row - row);
		page_change(writer, (int64_t)holding->bytes - bytes_of(page, holding->row, side));
		unlisted -= (int64_t)holding->bytes;
	}
	page_change(writer, unlisted);
	if (pair->items[OLD] && pair->items[NEW] && page->survey.study.sides[OLD].has_edges)
		page_change(writer, (int64_t)retained_by(&page->survey, surveyed, OLD) -
					    bytes_of(page, row, OLD) - kept);
	page_end(writer, "]");
	return NULL;
}

static bool is_described(const struct page *page, uint32_t row, enum side side)
{
	return page->diff.pairs.items[row].items[side] &&
	       has_scopes(&page->survey.study.sides[side].sources, build_row_of(page, row, side));
}

// Changes are told only where the debug information describes both sides.
static struct osd_error *put_inside(struct page_writer *writer, uint32_t row)
{
	const struct page *page = writer->page;
	enum side side = pair_side(&page->diff.pairs.items[row]);
	bool is_compared = is_described(page, row, OLD) && is_described(page, row, NEW);
	AUTO(arena_free) struct arena arena = { 0 };
	struct tallies inside = { 0 };
	if (is_described(page, row, side))
		TRY(tally_inside(&page->survey, surveyed_pair_of(page, row),
				 is_compared ? SIDES : side, &arena, &inside));
	page_begin(writer, "[");
	page_figure(writer, row);
	FOR_EACH_OF (tally, inside.items, MIN(inside.count, MOST_INLINED_FUNCTIONS)) {
		page_begin(writer, "[");
		page_string(writer, tally->name);
		if (is_compared)
			page_figure(writer, tally->bytes[OLD]);
		page_figure(writer, tally->bytes[side]);
		page_end(writer, "]");
	}
	page_end(writer, "]");
	return NULL;
}

struct osd_error *put_reasons(struct page_writer *writer)
{
	const struct page *page = writer->page;
	page_begin(writer, "\"reasons\":");
	if (!page->diff.totals[METRIC_BYTES].is_known) {
		page_figure(writer, UNKNOWN);
		return NULL;
	}
	page_begin(writer, "{");
	put_page_causes(writer);
	put_words(writer);
	TRY(put_paths(writer));
	AUTO_FREE holding_list holdings = { 0 };
	page_begin(writer, "\"keeps\":[");
	for (uint32_t row = 0; row < page->unfolded_count; row++)
		TRY(put_keeps(writer, row, &holdings));
	page_end(writer, "]");
	page_begin(writer, "\"hasScopes\":");
	const struct build *with_parts = page->survey.study.sides[NEW].sources.with_parts;
	page_figure(writer, with_parts && with_parts->scopes.count);
	page_begin(writer, "\"inside\":[");
	FOR_EACH (row, &page->opened)
		TRY(put_inside(writer, *row));
	page_end(writer, "]}");
	return NULL;
}
