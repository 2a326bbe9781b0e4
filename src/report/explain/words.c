#include "report/explain/words.h"

#include <inttypes.h>

#include "diff/short_names.h"
#include "names/scope.h"
#include "report/escape.h"

static void add_grouped(struct text *out, const char *sign, uint64_t number, int width)
{
	char digits[sizeof("18446744073709551615")];
	int count = snprintf(digits, sizeof(digits), "%" PRIu64, number);
	text_printf(out, "%*s", MAX(width - count - (count - 1) / 3, 0), sign);
	for (int i = 0; i < count; i++)
		text_printf(out, "%s%c", i && (count - i) % 3 == 0 ? "," : "", digits[i]);
}

void add_count(struct text *out, uint64_t count, int width)
{
	add_grouped(out, "", count, width);
}

void add_change(struct text *out, int64_t change, int width)
{
	add_grouped(out, change > 0 ? "+" : change < 0 ? "-" : "", (uint64_t)llabs(change), width);
}

// Words such as "vtable for" stay, and a return type goes. A string's name has a quote.
static void add_without_arguments(struct text *out, struct span name)
{
	struct span qualified = qualified_name(name);
	bool has_parameters = qualified.length && span_end(qualified) < span_end(name) &&
			      *span_end(qualified) == '(' && !memchr(name.start, '"', name.length);
	add_folded_name(has_parameters ? span_between(qualified.start, span_end(name)) : name, 0,
			out);
}

void add_brief_name(struct text *out, const char *name, enum style style)
{
	if (style != STYLE_HUMAN && style != STYLE_MARKDOWN) {
		text_add(out, name);
		return;
	}
	AUTO(text_free) struct text bare = { 0 }, printable = { 0 }, shortened = { 0 };
	if (text_width(span_of(name)) > LONGEST_IN_SENTENCE)
		add_without_arguments(&bare, span_of(name));
	add_printable(&printable, bare.length ? text_string(&bare) : name);
	add_shortened(&shortened, text_span(&printable), LONGEST_IN_SENTENCE);
	(style == STYLE_MARKDOWN ? add_markdown : text_add_span)(out, text_span(&shortened));
	out->failed |= bare.failed || printable.failed || shortened.failed;
}

void add_place(struct text *out, struct source_place place, enum style style)
{
	AUTO(text_free) struct text both = { 0 };
	text_printf(&both, "%s:%u", place.file ? base_name(place.file) : "line", place.line);
	add_brief_name(out, text_string(&both), style);
	out->failed |= both.failed;
}

const char *words_for_step(enum edge_kind kind, bool is_first)
{
	switch (kind) {
	case EDGE_CALL:
	case EDGE_TAIL_CALL:
		return "calls ";
	case EDGE_POINTER:
		return "points to ";
	case EDGE_ENTRY:
		return " is the entry point";
	case EDGE_EXPORT:
		return " is exported";
	case EDGE_STARTUP:
		return " runs at start-up or exit";
	case EDGE_VECTOR:
		return " is, or is in, the vector table";
	default:
		return is_first ? " is kept by the linker" : "uses ";
	}
}

const char *words_for_unreached(const struct build *build)
{
	bool sees_all = !why_rows_are_missing(&build->gaps);
	FOR_EACH (unit, &build->units)
		sees_all &= unit->tells_calls || unit->is_relocatable;
	return sees_all ? "Nothing reaches it."
			: "No path to it is seen, but not all references are known.";
}
