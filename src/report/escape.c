#include "report/escape.h"

#include "base/utf8.h"

// What becomes \xNN. Bytes that are not UTF-8 always do.
enum escaping {
	ESCAPE_INVALID,	  // only those
	ESCAPE_BACKSLASH, // and backslashes
	ESCAPE_CONTROLS	  // and control characters
};

static bool is_control(uint32_t code)
{
	bool is_terminal_control = code < ' ' || (code >= 0x7f && code <= 0x9f); // C0, DEL and C1
	bool breaks_line = code == 0x2028 || code == 0x2029;	    // line and paragraph separators
	bool sets_direction = (code >= 0x202a && code <= 0x202e) || // embeddings and overrides
			      (code >= 0x2066 && code <= 0x2069);   // isolates
	return is_terminal_control || breaks_line || sets_direction;
}

static bool is_never_escaped(char c)
{
	return (c >= ' ') & (c <= '~') & (c != '\\');
}

enum {
	BLOCK_SIZE = 16
};

// With a fixed length and no early exit, compilers test all the bytes at once.
static bool is_plain_block(const char *block)
{
	uint8_t escaped = 0;
	for (size_t i = 0; i < BLOCK_SIZE; i++)
		escaped |= !is_never_escaped(block[i]);
	return !escaped;
}

static const char *skip_plain(const char *next, const char *end)
{
	while (end - next >= BLOCK_SIZE && is_plain_block(next))
		next += BLOCK_SIZE;
	while (next < end && is_never_escaped(*next))
		next++;
	return next;
}

bool is_plain_json(struct span text)
{
	return skip_plain(text.start, span_end(text)) == span_end(text) &&
	       !memchr(text.start, '"', text.length);
}

static void add_escaped(struct text *out, const char *name, enum escaping escaping)
{
	const char *end = name + strlen(name);
	while (*name) {
		const char *plain = name;
		name = skip_plain(name, end);
		text_add_span(out, span_between(plain, name));
		if (!*name)
			return;
		uint32_t code;
		size_t length = utf8_decode(name, SIZE_MAX, &code);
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
	return is_digit(c) || is_letter(c);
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
		if (c == '<')
			text_add(out, "&lt;");
		else if (c == '>')
			text_add(out, "&gt;");
		else if (c == '&')
			text_add(out, "&amp;");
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
	for (const char *c = printable; *c; c++) {
		text_add_bytes(out, c, 1);
		if (*c == '"') // a quote is doubled
			text_add(out, "\"");
	}
	text_add(out, needs_quotes ? "\"" : "");
}

size_t text_width(struct span printable)
{
	size_t width = 0;
	for (size_t i = 0; i < printable.length; i++)
		width += !utf8_continues(printable.start[i]);
	return width;
}

// Where the character with this index starts.
static const char *character_at(struct span text, size_t index)
{
	size_t passed = 0;
	for (const char *next = text.start; next < span_end(text); next++) {
		if (utf8_continues(*next))
			continue;
		if (passed == index)
			return next;
		passed++;
	}
	return span_end(text);
}

void add_shortened(struct text *out, struct span printable, size_t width)
{
	size_t full = text_width(printable), dots = strlen("...");
	if (full <= width || width <= dots) {
		text_add_span(out, printable);
		return;
	}
	size_t tail = (width - dots) / 2, head = width - dots - tail;
	text_add_span(out, span_between(printable.start, character_at(printable, head)));
	text_add(out, "...");
	text_add_span(out, span_between(character_at(printable, full - tail), span_end(printable)));
}
