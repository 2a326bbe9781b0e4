// The symbols that have no partner, and whose names are gone from the other build.
//
// A snapshot lists rows in another order than its binary, and must give the same pairs. So no step
// lets the order of candidates decide anything.
#pragma once

#include "diff/renames/record.h"

struct candidate {
	const struct item *item;
	const struct row *row; // whose content stands for the item: its own, or its largest part
	uint64_t scope;	       // only candidates of one scope can be a pair
	uint64_t family;       // the same for a function and for its parts and clones
	uint64_t figures;      // a hash of those that a pure rename leaves as they are
	struct traits traits;  // empty unless the other side may have its like
	uint32_t index;	       // of the item
	uint32_t partner;      // another candidate, or NO_INDEX
	enum side side;
	bool only_follows; // its name is made from its function's, and its content tells little
};

typedef VECTOR(struct candidate) candidate_list;

struct candidates {
	struct renames *renames;
	struct matching *matching;
	struct arena arena;
	candidate_list list; // the old side's come first
	size_t first_new;
	size_t pair_count;
};

struct osd_error *list_candidates(struct candidates *candidates);
void candidates_free(struct candidates *candidates);

struct osd_error *pair_candidates(struct candidates *candidates, uint32_t old_candidate,
				  uint32_t new_candidate, enum rename_kind kind);
// Pairs candidates that their names do not tell apart, as siblings are paired.
struct osd_error *pair_namesakes(struct candidates *candidates, const struct sort_entry *entries,
				 size_t count, enum rename_kind kind);

// Gives the value that a candidate's partner must share, or false if it takes no part. Many threads
// call it at once.
typedef bool candidate_key(void *context, const struct candidate *candidate, uint64_t *key);
// Is given the candidates of one key and scope, of which the first old_count are old. Neither side
// is empty.
typedef struct osd_error *group_handler(void *context, const struct sort_entry *entries,
					size_t old_count, size_t count);
// Hands over each group of the candidates that have no partner yet. All keys are made first.
struct osd_error *for_each_group(struct candidates *candidates, candidate_key *key_of,
				 group_handler *handle, void *context);

// The family of the function that has this raw name.
uint64_t family_of_name(struct span base, uint64_t unit_scope, struct text *scratch);

static inline const struct attribution *source_of(const struct candidates *candidates,
						  enum side side)
{
	return candidates->matching->views[side]->source;
}
