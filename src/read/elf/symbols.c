#include "read/elf/symbols.h"

#include "base/cursor.h"
#include "base/hash.h"
#include "image/markers.h"
#include "names/labels.h"
#include "names/parse.h"
#include "names/paths.h"
#include "read/elf/debug.h"
#include "read/elf/relocations.h"

// The two parts of an entry of .gnu.version.
enum {
	VERSION_NUMBER_BITS = 0x7fff,
	HIDDEN_VERSION = 0x8000, // it is not the symbol's default version
};

enum {
	BATCH = 32 // symbols
};

struct reading {
	struct elf_file *file;
	const struct elf_file *source; // has the table: file, or its debug file
	struct elf_symbols table;
	uint32_t *section_in_file; // by index in a debug file; NULL if source is file
	uint64_t thread_base;	   // thread-locals' values count from here
	size_t descriptors;	   // the .opd section of PowerPC64's first ABI, or 0
	const uint8_t *descriptor_bytes;
	const char *current_file; // the last STT_FILE entry, to which the local symbols belong
	size_t file_count;
	uint64_t name_bytes;	    // for image_count_name
	Elf_Data *versions;	    // the .gnu.version section, if the table is .dynsym
	struct table version_names; // a version's number leads to its offset in the strings
};

static void reading_free(struct reading *reading)
{
	table_free(&reading->version_names);
}

static uint64_t section_identity(const struct image_section *section)
{
	return hash_string(section->shown.address, section->shown.name);
}

// A debug file may number its sections differently, so they are matched by name and address.
static struct osd_error *map_sections(struct reading *reading)
{
	struct image *image = &reading->file->image;
	const struct image *source = &reading->source->image;
	AUTO(table_free) struct table index_of = { 0 };
	for (uint32_t i = 0; i < image->sections.count; i++) {
		uint32_t *index =
			table_insert(&index_of, section_identity(&image->sections.items[i]));
		TRY_ALLOC(index);
		*index = MIN(*index, i);
	}
	TRY_ALLOC(reading->section_in_file =
			  arena_array(&image->arena, source->sections.count, sizeof(uint32_t)));
	for (size_t i = 1; i < source->sections.count; i++) {
		const struct image_section *section = &source->sections.items[i];
		reading->section_in_file[i] = table_get(&index_of, section_identity(section));
		if (reading->file->header_count)
			continue;
		// With no section headers, the segment that holds the section stands in for it.
		const struct image_section *segment = image_section_at(image, section->address);
		if (segment)
			reading->section_in_file[i] = (uint32_t)(segment - image->sections.items);
	}
	return NULL;
}

// The definitions of versions are a linked list. Each leads to a list of names, of which the first
// is its own.
static struct osd_error *read_versions(struct reading *reading)
{
	const struct elf_file *file = reading->file;
	size_t numbers = elf_section_of_type(file, SHT_GNU_versym);
	size_t definitions = elf_section_of_type(file, SHT_GNU_verdef);
	Elf_Data *data = numbers && definitions ? elf_section_data(file, definitions) : NULL;
	if (!data)
		return NULL;
	reading->versions = elf_section_data(file, numbers);
	GElf_Verdef definition;
	GElf_Verdaux name;
	for (uint64_t offset = 0;
	     offset < INT32_MAX && gelf_getverdef(data, (int)offset, &definition);
	     offset += definition.vd_next) {
		if (offset + definition.vd_aux < INT32_MAX &&
		    gelf_getverdaux(data, (int)(offset + definition.vd_aux), &name)) {
			uint32_t *entry = table_insert(&reading->version_names, definition.vd_ndx);
			TRY_ALLOC(entry);
			*entry = name.vda_name;
		}
		if (!definition.vd_next)
			break;
	}
	return NULL;
}

