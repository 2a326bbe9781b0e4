#include "image/runtime.h"

#include "base/cursor.h"
#include "image/claims.h"
#include "image/early_jumps.h"
#include "image/ranges.h"
#include "image/spaces.h"

enum {
	MOST_VECTORS = 256,
	LONGEST_VECTOR = 4,
};

static bool has_runtime(const struct image *image)
{
	return image->processor.runtime && has_separate_spaces(image);
}

struct stretch {
	const struct image_section *section;
	size_t offset, size;
};

// The bytes between two markers, or none.
static struct stretch between_markers(const struct image *image, struct marker_names names)
{
	uint64_t start = UNKNOWN, end = 0;
	FOR_EACH (marker, &image->listed_markers) {
		start = strcmp(marker->name, names.start) == 0 ? marker->address : start;
		end = strcmp(marker->name, names.end) == 0 ? marker->address : end;
	}
	const struct image_section *section = start < end ? image_section_at(image, start) : NULL;
	if (!section || !section->bytes || end - section->address > section->shown.size)
		return (struct stretch){ 0 };
	return (struct stretch){ section, (size_t)(start - section->address),
				 (size_t)(end - start) };
}

static struct image_symbol *find_vectors(const struct image *image)
{
	FOR_EACH (symbol, &image->symbols)
		if (symbol->section != NO_INDEX && symbol->kind == SYMBOL_UNTYPED &&
		    !symbol->size && strcmp(symbol->name, image->processor.runtime->vectors) == 0)
			return image->sections.items[symbol->section].bytes ? symbol : NULL;
	return NULL;
}

// Fills starts with the offsets of the symbols in the table's section, and gives the room up to the
// next one.
static struct osd_error *survey_symbols(const struct image *image, const struct image_symbol *table,
					struct table *starts, uint64_t *room)
{
	*room = image->sections.items[table->section].shown.size - table->offset;
	FOR_EACH (symbol, &image->symbols) {
		if (symbol->section != table->section)
			continue;
		uint32_t *entry = table_insert(starts, symbol->offset);
		TRY_ALLOC(entry);
		*entry = 0;
		if (symbol->offset > table->offset)
			*room = MIN(*room, symbol->offset - table->offset);
	}
	return NULL;
}

// Switch tables follow the vectors, with no symbol between. They may be made of jumps too, but
// those lead to no symbol. A linker that shortens a vector's jump leaves a no-op after it.
static struct osd_error *measure_vectors(struct image *image, struct image_symbol *table)
{
	const struct image_section *section = &image->sections.items[table->section];
	AUTO(table_free) struct table starts = { 0 };
	AUTO(jumps_free) struct jumps jumps = { 0 };
	uint64_t room;
	TRY(survey_symbols(image, table, &starts, &room));
	TRY(image_list_jumps(image, section, table->offset,
			     MIN(room, (uint64_t)MOST_VECTORS * LONGEST_VECTOR), &jumps));
	if (jumps.list.count < 2)
		return NULL;
	uint64_t stride = jumps.list.items[1].offset - table->offset;
	FOR_EACH (jump, &jumps.list) {
		if (stride > LONGEST_VECTOR || jump->offset != table->offset + table->size ||
		    table->size + stride > room ||
		    table_get(&starts, jump->target - section->address) == NO_INDEX)
			break;
		struct image_root root = { table->size ? EDGE_VECTOR : EDGE_ENTRY, jump->target };
		TRY_ALLOC(VECTOR_PUSH(&image->roots, root));
		table->size += stride;
	}
	if (!table->size)
		return NULL;
	table->kind = SYMBOL_DATA;
	image->jump_vectors.start = section->address + table->offset;
	image->jump_vectors.size = table->size;
	struct image_mark data = { table->section, { table->offset, CODE_DATA } };
	struct image_mark rest = { table->section, { table->offset + room, CODE_NORMAL } };
	TRY_ALLOC(VECTOR_PUSH(&image->marks, data) && VECTOR_PUSH(&image->marks, rest));
	return NULL;
}

struct osd_error *image_find_runtime_tables(struct image *image)
{
	if (!has_runtime(image))
		return NULL;
	uint64_t data_start = image->processor.spaces->data_start;
	FOR_EACH (entry, &image->by_address) {
		const struct image_section *section = &image->sections.items[entry->index];
		if (strcmp(section->shown.name, ".rodata") == 0)
			image->mapped_constants = section;
		if (section->address >= data_start && !image->code_defaults.data_start)
			image->code_defaults.data_start = section->address;
	}
	struct image_symbol *vectors = find_vectors(image);
	return vectors ? measure_vectors(image, vectors) : NULL;
}

struct osd_error *image_find_trampolines(struct image *image)
{
	if (!has_runtime(image))
		return NULL;
	struct stretch code = between_markers(image, image->processor.runtime->trampolines);
	AUTO(jumps_free) struct jumps jumps = { 0 };
	if (code.size)
		TRY(image_list_jumps(image, code.section, code.offset, code.size, &jumps));
	FOR_EACH (jump, &jumps.list) {
		struct image_veneer veneer = { code.section->address + jump->offset, jump->target };
		TRY_ALLOC(VECTOR_PUSH(&image->veneers, veneer));
		TRY(claim_for(image, SHARE_LINKAGE, veneer.address, jump->length, veneer.target));
	}
	return NULL;
}

static struct osd_error *add_startup_table(struct image *image, struct marker_names names)
{
	struct stretch table = between_markers(image, names);
	if (!table.section)
		return NULL;
	unsigned width = image_pointer_width(image);
	for (size_t offset = table.offset; offset + width <= table.offset + table.size;
	     offset += width) {
		uint64_t word = load_integer(table.section->bytes + offset, width, false);
		struct image_root root = { EDGE_STARTUP,
					   address_in_space(image, SPACE_CODE, word) };
		if (root.address)
			TRY_ALLOC(VECTOR_PUSH(&image->roots, root));
	}
	return NULL;
}

struct osd_error *image_add_runtime_roots(struct image *image)
{
	if (!has_runtime(image))
		return NULL;
	TRY(add_startup_table(image, image->processor.runtime->constructors));
	TRY(add_startup_table(image, image->processor.runtime->destructors));
	FOR_EACH_OF (range, image->ranges.items, image->placed_range_count)
		if (range->address >= image->processor.spaces->eeprom_start &&
		    image_section_at(image, range->address) != image->mapped_constants)
			TRY_ALLOC(VECTOR_PUSH(&image->roots,
					      (struct image_root){ EDGE_KEPT, range->address }));
	return NULL;
}
