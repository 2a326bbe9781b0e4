// Hashes of names that leave out whatever changes by itself from one build to the next.
#pragma once

#include "base/hash.h"
#include "base/text.h"
#include "names/parse.h"

struct name_key {
	uint64_t exact;
	uint64_t look;	 // also the same for the variants of a constructor, which demangle alike
	bool numbered;	 // the number of a lambda or a local name was left out
	bool tells_text; // names that have this and the same look are demangled alike
};

// The key of a function's or a datum's own name, without suffixes. scratch is working space,
// whose failed flag the caller checks.
struct name_key base_key(struct span base, struct text *scratch);
// The same for a simple name, whose exact key and look are one.
static inline uint64_t simple_key(const char *symbol)
{
	return hash_string(0, symbol);
}
// A quick test that holds for every name but Rust's whose key is numbered, and for a few others.
bool may_be_numbered(struct span base);
// The key of what the compiler added. All regions count as alike, whichever compiler named them.
uint64_t tags_key(const struct parsed_name *name, struct text *scratch);
// Orders siblings as the source does: runs of digits compare as numbers.
int compare_siblings(const char *a, const char *b);
