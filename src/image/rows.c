// Gives each allocated byte to exactly one row. Symbols with the same start and size are aliases,
// and share a row. Where symbols overlap, a byte goes to the innermost: the one that starts last,
// or of those the shortest. The bytes that no symbol covers go to their section's rest row.
#include "base/hash.h"
#include "image/aliases.h"
#include "image/row_names.h"
#include "image/steps.h"
#include "names/sections.h"

enum {
	USUAL_REST_ROWS = 256,
	USUAL_ROWS_WITH_SHARES = 4, // for each symbol
	PREFETCH_AHEAD = 16,	    // symbols
	SHORTEST_SURE_STRING = 8,   // machine code is hardly ever printable for so long
};

// A symbol whose end has not been reached yet.
struct open_symbol {
	uint64_t start, end;
	uint32_t row;
	enum code_kind code_kind;
	bool is_undecodable, is_untyped, ends_in_padding;
};

// A pass over the symbols of one section after another, by rising offset.
struct sweep {
	struct image *image;
	uint32_t section;
	uint64_t position;		   // every byte before it has its owner
	uint64_t claimed;		   // the bytes of the section that symbols own so far
	VECTOR(struct open_symbol) open;   // the innermost is last
	VECTOR(struct image_symbol) group; // those that start at one offset
	const char *defining;		   // the name under which the group was compiled, or NULL
	struct table rest_rows;		   // by name and size class
};

static void sweep_free(struct sweep *sweep)
{
	free(sweep->open.items);
	free(sweep->group.items);
	table_free(&sweep->rest_rows);
}

// Gives so many bytes, from the position on, to a symbol.
ALWAYS_INLINE struct osd_error *add_piece(struct sweep *sweep, const struct open_symbol *owner,
					  uint64_t size)
{
	struct image *image = sweep->image;
	struct row *row = &image->draft->rows.items[owner->row];
	TRY_ALLOC(VECTOR_RESERVE(&image->pieces, 1));
	image->pieces.items[image->pieces.count++] = (struct image_piece){
		.offset = sweep->position,
		.size = size,
		.section = sweep->section,
		.row = owner->row,
		.code_kind = owner->code_kind,
		.is_untyped = owner->is_untyped,
		.ends_in_padding = owner->ends_in_padding,
		.is_first = sweep->position == owner->start,
		.is_decodable = row->kind == ROW_FUNCTION && !owner->is_undecodable &&
				image->sections.items[sweep->section].bytes,
	};
	row->bytes += size;
	sweep->claimed += size;
	sweep->position += size;
	return NULL;
}

// Gives the bytes up to end to the innermost symbols that cover them.
static struct osd_error *advance(struct sweep *sweep, uint64_t end)
{
	while (sweep->open.count && sweep->position < end) {
		const struct open_symbol *owner = &sweep->open.items[sweep->open.count - 1];
		if (owner->end <= sweep->position)
			sweep->open.count--;
		else
			TRY(add_piece(sweep, owner, MIN(owner->end, end) - sweep->position));
	}
	sweep->position = end;
	while (sweep->open.count && sweep->open.items[sweep->open.count - 1].end <= end)
		sweep->open.count--;
	return NULL;
}

// Measuring parses the name of each row at its first piece. This is for a row that will have none.
static struct osd_error *parse_last_name(struct draft *draft)
{
	return parse_row_name(&draft->rows.items[draft->rows.count - 1], &draft->arena);
}

