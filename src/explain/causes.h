// What a change in size comes from, as a report shows it.
#pragma once

#include "base/source.h"
#include "model/row.h"

enum cause_kind {
	CAUSE_NEW_USE,
	CAUSE_DROPPED_USE,
	CAUSE_INLINED,
	CAUSE_EDITED,
	CAUSE_RENAMED,
	CAUSE_ADDED,
	CAUSE_REMOVED,
	CAUSE_LAYOUT,
	CAUSE_KINDS
};
extern const char *const cause_words[CAUSE_KINDS];

// Why a row that came or went is no single older row's doing.
enum addition {
	ADDITION_UNKNOWN, // the build has no edges
	ADDITION_UNUSED,
	ADDITION_ROOT,
	ADDITION_SHARED,
};

// What became of an inlined function.
enum inlining {
	INLINING_RESIZED,
	INLINING_STARTED,
	INLINING_STOPPED,
	INLINING_MORE,
	INLINING_LESS,
};

struct effect {
	const char *name;
	int64_t change;
	uint32_t pair; // its index in the diff that was explained
};

struct cause {
	enum cause_kind kind;
	const char *name;
	const char *old_name; // if it is renamed
	int64_t change;
	struct source_place source;
	struct effect *rows; // largest first
	size_t row_count;
	size_t symbol_count; // among those rows: how many have a symbol or are an import
	// What it newly uses or no longer uses, largest first. For a shared addition: the older row
	// that is nearest to it, and what that uses, and then any other ways in.
	const char **through;
	size_t through_count;
	bool is_call;	  // the first of those is called
	bool is_function; // what it is named after
	enum addition addition;
	enum inlining inlining;
	size_t host_count; // of an inlined function: the functions in which it changed
	const char *host;  // one of those, or NULL
};

struct cause_list {
	struct cause *items; // largest first, whatever their sign
	size_t count;
	size_t omitted_count; // of smaller ones
	int64_t omitted_change;
};
