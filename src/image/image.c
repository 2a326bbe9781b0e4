#include "image/image.h"

// Made-up addresses are unlike small constants, and fit in 32 bits.
enum {
	FIRST_MADE_UP_ADDRESS = 0x6d000000,
	MADE_UP_ALIGNMENT = 64
};

void image_free(struct image *image)
{
	free(image->sections.items);
	free(image->symbols.items);
	free(image->marks.items);
	free(image->links.items);
	free(image->by_address.items);
	free(image->pieces.items);
	free(image->roots.items);
	free(image->claims.items);
	free(image->claimed_uses.items);
	free(image->unwindings.items);
	free(image->parent_sites.items);
	free(image->ranges.items);
	free(image->row_kinds.items);
	address_index_free(&image->range_index);
	address_index_free(&image->link_index);
	free(image->veneers.items);
	free(image->listed_markers.items);
	table_free(&image->markers);
	table_free(&image->outlined_at);
	table_free(&image->row_at);
	arena_free(&image->arena);
}

static bool is_allocated(const struct image_section *section)
{
	return section->shown.size_class != SIZE_UNALLOCATED;
}

// Puts the section at *next, and moves that on so far that a gap follows the section.
static void place_section(struct image_section *section, uint64_t *next)
{
	section->address = *next;
	*next += (section->shown.size / MADE_UP_ALIGNMENT + 1) * MADE_UP_ALIGNMENT;
}

static void make_up_addresses(struct image *image)
{
	uint64_t next = FIRST_MADE_UP_ADDRESS;
	// Code goes first, so that a huge array cannot push it past 32 bits.
	FOR_EACH (section, &image->sections)
		if (is_allocated(section) && section->is_code)
			place_section(section, &next);
	FOR_EACH (section, &image->sections)
		if (is_allocated(section) && !section->is_code)
			place_section(section, &next);
}

static void shift_addresses(struct image *image)
{
	FOR_EACH (section, &image->sections)
		section->address = FIRST_MADE_UP_ADDRESS + section->shown.address;
}

struct osd_error *image_refuse_name(const struct image *image, const char *name, size_t length)
{
	if (length > LONGEST_NAME)
		return failure(OSD_UNSUPPORTED, image->input->name,
			       "a name is longer than 4 MiB: %.40s...", name);
	return failure(OSD_MALFORMED, image->input->name,
		       "its names add up to more than %d times its size", MOST_SHARING);
}

static struct osd_error *check_sections(const struct image *image)
{
	uint64_t total = 0, stored = 0, name_bytes = 0;
	FOR_EACH (section, &image->sections) {
		if (!fits_within(total, section->shown.size, LARGEST_FIGURE))
			return failure(OSD_MALFORMED, image->input->name,
				       "section %s takes the sizes past 8 PiB",
				       section->shown.name);
		total += section->shown.size;
		stored += section->bytes ? section->shown.size : 0;
		if (stored / MOST_SHARING > image->input->size)
			return failure(OSD_MALFORMED, image->input->name,
				       "its sections add up to more than %d times its size",
				       MOST_SHARING);
		TRY(image_count_name(image, section->shown.name, &name_bytes));
	}
	return NULL;
}

static void find_largest_sections(struct image *image)
{
	const struct sort_entry *order = image->by_address.items;
	memset(image->largest, 0, sizeof(image->largest));
	for (size_t i = 0; i < image->by_address.count; i++) {
		uint64_t next = i + 1 < image->by_address.count ? order[i + 1].key : UINT64_MAX;
		const struct image_section *section = &image->sections.items[order[i].index];
		if (section->bytes && !section->is_code && !section->is_program_data)
			continue; // hardly anything points into the loader's tables
		uint64_t size = section->shown.size;
		struct section_span span = { order[i].key, MIN(size, next - order[i].key),
					     order[i].index };
		FOR_EACH_OF (kept, image->largest, COUNT_OF(image->largest)) {
			if (span.size <= kept->size)
				continue;
			struct section_span displaced = *kept;
			*kept = span;
			span = displaced;
		}
	}
}

struct osd_error *image_lay_out(struct image *image)
{
	TRY(check_sections(image));
	uint64_t outside = FIRST_ADDRESS_OUTSIDE_MEMORY;
	FOR_EACH (section, &image->sections) {
		section->address = image->is_relocatable ? 0 : section->shown.address;
		if (section->is_outside_memory)
			place_section(section, &outside);
	}
	if (image->has_own_layout)
		shift_addresses(image);
	else if (image->is_relocatable)
		make_up_addresses(image);
	for (uint32_t i = 0; i < image->sections.count; i++) {
		const struct image_section *section = &image->sections.items[i];
		if (is_allocated(section) && section->shown.size && !section->shown.takes_no_room)
			TRY_ALLOC(VECTOR_PUSH(&image->by_address,
					      (struct sort_entry){ section->address, i }));
	}
	TRY_ALLOC(sort_entries(image->by_address.items, image->by_address.count));
	find_largest_sections(image);
	return NULL;
}

uint64_t *image_sorting_starts(const struct image *image)
{
	uint64_t *starts = new_array(image->sections.count + 1, sizeof(*starts));
	for (size_t i = 0; starts && i < image->sections.count; i++)
		starts[i + 1] = starts[i] + image->sections.items[i].shown.size + 1;
	return starts;
}

// Zeros, erased flash, and the trap that lld fills Arm code with.
bool image_is_fill(const struct image *image, const uint8_t *bytes, size_t size)
{
	uint8_t byte = size ? bytes[0] : 0;
	if (byte && byte != 0xff && byte != 0xd4 && byte != image->processor.filler)
		return false;
	return size < 2 || memcmp(bytes, bytes + 1, size - 1) == 0;
}

