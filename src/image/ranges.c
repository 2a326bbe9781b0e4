#include "image/ranges.h"

struct tiling {
	struct image *image;
	size_t *first_piece; // by section, and one more for the end
	bool *is_placed;     // by section
};

static void tiling_free(struct tiling *tiling)
{
	free(tiling->first_piece);
	free(tiling->is_placed);
}

static void find_first_pieces(const struct tiling *tiling)
{
	const struct image *image = tiling->image;
	size_t piece = 0;
	for (size_t section = 0; section <= image->sections.count; section++) {
		while (piece < image->pieces.count && image->pieces.items[piece].section < section)
			piece++;
		tiling->first_piece[section] = piece;
	}
}

// A section is placed if no other shares its addresses.
static void find_placed_sections(const struct tiling *tiling)
{
	const struct image *image = tiling->image;
	const struct sort_entry *order = image->by_address.items;
	uint64_t furthest_end = 0;
	for (size_t i = 0; i < image->by_address.count; i++) {
		uint64_t start = order[i].key,
			 size = image->sections.items[order[i].index].shown.size;
		uint64_t next = i + 1 < image->by_address.count ? order[i + 1].key : UINT64_MAX;
		tiling->is_placed[order[i].index] =
			start >= furthest_end && fits_within(start, size, next);
		furthest_end = MAX(furthest_end, fits_within(start, size, UINT64_MAX) ? start + size
										      : UINT64_MAX);
	}
}

ALWAYS_INLINE struct osd_error *add_range(const struct tiling *tiling, struct image_piece piece)
{
	struct image *image = tiling->image;
	struct range range = { .address = piece_address(image, &piece),
			       .size = piece.size,
			       .row = piece.row,
			       .starts_row = piece.is_first,
			       .is_unplaced = !tiling->is_placed[piece.section] };
	if (range.size)
		TRY_ALLOC(VECTOR_PUSH(&image->ranges, range));
	return NULL;
}

ALWAYS_INLINE struct osd_error *add_gap(const struct tiling *tiling, uint32_t section,
					uint64_t start, uint64_t end)
{
	uint32_t row = tiling->image->sections.items[section].rest_row;
	return add_range(tiling, (struct image_piece){ start, end - start, section, .row = row });
}

static struct osd_error *tile_section(const struct tiling *tiling, uint32_t section)
{
	const struct image *image = tiling->image;
	uint64_t position = 0;
	for (size_t i = tiling->first_piece[section]; i < tiling->first_piece[section + 1]; i++) {
		const struct image_piece *piece = &image->pieces.items[i];
		TRY(add_gap(tiling, section, position, piece->offset));
		TRY(add_range(tiling, *piece));
		position = piece->offset + piece->size;
	}
	return add_gap(tiling, section, position, image->sections.items[section].shown.size);
}

static struct range_bounds bounds_of(const struct range *ranges, size_t count)
{
	struct range_bounds bounds = { .first = count ? ranges->address : 0 };
	uint64_t end = bounds.first;
	FOR_EACH_OF (range, ranges, count) {
		if (range->address - end > bounds.gap_size) {
			bounds.gap = end;
			bounds.gap_size = range->address - end;
		}
		end = range->address + range->size;
		bounds.span = end - 1 - bounds.first;
	}
	return bounds;
}

struct osd_error *image_list_ranges(struct image *image)
{
	if (image->ranges_are_listed)
		return NULL;
	image->ranges_are_listed = true;
	// Each piece may have a gap before it, and each section one at its end.
	TRY_ALLOC(VECTOR_RESERVE(&image->ranges, 2 * image->pieces.count + image->sections.count));
	AUTO(tiling_free) struct tiling tiling = { .image = image };
	TRY_ALLOC(tiling.first_piece = new_array(image->sections.count + 1, sizeof(size_t)));
	TRY_ALLOC(tiling.is_placed = new_array(image->sections.count, sizeof(bool)));
	find_first_pieces(&tiling);
	find_placed_sections(&tiling);

	FOR_EACH (entry, &image->by_address)
		if (tiling.is_placed[entry->index])
			TRY(tile_section(&tiling, entry->index));
	image->placed_range_count = image->ranges.count;
	image->range_bounds = bounds_of(image->ranges.items, image->placed_range_count);
	for (uint32_t i = 0; i < image->sections.count; i++)
		if (!tiling.is_placed[i] &&
		    image->sections.items[i].shown.size_class != SIZE_UNALLOCATED)
			TRY(tile_section(&tiling, i));
	TRY_ALLOC(address_index_make(image->ranges.items, image->placed_range_count,
				     sizeof(struct range), &image->range_index));
	return NULL;
}

struct osd_error *image_list_row_kinds(struct image *image)
{
	for (size_t row = image->first_row; row < image->draft->rows.count; row++)
		TRY_ALLOC(VECTOR_PUSH(&image->row_kinds,
				      (uint8_t)image->draft->rows.items[row].kind));
	return NULL;
}

// How many of the placed ranges start at or before an address.
static inline size_t ranges_up_to(const struct image *image, uint64_t address)
{
	return count_up_to_address(&image->range_index, image->ranges.items, sizeof(struct range),
				   address);
}

const struct range *image_range_after(const struct image *image, uint64_t address)
{
	size_t before = ranges_up_to(image, address);
	return before < image->placed_range_count ? &image->ranges.items[before] : NULL;
}

const struct range *image_range_at(const struct image *image, uint64_t address)
{
	size_t before = ranges_up_to(image, address);
	const struct range *range = before ? &image->ranges.items[before - 1] : NULL;
	return range && address - range->address < range->size ? range : NULL;
}

struct osd_error *image_keep_ranges(const struct image *image)
{
	struct draft *draft = image->draft;
	FOR_EACH (range, &image->ranges)
		TRY_ALLOC(VECTOR_PUSH(&draft->details.ranges, *range));
	// The rows of COMMON symbols are the unit's first.
	uint32_t row = image->first_row;
	FOR_EACH (symbol, &image->symbols) {
		if (symbol->section != NO_INDEX)
			continue;
		struct range range = { 0, symbol->size, row++, .starts_row = true,
				       .is_unplaced = true };
		if (range.size)
			TRY_ALLOC(VECTOR_PUSH(&draft->details.ranges, range));
	}
	return NULL;
}
