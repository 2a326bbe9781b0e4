#include "image/traits.h"

#include "base/hash.h"
#include "base/parallel.h"
#include "image/measure.h"
#include "image/pointers.h"
#include "image/ranges.h"
#include "image/references.h"
#include "image/targets.h"
#include "image/texts.h"
#include "image/veneers.h"
#include "names/key.h"

enum {
	GRAIN = 256,
	RICH_BYTES = 12, // that are not 0
};

struct answering {
	const struct image *image;
	const struct trait_query *query;
	uint32_t *piece_of; // by row of the unit; 0 for none, or else the index plus 1
	struct arena arenas[MAX_THREADS];
};

static void answering_free(struct answering *answering)
{
	free(answering->piece_of);
	for (size_t i = 0; i < MAX_THREADS; i++)
		arena_absorb(answering->query->arena, &answering->arenas[i]);
}

static uint32_t mark_of_import(const char *symbol, struct text *scratch)
{
	// An ordinary row's key has no tags mixed in.
	return mark_of(hash_mix(base_key(span_of(symbol), scratch).exact, 0));
}

// False if the edge leads to nothing that can be told again in another build.
static bool use_of(const struct image *image, const struct edge *edge, struct text *scratch,
		   uint32_t *use)
{
	if (edge->is_import) {
		*use = mark_of_import(edge->text, scratch);
		return true;
	}
	if (edge->to == NO_INDEX || edge->to == edge->from)
		return false;
	if (image->draft->rows.items[edge->to].symbol) {
		*use = USE_IS_ROW | (edge->to - image->first_row);
		return true;
	}
	// A number that is loaded may look like a short string.
	struct span text = image_string_at(image, edge->target);
	*use = mark_of(hash_bytes(0, text.start, text.length));
	return text.length && (!edge->width || edge->kind == EDGE_POINTER);
}

// A thread's working space.
struct scan {
	edge_list edges;
	struct text scratch;
	struct arena *arena;
};

static void scan_free(struct scan *scan)
{
	free(scan->edges.items);
	text_free(&scan->scratch);
}

static struct osd_error *list_uses(const struct image *image, struct scan *scan,
				   struct traits *traits)
{
	uint32_t uses[MOST_USES], count = 0;
	for (size_t i = 0; i < scan->edges.count && count < MOST_USES; i++) {
		struct edge *edge = &scan->edges.items[i];
		if (is_from_code(edge))
			image_resolve_edge(image, edge);
		if (!use_of(image, edge, &scan->scratch, &uses[count]))
			continue;
		size_t first = 0;
		while (uses[first] != uses[count])
			first++;
		count += first == count;
	}
	uint32_t *kept = arena_array(scan->arena, count, sizeof(*kept));
	TRY_ALLOC(kept && !scan->scratch.failed);
	traits->uses = memcpy(kept, uses, count * sizeof(*kept));
	traits->use_count = count;
	return NULL;
}

static uint64_t content_of_hash(uint64_t hash)
{
	// The low bit is set because 0 stands for an unknown content.
	return (hash >> (64 - CONTENT_BITS) & ~CONTENT_IS_RICH) | 1;
}

struct digest {
	uint64_t hash;
	size_t rich_bytes;
};

static void digest_bytes(struct digest *digest, const uint8_t *bytes, uint64_t size)
{
	digest->hash = hash_bytes(digest->hash, bytes, (size_t)size);
	for (size_t i = 0; i < size && digest->rich_bytes < RICH_BYTES; i++)
		digest->rich_bytes += bytes[i] != 0;
}

// Hashes what lies between the pointers, which are in the order of their sites.
static uint64_t content_of_data(const struct image *image, const struct image_piece *piece,
				const edge_list *pointers)
{
	const uint8_t *section = image->sections.items[piece->section].bytes;
	struct digest digest = { hash_mix(0, piece->size), 0 };
	if (!section)
		return content_of_hash(digest.hash);
	uint64_t done = 0;
	const uint8_t *bytes = section + piece->offset;
	FOR_EACH (pointer, pointers) {
		uint64_t offset = pointer->site - piece_address(image, piece);
		if (offset < done || !fits_within(offset, pointer->width, piece->size))
			continue;
		digest_bytes(&digest, bytes + done, offset - done);
		done = offset + pointer->width;
	}
	digest_bytes(&digest, bytes + done, piece->size - done);
	return content_of_hash(digest.hash) |
	       (digest.rich_bytes == RICH_BYTES ? CONTENT_IS_RICH : 0);
}