// Adds a row with no bytes yet, which has the name of one symbol and the type of another.
ALWAYS_INLINE struct osd_error *start_row(const struct sweep *sweep,
					  const struct image_symbol *named,
					  const struct image_symbol *typed,
					  struct open_symbol *open)
{
	struct draft *draft = sweep->image->draft;
	const struct image_section *section = &sweep->image->sections.items[sweep->section];
	bool is_function = typed->kind == SYMBOL_FUNCTION ||
			   (typed->kind == SYMBOL_UNTYPED && section->is_code);
	static const struct row blank = { .instructions = UNKNOWN, .stack = UNKNOWN };
	struct row *row;
	TRY(draft_add_copy(draft, &blank, &row));
	row->kind = is_function ? ROW_FUNCTION : ROW_DATA;
	row->symbol = named->name;
	row->file = named->file;
	row->section = section->shown.name;
	row->size_class = section->shown.size_class;
	*open = (struct open_symbol){
		.start = named->offset,
		.row = (uint32_t)draft->rows.count - 1,
		.code_kind = typed->code_kind,
		.is_undecodable = typed->is_undecodable,
		.is_untyped = typed->kind == SYMBOL_UNTYPED,
		.ends_in_padding = !named->size || named->size_is_inferred,
	};
	return NULL;
}

// Starts a row here for symbols that are aliases of one another.
static struct osd_error *open_row(struct sweep *sweep, const struct image_symbol *names,
				  size_t count, uint64_t size)
{
	struct image *image = sweep->image;
	const struct image_symbol *typed = names; // the best name may be a label with no type
	FOR_EACH_OF (name, names, count)
		typed = name->kind < typed->kind ? name : typed;
	struct open_symbol open;
	TRY(start_row(sweep, names, typed, &open));
	if (count > 1)
		TRY(list_aliases(image->draft, names, count, sweep->defining,
				 &image->draft->rows.items[open.row]));
	open.end = open.start +
		   MIN(size, image->sections.items[sweep->section].shown.size - open.start);
	TRY_ALLOC(VECTOR_PUSH(&sweep->open, open));
	return open.end == open.start ? parse_last_name(image->draft) : NULL;
}

// Nearly every symbol has a size and overlaps no other, and gets its row and its bytes at once.
static struct osd_error *add_lone_symbol(struct sweep *sweep, const struct image_symbol *symbol)
{
	struct open_symbol open;
	TRY(start_row(sweep, symbol, symbol, &open));
	sweep->position = symbol->offset;
	return add_piece(sweep, &open, symbol->size);
}

static bool starts_with_string(const uint8_t *bytes, size_t size)
{
	size_t start = 0;
	while (start < size && !bytes[start])
		start++;
	size_t end = start;
	while (end < size && ((bytes[end] >= ' ' && bytes[end] <= '~') || bytes[end] == '\n'))
		end++;
	return end - start >= SHORTEST_SURE_STRING && end < size && !bytes[end];
}

// Whether the symbols, which have no size, are only labels and not a function that runs up to next.
static bool are_mere_labels(const struct sweep *sweep, const struct image_symbol *symbols,
			    size_t count, uint64_t next)
{
	const struct image *image = sweep->image;
	bool is_inside_another = sweep->open.count > 0;
	if (is_inside_another)
		return true;
	const uint8_t *bytes = image->sections.items[sweep->section].bytes;
	FOR_EACH_OF (symbol, symbols, count)
		if (symbol->kind != SYMBOL_UNTYPED || !bytes)
			return false;
	bytes += symbols->offset;
	size_t room = (size_t)(next - symbols->offset);
	return image_is_fill(image, bytes, room) ||
	       (!image->is_relocatable && starts_with_string(bytes, room));
}

// How many of the symbols, which start at one offset and are sorted, are names of the first. Those
// with no size come last, and so join the smallest.
static size_t count_aliases(const struct image_symbol *symbols, size_t count)
{
	size_t aliases = 1;
	while (aliases < count &&
	       (symbols[aliases].size == symbols->size || !symbols[aliases].size))
		aliases++;
	return aliases;
}

