// MessagePack, read a value at a time. Damage sets the cursor's overrun.
#pragma once

#include "base/cursor.h"
#include "base/span.h"

enum pack_type {
	PACK_OTHER,
	PACK_NUMBER, // not negative; also false and true, as 0 and 1
	PACK_STRING,
	PACK_ARRAY,
	PACK_MAP
};

struct pack_value {
	enum pack_type type;
	uint64_t number;  // for an array or a map, how many elements or pairs follow
	struct span text; // empty unless it is a string
};

// Reads a whole scalar, or only the head of an array or a map.
struct pack_value pack_next(struct cursor *cursor);
// Passes over all that is inside the value whose head was just read.
void pack_skip_contents(struct cursor *cursor, struct pack_value head);
