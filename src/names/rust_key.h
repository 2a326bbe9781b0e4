// The key of a name in Rust's v0 scheme, found in one pass. Demangling would do as well, but
// takes ten times as long, because it writes out every back reference.
#pragma once

#include "base/text.h"

struct rust_key {
	uint64_t hash;
	bool has_closure;
	bool tells_text; // names that have this and the same hash are demangled alike
};

// Hashes the name's structure without the hashes of crates, the numbers of impls and closures,
// and the instantiating crate. False if it is not well formed.
bool rust_v0_key(struct span name, struct text *scratch, struct rust_key *key);
