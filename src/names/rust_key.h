// The key of a name in Rust's v0 scheme, found in one pass. Demangling would do as well, but
// takes ten times as long, because it writes out every back reference.
#pragma once

#include "base/text.h"

// Hashes the name's structure without the hashes of crates, the numbers of impls and closures,
// and the instantiating crate. Sets *numbered if it has a closure. False if it is not well formed.
bool rust_v0_key(struct span name, struct text *scratch, uint64_t *key, bool *numbered);
