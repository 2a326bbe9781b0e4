// The translation unit of each row, by debug information.
#include <dwarf.h>

#include "base/hash.h"
#include "image/debug_info.h"
#include "image/steps.h"

struct source_file {
	const char *name; // NULL if the unit has none
	bool is_partial;  // the unit does not say which variables it defines
};

struct search {
	struct image *image;
	struct debug_info info;
	struct table file_of_unit; // the address of a unit's DIE leads into files
	VECTOR(struct source_file) files;
};

static void search_free(struct search *search)
{
	debug_info_close(&search->info);
	table_free(&search->file_of_unit);
	free(search->files.items);
}

// GCC's link-time units, whose functions point back to the real ones.
static bool is_artificial(Dwarf_Die *unit)
{
	const char *name = dwarf_diename(unit);
	return name && strcmp(name, "<artificial>") == 0;
}

// Whether the entries say more than where functions are. With -gline-tables-only, Clang writes only
// the names and ranges of some functions; a skeleton whose split unit is missing has no more.
static bool describes_source(Dwarf_Die *parent, unsigned depth)
{
	Dwarf_Die die;
	if (depth > DEEPEST_DIE || dwarf_child(parent, &die))
		return false;
	do {
		int tag = dwarf_tag(&die);
		if (tag != DW_TAG_namespace && tag != DW_TAG_subprogram)
			return true;
		if (tag == DW_TAG_namespace ? describes_source(&die, depth + 1)
					    : dwarf_hasattr(&die, DW_AT_frame_base) ||
						      dwarf_hasattr(&die, DW_AT_external))
			return true;
	} while (dwarf_siblingof(&die, &die) == 0);
	return false;
}

static bool may_have_unlisted_variables(const struct search *search, Dwarf_Die *unit)
{
	// All that is in an object with one unit comes from that unit.
	if (search->image->is_relocatable && search->info.units.count == 1)
		return false;
	return dwarf_srclang(unit) == DW_LANG_Mips_Assembler || !describes_source(unit, 0);
}

static void give_file(struct row *row, struct source_file file)
{
	row->source_file = file.name;
	row->file_is_partial = file.is_partial;
}

// Gives a row its unit's file, unless it has one.
static struct osd_error *set_file(struct search *search, uint32_t row, Dwarf_Die *unit)
{
	uint32_t *index = table_insert(&search->file_of_unit, (uintptr_t)unit->addr);
	TRY_ALLOC(index);
	if (*index == NO_INDEX) {
		const char *name = is_artificial(unit) ? NULL : dwarf_diename(unit);
		if (name)
			TRY_ALLOC(name = arena_strdup(search->info.arena,
						      debug_relative_path(unit, name)));
		*index = (uint32_t)search->files.count;
		struct source_file file = { name,
					    name && may_have_unlisted_variables(search, unit) };
		TRY_ALLOC(VECTOR_PUSH(&search->files, file));
	}
	struct row *target = &search->image->draft->rows.items[row];
	if (!target->source_file)
		give_file(target, search->files.items[*index]);
	return NULL;
}

// False unless the variable's location is one fixed address, given outright or by its index in
// .debug_addr.
static bool variable_address(Dwarf_Die *die, Dwarf_Addr *address)
{
	Dwarf_Attribute location, indexed;
	Dwarf_Op *operations;
	size_t count;
	if (!dwarf_attr(die, DW_AT_location, &location) ||
	    dwarf_getlocation(&location, &operations, &count) || count != 1)
		return false;
	*address = operations->number;
	if (operations->atom == DW_OP_addrx || operations->atom == DW_OP_GNU_addr_index)
		return dwarf_getlocation_attr(&location, operations, &indexed) == 0 &&
		       dwarf_formaddr(&indexed, address) == 0;
	return operations->atom == DW_OP_addr;
}

static bool function_address(Dwarf_Die *die, Dwarf_Addr *address)
{
	Dwarf_Addr base, high;
	return dwarf_ranges(die, 0, &base, address, &high) > 0;
}

// Variables are not in their unit's address ranges, so they must be looked for. Functions are,
// but a link-time unit's ranges do not tell which real unit each came from.
static bool definition_address(Dwarf_Die *die, int tag, bool at_link_time, Dwarf_Addr *address)
{
	if (tag == DW_TAG_variable)
		return variable_address(die, address);
	return tag == DW_TAG_subprogram && at_link_time && function_address(die, address);
}

// The unit that a link-time definition was compiled in. False if it does not say.
static bool find_real_unit(Dwarf_Die *definition, Dwarf_Die *unit)
{
	Dwarf_Attribute attribute;
	Dwarf_Die origin;
	return dwarf_formref_die(dwarf_attr(definition, DW_AT_abstract_origin, &attribute),
				 &origin) &&
	       dwarf_diecu(&origin, unit, NULL, NULL);
}

