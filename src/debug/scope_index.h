// The functions and inlined calls of one unit, by address.
#pragma once

#include "debug/units.h"

// A function with code, or an inlined call.
struct scope_entry {
	Dwarf_Die die;
	uint32_t caller;	  // NO_INDEX for a function
	uint32_t function;	  // the end of the chain of callers
	uint32_t end;		  // the entries from this one up to end are nested in it
	uint32_t kept;		  // for the index's user; starts as NO_INDEX
	const char *fortran_host; // the names around it, as in "module::procedure"
	bool is_unopened;	  // a function whose inlined calls have not been read
};

struct scope_index {
	VECTOR(struct scope_entry) entries; // each before those inside it
	VECTOR(struct scope_range) ranges;
	bool is_made;
	bool is_whole; // or else only some functions have been opened
	unsigned opened_count;
};

// Reads enough of the unit for scope_index_find to answer for an address; unless is_sparing, all of
// it. Earlier pointers to entries do not hold. The index starts zeroed, and the caller frees it
// even on failure. Its strings live in info's arena.
struct osd_error *scope_index_cover(const struct debug_info *info, struct debug_unit *unit,
				    uint64_t address, bool is_sparing, struct scope_index *index);
void scope_index_free(struct scope_index *index);
// The innermost entry at an address, or NULL. Lowers *end to where another may take over.
struct scope_entry *scope_index_find(const struct scope_index *index, uint64_t address,
				     uint64_t *end);
