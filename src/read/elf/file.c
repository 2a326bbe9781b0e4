#include "read/elf/file.h"

#include "base/cursor.h"

bool is_elf(const struct input *input)
{
	return input_starts_with(input, ELFMAG, SELFMAG);
}

size_t elf_section_named(const struct elf_file *file, const char *name)
{
	for (size_t i = 1; i < file->header_count; i++)
		if (strcmp(file->image.sections.items[i].shown.name, name) == 0)
			return i;
	return 0;
}

size_t elf_section_of_type(const struct elf_file *file, uint32_t type)
{
	for (size_t i = 1; i < file->header_count; i++)
		if (file->headers[i].sh_type == type)
			return i;
	return 0;
}

// A string table ends in a NUL, unless it is empty (gABI, "String Table").
static bool is_string_table(const struct elf_file *file, size_t section)
{
	if (section >= file->header_count)
		return false;
	const struct image_section *table = &file->image.sections.items[section];
	return table->bytes && (!table->shown.size || table->bytes[table->shown.size - 1] == '\0');
}

bool elf_entries_open(const struct elf_file *file, size_t section, size_t entry_size,
		      struct elf_entries *entries)
{
	const struct section_header *header = &file->headers[section];
	if (elf_section(file, section)->size % entry_size || (header->sh_flags & SHF_COMPRESSED))
		return false;
	*entries = (struct elf_entries){ file->image.sections.items[section].bytes,
					 (size_t)elf_section(file, section)->size / entry_size };
	return true;
}

static size_t symbol_size(const struct elf_file *file)
{
	return file->image.pointer_size == 8 ? sizeof(Elf64_Sym) : sizeof(Elf32_Sym);
}

Elf_Data *elf_section_data(const struct elf_file *file, size_t section)
{
	return elf_getdata(elf_getscn(file->elf, section), NULL);
}

struct osd_error *elf_symbols_open(const struct elf_file *file, size_t section,
				   struct elf_symbols *symbols)
{
	*symbols = (struct elf_symbols){ .strings = "" };
	if (section >= file->header_count)
		return NULL;
	const struct section_header *header = &file->headers[section];
	if (header->sh_type != SHT_SYMTAB && header->sh_type != SHT_DYNSYM)
		return NULL;
	if (!elf_entries_open(file, section, symbol_size(file), &symbols->entries) ||
	    !is_string_table(file, header->sh_link))
		return failure(OSD_MALFORMED, file->image.input->name,
			       "the symbol table is damaged");
	const struct image_section *strings = &file->image.sections.items[header->sh_link];
	symbols->strings = (const char *)strings->bytes;
	symbols->strings_size = (size_t)strings->shown.size;
	if (file->extended_indices && file->headers[file->extended_indices].sh_link == section)
		elf_entries_open(file, file->extended_indices, sizeof(Elf32_Word),
				 &symbols->extended_indices);
	return NULL;
}

#define FIELD(type, name) \
	load_integer(entry + offsetof(type, name), sizeof(((type *)NULL)->name), big_endian)
#define SYMBOL(type) \
	(GElf_Sym) \
	{ \
		.st_name = (Elf32_Word)FIELD(type, st_name), \
		.st_info = (uint8_t)FIELD(type, st_info), \
		.st_other = (uint8_t)FIELD(type, st_other), \
		.st_shndx = (Elf32_Half)FIELD(type, st_shndx), .st_value = FIELD(type, st_value), \
		.st_size = FIELD(type, st_size) \
	}

bool elf_symbol(const struct elf_file *file, const struct elf_symbols *symbols, size_t index,
		GElf_Sym *symbol, size_t *section)
{
	const struct elf_entries *extended = &symbols->extended_indices;
	if (index >= MIN(symbols->entries.count, INT32_MAX) ||
	    (extended->bytes && index >= extended->count))
		return false;
	const uint8_t *entry = symbols->entries.bytes + index * symbol_size(file);
	bool big_endian = file->image.code_defaults.big_endian_data;
	*symbol = file->image.pointer_size == 8 ? SYMBOL(Elf64_Sym) : SYMBOL(Elf32_Sym);
	// An index too large for st_shndx is in a table of its own. The other reserved values, such
	// as SHN_ABS, name no section (gABI, "Special Section Indexes").
	if (symbol->st_shndx == SHN_XINDEX && extended->bytes)
		*section = (size_t)load_integer(extended->bytes + index * sizeof(Elf32_Word),
						sizeof(Elf32_Word), big_endian);
	else
		*section = symbol->st_shndx < SHN_LORESERVE ? symbol->st_shndx : 0;
	if (*section >= file->header_count)
		*section = 0;
	return true;
}
