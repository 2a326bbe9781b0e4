#include "graph/reach.h"

typedef VECTOR(uint32_t) node_list;

// A step to unnamed bytes costs nothing, so they join the level that is being worked on.
static struct osd_error *leave_level(const struct graph *graph, node_list *level, node_list *next,
				     struct arc *entered_by)
{
	for (size_t i = 0; i < level->count; i++) {
		uint32_t node = level->items[i];
		FOR_EACH_ARC (arc, &graph->out, node) {
			if (entered_by[arc->node].node != NO_INDEX)
				continue;
			entered_by[arc->node] = (struct arc){ node, arc->edge };
			bool is_step = node == graph->root || is_named_node(graph, arc->node);
			TRY_ALLOC(VECTOR_PUSH(is_step ? next : level, arc->node));
		}
	}
	return NULL;
}

struct osd_error *find_shortest_paths(const struct graph *graph, struct arc **entered_by)
{
	size_t count = (size_t)graph->root + 1;
	TRY_ALLOC(*entered_by = new_unzeroed_array(count, sizeof(struct arc)));
	memset(*entered_by, 0xff, count * sizeof(struct arc));
	AUTO_FREE node_list level = { 0 }, next = { 0 };
	TRY_ALLOC(VECTOR_PUSH(&level, graph->root));
	while (level.count) {
		TRY(leave_level(graph, &level, &next, *entered_by));
		node_list done = level;
		level = next;
		next = done;
		next.count = 0;
	}
	return NULL;
}

void neighbourhood_free(struct neighbourhood *neighbourhood)
{
	free(neighbourhood->seen_in);
	free(neighbourhood->pending.items);
}

struct osd_error *list_neighbours(struct neighbourhood *neighbourhood, const struct arcs *arcs,
				  uint32_t node, arc_list *found)
{
	const struct graph *graph = neighbourhood->graph;
	arc_list *pending = &neighbourhood->pending;
	if (!neighbourhood->seen_in)
		TRY_ALLOC(neighbourhood->seen_in =
				  new_array((size_t)graph->root + 1, sizeof(uint32_t)));
	uint32_t search = neighbourhood->seen_in[node] = ++neighbourhood->search;
	found->count = pending->count = 0;
	TRY_ALLOC(VECTOR_PUSH(pending, (struct arc){ node, NO_INDEX }));
	for (size_t i = 0; i < pending->count; i++) {
		struct arc through = pending->items[i];
		FOR_EACH_ARC (arc, arcs, through.node) {
			if (neighbourhood->seen_in[arc->node] == search)
				continue;
			neighbourhood->seen_in[arc->node] = search;
			struct arc met = { arc->node,
					   through.edge == NO_INDEX ? arc->edge : through.edge };
			TRY_ALLOC(VECTOR_PUSH(is_named_node(graph, arc->node) ? found : pending,
					      met));
		}
	}
	return NULL;
}