// .dynsym keeps versions apart from names. An old version is named as .symtab would name it.
static const char *versioned_name(const struct reading *reading, size_t index, const char *name)
{
	GElf_Versym version;
	if (!reading->versions || !gelf_getversym(reading->versions, (int)index, &version) ||
	    !(version & HIDDEN_VERSION))
		return name;
	uint32_t offset = table_get(&reading->version_names, version & VERSION_NUMBER_BITS);
	if (offset >= reading->table.strings_size)
		return name;
	return arena_printf(&reading->file->image.draft->arena, "%s@%.200s", name,
			    reading->table.strings + offset);
}

// A mapping symbol says what kind of bytes start at its place. Its name is a dollar and a letter,
// and may go on after a dot (ELF for the Arm Architecture, "Mapping symbols"). On RISC-V, $x may go
// on with the extensions in use, as in $xrv64i2p1.
static bool read_mapping_symbol(const char *name, enum code_kind *kind)
{
	if (name[0] != '$')
		return false;
	switch (name[1]) {
	case 'a':
	case 'x':
		*kind = CODE_NORMAL;
		break;
	case 't':
		*kind = CODE_THUMB;
		break;
	case 'd':
		*kind = CODE_DATA;
		break;
	default:
		return false;
	}
	return name[2] == '\0' || name[2] == '.' || starts_with(name, "$xrv");
}

// On PowerPC64's first ABI a function's symbol is that of a descriptor, which points to the code.
static void follow_descriptor(const struct reading *reading, struct image_symbol *symbol)
{
	const struct image *image = &reading->file->image;
	if (!reading->descriptor_bytes ||
	    !fits_within(symbol->offset, 8, image->sections.items[symbol->section].shown.size))
		return;
	uint64_t address = load_integer(reading->descriptor_bytes + symbol->offset, 8,
					image->code_defaults.big_endian_data);
	const struct image_section *code = image_section_at(image, address);
	if (code) {
		symbol->section = (uint32_t)(code - image->sections.items);
		symbol->offset = address - code->address;
	}
}

static void choose_instruction_set(const struct elf_file *file, const GElf_Sym *entry,
				   struct image_symbol *function)
{
	const struct processor *processor = &file->image.processor;
	bool is_in_second_set = (entry->st_value & processor->mode_bits) ||
				(entry->st_other & file->machine->second_set_flag);
	if (is_in_second_set) {
		function->code_kind = processor->second_set;
		function->is_undecodable = processor->second_set == CODE_NORMAL;
	}
}

// Sets the symbol's section and offset. index is its section in the file that has the table. False
// if the symbol marks no allocated byte.
static bool place_symbol(const struct reading *reading, const GElf_Sym *entry, size_t index,
			 struct image_symbol *symbol)
{
	const struct image *image = &reading->file->image;
	symbol->section =
		reading->section_in_file ? reading->section_in_file[index] : (uint32_t)index;
	if (!index || symbol->section == NO_INDEX)
		return false;
	const struct section *section = &image->sections.items[symbol->section].shown;
	uint64_t value = entry->st_value;
	if (symbol->kind == SYMBOL_FUNCTION) {
		choose_instruction_set(reading->file, entry, symbol);
		value = without_mode_bits(image, value);
	}
	// In an object the value is an offset in the section already. In a linked file it is an
	// address, or for a thread-local an offset in the thread's block (gABI, "Symbol Value" and
	// "Symbol Type").
	if (!image->is_relocatable) {
		if (GELF_ST_TYPE(entry->st_info) == STT_TLS)
			value += reading->thread_base;
		value -= section->address;
	}
	symbol->offset = value;
	if (section->size_class == SIZE_UNALLOCATED || value >= section->size)
		return false;
	if (symbol->kind == SYMBOL_FUNCTION && reading->descriptors &&
	    symbol->section == reading->descriptors)
		follow_descriptor(reading, symbol);
	return true;
}

