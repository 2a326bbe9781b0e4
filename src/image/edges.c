// Gathers an image's edges: those that were asked for, and those that trace its outlined rows.
#include "base/hash.h"
#include "base/parallel.h"
#include "image/markers.h"
#include "image/pointers.h"
#include "image/pools.h"
#include "image/references.h"
#include "image/runtime.h"
#include "image/steps.h"
#include "image/targets.h"
#include "image/texts.h"
#include "image/veneers.h"
#include "names/parse.h"

// Pieces in one job for a thread.
enum {
	GRAIN = 512,
	BATCHES_FOR_THREAD = 16, // in one round
	RECENT_EDGES = 1024,
	BYTES_FOR_EDGE = 24, // of code
	BYTES_FOR_EDGE_TO_SHARE = 96,
};

// What one job finds.
struct batch {
	edge_list edges, pointers;
	site_list parent_sites;
};

struct gathering {
	struct image *image;
	edge_list pointers;
	struct table outlined_slots; // holds the site of each pointer to an outlined row
	struct batch *batches;
	size_t batch_count;
	size_t first_piece; // of the round at hand
};

static void gathering_free(struct gathering *gathering)
{
	FOR_EACH_OF (batch, gathering->batches, gathering->batch_count) {
		free(batch->edges.items);
		free(batch->pointers.items);
		free(batch->parent_sites.items);
	}
	free(gathering->batches);
	free(gathering->pointers.items);
	table_free(&gathering->outlined_slots);
}

static struct osd_error *index_outlined_slots(struct gathering *gathering)
{
	FOR_EACH (pointer, &gathering->pointers) {
		if (!starts_outlined_row(gathering->image, pointer->target))
			continue;
		uint32_t *row = table_insert(&gathering->outlined_slots, pointer->site);
		TRY_ALLOC(row);
		*row = pointer->to;
	}
	return NULL;
}

// Whether any edge leads to an outlined row or to a pointer to one, as in a switch's table.
static bool refers_to_outlined(const struct gathering *gathering, const edge_list *edges)
{
	const struct image *image = gathering->image;
	for (size_t i = 0; i < edges->count && image->outlined_at.count; i++)
		if (starts_outlined_row(image, edges->items[i].target) ||
		    table_get(&gathering->outlined_slots, edges->items[i].target) != NO_INDEX)
			return true;
	return false;
}

// Only debug information can tell the parent of an outlined row whose name does not hold it. Code
// that is shared has no one parent.
static bool may_lead_to_anonymous(const struct gathering *gathering, const struct edge *edge)
{
	const struct image *image = gathering->image;
	if (table_get(&gathering->outlined_slots, edge->target) != NO_INDEX)
		return true;
	if (!starts_outlined_row(image, edge->target) || edge->to == NO_INDEX)
		return false;
	struct parsed_name name = NAME_OF(&image->draft->rows.items[edge->to]);
	return !name.base.length && !is_shared_code(&name);
}

// A thread's working space.
struct scan {
	edge_list found;
	uint64_t recent[RECENT_EDGES]; // hashes
};

// It may miss a repetition, but what it tells depends only on the function at hand.
static bool is_repeated(struct scan *scan, const struct edge *edge)
{
	uint64_t place = edge->is_import ? hash_string(0, edge->text) : edge->target;
	uint64_t hash =
		hash_mix((uint64_t)edge->from << 16 | (uint64_t)edge->width << 8 | edge->kind,
			 place * HASH_MULTIPLIER);
	uint64_t *entry = &scan->recent[hash % RECENT_EDGES];
	bool is_known = *entry == hash;
	*entry = hash;
	return is_known;
}

static bool may_lead_to_share(const struct image *image, const struct edge *edge)
{
	return edge->is_import ||
	       (edge->to != NO_INDEX && kind_of_row(image, edge->to) == ROW_REST);
}

