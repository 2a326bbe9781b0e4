// What every writer is given. Writers leave write errors in the stream, for the caller to check.
#pragma once

#include <stdio.h>

#include "base/error.h"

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
