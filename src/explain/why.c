#include "explain/why.h"

#include "base/hash.h"
#include "base/sort.h"
#include "view/inlined.h"

// A list of tallies in the making.
struct counter {
	VECTOR(struct tally) tallies;
	struct table index_of;
};

static void counter_free(struct counter *counter)
{
	free(counter->tallies.items);
	table_free(&counter->index_of);
}

struct painter {
	const struct survey *survey;
	struct surveyed_build *searched; // the survey's sides, whose neighbourhoods change
	enum side only;			 // the side that is counted, or SIDES for both
	struct arena *arena;
	struct counter counter;
	arc_list arcs;
	struct text text;
};

static void painter_free(struct painter *painter)
{
	counter_free(&painter->counter);
	free(painter->arcs.items);
	text_free(&painter->text);
}

// A new tally has no name yet.
static struct osd_error *count(struct painter *painter, uint64_t key, enum side side,
			       uint64_t bytes, struct tally **tally)
{
	struct counter *counter = &painter->counter;
	uint32_t *index = table_insert(&counter->index_of, key);
	TRY_ALLOC(index);
	if (*index == NO_INDEX) {
		TRY_ALLOC(VECTOR_PUSH(&counter->tallies, (struct tally){ 0 }));
		*index = (uint32_t)counter->tallies.count - 1;
	}
	*tally = &counter->tallies.items[*index];
	(*tally)->bytes[side] = add_figures((*tally)->bytes[side], bytes);
	(*tally)->is_there[side] = true;
	return NULL;
}

static struct osd_error *count_row(struct painter *painter, enum side side, uint32_t row,
				   uint64_t bytes)
{
	const struct study *study = &painter->survey->study;
	uint32_t pair = study->sides[side].pair_of_row[row];
	if (pair == NO_INDEX)
		return NULL;
	struct tally *tally;
	TRY(count(painter, hash_mix(0, pair), side, bytes, &tally));
	tally->is_symbol = study->sides[side].build->rows.items[row].symbol != NULL;
	if (!tally->name)
		TRY_ALLOC(tally->name = name_of_pair(study, pair, painter->arena));
	return NULL;
}

// Counts bytes under the painter's text, or for an equal key under the name that that has.
static struct osd_error *count_text(struct painter *painter, uint64_t key, enum side side,
				    uint64_t bytes)
{
	struct tally *tally;
	TRY(count(painter, key, side, bytes, &tally));
	if (!tally->name)
		TRY_ALLOC(tally->name = text_keep(&painter->text, painter->arena));
	return NULL;
}

static uint64_t difference(const struct tally *tally)
{
	return MAX(tally->bytes[OLD], tally->bytes[NEW]) -
	       MIN(tally->bytes[OLD], tally->bytes[NEW]);
}

static int compare_tallies(const void *first, const void *second)
{
	const struct tally *a = first, *b = second;
	if (difference(a) != difference(b))
		return COMPARE(difference(b), difference(a));
	return a->bytes[NEW] != b->bytes[NEW] ? COMPARE(b->bytes[NEW], a->bytes[NEW])
					      : strcmp(a->name, b->name);
}

typedef struct osd_error *side_counter(struct painter *painter, enum side side, uint32_t row);

static struct osd_error *make_tallies(struct painter *painter, uint32_t pair,
				      side_counter *count_side, struct tallies *tallies)
{
	struct counter *counter = &painter->counter;
	for (enum side side = OLD; side < SIDES; side++) {
		uint32_t row = row_of_pair(&painter->survey->study, pair, side);
		if (row != NO_INDEX && (painter->only == SIDES || painter->only == side))
			TRY(count_side(painter, side, row));
	}
	tallies->count = counter->tallies.count;
	TRY_ALLOC(tallies->items =
			  arena_array(painter->arena, tallies->count, sizeof(struct tally)));
	for (size_t i = 0; i < tallies->count; i++)
		tallies->items[i] = counter->tallies.items[i];
	sort_array(tallies->items, tallies->count, sizeof(struct tally), compare_tallies);
	counter_free(counter);
	*counter = (struct counter){ 0 };
	return NULL;
}

