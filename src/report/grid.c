#include "report/grid.h"

#include <inttypes.h>
#include <stdarg.h>

#include "report/escape.h"

enum {
	GAP = 2,	     // spaces between columns
	NARROWEST_NAME = 12, // names are not shortened below this, even if the table then wraps
	LONGEST_MARKDOWN_NAME = 160,
	ROOM_FOR_CUT_NOTE = 100, // for the sentence that says how many rows were left out
};

void grid_free(struct grid *grid)
{
	free(grid->columns.items);
	free(grid->cells.items);
	text_free(&grid->scratch);
	arena_free(&grid->arena);
}

void grid_column(struct grid *grid, const char *title, enum column_kind kind)
{
	grid->scratch.failed |= !VECTOR_PUSH(&grid->columns, kind);
	grid_text(grid, title);
}

struct cell *grid_text(struct grid *grid, const char *text)
{
	grid->scratch.length = 0;
	add_printable(&grid->scratch, text ? text : "");
	struct cell cell = { text ? text_keep(&grid->scratch, &grid->arena) : NULL, TONE_PLAIN, 0 };
	grid->scratch.failed |= (text && !cell.text) || !VECTOR_PUSH(&grid->cells, cell);
	return grid->scratch.failed ? &grid->discarded : &grid->cells.items[grid->cells.count - 1];
}

struct cell *grid_printf(struct grid *grid, const char *format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	char *formatted;
	AUTO_FREE char *text = vasprintf(&formatted, format, arguments) < 0 ? NULL : formatted;
	va_end(arguments);
	grid->scratch.failed |= !text;
	return grid_text(grid, text);
}

void grid_figure(struct grid *grid, uint64_t value)
{
	if (value == UINT64_MAX)
		grid_text(grid, NULL);
	else
		grid_printf(grid, "%" PRIu64, value);
}

void grid_change(struct grid *grid, bool is_known, int64_t change)
{
	if (!is_known) {
		grid_text(grid, NULL);
		return;
	}
	const char *sign = change > 0 && grid->style != STYLE_CSV ? "+" : "";
	struct cell *cell = grid_printf(grid, "%s%" PRId64, sign, change);
	if (change)
		cell->tone = change > 0 ? TONE_BAD : TONE_GOOD;
}

void grid_share(struct grid *grid, uint64_t part, uint64_t whole)
{
	if (part == UINT64_MAX || whole == UINT64_MAX || !whole)
		grid_text(grid, NULL);
	else
		grid_printf(grid, "%.2f%s", 100 * (double)part / (double)whole,
			    grid->style == STYLE_CSV ? "" : "%");
}

const char *tone_start(const struct report *report, enum tone tone)
{
	static const char *const codes[] = {
		[TONE_PLAIN] = "",
		[TONE_BAD] = "\033[31m",     // red
		[TONE_GOOD] = "\033[32m",    // green
		[TONE_CAUTION] = "\033[33m", // yellow
	};
	return report->color ? codes[tone] : "";
}

const char *tone_end(const struct report *report, enum tone tone)
{
	return report->color && tone != TONE_PLAIN ? "\033[0m" : "";
}

static struct span cell_text(const struct cell *cell)
{
	return span_of(cell->text ? cell->text : "-");
}

static bool can_shrink(enum column_kind kind)
{
	return kind == COLUMN_NAME || kind == COLUMN_PROSE;
}

// Each column is as wide as its widest cell. The widest column of names or prose then gives up one
// character at a time until the table fits the terminal, whose width is 0 if there is none.
static void choose_widths(const struct grid *grid, size_t terminal, size_t *widths)
{
	size_t count = grid->columns.count, total = 0;
	for (size_t i = 0; i < grid->cells.count; i++) {
		size_t width =
			text_width(cell_text(&grid->cells.items[i])) + grid->cells.items[i].indent;
		widths[i % count] = MAX(widths[i % count], width);
	}
	for (size_t column = 0; column < count; column++)
		total += widths[column] + (column ? GAP : 0);
	for (; terminal && total > terminal; total--) {
		size_t *widest = NULL;
		for (size_t column = 0; column < count; column++)
			if (can_shrink(grid->columns.items[column]) &&
			    widths[column] > (widest ? *widest : NARROWEST_NAME))
				widest = &widths[column];
		if (!widest)
			break;
		--*widest;
	}
}

// Breaks ASCII text at blanks into lines of this width, which go on after a margin. A longer word,
// such as a flag, stays whole, and moves left to end where the lines do.
static void add_wrapped(struct text *out, struct span prose, size_t margin, size_t width)
{
	size_t used = 0;
	for (struct span word = span_word(&prose); word.length; word = span_word(&prose)) {
		if (used && used + 1 + word.length > width) {
			size_t excess = word.length > width ? word.length - width : 0;
			text_printf(out, "\n%*s", (int)(margin - MIN(margin, excess)), "");
			used = 0;
		} else if (used) {
			text_add(out, " ");
			used++;
		}
		text_add_span(out, word);
		used += word.length;
	}
}

