// Why a row is in a build, what would go with it, and what is inside it.
#pragma once

#include "explain/study.h"
#include "graph/dominators.h"
#include "graph/reach.h"

// A row on the way from a root.
struct step {
	const char *name;
	enum edge_kind kind;	   // by which it is reached; EDGE_KINDS if none tells
	struct source_place place; // of that edge, in the step before
};

// Something in a list that two builds may share.
struct tally {
	const char *name;
	uint64_t bytes[SIDES];
	bool is_there[SIDES];
	bool is_symbol; // and no string or table
};

struct tallies {
	struct tally *items; // the largest first, or with two builds those that changed most
	size_t count;
};

struct portrait {
	const struct pair *pair;
	const char *name;
	struct source_place place;
	struct step *paths[SIDES];
	size_t path_lengths[SIDES]; // 0 if nothing reaches it
	uint64_t retained[SIDES];
	struct tallies users, uses; // with their own bytes
	struct tallies kept;	    // all symbols that only it reaches, with their own bytes
	struct tallies holds;	    // what it keeps directly, each with all that that keeps
	struct tallies inside, lines;
};

struct surveyed_build {
	struct arc *entered_by;
	struct dominators dominators;
	struct graph tree;
	uint64_t *retained; // by row
	struct neighbourhood neighbourhood;
	struct graph outside; // from each row of an object to its edges that lead out of the build
};

struct survey {
	struct study study;
	struct surveyed_build sides[SIDES];
	VECTOR(uint32_t) matches; // pairs, the one that retains most first
};

// Fills in a zeroed survey, which the caller frees even on failure. The builds are as for
// study_start. This much is enough for the figures in its sides.
struct osd_error *survey_start(const struct attribution *old_build,
			       const struct attribution *new_build, struct diff_options options,
			       struct survey *survey);
void survey_free(struct survey *survey);
// Names all pairs, and lists those that a pattern fits. That none does is an error.
struct osd_error *survey_match(struct survey *survey, const char *pattern);
// Wishes for the parts that the portraits of the first count matches need.
struct osd_error *survey_wish(struct survey *survey, size_t count);
// The study should have its parts by now. The portrait lives in arena.
struct osd_error *draw_portrait(struct survey *survey, uint32_t pair, struct arena *arena,
				struct portrait *portrait);

// What follows gives single facts of a portrait, cheaply enough to ask them of every row.

// The last step of a shortest path to a row. Unnamed bytes on the way are passed over, unless the
// path starts with them, and the row is then reached as they are.
struct approach {
	uint32_t from;		// a row, the graph's root, or NO_INDEX if nothing reaches it
	enum edge_kind kind;	// EDGE_KINDS if no edge tells
	const struct edge *use; // in from; may be NULL
};

struct approach approach_to(const struct survey *survey, enum side side, uint32_t row);
// The row's pair must have its name. NULL if memory ran out.
const char *name_of_step(const struct survey *survey, enum side side, uint32_t row,
			 struct arena *arena);
// 0 on a side that lacks the pair, and UNKNOWN on one without edges.
uint64_t retained_by(const struct survey *survey, uint32_t pair, enum side side);
// Counts one side only, or with SIDES both.
struct osd_error *tally_inside(const struct survey *survey, uint32_t pair, enum side only,
			       struct arena *arena, struct tallies *inside);
