// Pairs items that share a key, by content first and order second.
#pragma once

#include "base/table.h"
#include "view/view.h"

struct matching {
	const struct view *views[SIDES];
	uint32_t *partners[SIDES]; // for each item, its partner on the other side, or NO_INDEX
};

struct sibling {
	const struct item *item;
	enum side side;
	uint32_t index;
	uint64_t gap, place, rank, fingerprint, symbol, figures; // working space
};

enum sibling_rule {
	SIBLINGS_NAMED,	    // the raw name counts: statics of one name, or Rust's instances
	SIBLINGS_NUMBERED,  // the raw name holds a number that says nothing but the order
	SIBLINGS_IDENTICAL, // only the same content makes a pair
};

// The siblings come by side and index, with some on each side, and are overwritten. It takes time
// near-linear in count.
struct osd_error *pair_siblings(struct matching *matching, struct sibling *siblings, size_t count,
				enum sibling_rule rule);

static inline void pair_up(struct matching *matching, uint32_t old_item, uint32_t new_item)
{
	matching->partners[OLD][old_item] = new_item;
	matching->partners[NEW][new_item] = old_item;
}