static bool is_common(const struct elf_file *file, const GElf_Sym *entry)
{
	unsigned other_common = file->machine->other_common_index;
	return entry->st_shndx == SHN_COMMON || (other_common && entry->st_shndx == other_common);
}

// With no size, only a function can own bytes: one that is typed so, or an exported label in code.
static bool owns_bytes(const struct image *image, const struct image_symbol *symbol)
{
	if (!*symbol->name || (symbol->kind != SYMBOL_FUNCTION && is_compiler_label(symbol->name)))
		return false;
	if (is_type_marker(symbol->name))
		return false;
	if (symbol->size)
		return true;
	if (symbol->binding == BINDING_LOCAL)
		return symbol->kind == SYMBOL_FUNCTION && !is_assembler_label(symbol->name);
	return symbol->kind == SYMBOL_FUNCTION ||
	       (symbol->kind == SYMBOL_UNTYPED && image->sections.items[symbol->section].is_code);
}

// Whether the linker made a symbol among the code: for a stub, or as its script's marker.
static bool is_from_linker(const struct elf_file *file, const struct image_symbol *symbol)
{
	const struct image_section *section = &file->image.sections.items[symbol->section];
	if (file->image.is_relocatable || !section->is_code)
		return false;
	if (symbol->binding == BINDING_LOCAL && is_stub_name(symbol->name))
		return true;
	if (symbol->size || symbol->kind != SYMBOL_UNTYPED)
		return false;
	uint64_t entry = without_mode_bits(&file->image, file->header.e_entry);
	return section->address + symbol->offset != entry && is_marker_name(symbol->name);
}

static enum symbol_kind kind_of(const GElf_Sym *entry)
{
	unsigned type = GELF_ST_TYPE(entry->st_info);
	if (type == STT_FUNC || type == STT_GNU_IFUNC)
		return SYMBOL_FUNCTION;
	return type == STT_NOTYPE ? SYMBOL_UNTYPED : SYMBOL_DATA;
}

static enum symbol_binding binding_of(const GElf_Sym *entry)
{
	unsigned binding = GELF_ST_BIND(entry->st_info);
	if (binding == STB_LOCAL)
		return BINDING_LOCAL;
	return binding == STB_WEAK ? BINDING_WEAK : BINDING_GLOBAL;
}

// Keeps the image's next symbol, which has its place: as a mark, a boundary or an owner of bytes,
// or not at all.
static struct osd_error *add_placed_symbol(struct reading *reading, size_t index,
					   struct image_symbol *symbol)
{
	struct image *image = &reading->file->image;
	enum code_kind kind;
	if (reading->file->machine->has_mapping_symbols &&
	    read_mapping_symbol(symbol->name, &kind)) {
		struct image_mark mark = { symbol->section, { symbol->offset, kind } };
		TRY_ALLOC(VECTOR_PUSH(&image->marks, mark));
	} else if (is_from_linker(reading->file, symbol)) {
		symbol->kind = SYMBOL_BOUNDARY;
		image->symbols.count++;
	} else if (owns_bytes(image, symbol)) {
		TRY_ALLOC(symbol->name = versioned_name(reading, index, symbol->name));
		image->symbols.count++;
	}
	return NULL;
}

// A linker's marker may lie at the end of its section, or in none, so it is noted before it is
// placed.
static struct osd_error *note_marker(struct image *image, const GElf_Sym *entry, const char *name)
{
	unsigned type = GELF_ST_TYPE(entry->st_info);
	if (entry->st_size || image->is_relocatable || entry->st_shndx == SHN_UNDEF ||
	    (type != STT_NOTYPE && type != STT_OBJECT))
		return NULL;
	// RISC-V's start-up code loads gp with this symbol, and the linker counts from it.
	if (strcmp(name, "__global_pointer$") == 0)
		image->code_defaults.global_pointer = entry->st_value;
	// The linker makes a hidden symbol local.
	else if (binding_of(entry) != BINDING_LOCAL || name[0] == '_')
		TRY(image_add_marker(image, name, entry->st_value));
	return NULL;
}

