#include "report/escape.h"

enum escaping {
	ESCAPE_INVALID,
	ESCAPE_BACKSLASH,
	ESCAPE_CONTROLS
};

static bool continues_character(char byte)
{
	return (byte & 0xc0) == 0x80;
}

// The length of the UTF-8 character at text, or 0 if there is none.
static size_t decode(const char *text, uint32_t *code)
{
	static const uint32_t smallest[] = { 0, 0, 0x80, 0x800, 0x10000 };
	uint8_t first = (uint8_t)*text;
	size_t length = first < 0x80   ? 1
			: first < 0xc0 ? 0
			: first < 0xe0 ? 2
			: first < 0xf0 ? 3
			: first < 0xf8 ? 4
				       : 0;
	*code = length == 1 ? first : first & (0x7fU >> length);
	for (size_t i = 1; i < length; i++) {
		if (!continues_character(text[i]))
			return 0;
		*code = *code << 6 | ((uint8_t)text[i] & 0x3f);
	}
	bool is_surrogate = *code >= 0xd800 && *code <= 0xdfff;
	return *code < smallest[length] || *code > 0x10ffff || is_surrogate ? 0 : length;
}

static bool is_control(uint32_t code)
{
	return code < ' ' || (code >= 0x7f && code <= 0x9f) || (code >= 0x2028 && code <= 0x202e) ||
	       (code >= 0x2066 && code <= 0x2069);
}

static void add_escaped(struct text *out, const char *name, enum escaping escaping)
{
	while (*name) {
		const char *plain = name;
		while ((uint8_t)(*name - ' ') < 0x7f - ' ' && *name != '\\')
			name++;
		text_add_span(out, span_between(plain, name));
		if (!*name)
			return;
		uint32_t code;
		size_t length = decode(name, &code);
		if (!length || (escaping == ESCAPE_BACKSLASH && code == '\\') ||
		    (escaping == ESCAPE_CONTROLS && is_control(code))) {
			text_printf(out, "\\x%02x", (uint8_t)*name++);
		} else {
			text_add_bytes(out, name, length);
			name += length;
		}
	}
}

void add_printable(struct text *out, const char *name)
{
	add_escaped(out, name, ESCAPE_CONTROLS);
}

void add_utf8(struct text *out, const char *name)
{
	add_escaped(out, name, ESCAPE_INVALID);
}

void add_reversible_utf8(struct text *out, const char *name)
{
	add_escaped(out, name, ESCAPE_BACKSLASH);
}

static bool is_alphanumeric(char c)
{
	return is_digit(c) || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
}

// Inside <code>, hosts make no links of @names, #numbers or :emoji:, but Markdown still applies.
void add_markdown(struct text *out, struct span printable)
{
	text_add(out, "<code>");
	for (size_t i = 0; i < printable.length; i++) {
		char c = printable.start[i];
		// Between two letters an underscore starts no emphasis.
		bool is_inside_word = i && i + 1 < printable.length &&
				      is_alphanumeric(printable.start[i - 1]) &&
				      is_alphanumeric(printable.start[i + 1]);
		if (c == '<' || c == '>' || c == '&')
			text_add(out, c == '<' ? "&lt;" : c == '>' ? "&gt;" : "&amp;");
		else if (strchr("\\`*[]|~$", c) || (c == '_' && !is_inside_word))
			text_printf(out, "&#%d;", c);
		else
			text_add_bytes(out, &c, 1);
	}
	text_add(out, "</code>");
}

void add_csv_field(struct text *out, const char *printable)
{
	const char *first = printable + strspn(printable, " ");
	bool is_formula = *first && strchr("=+-@", *first);
	bool needs_quotes = is_formula || strpbrk(printable, ",\";");
	text_add(out, needs_quotes ? "\"" : "");
	text_add(out, is_formula ? "'" : "");
	for (const char *c = printable; *c; c++)
		text_add_bytes(out, *c == '"' ? "\"\"" : c, *c == '"' ? 2 : 1);
	text_add(out, needs_quotes ? "\"" : "");
}

size_t text_width(struct span printable)
{
	size_t width = 0;
	for (size_t i = 0; i < printable.length; i++)
		width += !continues_character(printable.start[i]);
	return width;
}

// Where the character with this index starts.
static const char *character_at(struct span text, size_t index)
{
	const char *next = text.start;
	for (; next < span_end(text) && (continues_character(*next) || index-- > 0); next++)
		continue;
	return next;
}

void add_shortened(struct text *out, struct span printable, size_t width)
{
	size_t full = text_width(printable), dots = strlen("...");
	if (full <= width || width <= dots) {
		text_add_span(out, printable);
		return;
	}
	size_t tail = (width - dots) / 2;
	text_add_span(out,
		      span_between(printable.start, character_at(printable, width - dots - tail)));
	text_add(out, "...");
	text_add_span(out, span_between(character_at(printable, full - tail), span_end(printable)));
}