static struct osd_error *describe_piece(const struct answering *answering,
					const struct image_piece *piece, struct scan *scan,
					struct traits *traits)
{
	const struct image *image = answering->image;
	scan->edges.count = 0;
	if (image->draft->rows.items[piece->row].kind == ROW_FUNCTION) {
		uint64_t fingerprint =
			answering->query->has_contents ? 0 : piece_fingerprint(image, piece);
		traits->content = fingerprint ? content_of_hash(fingerprint) : 0;
		if (answering->query->wants_uses)
			TRY(image_references(image, piece, &scan->edges));
	} else {
		TRY(image_find_pointers_in(image, piece, &scan->edges));
		sort_pointers(&scan->edges);
		traits->content = content_of_data(image, piece, &scan->edges);
	}
	return scan->edges.count ? list_uses(image, scan, traits) : NULL;
}

static struct osd_error *describe_rows(void *context, size_t begin, size_t end, unsigned worker)
{
	struct answering *answering = context;
	const struct image *image = answering->image;
	const struct trait_query *query = answering->query;
	AUTO(scan_free) struct scan scan = { .arena = &answering->arenas[worker] };
	const struct image_piece *first = NULL, *last = NULL;
	for (size_t i = begin; i < end; i++) {
		uint32_t number = answering->piece_of[query->rows[i] - image->first_row];
		query->answers[i] = (struct traits){ 0 };
		if (!number)
			continue;
		last = &image->pieces.items[number - 1];
		first = first ? first : last;
		TRY(describe_piece(answering, last, &scan, &query->answers[i]));
	}
	if (first < last)
		image_release_pieces(image, first, last);
	return NULL;
}

// A function's content can be had without relocations and ranges, which are slow to list.
static bool needs_addresses(const struct image *image, const struct trait_query *query)
{
	for (size_t i = 0; i < query->count; i++)
		if (query->wants_uses || image->draft->rows.items[query->rows[i]].kind == ROW_DATA)
			return true;
	return false;
}

struct osd_error *image_answer(struct image *image, const struct trait_query *query)
{
	if (needs_addresses(image, query)) {
		TRY(image_list_ranges(image));
		TRY(image_load_links(image));
		TRY(image_find_veneers(image));
	}
	AUTO(answering_free) struct answering answering = { .image = image, .query = query };
	TRY_ALLOC(answering.piece_of =
			  new_array(image->draft->rows.count - image->first_row, sizeof(uint32_t)));
	for (uint32_t i = 0; i < image->pieces.count; i++)
		if (image->pieces.items[i].is_first)
			answering.piece_of[image->pieces.items[i].row - image->first_row] = i + 1;
	return parallel_for(query->threads, query->count, GRAIN, describe_rows, &answering);
}

void image_forget_addresses(struct image *image)
{
	free(image->ranges.items);
	address_index_free(&image->range_index);
	image->ranges = (range_list){ 0 };
	image->range_index = (struct address_index){ 0 };
	image->placed_range_count = 0;
	image->ranges_are_listed = false;
	// A decoder that needs the links may still be asked for a fingerprint.
	if (image->is_relocatable || image->processor.has_literal_pools)
		return;
	free(image->links.items);
	address_index_free(&image->link_index);
	memset(&image->links, 0, sizeof(image->links));
	image->link_index = (struct address_index){ 0 };
	image->links_are_loaded = false;
}

struct osd_error *image_add_traits(struct image *image)
{
	struct draft *draft = image->draft;
	size_t count = draft->rows.count - image->first_row;
	AUTO_FREE uint32_t *rows = new_array(count, sizeof(*rows));
	struct traits *traits = arena_array(&draft->arena, count, sizeof(*traits));
	TRY_ALLOC(rows && traits);
	for (uint32_t i = 0; i < count; i++)
		rows[i] = image->first_row + i;
	draft->units.items[draft->units.count - 1].traits = traits;
	return image_answer(image, &(struct trait_query){ rows, count, .wants_uses = true,
							  .threads = image->options.threads, traits,
							  &draft->arena });
}
