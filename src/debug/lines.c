#include "debug/lines.h"

#include "base/sort.h"

static struct osd_error *read_table(struct debug_info *info, struct debug_unit *unit)
{
	return unit->lines ? NULL
			   : line_table_of(&info->lines, &unit->skeleton, unit->real_end_at_zero,
					   &unit->lines);
}

// Each file's path is a copy, so one vast directory could otherwise fill the memory.
static bool is_too_long(const char *path)
{
	const size_t longest = 4096;
	return path && strnlen(path, longest + 1) > longest;
}

struct osd_error *debug_file_numbered(struct debug_info *info, struct debug_unit *unit,
				      uint64_t number, const char **path)
{
	*path = NULL;
	TRY(read_table(info, unit));
	if (number >= unit->lines->files.count)
		return NULL;
	struct line_file *file = &unit->lines->files.items[number];
	if (!file->path && file->name && !is_too_long(file->directory) &&
	    !is_too_long(file->name)) {
		const char *whole =
			file->directory && file->name[0] != '/'
				? arena_printf(info->arena, "%s/%s", file->directory, file->name)
				: arena_strdup(info->arena, file->name);
		TRY_ALLOC(whole);
		file->path = debug_relative_path(&unit->skeleton, whole);
	}
	*path = file->path;
	return NULL;
}

static size_t rows_up_to(const line_row_list *rows, uint64_t address)
{
	return count_at_most(rows->items, rows->count, sizeof(struct line_row), address);
}

static size_t rows_before(const line_row_list *rows, uint64_t address)
{
	return address ? rows_up_to(rows, address - 1) : 0;
}

static struct osd_error *read_row(struct debug_info *info, struct debug_unit *unit,
				  const struct line_row *row, struct source_place *place)
{
	*place = (struct source_place){ 0 };
	if (row->line)
		TRY(debug_file_numbered(info, unit, row->file, &place->file));
	place->line = place->file ? row->line : 0;
	return NULL;
}

// After a tail call, or a call that does not return, GCC writes one more row to say where variables
// are. With no padding between them, that row has the address of the next function. It never begins
// a statement, and the row that opens a function always does.
static size_t opening_row(const line_row_list *rows, uint64_t address)
{
	size_t i = rows_before(rows, address);
	while (i < rows->count && rows->items[i].address == address &&
	       !rows->items[i].begins_statement)
		i++;
	return i;
}

struct osd_error *debug_first_line(struct debug_info *info, uint64_t address,
				   struct source_place *place)
{
	struct debug_unit *unit = debug_unit_at(info, address);
	if (!unit)
		return NULL;
	TRY(read_table(info, unit));
	const line_row_list *rows = &unit->lines->rows;
	for (size_t i = opening_row(rows, address);
	     i < rows->count && rows->items[i].address == address; i++) {
		struct source_place found;
		TRY(read_row(info, unit, &rows->items[i], &found));
		if (found.line && rows->items[i].begins_statement) {
			*place = found;
			break;
		}
	}
	return NULL;
}

struct osd_error *debug_first_line_in(struct debug_info *info, struct debug_unit *unit,
				      uint64_t start, uint64_t end, uint32_t unwanted_line,
				      struct source_place *place)
{
	*place = (struct source_place){ 0 };
	TRY(read_table(info, unit));
	const line_row_list *rows = &unit->lines->rows;
	for (size_t i = opening_row(rows, start);
	     i < rows->count && rows->items[i].address < end && !place->line; i++) {
		if (i + 1 < rows->count && rows->items[i + 1].address == rows->items[i].address)
			continue; // it covers no bytes
		struct source_place found;
		TRY(read_row(info, unit, &rows->items[i], &found));
		if (found.line != unwanted_line)
			*place = found;
	}
	return NULL;
}

struct osd_error *debug_line_at(struct debug_info *info, struct debug_unit *unit, uint64_t address,
				struct source_place *place, uint64_t *end)
{
	*place = (struct source_place){ 0 };
	TRY(read_table(info, unit));
	const line_row_list *rows = &unit->lines->rows;
	size_t next = rows_up_to(rows, address);
	if (next < rows->count)
		*end = MIN(*end, rows->items[next].address);
	// Of several rows at one address, all but the last cover no bytes.
	return next ? read_row(info, unit, &rows->items[next - 1], place) : NULL;
}
