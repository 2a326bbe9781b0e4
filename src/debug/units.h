// The compilation units of a file's DWARF. In all of this folder, a unit's contents are read only
// when an address in it is asked about, and damaged information gives no answer, not an error.
#pragma once

#include <elfutils/libdw.h>

#include "base/arena.h"
#include "base/error.h"
#include "base/table.h"
#include "base/vector.h"
#include "debug/address_zero.h"
#include "debug/entries.h"
#include "debug/line_tables.h"

struct debug_unit {
	Dwarf_Die skeleton;	   // has the lines and the ranges
	Dwarf_Die entries;	   // has the children; the same unless the DWARF is split
	uint64_t real_end_at_zero; // of its range at address 0 if that was not dropped, or else 0
	struct line_table *lines;  // NULL until lines.c has read them
};

// A way to give back the pages of the file that libdw has read so far.
struct page_release {
	void (*call)(void *context); // may be NULL
	void *context;
};

struct debug_info {
	bool has_unread_units; // their addresses have fewer than 4 bytes
	struct page_release release;
	size_t work_since_release;
	struct arena *arena; // receives the strings that look-ups give
	VECTOR(struct debug_unit) units;
	VECTOR(struct debug_range) ranges; // of the units, by address
	VECTOR(const char *) copies;	   // of libdw's strings
	struct table copy_of;		   // the address of such a string leads into copies
	struct address_zero zero;
	struct line_tables lines;
};

// info is zeroed but for its release. dwarf may be NULL, and then nothing is ever found.
struct osd_error *debug_info_open(Dwarf *dwarf, struct address_zero zero, struct arena *arena,
				  struct debug_info *info);
void debug_info_close(struct debug_info *info);

// What has been read of a unit is seldom read again, and a large file's pages would add up.
enum unit_work {
	UNIT_OPENED = 1,
	UNIT_WALKED = 8,
};
void debug_note_work(struct debug_info *info, enum unit_work work);

// The unit whose code holds an address, or NULL.
struct debug_unit *debug_unit_at(const struct debug_info *info, uint64_t address);
// The next address for which debug_unit_at may give another answer.
uint64_t debug_next_boundary(const struct debug_info *info, uint64_t address);

// A path from a unit, made relative to the directory in which it was compiled.
const char *debug_relative_path(Dwarf_Die *unit, const char *path);
// Copies one of libdw's strings into the arena, once. NULL stays NULL.
struct osd_error *debug_keep_string(struct debug_info *info, const char *string, const char **copy);
// The same for a path, which is made relative.
struct osd_error *debug_keep_path(struct debug_info *info, struct debug_unit *unit,
				  const char *path, const char **copy);