bool image_has_code(const struct image *image)
{
	for (size_t i = 0; i < image->sections.count; i++)
		if (image->sections.items[i].is_code && image->sections.items[i].shown.size)
			return true;
	return false;
}

const struct image_section *image_section_at(const struct image *image, uint64_t address)
{
	for (size_t i = 0; i < COUNT_OF(image->largest); i++)
		if (address - image->largest[i].address < image->largest[i].size)
			return &image->sections.items[image->largest[i].section];
	size_t count = count_among_few(image->by_address.items, image->by_address.count,
				       sizeof(struct sort_entry), address);
	if (!count)
		return NULL;
	const struct image_section *section =
		&image->sections.items[image->by_address.items[count - 1].index];
	return address - section->address < section->shown.size ? section : NULL;
}

const struct image_piece *image_piece_at(const struct image *image, uint64_t address)
{
	const struct image_section *home = image_section_at(image, address);
	if (!home)
		return NULL;
	uint32_t section = (uint32_t)(home - image->sections.items);
	size_t low = 0, high = image->pieces.count;
	while (low < high) {
		size_t middle = low + (high - low) / 2;
		const struct image_piece *piece = &image->pieces.items[middle];
		if (piece->section == section && piece_address(image, piece) == address)
			return piece;
		if (piece->section == section ? piece_address(image, piece) < address
					      : piece->section < section)
			low = middle + 1;
		else
			high = middle;
	}
	return NULL;
}

// Of several links at one site, those that have a target or a name come first.
static int compare_links(const void *first, const void *second)
{
	const struct image_link *a = first, *b = second;
	if (a->site != b->site)
		return COMPARE(a->site, b->site);
	return a->target != b->target ? COMPARE(b->target, a->target)
				      : compare_strings(b->name, a->name);
}

// Sorts by site in linear time, and compares only the links that share one.
static struct osd_error *copy_sorted(const struct image_link *links, size_t count,
				     struct image_link *sorted)
{
	AUTO_FREE struct sort_entry *order = new_unzeroed_array(count, sizeof(*order));
	TRY_ALLOC(order && count < NO_INDEX);
	for (uint32_t i = 0; i < count; i++)
		order[i] = (struct sort_entry){ links[i].site, i };
	TRY_ALLOC(sort_entries(order, count));
	for (size_t first = 0, end = 0; first < count; first = end) {
		for (; end < count && order[end].key == order[first].key; end++)
			sorted[end] = links[order[end].index];
		sort_array(sorted + first, end - first, sizeof(*sorted), compare_links);
	}
	return NULL;
}

// Linkers put most of a large file's relocations in order, so only the rest are sorted, and are
// then merged in from the end.
static struct osd_error *sort_links(struct image *image)
{
	struct image_link *links = image->links.items;
	size_t count = image->links.count, in_order = MIN(count, 1);
	while (in_order < count && compare_links(&links[in_order - 1], &links[in_order]) <= 0)
		in_order++;
	size_t left = count - in_order;
	if (!left)
		return NULL;
	AUTO_FREE struct image_link *rest = new_unzeroed_array(left, sizeof(*rest));
	TRY_ALLOC(rest);
	TRY(copy_sorted(links + in_order, left, rest));
	while (left) {
		bool is_rest_last =
			!in_order || compare_links(&links[in_order - 1], &rest[left - 1]) <= 0;
		links[--count] = is_rest_last ? rest[--left] : links[--in_order];
	}
	return NULL;
}

struct osd_error *image_load_links(struct image *image)
{
	if (image->links_are_loaded)
		return NULL;
	image->links_are_loaded = true;
	if (image->add_links)
		TRY(image->add_links(image));
	TRY(sort_links(image));
	TRY_ALLOC(address_index_make(image->links.items, image->links.count,
				     sizeof(struct image_link), &image->link_index));
	return NULL;
}

size_t image_links_before(const struct image *image, uint64_t site)
{
	const size_t size = sizeof(struct image_link);
	return site ? count_up_to_address(&image->link_index, image->links.items, size, site - 1)
		    : 0;
}

const struct image_link *image_link_in(const struct image *image, uint64_t site, uint64_t size)
{
	size_t before = image_links_before(image, site);
	if (before == image->links.count)
		return NULL;
	const struct image_link *link = &image->links.items[before];
	return link->site - site < size ? link : NULL;
}

bool image_is_relocated(const struct code_section *section, uint64_t offset)
{
	return image_link_in(section->context, section->address + offset, 1);
}

void image_release_pieces(const struct image *image, const struct image_piece *first,
			  const struct image_piece *last)
{
	const uint8_t *bytes = image->sections.items[first->section].bytes;
	if (bytes && first->section == last->section)
		input_release(image->input, bytes + first->offset,
			      (size_t)(last->offset - first->offset));
}

struct osd_error *image_index_rows(struct image *image)
{
	if (image->row_at.count)
		return NULL;
	TRY_ALLOC(table_reserve(&image->row_at, image->pieces.count));
	for (size_t i = 0; i < image->pieces.count; i++) {
		const struct image_piece *piece = &image->pieces.items[i];
		if (!piece->is_first || image->sections.items[piece->section].shown.takes_no_room)
			continue;
		size_t addresses_before = image->row_at.count;
		uint32_t *row = table_insert(&image->row_at, piece_address(image, piece));
		TRY_ALLOC(row);
		// Overlays share addresses, and then an address names no one row.
		bool is_new_address = image->row_at.count > addresses_before;
		*row = is_new_address ? piece->row : NO_INDEX;
	}
	return NULL;
}
