#include "image/steps.h"

#include "debug/guard.h"
#include "image/markers.h"
#include "image/measure.h"
#include "image/nameless.h"
#include "image/ranges.h"
#include "image/row_names.h"
#include "image/runtime.h"
#include "image/traits.h"

static struct osd_error *index_outlined_rows(struct image *image)
{
	FOR_EACH (piece, &image->pieces) {
		if (!piece->is_outlined)
			continue;
		uint32_t *row = table_insert(&image->outlined_at, piece_address(image, piece));
		TRY_ALLOC(row);
		*row = piece->row;
	}
	return NULL;
}

static struct osd_error *add_parts(void *image)
{
	return image_add_parts(image);
}

static struct osd_error *find_source_files(void *image)
{
	return image_find_source_files(image);
}

static struct osd_error *place_split_parts(void *image)
{
	return image_place_split_parts(image);
}

static struct osd_error *add_details(struct image *image, bool has_outlined)
{
	const struct detail_request *request = &image->options.details;
	size_t first_range = image->draft->details.ranges.count;
	size_t first_edge = image->draft->details.edges.count;
	if (has_outlined)
		TRY(index_outlined_rows(image));
	TRY(image_list_ranges(image));
	TRY(image_list_row_kinds(image));
	if (request->ranges)
		TRY(image_keep_ranges(image));
	if (request->edges || request->owners || has_outlined) {
		TRY(image_index_markers(image));
		TRY(image_add_edges(image));
	}
	if (request->edges && request->stack_use)
		TRY(image_add_stack_uses(image));
	if (request->owners)
		TRY(image_add_shares(image, first_range, first_edge));
	return request->parts || has_outlined ? debug_guarded(add_parts, image) : NULL;
}

// Parts come from the debug information alone.
static bool needs_decoding(const struct image_options *options)
{
	const struct detail_request *request = &options->details;
	return !options->sizes_only || options->traits != TRAITS_NONE || request->ranges ||
	       request->edges || request->owners;
}

struct osd_error *image_read(struct image *image)
{
	bool wants_details = asks_for_details(&image->options.details);
	bool has_outlined = false;
	image->first_row = (uint32_t)image->draft->rows.count;
	TRY(image_find_runtime_tables(image));
	TRY(image_correct_sizes(image));
	TRY(image_add_rows(image));
	if (needs_decoding(&image->options)) {
		TRY(image_measure(image, &has_outlined));
	} else {
		TRY(parse_row_names(image->draft, image->first_row, image->options.threads));
		if (wants_details)
			TRY(image_tell_data_from_code(image));
	}
	if (!image->processor.isa && !image->processor.is_gpu && image_has_code(image))
		TRY(draft_warn(image->draft,
			       "no decoder for %s: bytes only, and no instruction counts",
			       image->processor.name));
	if (image->options.split_part_lines)
		TRY(debug_guarded(place_split_parts, image));
	if (image->options.traits == TRAITS_AT_ONCE)
		TRY(image_add_traits(image));
	// Before the details, so that a request can pick rows by their files.
	if (image->options.source_files)
		TRY(debug_guarded(find_source_files, image));
	return wants_details || has_outlined ? add_details(image, has_outlined) : NULL;
}
