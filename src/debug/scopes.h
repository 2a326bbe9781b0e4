// Which source function and line the code at an address came from.
#pragma once

#include "base/source.h"
#include "debug/units.h"

struct debug_scopes {
	struct debug_info info;
	scope_list *kept;	     // receives each function that is met, with its inlined calls
	struct scope_index *by_unit; // each is made when it is first needed
	uint32_t nameless;	     // the kept scope that stands for all functions with no entry
	struct table first_calls;    // an inlined function's entry leads to a kept call of it
	bool wants_call_places;	     // the caller may set this; else called_at is left unknown
	bool asks_for_few; // and this, so that only the functions that are asked for are read
};

// A run of code with one innermost source function and one line.
struct debug_stretch {
	uint64_t end;
	uint32_t scope; // index into the kept scopes; NO_INDEX if the DWARF does not say
	struct source_place place;
};

// Fills in scopes that are zeroed but for their info, which is open. The caller closes them even on
// failure.
struct osd_error *debug_scopes_open(scope_list *kept, struct debug_scopes *scopes);
void debug_scopes_close(struct debug_scopes *scopes);

// The stretch that starts at an address.
struct osd_error *debug_stretch_at(struct debug_scopes *scopes, uint64_t address,
				   struct debug_stretch *stretch);
// For the function that starts at an address: where it is declared, or else its first line; place
// is left as it is if neither is known. In Fortran, *host is the full name of the procedure around
// it, which symbols do not hold; otherwise it is NULL.
struct osd_error *debug_function_start(struct debug_scopes *scopes, uint64_t address,
				       struct source_place *place, const char **host);
// For code that was split off a function: the first line that it holds of that function itself, so
// that inlined code counts as its call. Failing that, where the function opens.
struct osd_error *debug_split_part_start(struct debug_scopes *scopes, uint64_t address,
					 uint64_t size, struct source_place *place);
