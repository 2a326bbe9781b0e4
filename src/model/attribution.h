// What attribute/ concludes about a build: tables with an entry for each of its rows.
#pragma once

#include "model/build.h"

// Hashes of a row's name, without whatever changes by itself from one build to the next.
struct row_key {
	uint64_t exact;	      // the same for the row's counterpart in another build
	uint64_t look;	      // the same for rows whose shown names could clash
	bool is_numbered;     // the symbol holds a counter that says nothing of which sibling it is
	bool look_is_base;    // the symbol holds a source name, and look is the exact key of that
	bool look_tells_text; // rows that have this and one look have one readable source name
	bool is_initialiser;  // it is named as a file's static initialiser is
};

struct attribution {
	struct arena arena;
	const struct build *build;	     // which must outlive this
	const struct origin *const *origins; // NULL for an ordinary function or datum
	const struct row_key *keys;
};

static inline void attribution_free(struct attribution *attribution)
{
	arena_free(&attribution->arena);
}

static inline const struct origin *origin_of(const struct attribution *attribution,
					     const struct row *row)
{
	return attribution->origins[row - attribution->build->rows.items];
}

// Fills in the answers. Any thread may call it. An answer is empty if the input cannot tell, or was
// loaded with TRAITS_NONE.
struct osd_error *ask_traits(const struct attribution *source, const struct trait_query *query);

// Whether the compiler made the function, from part of another or to serve it. Accepts NULL.
static inline bool has_role(const struct origin *origin)
{
	return origin && origin->role;
}

// Whether the compiler made the function, and nothing tells from which. Accepts NULL.
static inline bool lacks_parents(const struct origin *origin)
{
	return has_role(origin) && !origin->parent_count;
}

// Accepts NULL, whose place is unknown.
static inline struct source_place place_of_origin(const struct origin *origin)
{
	return origin ? origin->place : (struct source_place){ 0 };
}

// For GAP_SOURCE_FILE and GAP_OWNER. origin is the row's concluded one.
static inline bool row_has_gap(const struct row *row, const struct origin *origin, enum gap gap)
{
	if (gap == GAP_OWNER)
		return lacks_parents(origin);
	return row->symbol && !row->source_file && !row->file;
}
