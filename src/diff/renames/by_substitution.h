// Learns the edits that the names of several pairs share, and pairs candidates that differ by
// those.
#pragma once

#include "diff/renames/candidates.h"
#include "diff/renames/edits.h"

// Set the candidates, and leave the rest zero.
struct substituting {
	struct candidates *candidates;
	VECTOR(struct ballot) ballots;
	size_t quorum;		// the votes that make an edit shared
	struct table ballot_of; // by an edit's identity
	struct table voted;	// has a key for each family and edit that it voted for
	struct table words;	// that the shared edits have
	struct table prefixes;	// of those that are prefixes
	uint64_t prefix_lengths[UINT8_MAX + 1]; // by their first character, a bit for each length
	struct trial *trials;			// by candidate
};

void substituting_free(struct substituting *substituting);
// Learns from the pairs so far, and pairs more.
struct osd_error *pair_by_substitution(struct substituting *substituting);
// Tells which of all pairs the substitutions account for, and adds those to the renames.
struct osd_error *count_substitutions(struct substituting *substituting);
