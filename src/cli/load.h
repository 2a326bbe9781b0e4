// The builds that a command line names.
#pragma once

#include "cli/options.h"

struct builds {
	struct build *items;
	size_t count;
};

// How to read, as the options say.
struct read_options reading_for(const struct options *options);
// Reads and attributes every operand, several at once, and gives them their memory regions. The
// caller frees the zeroed builds even on failure.
struct osd_error *load_builds(const struct options *options, const struct read_options *reading,
			      struct builds *builds);
void builds_free(struct builds *builds);

// Shows what reading warned of.
void show_warnings(const struct builds *builds);
// Warns if two builds that are to be compared are for different processors.
void warn_of_mismatch(const struct build *old_build, const struct build *new_build);
// If only one of two builds has memory regions, as a snapshot may, gives them to the other too.
struct osd_error *share_regions(struct build *old_build, struct build *new_build);
