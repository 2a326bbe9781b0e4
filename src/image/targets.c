#include "image/targets.h"

#include "base/cursor.h"
#include "image/code_sections.h"
#include "image/ranges.h"

// Covers one entry of a procedure linkage table on every processor.
enum {
	LONGEST_STUB = 24
};

// lld chains thunks where a short one will do for a part of the way.
enum {
	MOST_VENEERS_IN_A_ROW = 8
};

enum edge_kind direct_kind(enum edge_kind kind)
{
	if (kind == EDGE_INDIRECT_CALL)
		return EDGE_CALL;
	return kind == EDGE_INDIRECT_JUMP ? EDGE_TAIL_CALL : kind;
}

// The word that the file holds at an address, or 0.
static uint64_t stored_word(const struct image *image, uint64_t address)
{
	const struct image_section *section = image_section_at(image, address);
	if (!section || !section->bytes ||
	    !fits_within(address - section->address, image->pointer_size, section->shown.size))
		return 0;
	return load_integer(section->bytes + (address - section->address), image->pointer_size,
			    image->code_defaults.big_endian_data);
}

bool image_pointer_at(const struct image *image, uint64_t site, struct edge *pointer)
{
	const struct image_link *link = image_link_in(image, site, 1);
	*pointer =
		link ? edge_of_link(EDGE_POINTER, link) : blank_edge(EDGE_POINTER, site, UNKNOWN);
	pointer->width = (uint8_t)image_pointer_width(image);
	if (pointer->target != UNKNOWN || pointer->is_import)
		return true;
	// A relative relocation with no addend of its own leaves the address in the word.
	bool is_stored = link ? link->kind != LINK_UNKNOWN_TARGET : !image->links_all_pointers;
	// With separate address spaces, a word alone does not tell where it leads.
	uint64_t word = is_stored && !image->is_relocatable && !image->processor.spaces
				? stored_word(image, site)
				: 0;
	if (word)
		pointer->target = word;
	return word != 0;
}

bool is_import_slot(const struct image *image, const struct image_section *home, uint64_t address)
{
	const struct image_link *link =
		home->has_import_slots ? image_link_in(image, address, 1) : NULL;
	return link && link->kind == LINK_IMPORT_SLOT;
}

struct stub_search {
	const struct image *image;
	uint64_t slot;
};

static void note_slot(void *context, const struct code_reference *reference)
{
	struct stub_search *search = context;
	if (search->slot == UNKNOWN && reference->kind != REFERENCE_RUN_ON &&
	    image_link_in(search->image, reference->target, 1))
		search->slot = reference->target;
}

// The GOT slot through which the PLT entry at an address jumps, or UNKNOWN.
static uint64_t slot_of_stub(const struct image *image, const struct image_section *stubs,
			     uint64_t address)
{
	if (!stubs->bytes || !image->processor.isa || !image->processor.isa->references)
		return UNKNOWN;
	size_t offset = (size_t)(address - stubs->address);
	struct code_section section = code_section_of(image, stubs);
	struct code stub = { &section, offset,
			     MIN((size_t)stubs->shown.size - offset, LONGEST_STUB), CODE_NORMAL };
	struct stub_search search = { image, UNKNOWN };
	image->processor.isa->references(image->processor.isa, &stub, note_slot, &search);
	return search.slot;
}

static void follow_slot(const struct image *image, uint64_t slot, struct edge *edge)
{
	const struct image_link *link = image_link_in(image, slot, 1);
	struct edge pointer;
	edge->width = is_from_code(edge) ? 0 : edge->width;
	if (link && link->kind == LINK_TO_RESOLVER) {
		// The slot gets one of several functions, which is chosen when the file is loaded.
		edge->target = slot;
		if (edge->kind == EDGE_CALL || edge->kind == EDGE_TAIL_CALL)
			edge->kind =
				edge->kind == EDGE_CALL ? EDGE_INDIRECT_CALL : EDGE_INDIRECT_JUMP;
	} else if (image_pointer_at(image, slot, &pointer)) {
		edge->kind = direct_kind(edge->kind);
		edge->target = pointer.target;
		edge->text = pointer.text;
		edge->is_import = pointer.is_import;
	}
}

static void look_through_linkage(const struct image *image, struct edge *edge)
{
	uint64_t address = without_mode_bits(image, edge->target);
	for (int i = 0; i < MOST_VENEERS_IN_A_ROW && image_veneer_target(image, address) != UNKNOWN;
	     i++)
		address = edge->target = image_veneer_target(image, address);
	const struct image_section *section = image_section_at(image, address);
	if (!section)
		return;
	uint64_t slot = UNKNOWN;
	if (section->role == SECTION_STUBS)
		slot = slot_of_stub(image, section, address);
	else if ((section->role == SECTION_SLOTS || is_import_slot(image, section, address)) &&
		 is_from_code(edge))
		slot = address;
	if (slot != UNKNOWN)
		follow_slot(image, slot, edge);
}

void image_resolve_edge(const struct image *image, struct edge *edge)
{
	edge->unit = (uint32_t)image->draft->units.count - 1;
	if (edge->target != UNKNOWN && !image->is_relocatable)
		look_through_linkage(image, edge);
	if (edge->target == UNKNOWN)
		return;
	// The low bit of a Thumb function's address is not part of it, but that of a string is.
	uint64_t even = without_mode_bits(image, edge->target);
	const struct range *range = image_range_at(image, even);
	if (range && kind_of_row(image, range->row) == ROW_FUNCTION)
		edge->target = even;
	else if (even != edge->target)
		range = image_range_at(image, edge->target);
	if (range) {
		edge->to = range->row;
		edge->is_to_start = range->starts_row && range->address == edge->target;
	}
}
