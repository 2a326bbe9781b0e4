// One round of matching: the items that are left get a key, and those with one key are paired.
#pragma once

#include "base/hash.h"
#include "base/text.h"
#include "diff/siblings.h"

struct entrant {
	const struct matching *matching;
	enum side side;
	const struct item *item;
	struct text *scratch;
};

// Gives the value that a row's partner must share, or false if the row sits this round out.
typedef bool round_key(struct entrant entrant, uint64_t *key);

struct matcher {
	struct matching *matching;
	unsigned threads;
	uint64_t *scopes[SIDES]; // by unit
	bool is_for_shares;	 // they have rounds of their own
};

struct osd_error *match_round(const struct matcher *matcher, round_key *key_of,
			      enum sibling_rule rule);

// Rows of different kinds or scopes are never a pair.
static inline uint64_t in_scope(const struct item *item, const uint64_t *scopes, uint64_t key)
{
	const struct row *row = item->row;
	return row ? hash_mix(key + row->kind, scopes[row->unit]) : hash_mix(key + ROW_KINDS, 0);
}

// The new build's items are numbered after the old one's. Turns a number into an index on its side.
static inline enum side side_of_number(const struct matching *matching, uint32_t *number)
{
	if (*number < matching->views[OLD]->count)
		return OLD;
	*number -= (uint32_t)matching->views[OLD]->count;
	return NEW;
}
