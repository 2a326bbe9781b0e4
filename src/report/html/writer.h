// Writes a page's JSON. That is a few very long arrays, which are written directly: jansson cannot
// escape "<". If memory runs out, page_writer_check reports it.
#pragma once

#include "report/html/contents.h"

// Set the first two fields, and leave the rest zero.
struct page_writer {
	const struct page *page;
	bool is_in_markup; // the text will not be packed, and so must have no "<"
	struct text text, printable;
	struct text label; // working space for the caller
	bool needs_comma;
};

void page_writer_free(struct page_writer *writer);
struct osd_error *page_writer_check(const struct page_writer *writer);

// syntax is any keys and brackets that come before a value.
void page_begin(struct page_writer *writer, const char *syntax);
void page_end(struct page_writer *writer, const char *brackets);
// NULL is null.
void page_string(struct page_writer *writer, const char *string);
// The same for text that is printable already.
void page_printable(struct page_writer *writer, const char *printable);
// UNKNOWN is null.
void page_figure(struct page_writer *writer, uint64_t figure);
void page_change(struct page_writer *writer, int64_t change);
// One figure for each build of the page.
void page_sides(struct page_writer *writer, const uint64_t figures[SIDES]);
