// The header of a line table, which lists its files (DWARF 5, 6.2.4). Versions 2 to 5 are read.
#pragma once

#include "base/cursor.h"
#include "base/error.h"
#include "base/vector.h"

// The last two are tables of strings, cut after their last NUL.
struct line_sections {
	struct cursor lines, line_strings, strings;
};

struct line_file {
	const char *directory; // NULL if unknown
	const char *name;      // NULL if unknown
	const char *path;      // for the header's user; starts as NULL
};

typedef VECTOR(struct line_file) line_file_list;

// What is needed to run the program that follows the header.
struct line_program {
	struct cursor opcodes;
	const uint8_t *operand_counts; // of the standard opcodes, from 1 on
	uint8_t instruction_size, operations_per_instruction;
	int8_t line_base;
	uint8_t line_range, opcode_base;
	bool starts_as_statement;
};

// Reads the header at an offset in the section of lines. directory is that of the compilation, or
// NULL. Adds the files to an empty list, at the numbers by which they go. Their strings are the
// sections' own. A header that cannot be read gives no files and no opcodes.
struct osd_error *line_header_read(const struct line_sections *sections, uint64_t offset,
				   const char *directory, line_file_list *files,
				   struct line_program *program);
// How many bytes the table at an offset has, or 0 if it is not whole.
size_t line_table_size(const struct line_sections *sections, uint64_t offset);