// Opens rows for the symbols that start at one offset. following is the first symbol of the next
// group, or NULL.
static struct osd_error *open_group(struct sweep *sweep, const struct image_symbol *following)
{
	const struct image *image = sweep->image;
	uint64_t next =
		following ? following->offset : image->sections.items[sweep->section].shown.size;
	struct image_symbol *symbols = sweep->group.items;
	size_t count = sweep->group.count;
	if (count > 1) {
		sweep->defining =
			defining_name(image, symbols, count, following ? following->name : NULL);
		sort_symbols(symbols, count);
	}
	bool any_has_size = symbols->size > 0;
	if (!any_has_size) {
		if (are_mere_labels(sweep, symbols, count, next))
			return NULL;
		return open_row(sweep, symbols, count, next - symbols->offset);
	}
	// Next to a symbol with a size, one with no size or type is a linker script's marker.
	count = 0;
	FOR_EACH (symbol, &sweep->group)
		if (symbol->size || symbol->kind != SYMBOL_UNTYPED)
			symbols[count++] = *symbol;
	for (size_t first = 0; first < count;) {
		size_t aliases = count_aliases(symbols + first, count - first);
		TRY(open_row(sweep, symbols + first, aliases, symbols[first].size));
		first += aliases;
		if (first < count) // the next row takes its first byte
			TRY(parse_last_name(image->draft));
	}
	return NULL;
}

// An object may have a section for each function, so there such sections share one rest row.
static struct osd_error *add_rest(struct sweep *sweep, const struct section *section)
{
	struct draft *draft = sweep->image->draft;
	if (sweep->claimed == section->size)
		return NULL;
	struct row row = blank_row(ROW_REST, NULL);
	row.section =
		sweep->image->is_relocatable ? pooled_section_name(section->name) : section->name;
	row.size_class = section->size_class;
	row.bytes = 0;
	uint32_t *index = table_insert(&sweep->rest_rows, hash_string(row.size_class, row.section));
	TRY_ALLOC(index);
	if (*index == NO_INDEX) {
		*index = (uint32_t)draft->rows.count;
		TRY(draft_add_row(draft, row));
	}
	sweep->image->sections.items[sweep->section].rest_row = *index;
	draft->rows.items[*index].bytes += section->size - sweep->claimed;
	return NULL;
}

// order holds the section's symbols, by offset.
static struct osd_error *sweep_section(struct sweep *sweep, const struct sort_entry *order,
				       size_t count)
{
	const struct image_symbol *symbols = sweep->image->symbols.items;
	const struct section *section = &sweep->image->sections.items[sweep->section].shown;
	sweep->position = sweep->claimed = sweep->open.count = 0;
	for (size_t first = 0, end; first < count; first = end) {
		// The table is in no order of addresses, so the processor cannot foresee this walk.
		if (first + PREFETCH_AHEAD < count)
			__builtin_prefetch(&symbols[order[first + PREFETCH_AHEAD].index]);
		const struct image_symbol *symbol = &symbols[order[first].index];
		if (sweep->open.count)
			TRY(advance(sweep, symbol->offset));
		end = first + 1;
		uint64_t room = end < count ? order[end].key - order[first].key
					    : section->size - symbol->offset;
		if (!sweep->open.count && symbol->kind != SYMBOL_BOUNDARY && symbol->size &&
		    symbol->size <= room) {
			TRY(add_lone_symbol(sweep, symbol));
			continue;
		}
		sweep->position = symbol->offset;
		sweep->group.count = 0;
		for (end = first; end < count && order[end].key == order[first].key; end++)
			if (symbols[order[end].index].kind != SYMBOL_BOUNDARY)
				TRY_ALLOC(VECTOR_PUSH(&sweep->group, symbols[order[end].index]));
		if (sweep->group.count)
			TRY(open_group(sweep, end < count ? &symbols[order[end].index] : NULL));
	}
	TRY(advance(sweep, section->size));
	return add_rest(sweep, section);
}

