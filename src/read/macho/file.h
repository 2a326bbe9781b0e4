// An open Mach-O file for one processor, whose load commands have been checked against its size.
#pragma once

#include "base/cursor.h"
#include "debug/container.h"
#include "image/image.h"
#include "read/macho/numbers.h"
#include "read/options.h"

struct macho_segment {
	uint64_t address;
	struct cursor contents;
};

// What a section's header says besides that which the image has.
struct macho_section {
	uint32_t flags;
	uint32_t first_indirect; // in the table of indirect symbols, for stubs and slots
	uint32_t stub_size;
	struct cursor relocations;
};

// The tables that load commands lead to. One that the file lacks is empty.
struct macho_tables {
	struct cursor symbols, indirect_symbols;
	struct cursor strings; // ends in a NUL
	struct cursor function_starts, data_in_code;
	struct cursor chained_fixups, exports;
	struct cursor rebases, binds, weak_binds, lazy_binds;
};

enum {
	UUID_SIZE = 16
};

struct macho_file {
	struct image image; // section n of the file is its section n - 1
	const struct read_options *options;
	uint32_t cpu, type, flags;
	// In a linked file, the address of the header, from which most tables count. In an object,
	// what the image has added to the file's addresses.
	uint64_t base;
	VECTOR(struct macho_segment) segments;
	VECTOR(struct macho_section) sections;
	uint64_t relocation_bytes; // of all sections
	struct macho_tables tables;
	const uint8_t *uuid;   // or NULL
	uint64_t main_offset;  // from base; or UNKNOWN
	uint64_t entry;	       // from the older LC_UNIXTHREAD; or UNKNOWN
	uint64_t init_routine; // or UNKNOWN
	bool has_dyld_info;    // in either form, so that every pointer is listed

	// Made on demand.
	struct table exports_by_name; // leads to an index among the symbols
	bool exports_are_indexed;
	uint64_t bound_name_bytes;
	struct dsym *dsym;
	bool dwarf_was_opened;
	struct dwarf_container dwarf;
};

// Accepts a zeroed file. It leaves the dSYM to its own module.
void macho_file_free(struct macho_file *file);

// An entry of the symbol table.
struct macho_symbol {
	const char *raw_name; // in the input
	uint64_t value;
	uint16_t description;
	uint8_t type, section;
};

// False if there is no such symbol.
bool macho_symbol_at(const struct macho_file *file, uint64_t index, struct macho_symbol *symbol);
// The section of this name, such as "__TEXT,__text", or NULL.
const struct image_section *macho_section_named(const struct macho_file *file, const char *name);

// The error for a table that cannot be read.
static inline struct osd_error *macho_damaged(const struct macho_file *file, const char *what)
{
	return failure(OSD_MALFORMED, file->image.input->name, "%s is cut short or damaged", what);
}

// Compilers put an underscore before every name from the source.
static inline const char *without_underscore(const char *name)
{
	return name[0] == '_' && name[1] ? name + 1 : name;
}

static inline bool is_in_section(const struct macho_symbol *symbol)
{
	return !(symbol->type & N_STAB) && (symbol->type & N_TYPE) == N_SECT;
}

// Where the image has a symbol that is in a section.
static inline uint64_t symbol_address(const struct macho_file *file,
				      const struct macho_symbol *symbol)
{
	return file->image.is_relocatable ? file->base + symbol->value : symbol->value;
}

static inline const struct macho_section *header_of(const struct macho_file *file,
						    const struct image_section *section)
{
	return &file->sections.items[section - file->image.sections.items];
}

static inline enum section_type type_of(const struct macho_section *header)
{
	return (enum section_type)(header->flags & 0xff);
}

// Whether its relocations and unwinding tables are understood.
static inline bool has_known_references(const struct macho_file *file)
{
	return (file->cpu == CPU_TYPE_X86_64 || file->cpu == CPU_TYPE_ARM64) &&
	       file->image.pointer_size == 8 && !file->image.code_defaults.big_endian_data;
}

// Bits first to first + count - 1 of a word.
static inline uint64_t bit_field(uint64_t word, unsigned first, unsigned count)
{
	return word >> first & ((UINT64_C(1) << count) - 1);
}