struct table_entry {
	GElf_Sym symbol;
	size_t section;
};

static struct osd_error *read_symbol(struct reading *reading, size_t index, const GElf_Sym *entry,
				     size_t section)
{
	struct image *image = &reading->file->image;
	const char *name = elf_symbol_name(&reading->table, entry);
	TRY(image_count_name(&reading->source->image, name, &reading->name_bytes));
	unsigned type = GELF_ST_TYPE(entry->st_info);
	if (type == STT_FILE) { // it comes before its file's local symbols (gABI, "Symbol Type")
		reading->current_file = *name ? name : NULL;
		reading->file_count++;
		reading->file->names_codegen_unit |=
			name[without_codegen_unit(span_of(name)).length] != '\0';
		return NULL;
	}
	enum symbol_binding binding = binding_of(entry);
	// It is filled in where it will lie, in the room that open_table made. That is quicker than
	// a copy, which would wait for each field.
	struct image_symbol *symbol = &image->symbols.items[image->symbols.count];
	*symbol =
		(struct image_symbol){ .name = name, .size = entry->st_size, .section = NO_INDEX };
	symbol->file = binding == BINDING_LOCAL ? reading->current_file : NULL;
	symbol->kind = kind_of(entry);
	symbol->binding = binding;
	if (is_common(reading->file, entry)) {
		image->symbols.count++;
		return NULL;
	}
	// A weak reference brings nothing in.
	if (entry->st_shndx == SHN_UNDEF && binding == BINDING_GLOBAL && *name)
		TRY_ALLOC(VECTOR_PUSH(&image->draft->undefined, name));
	TRY(note_marker(image, entry, name));
	if (type == STT_SECTION || !place_symbol(reading, entry, section, symbol))
		return NULL;
	return add_placed_symbol(reading, index, symbol);
}

// Linkers share the ends of names, which scatters them. Asked for together, they come sooner.
static struct osd_error *read_batch(struct reading *reading, size_t first)
{
	struct table_entry entries[BATCH];
	size_t count = MIN(reading->table.entries.count - first, (size_t)BATCH);
	for (size_t i = 0; i < count; i++) {
		if (!elf_symbol(reading->source, &reading->table, first + i, &entries[i].symbol,
				&entries[i].section))
			return failure(OSD_MALFORMED, reading->file->image.input->name,
				       "the symbol table is damaged");
		__builtin_prefetch(elf_symbol_name(&reading->table, &entries[i].symbol));
	}
	for (size_t i = 0; i < count; i++)
		TRY(read_symbol(reading, first + i, &entries[i].symbol, entries[i].section));
	return NULL;
}

// The address of the first thread-local section, or 0.
static uint64_t find_thread_base(const struct elf_file *file)
{
	for (size_t i = 1; i < file->header_count; i++)
		if (file->headers[i].sh_flags & SHF_TLS)
			return elf_section(file, i)->address;
	return 0;
}

// Rows keep their names, so the strings are copied whole unless they can be borrowed.
static struct osd_error *keep_strings(struct reading *reading, size_t table)
{
	struct elf_file *file = reading->file;
	struct elf_symbols *symbols = &reading->table;
	bool stays_open = reading->source == file && file->image.options.traits == TRAITS_ON_DEMAND;
	if (stays_open && file->options->borrows_names && symbols->entries.count) {
		file->borrowed_strings = file->headers[table].sh_link;
		return NULL;
	}
	const char *mapped = symbols->strings;
	TRY_ALLOC(symbols->strings =
			  arena_strndup(&file->image.draft->arena, mapped, symbols->strings_size));
	input_release(reading->source->image.input, (const uint8_t *)mapped, symbols->strings_size);
	return NULL;
}

