// Look-ups in DWARF's line tables.
#pragma once

#include "base/source.h"
#include "debug/units.h"

// The path of the file that has a number in a unit's table, or NULL. It lives in info's arena.
struct osd_error *debug_file_numbered(struct debug_info *info, struct debug_unit *unit,
				      uint64_t number, const char **path);
// The line on which the function at exactly this address opens. Leaves place as it is if the table
// gives none.
struct osd_error *debug_first_line(struct debug_info *info, uint64_t address,
				   struct source_place *place);
// The line of the first instruction from start up to end that has a row of its own and is not on
// the unwanted line; or an unknown place.
struct osd_error *debug_first_line_in(struct debug_info *info, struct debug_unit *unit,
				      uint64_t start, uint64_t end, uint32_t unwanted_line,
				      struct source_place *place);
// The line of the instruction at an address in a unit, or an unknown place. Lowers *end to the next
// address that the table lists.
struct osd_error *debug_line_at(struct debug_info *info, struct debug_unit *unit, uint64_t address,
				struct source_place *place, uint64_t *end);
