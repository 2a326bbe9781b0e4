#include "debug/line_tables.h"

#include <dwarf.h>
#include <gelf.h>

// Like libdw, it takes the first of that name that has contents.
static struct cursor section_named(Elf *elf, const char *wanted)
{
	size_t names;
	if (elf_getshdrstrndx(elf, &names))
		return (struct cursor){ 0 };
	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
		GElf_Shdr header;
		const char *name = gelf_getshdr(section, &header)
					   ? elf_strptr(elf, names, header.sh_name)
					   : NULL;
		const Elf_Data *data =
			compare_strings(name, wanted) ? NULL : elf_getdata(section, NULL);
		if (data && data->d_buf && data->d_size)
			return cursor_over(data->d_buf, data->d_size);
	}
	return (struct cursor){ 0 };
}

void line_tables_open(Dwarf *dwarf, struct line_tables *tables)
{
	Elf *elf = dwarf_getelf(dwarf);
	GElf_Ehdr header;
	if (!elf || !gelf_getehdr(elf, &header))
		return;
	tables->sections = (struct line_sections){
		.lines = section_named(elf, ".debug_line"),
		.line_strings = up_to_last_nul(section_named(elf, ".debug_line_str")),
		.strings = up_to_last_nul(section_named(elf, ".debug_str")),
	};
	tables->sections.lines.big_endian = header.e_ident[EI_DATA] == ELFDATA2MSB;
	tables->unread_size = tables->sections.lines.size;
}

void line_tables_free(struct line_tables *tables)
{
	FOR_EACH (table, &tables->read) {
		free((*table)->files.items);
		free((*table)->rows.items);
		free(*table);
	}
	free(tables->read.items);
	table_free(&tables->by_offset);
}

static struct osd_error *read_table(struct line_tables *tables, Dwarf_Die *unit, uint64_t offset,
				    uint64_t real_end_at_zero, struct line_table *table)
{
	// Tables that overlap are damaged, and each could take as long as the whole section.
	size_t size = line_table_size(&tables->sections, offset);
	if (size > tables->unread_size)
		return NULL;
	tables->unread_size -= size;
	Dwarf_Attribute attribute;
	const char *directory = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));
	struct line_program program;
	TRY(line_header_read(&tables->sections, offset, directory, &table->files, &program));
	return line_rows_read(program, real_end_at_zero, &table->rows);
}

struct osd_error *line_table_of(struct line_tables *tables, Dwarf_Die *unit,
				uint64_t real_end_at_zero, struct line_table **table)
{
	Dwarf_Attribute attribute;
	Dwarf_Word offset;
	*table = &tables->empty;
	if (dwarf_formudata(dwarf_attr(unit, DW_AT_stmt_list, &attribute), &offset))
		return NULL;
	uint32_t *number = table_insert(&tables->by_offset, offset);
	TRY_ALLOC(number);
	if (*number == NO_INDEX) {
		TRY_ALLOC(VECTOR_RESERVE(&tables->read, 1));
		struct line_table *added = new_array(1, sizeof(*added));
		TRY_ALLOC(added);
		*number = (uint32_t)tables->read.count;
		tables->read.items[tables->read.count++] = added;
		TRY(read_table(tables, unit, offset, real_end_at_zero, added));
	}
	*table = tables->read.items[*number];
	return NULL;
}
