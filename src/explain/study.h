// Two builds, paired and with their graphs: what both "why" and "explain" start from.
#pragma once

#include "diff/diff.h"
#include "explain/sources.h"
#include "graph/graph.h"

struct studied_build {
	const struct build *build;
	struct graph graph;
	bool has_edges;	       // else its graph says nothing
	uint32_t *pair_of_row; // NO_INDEX for a row that the diff does not list
	struct sources sources;
};

struct study {
	struct diff diff; // by symbol, with owners
	struct studied_build sides[SIDES];
	struct part_wishes wishes;
	// Set before the start, this leaves most uses of the rows that both builds have out of the
	// graphs.
	bool is_of_changes_only;
	// Set before the start, this spares it the matching. It is a whole diff of the same builds,
	// by symbol and with owners, and must outlive the study.
	const struct diff *lender;
};

// Fills in a zeroed study, which the caller frees even on failure. The builds should have edges and
// owners, and must outlive it. The old one may be NULL.
struct osd_error *study_start(const struct attribution *old_build,
			      const struct attribution *new_build, struct diff_options options,
			      struct study *study);
// Takes the builds as read again for the wishes. Either may be NULL; they must outlive the study.
struct osd_error *study_take_parts(struct study *study,
				   const struct build *const with_parts[SIDES]);
void study_free(struct study *study);

static inline bool is_in_both(const struct study *study, uint32_t pair)
{
	const struct pair *both = &study->diff.pairs.items[pair];
	return both->items[OLD] && both->items[NEW];
}

// The index of the row on one side of a pair, or NO_INDEX.
static inline uint32_t row_of_pair(const struct study *study, uint32_t pair, enum side side)
{
	const struct item *item = study->diff.pairs.items[pair].items[side];
	return item ? (uint32_t)(item->row - study->sides[side].build->rows.items) : NO_INDEX;
}

// Names the pairs for which wanted is true, or all if it is NULL.
struct osd_error *study_name_pairs(struct study *study, const bool *wanted);
// The name of a pair that has been named, in arena. An import's is that of its symbol alone.
const char *name_of_pair(const struct study *study, uint32_t pair, struct arena *arena);
