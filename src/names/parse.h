// A symbol taken apart into its source function and what the compiler added.
#pragma once

#include "base/arena.h"
#include "names/schemes.h"

// A symbol with more suffixes keeps the inner ones in its base.
enum {
	MOST_TAGS = 12
};

struct name_tag {
	const struct scheme *scheme;
	struct span detail; // what tells it from others of its scheme: "avx2", or a kernel's name
	const char *end;    // of the tag and its counter in the symbol
};

struct parsed_name {
	struct span base;    // the source function's raw name; empty if the symbol does not hold it
	struct span stem;    // base with any plain counter that follows it, as in "seen.0"
	struct span version; // such as "@@GLIBC_2.34"
	const struct name_tag *tags; // from the base outwards, without noise
	size_t tag_count;
	uint32_t line; // of the target construct in an offload name, else 0
	bool numbered; // has a counter or a line
};

// Parses a symbol, which must outlive the result. Whatever holds a symbol keeps this beside it, so
// that no symbol is parsed twice; read it with NAME_OF. NULL if memory ran out.
const struct parsed_name *parse_name(const char *symbol, struct arena *arena);

// Nearly all symbols are all base. For those parse_name allocates nothing, and returns one of these
// two marks.
extern const struct parsed_name plain_name_mark, simple_name_mark;

// Whether the symbol is all base.
static inline bool is_plain_name(const struct parsed_name *parsed)
{
	return parsed == &plain_name_mark || parsed == &simple_name_mark;
}

// Whether it is moreover a word as a C programmer writes it, with no mangling and no counter in it.
static inline bool is_simple_name(const struct parsed_name *parsed)
{
	return parsed == &simple_name_mark;
}

static inline struct parsed_name expand_name(const char *symbol, const struct parsed_name *parsed)
{
	if (!is_plain_name(parsed))
		return *parsed;
	struct span whole = span_of(symbol);
	return (struct parsed_name){ whole, whole, .version = span_after(whole, whole.length) };
}

// The parsed name of a row, an alias or a parent.
#define NAME_OF(owner) expand_name((owner)->symbol, (owner)->parsed)

// The tag that says what the symbol is: its own region or helper, not one that it is nested in,
// or else its first tag. NULL for an ordinary symbol.
const struct name_tag *main_tag(const struct parsed_name *name);
// Whether the symbol is a region, a helper or shared code, about which the name cannot tell all.
bool is_outlined(const struct parsed_name *name);
// Whether it is code that was cut out of several functions.
bool is_shared_code(const struct parsed_name *name);
// Whether it is the array in which GCC keeps the name of a C function, such as "__func__.3".
bool is_function_name_array(const struct parsed_name *name);
// Control-flow integrity marks where the functions or vtables of a type start, with symbols that
// state one byte of the first as their own.
static inline bool is_type_marker(const char *symbol)
{
	return symbol[0] == '_' && symbol[1] == '_' && starts_with(symbol, "__typeid_");
}
// Whether this is a label that the compiler made up for a constant, and no name at all.
bool is_compiler_label(const char *symbol);
