// Figures, names and places as the sentences of "explain" and "why" have them.
#pragma once

#include "model/build.h"
#include "report/report.h"

// With commas between the thousands, and right-aligned in width columns.
void add_count(struct text *out, uint64_t count, int width);
// The same with a sign, unless it is 0.
void add_change(struct text *out, int64_t change, int width);
// Escaped for the style. For a terminal or Markdown, a long one loses its parameters and template
// arguments, and then its middle.
void add_brief_name(struct text *out, const char *name, enum style style);
// "main.c:16", without the directory.
void add_place(struct text *out, struct source_place place, enum style style);
// How a step of a path is reached. The words follow the first step's name, and precede any other's.
const char *words_for_step(enum edge_kind kind, bool is_first);
// The sentence for a row of the build that has no path.
const char *words_for_unreached(const struct build *build);