static struct osd_error *open_table(struct reading *reading, size_t table)
{
	struct elf_file *file = reading->file;
	struct elf_symbols *symbols = &reading->table;
	TRY(elf_symbols_open(reading->source, table, symbols));
	TRY(keep_strings(reading, table));
	TRY_ALLOC(VECTOR_RESERVE(&file->image.symbols, symbols->entries.count));
	if (reading->source != file)
		TRY(map_sections(reading));
	reading->thread_base = find_thread_base(reading->source);
	if (file->machine->has_function_descriptors)
		reading->descriptors = elf_section_named(file, ".opd");
	if (reading->descriptors)
		TRY(elf_relocated_contents(file, reading->descriptors, &reading->descriptor_bytes));
	return NULL;
}

// An object with data alone, such as a string, may well have no symbols.
static bool needs_symbols(const struct image *image)
{
	return image->is_relocatable ? image_has_code(image) : image->by_address.count > 0;
}

static struct osd_error *note_stripped(struct elf_file *file, bool has_dynamic_symbols)
{
	const char *result = "the sizes are those of the segments";
	if (has_dynamic_symbols)
		result = "only exported symbols have rows";
	else if (file->header_count)
		result = "only sections have rows";
	return draft_add_gap(file->image.draft, GAP_SYMBOLS,
			     "stripped, so %s; give the unstripped file or --debug-file", result);
}

// Adds the symbols in a section of source, which is file or a debug file of it.
static struct osd_error *read_table(struct elf_file *file, const struct elf_file *source,
				    size_t table)
{
	AUTO(reading_free) struct reading reading = { .file = file, .source = source };
	if (table && source->headers[table].sh_type == SHT_DYNSYM)
		TRY(read_versions(&reading));
	TRY(open_table(&reading, table));
	for (size_t i = 1; i < reading.table.entries.count; i += BATCH)
		TRY(read_batch(&reading, i));
	if (file->image.is_relocatable && reading.file_count == 1)
		file->image.only_file = reading.current_file;
	if (table)
		input_release(source->image.input, source->image.sections.items[table].bytes,
			      (size_t)elf_section(source, table)->size);
	return NULL;
}

// The usual recipes keep a list of functions and drop all else, the file entries too. A table that
// still ties a variable to its file has been through none of them.
static bool has_static_variable(const struct image *image)
{
	FOR_EACH (symbol, &image->symbols)
		if (symbol->kind == SYMBOL_DATA && symbol->file)
			return true;
	return false;
}

static struct osd_error *read_mini_symbols(struct elf_file *file, const struct elf_file *mini)
{
	TRY(read_table(file, mini, elf_section_of_type(mini, SHT_SYMTAB)));
	bool is_whole = has_static_variable(&file->image);
	TRY(read_table(file, file, elf_section_of_type(file, SHT_DYNSYM)));
	if (is_whole)
		return NULL;
	return draft_add_gap(
		file->image.draft, GAP_LOCAL_SYMBOLS,
		"stripped, and .gnu_debugdata has only some symbols, so variables that are "
		"not exported may have no rows; give the unstripped file or --debug-file");
}

struct osd_error *elf_read_symbols(struct elf_file *file)
{
	size_t table = elf_section_of_type(file, SHT_SYMTAB);
	struct elf_file *separate = NULL, *mini = NULL;
	if (!table || file->prefers_debug_file)
		TRY(elf_separate_file(file, &separate));
	file->symbol_source = separate ? separate : file;
	if (separate)
		return read_table(file, separate, elf_section_of_type(separate, SHT_SYMTAB));
	if (table || !needs_symbols(&file->image))
		return read_table(file, file, table);

	TRY(elf_mini_debug_file(file, &mini));
	if (mini) {
		file->symbol_source = mini;
		return read_mini_symbols(file, mini);
	}
	table = elf_section_of_type(file, SHT_DYNSYM);
	TRY(note_stripped(file, table != 0));
	return read_table(file, file, table);
}