static void add_aligned_row(const struct grid *grid, const struct cell *cells, const size_t *widths,
			    const struct report *report, struct text *line)
{
	size_t pending = 0; // spaces that are written only if something follows
	size_t margin = 0;  // where the column starts
	for (size_t column = 0; column < grid->columns.count; column++) {
		const struct cell *cell = &cells[column];
		size_t room = widths[column] - cell->indent;
		size_t width = MIN(text_width(cell_text(cell)), room);
		bool is_number = grid->columns.items[column] == COLUMN_NUMBER;
		pending += cell->indent + (is_number ? room - width : 0);
		if (width) {
			text_printf(line, "%*s%s", (int)pending, "",
				    tone_start(report, cell->tone));
			if (grid->columns.items[column] == COLUMN_PROSE)
				add_wrapped(line, cell_text(cell), margin, room);
			else
				add_shortened(line, cell_text(cell), room);
			text_add(line, tone_end(report, cell->tone));
			pending = 0;
		}
		pending += GAP + (is_number ? 0 : room - width);
		margin += widths[column] + GAP;
	}
	text_add(line, "\n");
}

static bool is_title_row(const struct grid *grid, const struct cell *cells)
{
	return cells == grid->cells.items;
}

static void add_csv_row(const struct grid *grid, const struct cell *cells, struct text *line)
{
	for (size_t column = 0; column < grid->columns.count; column++) {
		const char *text = cells[column].text ? cells[column].text : "";
		text_add(line, column ? "," : "");
		if (grid->columns.items[column] == COLUMN_NUMBER && !is_title_row(grid, cells))
			text_add(line, text);
		else
			add_csv_field(line, text);
	}
	text_add(line, "\n");
}

static void add_markdown_row(struct grid *grid, const struct cell *cells, struct text *out)
{
	for (size_t column = 0; column < grid->columns.count; column++) {
		const struct cell *cell = &cells[column];
		text_add(out, "| ");
		for (unsigned i = 0; i < cell->indent; i++)
			text_add(out, "&ensp;");
		grid->scratch.length = 0;
		add_shortened(&grid->scratch, cell_text(cell), LONGEST_MARKDOWN_NAME);
		if (grid->columns.items[column] == COLUMN_NAME && !is_title_row(grid, cells) &&
		    grid->scratch.length)
			add_markdown(out, text_span(&grid->scratch));
		else
			text_add_span(out, text_span(&grid->scratch));
		text_add(out, " ");
	}
	text_add(out, "|\n");
}

// The row under the titles, which sets each column to the left or the right.
static void add_markdown_alignments(const struct grid *grid, struct text *out)
{
	FOR_EACH (kind, &grid->columns)
		text_add(out, *kind == COLUMN_NUMBER ? "|--:" : "|:--");
	text_add(out, "|\n");
}

void grid_add_markdown(struct grid *grid, struct text *out, size_t limit)
{
	size_t count = grid->columns.count;
	out->failed |= grid->scratch.failed;
	for (size_t first = 0; first < grid->cells.count && !out->failed; first += count) {
		size_t before = out->length;
		add_markdown_row(grid, grid->cells.items + first, out);
		if (first == 0) {
			add_markdown_alignments(grid, out);
		} else if (out->length + ROOM_FOR_CUT_NOTE > limit) {
			out->length = before;
			text_printf(out,
				    "\n%zu more rows were left out, to keep this short enough to "
				    "post.\n",
				    (grid->cells.count - first) / count);
			break;
		}
	}
	out->failed |= grid->scratch.failed;
}

struct osd_error *grid_write(struct grid *grid, const struct report *report)
{
	AUTO(text_free) struct text text = { 0 };
	AUTO_FREE size_t *widths = new_array(grid->columns.count, sizeof(*widths));
	TRY_ALLOC(widths && !grid->scratch.failed);
	if (report->style == STYLE_MARKDOWN) {
		grid_add_markdown(grid, &text, SIZE_MAX);
		return flush_text(&text, report->out);
	}
	if (report->style != STYLE_CSV)
		choose_widths(grid, report->width, widths);
	for (size_t first = 0; first < grid->cells.count; first += grid->columns.count) {
		if (report->style == STYLE_CSV)
			add_csv_row(grid, grid->cells.items + first, &text);
		else
			add_aligned_row(grid, grid->cells.items + first, widths, report, &text);
		TRY(flush_if_full(&text, report->out));
	}
	return flush_text(&text, report->out);
}
