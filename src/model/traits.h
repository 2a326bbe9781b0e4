// What a function or a variable is, apart from its name and its address. Renames are told by this.
#pragma once

#include "base/arena.h"
#include "base/error.h"

struct draft;
struct row;

enum {
	MOST_USES = 48, // of one row; those that come later in its code are left out
	MARK_BITS = 30,
	CONTENT_BITS = 60,
};

// Set in the content of data that holds more than zeros, pointers and a few small numbers.
#define CONTENT_IS_RICH UINT64_C(2)

// In the traits that a reader states, this bit says that a use is not yet a mark, but the index of
// a row, counted from the unit's first.
#define USE_IS_ROW (UINT32_C(1) << 31)

struct traits {
	uint64_t content; // a hash of its code or data without addresses; 0 if that is unknown
	// A mark for each symbol and string that it refers to, in the order of their first use.
	const uint32_t *uses;
	uint32_t use_count;
};

// key is the exact key of a row, the one that an import would have as a row, or a string's hash.
static inline uint32_t mark_of(uint64_t key)
{
	return (uint32_t)(key >> (64 - MARK_BITS));
}

enum trait_need {
	TRAITS_NONE,
	// A lone ELF file stays open until its build is freed, so that only the rows which are
	// asked for are decoded. For any other input this is the same as TRAITS_AT_ONCE.
	TRAITS_ON_DEMAND,
	TRAITS_AT_ONCE,
};

struct trait_query {
	const uint32_t *rows; // indices of rows that have symbols
	size_t count;
	bool wants_uses; // a function's cost more than its content, and need not come without this
	bool has_contents; // the caller knows those of the functions, so they need not come again
	unsigned threads;
	struct traits *answers; // one for each of the rows
	struct arena *arena;	// for their uses
};

// An input that is still open, and is the only unit of its build.
struct trait_source {
	struct osd_error *(*answer)(struct trait_source *, const struct trait_query *);
	// For a row that defers it. Many threads may call this at once.
	uint64_t (*fingerprint)(const struct trait_source *, const struct row *);
	struct osd_error *(*confirm)(const struct trait_source *);
	struct draft **draft; // the reader's pointer to it, which draft_finish keeps up to date
};