static struct osd_error *count_neighbours(struct painter *painter, enum side side, uint32_t row,
					  const struct arcs *arcs)
{
	const struct studied_build *studied = &painter->survey->study.sides[side];
	TRY(list_neighbours(&painter->searched[side].neighbourhood, arcs, row, &painter->arcs));
	FOR_EACH (arc, &painter->arcs)
		if (studied->pair_of_row[arc->node] != studied->pair_of_row[row])
			TRY(count_row(painter, side, arc->node,
				      studied->build->rows.items[arc->node].bytes));
	return NULL;
}

static struct osd_error *count_users(struct painter *painter, enum side side, uint32_t row)
{
	return count_neighbours(painter, side, row, &painter->survey->study.sides[side].graph.in);
}

static struct osd_error *count_uses(struct painter *painter, enum side side, uint32_t row)
{
	const struct study *study = &painter->survey->study;
	FOR_EACH_ARC (arc, &painter->survey->sides[side].outside.out, row) {
		const char *symbol = study->sides[side].build->edges.items[arc->edge].text;
		painter->text.length = 0;
		add_symbol_name(symbol, study->diff.options.naming.raw, &painter->text);
		TRY(count_text(painter, hash_string(0, symbol), side, 0));
	}
	return count_neighbours(painter, side, row, &study->sides[side].graph.out);
}

static struct osd_error *count_kept(struct painter *painter, enum side side, uint32_t row)
{
	const struct build *build = painter->survey->study.sides[side].build;
	arc_list *pending = &painter->arcs;
	pending->count = 0;
	TRY_ALLOC(VECTOR_PUSH(pending, (struct arc){ row, NO_INDEX }));
	while (pending->count) {
		uint32_t node = pending->items[--pending->count].node;
		if (node != row && build->rows.items[node].symbol)
			TRY(count_row(painter, side, node, build->rows.items[node].bytes));
		FOR_EACH_ARC (arc, &painter->survey->sides[side].tree.out, node)
			TRY_ALLOC(VECTOR_PUSH(pending, *arc));
	}
	return NULL;
}

static struct osd_error *count_held(struct painter *painter, enum side side, uint32_t row)
{
	const struct surveyed_build *surveyed = &painter->survey->sides[side];
	FOR_EACH_ARC (arc, &surveyed->tree.out, row)
		TRY(count_row(painter, side, arc->node, surveyed->retained[arc->node]));
	return NULL;
}

// Bytes of which the debug information says nothing are the row's own.
static struct osd_error *count_inside(struct painter *painter, enum side side, uint32_t row)
{
	const struct study *study = &painter->survey->study;
	const struct sources *sources = &study->sides[side].sources;
	const struct item *item =
		pair_item(&study->diff.pairs.items[study->sides[side].pair_of_row[row]]);
	uint64_t own_bytes = item_metric(
		study->diff.pairs.items[study->sides[side].pair_of_row[row]].items[side],
		METRIC_BYTES);
	const char *own_symbol = NULL;
	struct part_run run = parts_of(sources, row);
	FOR_EACH (part, &run) {
		const struct source_scope *scope = scope_numbered(sources, part->scope);
		if (!scope || !scope->symbol)
			continue;
		if (scope->caller == NO_INDEX) {
			own_symbol = scope->symbol;
			continue;
		}
		painter->text.length = 0;
		add_symbol_name(scope->symbol, study->diff.options.naming.raw, &painter->text);
		TRY(count_text(painter, hash_string(0, text_string(&painter->text)), side,
			       part->size));
		own_bytes -= part->size;
	}
	painter->text.length = 0;
	if (own_symbol)
		add_symbol_name(own_symbol, study->diff.options.naming.raw, &painter->text);
	else
		text_add(&painter->text, item->name);
	return own_bytes ? count_text(painter, hash_string(0, text_string(&painter->text)), side,
				      own_bytes)
			 : NULL;
}

static struct osd_error *count_lines(struct painter *painter, enum side side, uint32_t row)
{
	const struct sources *sources = &painter->survey->study.sides[side].sources;
	struct part_run run = parts_of(sources, row);
	FOR_EACH (part, &run) {
		if (!part->place.line || !part->place.file)
			continue;
		painter->text.length = 0;
		text_printf(&painter->text, "%s:%u", part->place.file, part->place.line);
		TRY(count_text(painter, hash_string(0, base_name(text_string(&painter->text))),
			       side, part->size));
	}
	return NULL;
}

