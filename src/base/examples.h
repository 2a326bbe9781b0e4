// The first few of the things that a message is about, as in "f, g, h, ...".
#pragma once

#include "base/text.h"

// In a warning about an input, the examples come last, after these words.
#define BEFORE_EXAMPLES "; this concerns "

enum {
	MOST_EXAMPLES = 3
};

// A zeroed one has none.
struct examples {
	struct text text;
	size_t count; // of all the things, named or not
};

static inline void examples_free(struct examples *examples)
{
	text_free(&examples->text);
}

// Counts one more. True if it is among the first few; the caller then appends its name to the text.
static inline bool start_example(struct examples *examples)
{
	size_t before = examples->count++;
	if (before && before <= MOST_EXAMPLES)
		text_add(&examples->text, before == MOST_EXAMPLES ? ", ..." : ", ");
	return before < MOST_EXAMPLES;
}

static inline const char *examples_text(struct examples *examples)
{
	return text_string(&examples->text);
}