// Gives the rows that are defined under parent their files. Variables inside functions are left to
// the symbol table's file entries, which saves reading most of the DWARF.
static struct osd_error *find_definitions(struct search *search, Dwarf_Die *parent, Dwarf_Die *unit,
					  bool at_link_time, unsigned depth)
{
	Dwarf_Die die;
	if (depth > DEEPEST_DIE || dwarf_child(parent, &die))
		return NULL;
	do {
		int tag = dwarf_tag(&die);
		if (tag == DW_TAG_namespace || tag == DW_TAG_module)
			TRY(find_definitions(search, &die, unit, at_link_time, depth + 1));
		Dwarf_Addr address;
		if (!definition_address(&die, tag, at_link_time, &address))
			continue;
		uint32_t row = table_get(&search->image->row_at, address);
		if (row == NO_INDEX ||
		    (may_be_dropped(address) && !has_name_at_zero(&search->info.zero, &die)))
			continue;
		Dwarf_Die real_unit;
		bool has_real_unit = at_link_time && find_real_unit(&die, &real_unit);
		TRY(set_file(search, row, has_real_unit ? &real_unit : unit));
	} while (dwarf_siblingof(&die, &die) == 0);
	return NULL;
}

// The local symbols under one file entry come from one unit, so each can speak for the others.
// Entries are told apart by the address of their text.
static struct osd_error *spread_among_locals(struct image *image)
{
	AUTO(table_free) struct table known = { 0 }; // an entry leads to a row whose file is known
	struct row *rows = image->draft->rows.items;
	FOR_EACH (piece, &image->pieces) {
		const struct row *row = &rows[piece->row];
		if (!row->file || !row->source_file)
			continue;
		uint32_t *example = table_insert(&known, (uintptr_t)row->file);
		TRY_ALLOC(example);
		if (*example == NO_INDEX)
			*example = piece->row;
	}
	FOR_EACH (piece, &image->pieces) {
		struct row *row = &rows[piece->row];
		if (!row->file || row->source_file)
			continue;
		uint32_t example = table_get(&known, (uintptr_t)row->file);
		if (example != NO_INDEX)
			give_file(row, (struct source_file){ rows[example].source_file,
							     rows[example].file_is_partial });
	}
	return NULL;
}

// The local symbols that are left have only their file entry, which is a base name. Where just one
// unit has that base name, they get its full name.
static struct osd_error *complete_base_names(const struct search *search)
{
	const uint32_t several = NO_INDEX - 1;
	const struct image *image = search->image;
	AUTO(table_free) struct table by_name = { 0 };
	for (uint32_t i = 0; i < search->files.count; i++) {
		const char *file = search->files.items[i].name;
		uint32_t *entry =
			table_insert(&by_name, hash_string(0, file ? base_name(file) : NULL));
		TRY_ALLOC(entry);
		*entry = *entry == NO_INDEX ? i : several;
	}
	for (size_t i = 0; i < image->pieces.count; i++) {
		struct row *row = &image->draft->rows.items[image->pieces.items[i].row];
		if (!row->file || row->source_file)
			continue;
		uint32_t found = table_get(&by_name, hash_string(0, row->file));
		if (found != NO_INDEX && found != several)
			give_file(row, search->files.items[found]);
	}
	return NULL;
}

struct osd_error *image_find_source_files(struct image *image)
{
	AUTO(search_free) struct search search = { .image = image };
	TRY(image_open_debug_info(image, &search.info));
	if (search.info.units.count)
		TRY(image_index_rows(image));
	for (size_t i = 0; i < search.info.units.count; i++) {
		Dwarf_Die *unit = &search.info.units.items[i].entries;
		TRY(find_definitions(&search, unit, unit, is_artificial(unit), 0));
		debug_note_work(&search.info, UNIT_WALKED);
	}
	for (size_t i = 0; i < image->pieces.count; i++) {
		const struct image_piece *piece = &image->pieces.items[i];
		struct row *row = &image->draft->rows.items[piece->row];
		struct debug_unit *unit = NULL;
		if (image->is_relocatable && search.info.units.count == 1)
			unit = search.info.units.items;
		else if (image->sections.items[piece->section].is_code)
			unit = debug_unit_at(
				&search.info,
				image_debug_address(image, piece, piece_address(image, piece)));
		if (unit)
			TRY(set_file(&search, piece->row, &unit->entries));
		if (!row->source_file && !row->file)
			row->source_file = image->only_file;
	}
	TRY(spread_among_locals(image));
	return complete_base_names(&search);
}
