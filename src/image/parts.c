// What the debug information says of an image's functions.
#include "debug/scopes.h"
#include "image/debug_info.h"
#include "image/ranges.h"
#include "image/steps.h"
#include "names/parse.h"

// Opening DWARF takes time, and can fail, so it waits for the first question.
static struct osd_error *open_once(struct image *image, struct debug_scopes *scopes)
{
	if (scopes->kept)
		return NULL;
	scopes->wants_call_places = image->options.details.parts;
	scopes->asks_for_few = image->options.details.picks != NULL;
	TRY(image_open_debug_info(image, &scopes->info));
	return debug_scopes_open(&image->draft->details.scopes, scopes);
}

static struct osd_error *describe_outlined(struct image *image, struct debug_scopes *scopes,
					   const struct image_piece *piece)
{
	struct row *row = &image->draft->rows.items[piece->row];
	struct parsed_name name = NAME_OF(row);
	if (is_shared_code(&name)) // it has no one line
		return NULL;
	TRY(open_once(image, scopes));
	struct origin *origin = draft_origin_of(image->draft, row);
	TRY_ALLOC(origin);
	uint64_t start = image_debug_address(image, piece, piece_address(image, piece));
	return debug_function_start(scopes, start, &origin->place, &origin->source_name);
}

// The part of a piece that starts at an address in it.
static struct osd_error *find_part(struct image *image, struct debug_scopes *scopes,
				   const struct image_piece *piece, uint64_t address,
				   struct part *part)
{
	TRY(open_once(image, scopes));
	struct debug_stretch stretch = { .scope = NO_INDEX };
	// An address in an overlay is another function's too.
	if (image_range_at(image, address))
		TRY(debug_stretch_at(scopes, image_debug_address(image, piece, address), &stretch));
	uint64_t left = piece->size - (address - piece_address(image, piece));
	uint64_t start = address - image->debug_code_base;
	uint64_t size = stretch.end > start ? MIN(stretch.end - start, left) : left;
	*part = (struct part){ address, size, piece->row, stretch.scope, stretch.place };
	return NULL;
}

static bool have_same_source(const struct part *a, const struct part *b)
{
	return a->scope == b->scope && a->place.line == b->place.line &&
	       a->place.file == b->place.file;
}

static struct osd_error *add_all_parts(struct image *image, struct debug_scopes *scopes,
				       const struct image_piece *piece)
{
	struct details *details = &image->draft->details;
	struct part part;
	for (uint64_t done = 0; done < piece->size; done += part.size) {
		TRY(find_part(image, scopes, piece, piece_address(image, piece) + done, &part));
		struct part *last = done ? &details->parts.items[details->parts.count - 1] : NULL;
		if (last && have_same_source(last, &part))
			last->size += part.size;
		else
			TRY_ALLOC(VECTOR_PUSH(&details->parts, part));
	}
	return NULL;
}

static struct osd_error *add_parts_at(struct image *image, struct debug_scopes *scopes,
				      const struct image_piece *piece, size_t first_site,
				      size_t end_site)
{
	struct part part = { 0 };
	for (size_t i = first_site; i < end_site; i++) {
		uint64_t site = image->parent_sites.items[i];
		if (part_at(&part, 1, site))
			continue;
		TRY(find_part(image, scopes, piece, site, &part));
		TRY_ALLOC(VECTOR_PUSH(&image->draft->details.parts, part));
	}
	return NULL;
}

struct osd_error *image_add_parts(struct image *image)
{
	const struct detail_request *request = &image->options.details;
	const site_list *sites = &image->parent_sites;
	AUTO(debug_scopes_close) struct debug_scopes scopes = { 0 };
	size_t end_site = 0;
	FOR_EACH (piece, &image->pieces) {
		const struct row *row = &image->draft->rows.items[piece->row];
		if (row->kind != ROW_FUNCTION)
			continue;
		if (piece->is_outlined)
			TRY(describe_outlined(image, &scopes, piece));
		size_t first_site = end_site;
		while (end_site < sites->count &&
		       sites->items[end_site] - piece_address(image, piece) < piece->size)
			end_site++;
		if (request->parts && request_picks(request, row))
			TRY(add_all_parts(image, &scopes, piece));
		else
			TRY(add_parts_at(image, &scopes, piece, first_site, end_site));
	}
	return NULL;
}

static bool is_split_part(const struct row *row)
{
	struct parsed_name name = NAME_OF(row);
	if (row->kind != ROW_FUNCTION || !name.tag_count || is_outlined(&name))
		return false;
	const char *role = name.tags[name.tag_count - 1].scheme->role;
	return !compare_strings(role, "cold") || !compare_strings(role, "warm") ||
	       !compare_strings(role, "part");
}

struct osd_error *image_place_split_parts(struct image *image)
{
	AUTO(debug_scopes_close) struct debug_scopes scopes = { 0 };
	FOR_EACH (piece, &image->pieces) {
		struct row *row = &image->draft->rows.items[piece->row];
		if (!piece->is_first || !row->symbol || !is_split_part(row))
			continue;
		TRY(open_once(image, &scopes));
		struct source_place place;
		uint64_t start = image_debug_address(image, piece, piece_address(image, piece));
		TRY(debug_split_part_start(&scopes, start, piece->size, &place));
		if (place.line) {
			TRY_ALLOC(draft_origin_of(image->draft, row));
			row->origin->place = place;
		}
	}
	return NULL;
}