// Most edges are such calls, and to look up their rows would be to wait for memory.
static bool stays_in_plain_code(const struct image *image, const struct image_piece *piece,
				const struct edge *edge)
{
	const struct image_section *section = &image->sections.items[piece->section];
	return (edge->kind == EDGE_CALL || edge->kind == EDGE_TAIL_CALL) && !image->veneers.count &&
	       section->role == SECTION_PLAIN &&
	       edge->target - section->address < section->shown.size;
}

static struct osd_error *scan_function(const struct gathering *gathering,
				       const struct image_piece *piece, struct scan *scan,
				       struct batch *batch)
{
	const struct image *image = gathering->image;
	const struct detail_request *request = &image->options.details;
	bool is_picked =
		request->edges && request_picks(request, &image->draft->rows.items[piece->row]);
	if (!is_picked && !request->owners && !image->outlined_at.count)
		return NULL;
	edge_list *found = &scan->found;
	TRY(image_references(image, piece, found));
	bool is_referrer = refers_to_outlined(gathering, found);
	if (!is_picked && !is_referrer && !request->owners)
		return NULL;
	FOR_EACH (edge, found) {
		if (!is_picked && !is_referrer && stays_in_plain_code(image, piece, edge))
			continue;
		if (request->distinct_edges && !is_referrer && is_repeated(scan, edge))
			continue;
		image_resolve_edge(image, edge);
		name_call_into_rom(image, edge);
		if (!is_picked && !is_referrer && !may_lead_to_share(image, edge))
			continue;
		// The decoder may take a constant for an address.
		if (edge->kind == EDGE_ADDRESS && edge->to == NO_INDEX && !edge->is_import)
			continue;
		TRY_ALLOC(VECTOR_PUSH(&batch->edges, *edge));
		if (!is_referrer)
			continue;
		if (may_lead_to_anonymous(gathering, edge))
			TRY_ALLOC(VECTOR_PUSH(&batch->parent_sites, edge->site));
		if (edge->kind == EDGE_ADDRESS)
			TRY(image_find_record_pointers(image, edge->target, &batch->pointers));
	}
	return NULL;
}

static struct osd_error *scan_pieces(void *context, size_t begin, size_t end, unsigned worker)
{
	(void)worker;
	const struct gathering *gathering = context;
	const struct image *image = gathering->image;
	const struct image_piece *pieces = image->pieces.items + gathering->first_piece;
	AUTO_FREE struct scan scan = { 0 };
	for (size_t i = begin; i < end; i++) {
		const struct image_piece *piece = &pieces[i];
		if (kind_of_row(image, piece->row) == ROW_FUNCTION)
			TRY(scan_function(gathering, piece, &scan,
					  &gathering->batches[begin / GRAIN]));
	}
	image_release_pieces(image, &pieces[begin], &pieces[end - 1]);
	return NULL;
}

// Leaves from empty, but with its room.
static struct osd_error *move_edges(edge_list *to, edge_list *from)
{
	if (!from->count)
		return NULL;
	TRY_ALLOC(VECTOR_RESERVE(to, from->count));
	memcpy(to->items + to->count, from->items, from->count * sizeof(struct edge));
	to->count += from->count;
	from->count = 0;
	return NULL;
}

static struct osd_error *empty_batches(struct gathering *gathering)
{
	struct image *image = gathering->image;
	FOR_EACH_OF (batch, gathering->batches, gathering->batch_count) {
		TRY(move_edges(&image->draft->details.edges, &batch->edges));
		TRY(move_edges(&gathering->pointers, &batch->pointers));
		FOR_EACH (site, &batch->parent_sites)
			TRY_ALLOC(VECTOR_PUSH(&image->parent_sites, *site));
		batch->parent_sites.count = 0;
	}
	return NULL;
}

