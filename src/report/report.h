// What every writer is given. Writers leave write errors in the stream, for the caller to check.
#pragma once

#include <stdio.h>

#include "base/error.h"
#include "base/text.h"

enum style {
	STYLE_HUMAN,
	STYLE_JSON,
	STYLE_CSV,
	STYLE_MARKDOWN,
	STYLE_HTML,
	STYLES
};

struct report {
	FILE *out;
	enum style style;
	bool pretty;
	bool color;
	size_t width; // of the terminal, to which tables shorten names; 0 for no limit
};

// Writes a text, and empties it.
struct osd_error *flush_text(struct text *text, FILE *out);
// The same, but only once enough has gathered to be worth a write.
struct osd_error *flush_if_full(struct text *text, FILE *out);
