// Runs the program of a line table (DWARF 5, 6.2.5).
//
// libdw could, but it sorts all rows together. That mixes those of code that the linker dropped
// with those of the real code at the same addresses. It also took a third of the time of `explain`
// on a Linux kernel.
#pragma once

#include "debug/line_header.h"

// It holds from its address up to that of the next row.
struct line_row {
	uint64_t address; // first, as the key for count_at_most
	uint32_t file;
	uint32_t line : 31; // 0 if the code is from no line, or no code follows
	bool begins_statement : 1;
};

typedef VECTOR(struct line_row) line_row_list;

// Fills in an empty list, in the order of addresses. real_end_at_zero is where the table's own code
// at address 0 ends, or 0 if it has none there.
struct osd_error *line_rows_read(struct line_program program, uint64_t real_end_at_zero,
				 line_row_list *rows);
