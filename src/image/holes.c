#include "image/holes.h"

#include "base/cursor.h"
#include "image/code_sections.h"

enum {
	USUAL_FUNCTION_ALIGNMENT = 16,
	LONGEST_SAMPLE = 256, // of a hole's bytes; enough for padding and a prologue
};

// Most functions are followed by such padding, and looking at it all would take time.
static bool may_be_alignment(const struct hole *hole)
{
	uint64_t end = hole->address + hole->size, alignment = end & -end;
	return hole->is_between_functions && hole->size < MIN(alignment, USUAL_FUNCTION_ALIGNMENT);
}

static bool is_function(const struct image *image, const struct image_piece *piece)
{
	return piece && image->draft->rows.items[piece->row].kind == ROW_FUNCTION;
}

// before and after are NULL at the ends of the section.
ALWAYS_INLINE struct osd_error *add_hole_between(const struct image *image, uint32_t index,
						 const struct image_piece *before,
						 const struct image_piece *after, hole_list *holes)
{
	const struct image_section *section = &image->sections.items[index];
	uint64_t start = before ? before->offset + before->size : 0;
	uint64_t end = after ? after->offset : section->shown.size;
	struct hole hole = { section->address + start, end - start, index,
			     .is_between_functions = before && after };
	if (!hole.size || may_be_alignment(&hole))
		return NULL;
	hole.is_between_functions = is_function(image, before) && is_function(image, after);
	TRY_ALLOC(VECTOR_PUSH(holes, hole));
	return NULL;
}

static int compare_holes(const void *a, const void *b)
{
	return COMPARE(((const struct hole *)a)->address, ((const struct hole *)b)->address);
}

void sort_holes(hole_list *holes)
{
	sort_array(holes->items, holes->count, sizeof(struct hole), compare_holes);
}

struct osd_error *image_list_holes(const struct image *image, hole_list *holes)
{
	size_t next = 0;
	for (uint32_t i = 0; i < image->sections.count; i++) {
		const struct image_section *section = &image->sections.items[i];
		if (!section->is_code || !section->bytes || section->role != SECTION_PLAIN ||
		    section->shown.size_class == SIZE_UNALLOCATED)
			continue;
		if (starts_with(section->shown.name,
				".bolt.org.")) // BOLT has moved its functions out
			continue;
		const struct image_piece *before = NULL;
		for (; next < image->pieces.count && image->pieces.items[next].section <= i;
		     next++) {
			const struct image_piece *piece = &image->pieces.items[next];
			if (piece->section < i)
				continue;
			TRY(add_hole_between(image, i, before, piece, holes));
			if (piece->ends_in_padding && piece->size > 1)
				TRY_ALLOC(VECTOR_PUSH(
					holes,
					(struct hole){ piece_address(image, piece) + 1,
						       piece->size - 1, i, .is_claimed = true }));
			before = piece;
		}
		TRY(add_hole_between(image, i, before, NULL, holes));
	}
	sort_holes(holes);
	return NULL;
}

const struct hole *hole_around(const hole_list *holes, uint64_t address, uint64_t size)
{
	size_t count = count_at_most(holes->items, holes->count, sizeof(struct hole), address);
	const struct hole *hole = count ? &holes->items[count - 1] : NULL;
	return hole && fits_within(address - hole->address, size, hole->size) ? hole : NULL;
}

struct hole_contents read_hole(const struct image *image, const struct hole *hole)
{
	const struct isa *isa = image->processor.isa;
	if (hole->is_claimed || !is_prepared_for_decoding(image) || !isa || !isa->measure)
		return (struct hole_contents){ 0 };
	const struct code_section home =
		code_section_of(image, &image->sections.items[hole->section]);
	const struct code_section *section = &home;
	size_t start = (size_t)(hole->address - section->address), end = start + (size_t)hole->size;
	// Only x86 has a filler, and only there do instructions start at any byte.
	size_t step = image->processor.filler ? 1 : 4;
	while (start < end) {
		size_t unit = MIN(step - start % step, end - start);
		if (!image_is_fill(image, section->bytes + start, unit))
			break;
		start += unit;
	}
	size_t marks =
		count_at_most(section->marks, section->mark_count, sizeof(struct code_mark), start);
	// A function may come after its literal pool.
	while (image->processor.has_literal_pools && marks && marks < section->mark_count &&
	       section->marks[marks - 1].kind == CODE_DATA && section->marks[marks].offset < end)
		start = (size_t)section->marks[marks++].offset;
	enum code_kind kind = marks ? section->marks[marks - 1].kind : image->processor.second_set;
	if (start == end || kind == CODE_DATA)
		return (struct hole_contents){ 0 };
	struct code code = { section, start, MIN(end - start, LONGEST_SAMPLE), kind };
	code.size = size_without_filler(image, section->bytes + start, code.size);
	struct code_figures figures = { 0 };
	isa->measure(isa, &code, 1, &figures);
	return (struct hole_contents){ .address = section->address + start,
				       .frame = figures.has_frame ? figures.frame : 0,
				       .has_instructions = figures.instructions > 0,
				       .is_marked_as_code =
					       marks > 0 && !image->processor.has_nameless_code };
}

struct use_visit {
	const struct image *image;
	const struct code_section *section;
	use_sink *sink;
	void *context;
};

static void take_reference(void *context, const struct code_reference *reference)
{
	const struct use_visit *visit = context;
	uint64_t site = visit->section->address + reference->offset, target = reference->target;
	const struct image_link *link = image_link_in(visit->image, site, reference->length);
	if (reference->spaces)
		target *= reference->spaces & SPACE_CODE ? visit->image->processor.spaces->code_unit
							 : 0;
	if (link)
		target = link->name ? 0 : link->target;
	if (target && reference->kind != REFERENCE_RUN_ON)
		visit->sink(visit->context, without_mode_bits(visit->image, target),
			    reference->kind == REFERENCE_CALL);
}

// Firmware keeps its vector table among its code. Tables such as __patchable_function_entries list
// every function, used or not.
static void visit_words(const struct use_visit *visit, const struct image_section *section)
{
	const struct image *image = visit->image;
	if (!section->bytes || !(section->is_code || section->is_program_data) ||
	    starts_with(section->shown.name, "__"))
		return;
	struct cursor words = cursor_over(section->bytes, (size_t)section->shown.size);
	words.big_endian = image->code_defaults.big_endian_data;
	while (cursor_left(&words) >= image->pointer_size) {
		uint64_t word = cursor_integer(&words, image->pointer_size);
		if (word)
			visit->sink(visit->context, without_mode_bits(image, word), false);
	}
}

struct osd_error *image_visit_uses(struct image *image, use_sink *sink, void *context)
{
	struct use_visit visit = { image, NULL, sink, context };
	TRY(image_load_links(image));
	FOR_EACH (link, &image->links)
		if (link->target && !link->name)
			sink(context, without_mode_bits(image, link->target), false);
	if (!image->is_relocatable)
		FOR_EACH (section, &image->sections)
			visit_words(&visit, section);
	const struct isa *isa = image->processor.isa;
	if (!is_prepared_for_decoding(image) || !isa || !isa->references)
		return NULL;
	FOR_EACH (piece, &image->pieces) {
		if (!piece->is_decodable || piece->is_untyped)
			continue;
		struct code_section section = piece_section(image, piece);
		struct code code = piece_code(&section, piece);
		// A call that awaits relocation seems to stay inside its function.
		section.is_relocated = image->is_relocatable ? image_is_relocated : NULL;
		visit.section = &section;
		TRY_ALLOC(isa->references(isa, &code, take_reference, &visit));
	}
	return NULL;
}
