#include "image/code_sections.h"

static const char *callee_name(const struct code_section *section, uint64_t offset, uint64_t target)
{
	const struct image *image = section->context;
	if (image->is_relocatable) {
		// A relocation is on the instruction or, on x86, just after its opcode.
		const struct image_link *link = image_link_in(image, section->address + offset, 2);
		if (link && link->name && *link->name)
			return link->name;
		if (link) // a local function may be reached through its section's symbol
			target = without_mode_bits(image, link->target);
	}
	const struct image_piece *piece = image_piece_at(image, target);
	return piece && piece->is_first ? image->draft->rows.items[piece->row].symbol : NULL;
}

static bool callee_code(const struct code_section *section, uint64_t offset, uint64_t target,
			struct code_section *home, struct code *callee)
{
	const struct image *image = section->context;
	const struct image_link *link =
		image->is_relocatable ? image_link_in(image, section->address + offset, 1) : NULL;
	uint64_t address = without_mode_bits(image, link ? link->target : target);
	const struct image_section *found = image_section_at(image, address);
	if (!found || !found->bytes)
		return false;
	*home = code_section_of(image, found);
	size_t start = (size_t)(address - home->address);
	*callee = (struct code){ home, start, home->size - start, CODE_NORMAL };
	return true;
}

static int32_t link_addend(const struct code_section *section, uint64_t offset)
{
	const struct image_link *link =
		image_link_in(section->context, section->address + offset, 1);
	return link ? link->addend : 0;
}

// Orders the marks by section and offset.
static bool sort_marks(const struct image *image, struct sort_entry *order)
{
	AUTO_FREE uint64_t *starts = image_sorting_starts(image);
	if (!starts)
		return false;
	// Of two at one offset, the one for code holds: the data before it is empty.
	const unsigned kinds = CODE_DATA + 1;
	for (uint32_t i = 0; i < image->marks.count; i++) {
		const struct image_mark *mark = &image->marks.items[i];
		uint64_t size = image->sections.items[mark->section].shown.size;
		uint64_t place = starts[mark->section] + MIN(mark->mark.offset, size);
		order[i] = (struct sort_entry){ place * kinds + (CODE_DATA - mark->mark.kind), i };
	}
	return sort_entries(order, image->marks.count);
}

struct osd_error *image_prepare_decoding(struct image *image)
{
	size_t count = image->marks.count;
	AUTO_FREE struct sort_entry *order = new_unzeroed_array(count, sizeof(*order));
	TRY_ALLOC(order && (!count || sort_marks(image, order)));
	struct code_mark *marks = arena_array(&image->arena, count, sizeof(*marks));
	uint32_t *firsts = arena_array(&image->arena, image->sections.count + 1, sizeof(*firsts));
	TRY_ALLOC(marks && firsts);
	for (uint32_t section = 0, next = 0; section < image->sections.count; section++) {
		for (; next < count && image->marks.items[order[next].index].section == section;
		     next++)
			marks[next] = image->marks.items[order[next].index].mark;
		firsts[section + 1] = next;
	}
	free(image->marks.items);
	memset(&image->marks, 0, sizeof(image->marks));
	image->sorted_marks = marks;
	image->first_marks = firsts;
	bool needs_links = image->processor.decoder_needs_links && image->is_relocatable;
	return needs_links || image->processor.has_literal_pools ? image_load_links(image) : NULL;
}

struct code_section code_section_of(const struct image *image, const struct image_section *section)
{
	struct code_section code = image->code_defaults;
	code.bytes = section->bytes;
	code.size = section->bytes ? (size_t)section->shown.size : 0;
	code.address = section->address;
	code.is_linked = !image->is_relocatable;
	code.holds_stubs = section->role == SECTION_STUBS;
	if (image->processor.decoder_needs_links) {
		code.callee_name = callee_name;
		code.callee_code = callee_code;
		code.link_addend = link_addend;
		code.is_relocated = image->is_relocatable ? image_is_relocated : NULL;
	}
	code.context = image;
	const uint32_t *first_mark = &image->first_marks[section - image->sections.items];
	code.marks = image->sorted_marks + first_mark[0];
	code.mark_count = first_mark[1] - first_mark[0];
	return code;
}
