// An open ELF file, whose header and sections have been checked against its size, and look-ups in
// it. The readers cite the System V ABI's "ELF Object File Format" as the gABI.
#pragma once

#include <gelf.h>

#include "image/image.h"
#include "read/elf/machines.h"
#include "read/options.h"

// The fields of a section's header that the image's section does not have. An object may have a
// section for each function, so this is kept small.
struct section_header {
	uint32_t sh_type, sh_link, sh_info;
	uint32_t sh_flags; // no flag lies in the upper half
	uint32_t sh_entsize;
};

struct elf_file {
	struct image image; // its sections have the file's own indices
	const struct read_options *options;
	Elf *elf; // NULL in a host's object, once its section headers are read
	GElf_Ehdr header;
	const struct machine *machine;
	struct section_header *headers;
	size_t header_count;		      // 0 if the image's sections stand for segments
	size_t extended_indices;	      // the SHT_SYMTAB_SHNDX section, or 0
	const struct elf_file *symbol_source; // itself or its debug file, once its symbols are read
	size_t borrowed_strings;	      // the section that the rows' names point into, or 0
	bool names_codegen_unit;	      // in a file entry of its symbols
	bool prefers_debug_file;	      // for symbols, even to a table of its own

	// Made on demand.
	struct elf_relocators *relocators; // by section
	struct elf_debug *debug;
};

// A section's entries, as they lie in the file.
struct elf_entries {
	const uint8_t *bytes;
	size_t count;
};

// A symbol table with its strings.
struct elf_symbols {
	struct elf_entries entries, extended_indices;
	const char *strings; // ends in a NUL
	size_t strings_size;
};

bool is_elf(const struct input *input);

// The index of the first section with this name or type, or 0.
size_t elf_section_named(const struct elf_file *file, const char *name);
size_t elf_section_of_type(const struct elf_file *file, uint32_t type);
// False unless the section is a whole number of entries of this size, and is not compressed.
bool elf_entries_open(const struct elf_file *file, size_t section, size_t entry_size,
		      struct elf_entries *entries);
// A linked file's section in this machine's byte order, or NULL if libelf cannot give it.
Elf_Data *elf_section_data(const struct elf_file *file, size_t section);
// Opens the symbol table in a section; any other section gives an empty one. Its strings are in the
// input.
struct osd_error *elf_symbols_open(const struct elf_file *file, size_t section,
				   struct elf_symbols *symbols);
// False if there is no such symbol. *section is the index of a real section, or else 0.
bool elf_symbol(const struct elf_file *file, const struct elf_symbols *symbols, size_t index,
		GElf_Sym *symbol, size_t *section);

static inline const struct section *elf_section(const struct elf_file *file, size_t index)
{
	return &file->image.sections.items[index].shown;
}

// The name of a symbol that elf_symbol gave.
static inline const char *elf_symbol_name(const struct elf_symbols *symbols, const GElf_Sym *symbol)
{
	return symbol->st_name < symbols->strings_size ? symbols->strings + symbol->st_name : "";
}