struct approach approach_to(const struct survey *survey, enum side side, uint32_t row)
{
	const struct graph *graph = &survey->study.sides[side].graph;
	const struct arc *entered_by = survey->sides[side].entered_by;
	struct approach approach = { row, EDGE_KINDS, NULL };
	do {
		struct arc arc = entered_by[approach.from];
		approach.from = arc.node;
		if (arc.edge == NO_INDEX)
			continue;
		const struct edge *edge = &graph->build->edges.items[arc.edge];
		approach.kind = edge->kind;
		approach.use = is_root(edge) ? approach.use : edge;
	} while (approach.from < graph->root && !is_named_node(graph, approach.from) &&
		 entered_by[approach.from].node != graph->root);
	return approach;
}

const char *name_of_step(const struct survey *survey, enum side side, uint32_t row,
			 struct arena *arena)
{
	const struct studied_build *studied = &survey->study.sides[side];
	uint32_t pair = studied->pair_of_row[row];
	return pair == NO_INDEX ? studied->build->rows.items[row].section
				: name_of_pair(&survey->study, pair, arena);
}

static struct osd_error *trace_path(struct painter *painter, enum side side, uint32_t row,
				    struct portrait *portrait)
{
	const struct survey *survey = painter->survey;
	const struct studied_build *studied = &survey->study.sides[side];
	if (approach_to(survey, side, row).from == NO_INDEX)
		return NULL;
	size_t length = 0;
	for (uint32_t node = row; node != studied->graph.root;
	     node = approach_to(survey, side, node).from)
		length++;
	portrait->path_lengths[side] = length;
	TRY_ALLOC(portrait->paths[side] = arena_array(painter->arena, length, sizeof(struct step)));
	while (length--) {
		struct approach approach = approach_to(survey, side, row);
		struct step *step = &portrait->paths[side][length];
		*step = (struct step){ .kind = approach.kind };
		TRY_ALLOC(step->name = name_of_step(survey, side, row, painter->arena));
		if (approach.use)
			step->place = place_of_site(&studied->sources, approach.use->from,
						    approach.use->site);
		row = approach.from;
	}
	return NULL;
}

uint64_t retained_by(const struct survey *survey, uint32_t pair, enum side side)
{
	const struct studied_build *studied = &survey->study.sides[side];
	const struct item *item = survey->study.diff.pairs.items[pair].items[side];
	if (!item)
		return 0;
	if (!studied->has_edges)
		return UNKNOWN;
	// An import has a row in each section that serves it.
	uint64_t others = item_metric(item, METRIC_BYTES) - item->row->bytes;
	return survey->sides[side].retained[item->row - studied->build->rows.items] + others;
}

struct osd_error *tally_inside(const struct survey *survey, uint32_t pair, enum side only,
			       struct arena *arena, struct tallies *inside)
{
	AUTO(painter_free) struct painter painter = { survey, .only = only, .arena = arena };
	return make_tallies(&painter, pair, count_inside, inside);
}

struct osd_error *draw_portrait(struct survey *survey, uint32_t pair, struct arena *arena,
				struct portrait *portrait)
{
	const struct study *study = &survey->study;
	AUTO(painter_free)
	struct painter painter = { survey, survey->sides, SIDES, .arena = arena };
	*portrait = (struct portrait){ &study->diff.pairs.items[pair],
				       .name = name_of_pair(study, pair, arena) };
	TRY_ALLOC(portrait->name);
	for (enum side side = OLD; side < SIDES; side++) {
		uint32_t row = row_of_pair(study, pair, side);
		if (row == NO_INDEX)
			continue;
		portrait->retained[side] = retained_by(survey, pair, side);
		portrait->place = place_of_function(&study->sides[side].sources, row);
		TRY(trace_path(&painter, side, row, portrait));
	}
	TRY(make_tallies(&painter, pair, count_users, &portrait->users));
	TRY(make_tallies(&painter, pair, count_uses, &portrait->uses));
	TRY(make_tallies(&painter, pair, count_kept, &portrait->kept));
	TRY(make_tallies(&painter, pair, count_held, &portrait->holds));
	TRY(make_tallies(&painter, pair, count_inside, &portrait->inside));
	return make_tallies(&painter, pair, count_lines, &portrait->lines);
}
