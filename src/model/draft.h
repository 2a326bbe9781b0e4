// A build while it is being read. Only a draft can change; draft_finish makes a build of it.
#pragma once

#include "base/vector.h"
#include "model/build.h"
#include "model/details.h"

enum {
	MOST_ROWS = INT32_MAX
};

// A zeroed draft is empty. Its fields mean what those of a build do.
struct draft {
	struct arena arena;
	const char *path;
	VECTOR(struct row) rows;
	VECTOR(struct unit) units;
	struct details details;
	VECTOR(struct portion) portions;
	name_list undefined;
	VECTOR(struct memory_region) memory_regions;
	VECTOR(struct passed_over) passed_over;
	VECTOR(const char *) compilers;
	VECTOR(const char *) warnings;
	const char *label;
	struct trait_source *trait_source;
	struct gaps gaps;
	bool is_from_snapshot;
	// So many rows, from the first on, are known to have no codegen unit in their files' names.
	size_t rows_with_plain_files;
};

void draft_free(struct draft *draft);

// Starts a unit, with unknown sizes; rows that are added next belong to it. The pointer holds
// until the next unit is added. NULL if memory ran out.
struct unit *draft_add_unit(struct draft *draft);
// Adds a row to the last unit.
struct osd_error *draft_add_row(struct draft *draft, struct row row);
// Makes room for more rows, unless that would be past the limit on their number.
struct osd_error *draft_reserve_rows(struct draft *draft, size_t more);
// The row's stated origin, made empty if it has none. NULL if memory ran out.
struct origin *draft_origin_of(struct draft *draft, struct row *row);
struct osd_error *draft_add_compiler(struct draft *draft, const char *compiler, size_t length);
PRINTF_LIKE(2, 3) struct osd_error *draft_warn(struct draft *draft, const char *format, ...);
// Warns, and records the warning as the reason for a gap of the build, unless that has one.
PRINTF_LIKE(3, 4)
struct osd_error *draft_add_gap(struct draft *draft, enum gap gap, const char *format, ...);
// Moves all that part holds to the end of draft, and leaves part empty.
struct osd_error *draft_absorb(struct draft *draft, struct draft *part);

// The draft as it stands, for functions that take a build. It holds until the draft changes.
struct build draft_so_far(const struct draft *draft);
// Moves all that the draft holds into build, and leaves the draft empty. The caller frees both
// even on failure.
struct osd_error *draft_finish(struct draft *draft, struct build *build);

// draft_add_row for a row that is filled in where it lies, which is quicker. It starts as a copy of
// model, which may be one of the draft's only if there is room.
static inline struct osd_error *draft_add_copy(struct draft *draft, const struct row *model,
					       struct row **added)
{
	if (draft->rows.count >= MIN(draft->rows.capacity, (size_t)MOST_ROWS))
		TRY(draft_reserve_rows(draft, 1));
	*added = &draft->rows.items[draft->rows.count++];
	**added = *model;
	(*added)->unit = (uint32_t)draft->units.count - 1;
	return NULL;
}
