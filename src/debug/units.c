#include "debug/units.h"

#include <dwarf.h>

#include "base/sort.h"
#include "base/span.h"
#include "debug/guard.h"

struct debug_range {
	uint64_t low, high;
	size_t unit;
};

static int compare_ranges(const void *first, const void *second)
{
	const struct debug_range *a = first, *b = second;
	// The linker keeps the first unit's copy of an inline function, so that one goes last.
	return a->low != b->low ? COMPARE(a->low, b->low) : COMPARE(b->unit, a->unit);
}

// The best claim so far to the code at address 0.
struct zero_owner {
	enum zero_claim claim;
	struct debug_range range;
	bool is_contested;
};

// Of equal claims by name the first is right, as for an inline function. Equal sizes prove nothing.
static void weigh_claim(const struct debug_info *info, struct debug_unit *unit,
			struct zero_owner *owner)
{
	struct debug_range range = { .unit = info->units.count };
	enum zero_claim claim =
		claim_of_unit(&info->zero, &unit->skeleton, &unit->entries, &range.high);
	if (claim > owner->claim)
		*owner = (struct zero_owner){ claim, range, false };
	else if (claim == CLAIM_BY_SIZE && owner->claim == CLAIM_BY_SIZE)
		owner->is_contested = true;
}

void debug_note_work(struct debug_info *info, enum unit_work work)
{
	const size_t work_for_release = 256;
	info->work_since_release += work;
	if (info->work_since_release < work_for_release || !info->release.call)
		return;
	info->release.call(info->release.context);
	info->work_since_release = 0;
}

static struct osd_error *add_unit(struct debug_info *info, struct debug_unit unit,
				  struct zero_owner *owner)
{
	// The search for the next split unit may overwrite errno.
	TRY_ALLOC(!memory_ran_out());
	debug_keep_from_exiting(dwarf_cu_getdwarf(unit.entries.cu)); // a split unit has its own
	bool has_range_at_zero = false;
	Dwarf_Addr base, low, high;
	for (ptrdiff_t next = 0;
	     (next = dwarf_ranges(&unit.skeleton, next, &base, &low, &high)) > 0;) {
		struct debug_range range = { low, high, info->units.count };
		if (low < high && may_be_dropped(low))
			has_range_at_zero = true;
		else if (low < high)
			TRY_ALLOC(VECTOR_PUSH(&info->ranges, range));
	}
	if (has_range_at_zero && info->zero.function_count && owner->claim != CLAIM_BY_NAME)
		weigh_claim(info, &unit, owner);
	TRY_ALLOC(VECTOR_PUSH(&info->units, unit));
	debug_note_work(info, UNIT_OPENED);
	return NULL;
}

// libdw would take such a unit's addresses to have 4 bytes, and misread all that follows the first.
static bool has_short_addresses(Dwarf *dwarf, Dwarf_Die *unit)
{
	Dwarf_Off start = dwarf_dieoffset(unit) - dwarf_cuoffset(unit), next;
	uint8_t size;
	return dwarf_nextcu(dwarf, start, &next, NULL, NULL, &size, NULL) == 0 && size < 4;
}

struct osd_error *debug_info_open(Dwarf *dwarf, struct address_zero zero, struct arena *arena,
				  struct debug_info *info)
{
	info->arena = arena;
	info->zero = zero;
	line_tables_open(dwarf, &info->lines);
	struct zero_owner owner = { .claim = CLAIM_NONE };
	Dwarf_CU *unit = NULL;
	uint8_t type;
	Dwarf_Die die, split;
	while (dwarf && dwarf_get_units(dwarf, unit, &unit, NULL, &type, &die, &split) == 0) {
		if (type != DW_UT_compile && type != DW_UT_skeleton)
			continue;
		if (has_short_addresses(dwarf, &die))
			info->has_unread_units = true;
		else
			TRY(add_unit(info,
				     (struct debug_unit){ .skeleton = die,
							  .entries = split.addr ? split : die },
				     &owner));
	}
	TRY_ALLOC(!memory_ran_out());
	if (owner.claim != CLAIM_NONE && !owner.is_contested) {
		TRY_ALLOC(VECTOR_PUSH(&info->ranges, owner.range));
		info->units.items[owner.range.unit].real_end_at_zero = owner.range.high;
	}
	sort_array(info->ranges.items, info->ranges.count, sizeof(struct debug_range),
		   compare_ranges);
	return NULL;
}

void debug_info_close(struct debug_info *info)
{
	free(info->units.items);
	free(info->ranges.items);
	free(info->copies.items);
	table_free(&info->copy_of);
	line_tables_free(&info->lines);
}

static size_t ranges_starting_by(const struct debug_info *info, uint64_t address)
{
	return count_at_most(info->ranges.items, info->ranges.count, sizeof(struct debug_range),
			     address);
}

struct debug_unit *debug_unit_at(const struct debug_info *info, uint64_t address)
{
	size_t count = ranges_starting_by(info, address);
	if (!count)
		return NULL;
	const struct debug_range *range = &info->ranges.items[count - 1];
	return address < range->high ? &info->units.items[range->unit] : NULL;
}

uint64_t debug_next_boundary(const struct debug_info *info, uint64_t address)
{
	const struct debug_range *ranges = info->ranges.items;
	size_t count = ranges_starting_by(info, address);
	uint64_t next_start = count < info->ranges.count ? ranges[count].low : UINT64_MAX;
	bool is_inside = count && address < ranges[count - 1].high;
	return is_inside ? MIN(ranges[count - 1].high, next_start) : next_start;
}

const char *debug_relative_path(Dwarf_Die *unit, const char *path)
{
	Dwarf_Attribute attribute;
	const char *directory =
		dwarf_formstring(dwarf_attr_integrate(unit, DW_AT_comp_dir, &attribute));
	struct span rest = span_of(path);
	if (directory && span_eat(&rest, directory) && span_eat(&rest, "/"))
		path = rest.start;
	while (starts_with(path, "./") || starts_with(path, "../"))
		path = strchr(path, '/') + 1;
	return path;
}

// Copies a string or, given its unit, a path.
static struct osd_error *keep(struct debug_info *info, const char *string, struct debug_unit *unit,
			      const char **copy)
{
	*copy = NULL;
	if (!string)
		return NULL;
	uint32_t *index = table_insert(&info->copy_of, (uintptr_t)string);
	TRY_ALLOC(index);
	if (*index == NO_INDEX) {
		const char *kept = arena_strdup(
			info->arena, unit ? debug_relative_path(&unit->skeleton, string) : string);
		TRY_ALLOC(kept && VECTOR_PUSH(&info->copies, kept));
		*index = (uint32_t)info->copies.count - 1;
	}
	*copy = info->copies.items[*index];
	return NULL;
}

struct osd_error *debug_keep_string(struct debug_info *info, const char *string, const char **copy)
{
	return keep(info, string, NULL, copy);
}

struct osd_error *debug_keep_path(struct debug_info *info, struct debug_unit *unit,
				  const char *path, const char **copy)
{
	return keep(info, path, unit, copy);
}
