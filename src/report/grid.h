// A table that can be written for a terminal, as CSV or as Markdown. Cells are added row by row.
// If memory runs out, writing reports it.
#pragma once

#include "base/text.h"
#include "base/vector.h"
#include "report/report.h"

enum tone {
	TONE_PLAIN,
	TONE_BAD,
	TONE_GOOD,
	TONE_CAUTION
};

enum column_kind {
	COLUMN_NUMBER, // set to the right
	COLUMN_WORD,   // our own words
	COLUMN_NAME,   // text from an input, which may be long
	COLUMN_PROSE,  // our own sentence, in the last column; on a terminal it wraps
};

struct cell {
	const char *text; // printable; NULL for a figure that is unknown
	enum tone tone;
	unsigned indent;
};

// A zeroed grid with its style set is empty.
struct grid {
	enum style style; // numbers are bare in CSV
	struct arena arena;
	VECTOR(enum column_kind) columns;
	VECTOR(struct cell) cells; // the titles first
	struct text scratch;
	struct cell discarded; // stands in for a cell that there was no memory for
};

void grid_free(struct grid *grid);
// All columns are declared before the first cell.
void grid_column(struct grid *grid, const char *title, enum column_kind kind);
// Gives the cell, for its tone and indent; it holds until the next is added.
struct cell *grid_text(struct grid *grid, const char *text);
PRINTF_LIKE(2, 3) struct cell *grid_printf(struct grid *grid, const char *format, ...);
// UINT64_MAX is unknown.
void grid_figure(struct grid *grid, uint64_t value);
// Signed, and toned as growth is bad.
void grid_change(struct grid *grid, bool is_known, int64_t change);
// part as a percentage of whole.
void grid_share(struct grid *grid, uint64_t part, uint64_t whole);

// Writes the grid in the report's style, which is human, CSV or Markdown.
struct osd_error *grid_write(struct grid *grid, const struct report *report);
// Appends a Markdown table, leaving out the rows that would take out past limit bytes, and says so.
void grid_add_markdown(struct grid *grid, struct text *out, size_t limit);

// The terminal's code that starts a tone, and the one that ends it. Empty without colour.
const char *tone_start(const struct report *report, enum tone tone);
const char *tone_end(const struct report *report, enum tone tone);
