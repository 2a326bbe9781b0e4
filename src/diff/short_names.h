// Short names for the rows of a report.
#pragma once

#include "diff/diff.h"

// A name that keeps more of its lists, to differ from another, is at most so long.
enum {
	LONGEST_IN_TABLE = 100,
	LONGEST_IN_SENTENCE = 56,
};

// The names that a report is about to show. Set longest_telling_name, and leave the rest zero.
struct shown_names {
	size_t longest_telling_name;
	VECTOR(const char **) places;
	struct arena arena; // of the short names, so the list must last until they are written
	bool failed;	    // memory ran out, which shorten_names reports
};

void shown_names_free(struct shown_names *list);
// The name may be NULL.
void list_name(struct shown_names *list, const char **name);
// Folds the long lists of template arguments and parameters in the listed names, and empties the
// list. Names that differed still do: they keep more of their lists or, failing that, get a number,
// as in "f(...) #2".
struct osd_error *shorten_names(struct shown_names *list);
// The same for the names of the pairs.
struct osd_error *diff_shorten_names(struct diff *diff);
