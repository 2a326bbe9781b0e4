#include "image/nameless.h"

#include "image/code_sections.h"
#include "image/early_jumps.h"
#include "image/ranges.h"

enum {
	LARGEST_NAMELESS = 128,
	MOST_SHORTENING = 16,
	SHORTEST_INSTRUCTION = 2,
	LARGEST_ASSEMBLY = 1024, // of a function that has such code before it
};

bool find_nameless_code(const struct image *image, uint64_t address, enum code_kind kind,
			struct code_section *home, struct code *code)
{
	const struct range *range = image_range_at(image, address);
	const struct image_section *section = image_section_at(image, address);
	if (!range || !section || !section->is_code || !section->bytes ||
	    section->role != SECTION_PLAIN || image->draft->rows.items[range->row].kind != ROW_REST)
		return false;
	*home = code_section_of(image, section);
	*code = (struct code){ home, (size_t)(address - section->address),
			       (size_t)(range->address + range->size - address), kind };
	return code->size <= LARGEST_NAMELESS;
}

// How far before its start the function jumps to a place that has no symbol, or 0.
static struct osd_error *find_lead(const struct image *image, const struct image_symbol *function,
				   const struct table *starts, uint64_t *lead)
{
	const struct image_section *section = &image->sections.items[function->section];
	uint64_t size = MIN(function->size, section->shown.size - function->offset);
	AUTO(jumps_free) struct jumps jumps = { 0 };
	TRY(image_list_jumps(image, section, function->offset, size, &jumps));
	*lead = 0;
	FOR_EACH (jump, &jumps.list) {
		uint64_t distance = section->address + function->offset - jump->target;
		// What a size takes in by mistake may jump back as well.
		if (jump->kind == REFERENCE_JUMP && distance <= LARGEST_NAMELESS &&
		    distance < function->size &&
		    jump->offset - function->offset < function->size - distance &&
		    table_get(starts, jump->target) == NO_INDEX)
			*lead = MAX(*lead, distance);
	}
	return NULL;
}

// Whether nothing in the function's first size bytes leads into the rest.
static struct osd_error *check_end(const struct image *image, const struct image_symbol *function,
				   uint64_t size, const struct table *starts, bool *may_end)
{
	const struct image_section *section = &image->sections.items[function->section];
	uint64_t end = section->address + function->offset + size;
	AUTO(jumps_free) struct jumps jumps = { 0 };
	TRY(image_list_jumps(image, section, function->offset, size, &jumps));
	*may_end = !jumps.runs_on;
	FOR_EACH (jump, &jumps.list) {
		bool is_last_call = jump->kind == REFERENCE_CALL &&
				    jump->offset + jump->length == function->offset + size;
		bool leads_on = jump->target - end < function->size - size &&
				table_get(starts, jump->target) == NO_INDEX;
		*may_end &= !is_last_call && !leads_on;
	}
	return NULL;
}

// A linker that shortens jumps changes both the lead and the size, so the end is only near where
// they put it.
static struct osd_error *correct_size(const struct image *image, struct image_symbol *function,
				      const struct table *starts)
{
	uint64_t lead,
		room = image->sections.items[function->section].shown.size - function->offset;
	TRY(find_lead(image, function, starts, &lead));
	if (!lead)
		return NULL;
	uint64_t likely = function->size - lead;
	uint64_t last = MIN(MIN(likely + MOST_SHORTENING, function->size), room);
	for (uint64_t size = likely > MOST_SHORTENING ? likely - MOST_SHORTENING
						      : SHORTEST_INSTRUCTION;
	     size <= last; size += SHORTEST_INSTRUCTION) {
		bool may_end;
		TRY(check_end(image, function, size, starts, &may_end));
		if (may_end) {
			function->size = size;
			break;
		}
	}
	return NULL;
}

struct osd_error *image_correct_sizes(struct image *image)
{
	if (!image->processor.has_nameless_code || image->is_relocatable)
		return NULL;
	AUTO(table_free) struct table starts = { 0 };
	FOR_EACH (symbol, &image->symbols) {
		if (symbol->section == NO_INDEX)
			continue;
		uint32_t *entry = table_insert(
			&starts, image->sections.items[symbol->section].address + symbol->offset);
		TRY_ALLOC(entry);
		*entry = 0;
	}
	FOR_EACH (symbol, &image->symbols)
		if (symbol->kind == SYMBOL_FUNCTION && symbol->section != NO_INDEX &&
		    symbol->size <= LARGEST_ASSEMBLY &&
		    image->sections.items[symbol->section].bytes)
			TRY(correct_size(image, symbol, &starts));
	return NULL;
}
