// What an item with a row is called, before clashes with others are settled.
#pragma once

#include "base/text.h"
#include "view/item.h"

// Appends a source function's readable name.
void add_parent_name(const struct parent *parent, struct text *out);
// Appends the row's source function, or its own readable name if it has none.
void add_source_name(const struct item *item, struct text *out);
// Appends the source function and then what the row is, as in "f(int) [omp parallel f.c:3]". A
// region with no line shows its ordinal among its parent's regions instead, unless that is 0.
void add_shown_name(const struct item *item, unsigned ordinal, struct text *out);

// The source name that was demangled last. A zeroed one is empty.
struct name_memory {
	uint64_t look;
	struct text source;
};

static inline void name_memory_free(struct name_memory *memory)
{
	text_free(&memory->source);
}

// add_shown_name for many items, which is quicker if those of one look follow one another. Rust has
// a copy of a generic function in each crate that uses it, and its names are slow to demangle.
void add_next_shown_name(struct name_memory *memory, const struct item *item, unsigned ordinal,
			 struct text *out);
