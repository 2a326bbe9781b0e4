#include "report/html/writer.h"

#include "report/escape.h"

void page_writer_free(struct page_writer *writer)
{
	text_free(&writer->text);
	text_free(&writer->printable);
	text_free(&writer->label);
}

struct osd_error *page_writer_check(const struct page_writer *writer)
{
	TRY_ALLOC(!writer->text.failed && !writer->printable.failed && !writer->label.failed);
	return NULL;
}

static void start_value(struct page_writer *writer)
{
	text_add(&writer->text, writer->needs_comma ? "," : "");
	writer->needs_comma = true;
}

void page_begin(struct page_writer *writer, const char *syntax)
{
	start_value(writer);
	text_add(&writer->text, syntax);
	writer->needs_comma = false;
}

void page_end(struct page_writer *writer, const char *brackets)
{
	text_add(&writer->text, brackets);
	writer->needs_comma = true;
}

void page_printable(struct page_writer *writer, const char *printable)
{
	page_begin(writer, "\"");
	for (const char *rest = printable; *rest; rest++) {
		size_t plain = strcspn(rest, writer->is_in_markup ? "\"\\<" : "\"\\");
		text_add_bytes(&writer->text, rest, plain);
		rest += plain;
		if (!*rest)
			break;
		text_add(&writer->text, *rest == '<' ? "\\u003c" : *rest == '"' ? "\\\"" : "\\\\");
	}
	page_end(writer, "\"");
}

void page_string(struct page_writer *writer, const char *string)
{
	if (!string) {
		page_figure(writer, UNKNOWN);
		return;
	}
	writer->printable.length = 0;
	add_printable(&writer->printable, string);
	page_printable(writer, text_string(&writer->printable));
}

void page_figure(struct page_writer *writer, uint64_t figure)
{
	start_value(writer);
	if (figure == UNKNOWN)
		text_add(&writer->text, "null");
	else
		text_add_number(&writer->text, figure, 10);
}

void page_change(struct page_writer *writer, int64_t change)
{
	page_begin(writer, change < 0 ? "-" : "");
	page_figure(writer, (uint64_t)llabs(change));
}

void page_sides(struct page_writer *writer, const uint64_t figures[SIDES])
{
	for (enum side side = first_side_of(writer->page); side < SIDES; side++)
		page_figure(writer, figures[side]);
}
