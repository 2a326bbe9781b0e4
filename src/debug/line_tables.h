// The line tables of a file, each of which is read when it is first asked for.
#pragma once

#include <elfutils/libdw.h>

#include "base/table.h"
#include "debug/line_rows.h"

struct line_table {
	line_file_list files;
	line_row_list rows;
};

struct line_tables {
	struct line_sections sections;
	size_t unread_size; // of the section of lines
	VECTOR(struct line_table *) read;
	struct table by_offset; // leads into read
	struct line_table empty;
};

// Fills in a zeroed struct. Nothing that libdw is given has compressed sections.
void line_tables_open(Dwarf *dwarf, struct line_tables *tables);
void line_tables_free(struct line_tables *tables);
// A unit's table, which is empty if it has none. For real_end_at_zero, see line_rows_read.
struct osd_error *line_table_of(struct line_tables *tables, Dwarf_Die *unit,
				uint64_t real_end_at_zero, struct line_table **table);
