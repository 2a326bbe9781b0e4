// Pairs rows that share a key, by content first and order second.
#pragma once

#include "base/table.h"
#include "model/build.h"

struct matching {
	const struct build *builds[SIDES];
	uint32_t *partners[SIDES]; // for each row, its partner on the other side, or NO_INDEX
};

struct sibling {
	const struct row *row;
	enum side side;
	uint32_t index;
	uint64_t gap, place, rank; // working space
};

enum sibling_rule {
	SIBLINGS_NAMED,	    // the raw name counts: statics of one name, or Rust's instances
	SIBLINGS_NUMBERED,  // the raw name holds a number that says nothing but the order
	SIBLINGS_IDENTICAL, // only the same content makes a pair
};

// Takes time near-linear in count, and reorders the siblings.
struct osd_error *pair_siblings(struct matching *matching, struct sibling *siblings, size_t count,
				enum sibling_rule rule);

// Numbered rows in the order of their numbers, before any others in that of their bytes.
int compare_raw_names(const struct row *a, const struct row *b);

static inline void pair_up(struct matching *matching, uint32_t old_row, uint32_t new_row)
{
	matching->partners[OLD][old_row] = new_row;
	matching->partners[NEW][new_row] = old_row;
}
