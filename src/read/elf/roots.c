#include "read/elf/roots.h"

#include "image/numbers.h"
#include "image/ranges.h"
#include "image/targets.h"
#include "read/elf/file.h"

// Older copies of elf.h lack it.
enum {
	SECTION_IS_RETAINED = 1 << 21 // SHF_GNU_RETAIN
};

static struct osd_error *add_root(struct elf_file *file, enum edge_kind kind, uint64_t address)
{
	TRY_ALLOC(VECTOR_PUSH(&file->image.roots, (struct image_root){ kind, address }));
	return NULL;
}

// A program exports its copy of a library's variable, but has that only because it uses it.
static bool is_copy(const struct image *image, uint64_t address)
{
	const struct image_link *link = image_link_in(image, address, 1);
	return link && link->kind == LINK_COPY;
}

static struct osd_error *add_exports(struct elf_file *file)
{
	struct elf_symbols symbols;
	TRY(elf_symbols_open(file, elf_section_of_type(file, SHT_DYNSYM), &symbols));
	GElf_Sym symbol;
	size_t section;
	// A thread-local symbol's value is no address.
	for (size_t i = 1; elf_symbol(file, &symbols, i, &symbol, &section); i++)
		if (section && GELF_ST_BIND(symbol.st_info) != STB_LOCAL &&
		    GELF_ST_TYPE(symbol.st_info) != STT_TLS &&
		    !is_copy(&file->image, symbol.st_value))
			TRY(add_root(file, EDGE_EXPORT, symbol.st_value));
	return NULL;
}

static struct osd_error *add_init_and_fini(struct elf_file *file)
{
	size_t section = elf_section_of_type(file, SHT_DYNAMIC);
	Elf_Data *entries = section ? elf_section_data(file, section) : NULL;
	GElf_Dyn entry;
	for (int i = 0; entries && i < INT32_MAX && gelf_getdyn(entries, i, &entry); i++)
		if (entry.d_tag == DT_INIT || entry.d_tag == DT_FINI)
			TRY(add_root(file, EDGE_STARTUP, entry.d_un.d_ptr));
	return NULL;
}

// Where the vector at an address leads: to a function, or to 0 if it is not in use. Otherwise
// UNKNOWN.
static uint64_t handler_at(const struct image *image, uint64_t site)
{
	struct edge pointer;
	if (!image_pointer_at(image, site, &pointer))
		return 0;
	const struct range *range = image_range_at(image, pointer.target);
	bool is_function = range && image->draft->rows.items[range->row].kind == ROW_FUNCTION;
	return is_function && likeness_of(image, pointer.target) == LIKE_START ? pointer.target
									       : UNKNOWN;
}

// A Cortex-M starts with the first stack pointer, and then the handlers of reset, NMI and HardFault
// (Armv7-M Architecture Reference Manual, B1.5.3, "The vector table").
static bool starts_cortex_m_vectors(const struct elf_file *file,
				    const struct image_section *section)
{
	const struct image *image = &file->image;
	const uint64_t word = sizeof(uint32_t);
	if (file->header.e_machine != EM_ARM || file->header.e_type != ET_EXEC ||
	    section->shown.size < 2 * word || section->shown.size_class != SIZE_TEXT)
		return false;
	struct edge stack;
	uint64_t reset = handler_at(image, section->address + word);
	return image_pointer_at(image, section->address, &stack) && stack.target % word == 0 &&
	       reset != UNKNOWN && reset % 2;
}

// A table with no symbol ends where something other than a vector comes. Vendors keep a checksum or
// flags in the reserved ones among the processor's own.
static struct osd_error *add_vectors(struct elf_file *file, const struct range *table)
{
	enum {
		SYSTEM_VECTORS = 16
	};
	const struct image *image = &file->image;
	if (image->draft->rows.items[table->row].kind != ROW_REST)
		return add_root(file, EDGE_VECTOR, table->address);
	for (uint64_t i = 0; i < table->size / image->pointer_size; i++) {
		uint64_t handler = handler_at(image, table->address + i * image->pointer_size);
		if (handler == UNKNOWN && i >= SYSTEM_VECTORS)
			break;
		if (handler && handler != UNKNOWN)
			TRY(add_root(file, EDGE_VECTOR, handler));
	}
	return NULL;
}

// Such as .isr_vector, .vectors and IAR's .intvec. In an object, a function that has a section of
// its own gives that its name.
static bool is_named_for_vectors(const char *name)
{
	return (strstr(name, "vector") || strstr(name, "intvec")) && !starts_with(name, ".text.") &&
	       !starts_with(name, ".rodata.") && !starts_with(name, ".data.") &&
	       !starts_with(name, ".gcc_except_table");
}

// The linker defines __start_NAME and __stop_NAME for a section whose name is an identifier in C.
static bool is_kept(const struct image_section *section, const struct section_header *header)
{
	if (header->sh_flags & SECTION_IS_RETAINED && !starts_with(section->shown.name, ".text") &&
	    !starts_with(section->shown.name, ".rodata") &&
	    !starts_with(section->shown.name, ".data"))
		return true;
	return section->is_program_data && !strchr(section->shown.name, '.');
}

static struct osd_error *add_tables(struct elf_file *file, size_t index)
{
	const struct image *image = &file->image;
	const struct image_section *section = &image->sections.items[index];
	const struct range *range = image_range_at(image, section->address);
	if (!section->bytes || !range || image_section_at(image, section->address) != section)
		return NULL;
	bool has_vectors = is_named_for_vectors(section->shown.name);
	if (!has_vectors && !is_kept(section, &file->headers[index]))
		return starts_cortex_m_vectors(file, section) ? add_vectors(file, range) : NULL;
	for (; range && range->address - section->address < section->shown.size;
	     range = image_range_after(image, range->address))
		TRY(has_vectors ? add_vectors(file, range)
				: add_root(file, EDGE_KEPT, range->address));
	return NULL;
}

struct osd_error *elf_add_roots(struct image *image)
{
	struct elf_file *file = image->reader;
	for (size_t i = 1; i < file->header_count; i++)
		TRY(add_tables(file, i));
	if (image->is_relocatable)
		return NULL;
	// A library that has no entry point states 0, where firmware may well start.
	if (file->header.e_entry || file->header.e_type == ET_EXEC)
		TRY(add_root(file, EDGE_ENTRY, file->header.e_entry));
	TRY(add_exports(file));
	return add_init_and_fini(file);
}