// It goes in rounds that use the same batches, or else all edges would be in memory twice.
static struct osd_error *scan_code(struct gathering *gathering)
{
	const struct image *image = gathering->image;
	size_t count = image->pieces.count, threads = MAX(image->options.threads, 1);
	size_t batch_count = MIN(count / GRAIN + 1, threads * BATCHES_FOR_THREAD);
	TRY_ALLOC(gathering->batches = new_array(batch_count, sizeof(struct batch)));
	gathering->batch_count = batch_count;
	for (; gathering->first_piece < count; gathering->first_piece += batch_count * GRAIN) {
		size_t round = MIN(count - gathering->first_piece, batch_count * GRAIN);
		TRY(parallel_for(image->options.threads, round, GRAIN, scan_pieces, gathering));
		TRY(empty_batches(gathering));
	}
	return NULL;
}

static struct osd_error *add_root(const struct image *image, enum edge_kind kind, uint64_t target)
{
	struct draft *draft = image->draft;
	struct edge root = blank_edge(kind, UNKNOWN, target);
	image_resolve_edge(image, &root);
	if (root.to != NO_INDEX &&
	    request_picks(&image->options.details, &draft->rows.items[root.to]))
		TRY_ALLOC(VECTOR_PUSH(&draft->details.edges, root));
	return NULL;
}

static struct osd_error *add_startup_roots(const struct image *image,
					   const struct image_section *table)
{
	for (uint64_t offset = 0; table->bytes && offset < table->shown.size;
	     offset += image_pointer_width(image)) {
		struct edge pointer;
		if (image_pointer_at(image, table->address + offset, &pointer))
			TRY(add_root(image, EDGE_STARTUP, pointer.target));
	}
	return NULL;
}

static struct osd_error *add_roots(struct image *image)
{
	if (image->add_roots)
		TRY(image->add_roots(image));
	TRY(image_add_runtime_roots(image));
	FOR_EACH (root, &image->roots)
		TRY(add_root(image, root->kind, root->address));
	FOR_EACH (section, &image->sections)
		if (section->role == SECTION_STARTUP_TABLE)
			TRY(add_startup_roots(image, section));
	// The linker may resolve another object's reference to any symbol that is not local.
	FOR_EACH (symbol, &image->symbols)
		if (image->is_relocatable && symbol->binding != BINDING_LOCAL &&
		    symbol->section != NO_INDEX)
			TRY(add_root(image, EDGE_EXPORT,
				     image->sections.items[symbol->section].address +
					     symbol->offset));
	return NULL;
}

// A generous guess: room that is never written to costs nothing, and to grow a long list is slow.
static size_t likely_edges_from_code(const struct image *image)
{
	const struct detail_request *request = &image->options.details;
	if (!request->owners || image->is_relocatable)
		return 0;
	uint64_t size = 0;
	FOR_EACH (section, &image->sections)
		size += section->is_code && section->bytes ? section->shown.size : 0;
	return (size_t)(size / (request->edges ? BYTES_FOR_EDGE : BYTES_FOR_EDGE_TO_SHARE));
}

struct osd_error *image_add_edges(struct image *image)
{
	AUTO(gathering_free) struct gathering gathering = { .image = image };
	const struct isa *isa = image->processor.isa;
	image->draft->units.items[image->draft->units.count - 1].tells_calls =
		isa && isa->references;
	TRY(image_load_links(image));
	TRY(image_find_veneers(image));
	TRY(image_find_pointers(image, &gathering.pointers));
	TRY(index_outlined_slots(&gathering));

	edge_list *edges = &image->draft->details.edges;
	size_t first_edge = edges->count;
	// One more, so that later steps never add first_edge to a null pointer.
	size_t room = gathering.pointers.count + likely_edges_from_code(image) + 1;
	TRY_ALLOC(VECTOR_RESERVE(edges, room));
	TRY(scan_code(&gathering));
	TRY(image_drop_pooled_pointers(image, first_edge, &gathering.pointers));
	sort_pointers(&gathering.pointers);
	TRY(move_edges(edges, &gathering.pointers));
	if (image->options.details.edges)
		TRY(add_roots(image));
	return image_keep_texts(image, first_edge);
}