// A COMMON symbol is in no section yet; the linker will put it in .bss.
static struct osd_error *add_common_rows(struct image *image, struct unit *unit)
{
	for (size_t i = 0; i < image->symbols.count; i++) {
		const struct image_symbol *symbol = &image->symbols.items[i];
		if (symbol->section != NO_INDEX)
			continue;
		if (strstr(symbol->name, "_gnu_lto_slim"))
			return failure(OSD_UNSUPPORTED, image->input->name,
				       "is a slim LTO object from GCC, with no machine code yet; "
				       "measure the linked program, or compile with "
				       "-ffat-lto-objects");
		if (!fits_within(unit->common, symbol->size, LARGEST_FIGURE))
			return failure(OSD_MALFORMED, image->input->name,
				       "symbol %s takes the sizes past 8 PiB", symbol->name);
		struct row row = blank_row(ROW_DATA, symbol->name);
		row.section = "*COM*";
		row.size_class = SIZE_BSS;
		row.bytes = symbol->size;
		unit->common += symbol->size;
		TRY(draft_add_row(image->draft, row));
		TRY(parse_last_name(image->draft));
	}
	unit->sizes[SIZE_BSS] += unit->common;
	return NULL;
}

static struct osd_error *list_sections(const struct image *image, struct unit *unit)
{
	size_t count = 0;
	FOR_EACH (section, &image->sections)
		count += section->is_listed;
	struct section *listed = arena_array(&image->draft->arena, count, sizeof(*listed));
	TRY_ALLOC(unit->sections = listed);
	FOR_EACH (section, &image->sections)
		if (section->is_listed)
			listed[unit->section_count++] = section->shown;
	return NULL;
}

static struct osd_error *add_unit(struct image *image)
{
	struct unit *unit = draft_add_unit(image->draft);
	TRY_ALLOC(unit);
	*unit = (struct unit){ .processor = image->processor.name,
			       .is_relocatable = image->is_relocatable,
			       .is_gpu = image->processor.is_gpu };
	if (!image->options.skips_object_sections || !unit->is_relocatable || unit->is_gpu)
		TRY(list_sections(image, unit));
	FOR_EACH (section, &image->sections)
		if (section->shown.size_class != SIZE_UNALLOCATED)
			unit->sizes[section->shown.size_class] += section->shown.size;
	// Growing these step by step would copy them. A few rows have more than one piece.
	size_t likely_rows = image->symbols.count + MIN(image->sections.count, USUAL_REST_ROWS);
	if (image->options.details.owners && !image->is_relocatable)
		likely_rows *= USUAL_ROWS_WITH_SHARES;
	size_t likely_pieces = image->symbols.count + image->symbols.count / 16;
	TRY_ALLOC(VECTOR_RESERVE(&image->draft->rows, likely_rows));
	TRY_ALLOC(VECTOR_RESERVE(&image->pieces, likely_pieces));
	return NULL;
}

struct osd_error *image_add_rows(struct image *image)
{
	TRY(add_unit(image));
	AUTO_FREE uint64_t *starts = image_sorting_starts(image);
	AUTO_FREE struct sort_entry *order =
		new_unzeroed_array(image->symbols.count, sizeof(*order));
	TRY_ALLOC(starts && order);
	size_t count = 0;
	for (uint32_t i = 0; i < image->symbols.count; i++) {
		const struct image_symbol *symbol = &image->symbols.items[i];
		if (symbol->section != NO_INDEX)
			order[count++] =
				(struct sort_entry){ starts[symbol->section] + symbol->offset, i };
	}
	if (count < image->symbols.count)
		TRY(add_common_rows(image,
				    &image->draft->units.items[image->draft->units.count - 1]));
	TRY_ALLOC(sort_entries(order, count));

	AUTO(sweep_free) struct sweep sweep = { .image = image };
	size_t end = 0;
	for (; sweep.section < image->sections.count; sweep.section++) {
		size_t first = end;
		while (end < count && order[end].key < starts[sweep.section + 1])
			end++;
		if (image->sections.items[sweep.section].shown.size_class != SIZE_UNALLOCATED)
			TRY(sweep_section(&sweep, order + first, end - first));
	}
	return NULL;
}
