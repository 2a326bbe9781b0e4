#include "graph/graph.h"

#include "base/hash.h"
#include "base/table.h"

void graph_free(struct graph *graph)
{
	free(graph->out.first);
	free(graph->out.items);
	free(graph->in.first);
	free(graph->in.items);
}

// Arcs are put in place by a counting sort, so those of a node keep the order of the links. It
// takes these steps: start, count each link, make room, and place each link.
static struct osd_error *start_counting(struct graph *graph, uint32_t root)
{
	graph->root = root;
	TRY_ALLOC(graph->out.first = new_array((size_t)root + 3, sizeof(uint32_t)));
	TRY_ALLOC(graph->in.first = new_array((size_t)root + 3, sizeof(uint32_t)));
	return NULL;
}

static inline void count_link(struct graph *graph, struct link link)
{
	graph->out.first[link.from + 2]++;
	graph->in.first[link.to + 2]++;
}

static struct osd_error *make_room(struct graph *graph, size_t link_count)
{
	TRY_ALLOC(link_count < NO_INDEX);
	TRY_ALLOC(graph->out.items = new_unzeroed_array(link_count + 1, sizeof(struct arc)));
	TRY_ALLOC(graph->in.items = new_unzeroed_array(link_count + 1, sizeof(struct arc)));
	for (size_t node = 0; node <= graph->root; node++) {
		graph->out.first[node + 2] += graph->out.first[node + 1];
		graph->in.first[node + 2] += graph->in.first[node + 1];
	}
	return NULL;
}

// Filling a node's arcs moves its entry on to their end, which is the next node's start.
static inline void place_link(struct graph *graph, struct link link)
{
	graph->out.items[graph->out.first[link.from + 1]++] = (struct arc){ link.to, link.edge };
	graph->in.items[graph->in.first[link.to + 1]++] = (struct arc){ link.from, link.edge };
}

struct osd_error *graph_of_links(const link_list *links, uint32_t root, struct graph *graph)
{
	TRY(start_counting(graph, root));
	FOR_EACH (link, links)
		count_link(graph, *link);
	TRY(make_room(graph, links->count));
	FOR_EACH (link, links)
		place_link(graph, *link);
	return NULL;
}

struct linking {
	const struct build *build;
	uint32_t root;
	struct graph *graph;
	bool is_counting; // the first of two passes
	size_t link_count;
	VECTOR(const struct edge *) roots;
	bool *is_left_out;    // by row: edges to it make no arcs
	struct table exports; // of the objects: a symbol leads to its first row
	bool *is_used;	      // by row: another has an edge to it
};

static void linking_free(struct linking *linking)
{
	free(linking->roots.items);
	free(linking->is_left_out);
	table_free(&linking->exports);
	free(linking->is_used);
}

static bool is_object(const struct build *build, const struct edge *edge)
{
	return build->units.items[edge->unit].is_relocatable;
}

// The code for each GPU or slice is linked by itself.
static uint64_t export_key(const struct build *build, const struct edge *edge, const char *symbol)
{
	const struct unit *unit = &build->units.items[edge->unit];
	return hash_string(hash_string(0, own_architecture(unit)), symbol);
}

static struct osd_error *add_export(struct linking *linking, const struct edge *edge,
				    const char *symbol)
{
	uint32_t *row = table_insert(&linking->exports, export_key(linking->build, edge, symbol));
	TRY_ALLOC(row);
	*row = MIN(*row, edge->to);
	return NULL;
}

static struct osd_error *index_exports(struct linking *linking)
{
	const struct build *build = linking->build;
	FOR_EACH (edge, &build->edges) {
		if (edge->kind != EDGE_EXPORT || !is_object(build, edge))
			continue;
		const struct row *row = &build->rows.items[edge->to];
		if (row->symbol)
			TRY(add_export(linking, edge, row->symbol));
		for (const struct alias *alias = row->aliases; alias && alias->symbol; alias++)
			TRY(add_export(linking, edge, alias->symbol));
	}
	return NULL;
}

static inline void add_link(struct linking *linking, uint32_t from, uint32_t to, size_t edge)
{
	struct link link = { from, to, (uint32_t)edge };
	if (linking->is_counting) {
		count_link(linking->graph, link);
		linking->link_count++;
	} else {
		place_link(linking->graph, link);
	}
}

// Such a row pools bytes that have nothing in common, so no path leads through it.
static bool is_pool(const struct row *row)
{
	return row->kind == ROW_REST && (!row->share || row->share->kind == SHARE_PADDING);
}

static void link_edges(struct linking *linking)
{
	const struct build *build = linking->build;
	FOR_EACH (edge, &build->edges) {
		uint32_t to = edge->to;
		if (edge->is_import && linking->exports.count && is_object(build, edge))
			to = table_get(&linking->exports, export_key(build, edge, edge->text));
		if (is_root(edge) || to == NO_INDEX || linking->is_left_out[to])
			continue;
		linking->is_used[to] |= to != edge->from;
		add_link(linking, edge->from, to, (size_t)(edge - build->edges.items));
	}
}

// Objects that hold a main function make a program, in which a symbol is global only so that
// another of them can use it.
static bool is_program_in_pieces(const struct linking *linking)
{
	return table_get(&linking->exports, hash_string(0, "main")) != NO_INDEX;
}

// The entry point comes first, so that of two paths that are as short, its path is found.
static void link_roots(struct linking *linking, bool are_entries)
{
	const struct build *build = linking->build;
	bool is_program = is_program_in_pieces(linking);
	FOR_EACH (root, &linking->roots) {
		const struct edge *edge = *root;
		if ((edge->kind == EDGE_ENTRY) != are_entries)
			continue;
		bool is_inner = is_program && edge->kind == EDGE_EXPORT && is_object(build, edge) &&
				linking->is_used[edge->to];
		if (!is_inner && !linking->is_left_out[edge->to])
			add_link(linking, linking->root, edge->to,
				 (size_t)(edge - build->edges.items));
	}
}

// Unnamed bytes that nothing is seen to use are there because the linker was told to keep them, so
// what they point to is reached.
static void link_unnamed(struct linking *linking)
{
	const struct build *build = linking->build;
	for (uint32_t i = 0; i < build->rows.count; i++) {
		const struct row *row = &build->rows.items[i];
		if (row->kind == ROW_REST && !row->share)
			add_link(linking, linking->root, i, NO_INDEX);
		for (size_t k = 0; row->share && k < row->share->owner_count; k++)
			add_link(linking, (uint32_t)(owner_of(build, row, k) - build->rows.items),
				 i, NO_INDEX);
	}
}

static void link_all(struct linking *linking)
{
	link_edges(linking);
	link_roots(linking, true);
	link_roots(linking, false);
	link_unnamed(linking);
}

// The links are worked out twice, since a list of them would take nearly as much room as the graph.
struct osd_error *graph_make(const struct build *build, const bool *is_spared, struct graph *graph)
{
	AUTO(linking_free)
	struct linking linking = { build, (uint32_t)build->rows.count, graph, .is_counting = true };
	graph->build = build;
	TRY_ALLOC(linking.is_used = new_array(build->rows.count, sizeof(bool)));
	TRY_ALLOC(linking.is_left_out = new_array(build->rows.count, sizeof(bool)));
	for (size_t i = 0; i < build->rows.count; i++)
		linking.is_left_out[i] =
			(is_spared && is_spared[i]) || is_pool(&build->rows.items[i]);
	FOR_EACH (edge, &build->edges)
		if (is_root(edge))
			TRY_ALLOC(VECTOR_PUSH(&linking.roots, edge));
	if (build->units.count > 1)
		TRY(index_exports(&linking));
	TRY(start_counting(graph, linking.root));
	link_all(&linking);
	TRY(make_room(graph, linking.link_count));
	linking.is_counting = false;
	link_all(&linking);
	return NULL;
}
