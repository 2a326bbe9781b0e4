#include "debug/scope_index.h"

#include <dwarf.h>

#include "base/sort.h"

struct scope_range {
	uint64_t low, high;
	uint32_t entry;
	uint32_t around; // the range that holds this one, or NO_INDEX
};

struct indexing {
	struct scope_index *index;
	const struct debug_info *info;
	struct debug_unit *unit;
	bool is_fortran, is_c;
	bool opens_functions; // or else passes over what is inside them
};

// What lies around an entry in the DWARF's tree.
struct nesting {
	uint32_t scope; // the innermost one that has code, or NO_INDEX
	const char *fortran_host;
	unsigned depth;
	bool is_at_zero; // it is in the function that really starts at address 0
};

void scope_index_free(struct scope_index *index)
{
	free(index->entries.items);
	free(index->ranges.items);
}

// Adds the entry if it has code, and then makes it the scope of what is inside it.
static struct osd_error *add_entry(const struct indexing *indexing, struct scope_entry entry,
				   struct nesting *inside)
{
	struct scope_index *index = indexing->index;
	uint32_t number = (uint32_t)index->entries.count;
	size_t ranges_before = index->ranges.count;
	Dwarf_Addr base, low, high;
	for (ptrdiff_t next = 0; (next = dwarf_ranges(&entry.die, next, &base, &low, &high)) > 0;) {
		if (low < high && (!may_be_dropped(low) || inside->is_at_zero))
			TRY_ALLOC(VECTOR_PUSH(&index->ranges,
					      (struct scope_range){ low, high, number, NO_INDEX }));
	}
	if (index->ranges.count == ranges_before)
		return NULL;
	entry.function =
		entry.caller == NO_INDEX ? number : index->entries.items[entry.caller].function;
	TRY_ALLOC(VECTOR_PUSH(&index->entries, entry));
	inside->scope = number;
	return NULL;
}

// Adds a Fortran module's or procedure's name to the host of what is inside it.
static struct osd_error *extend_host(struct arena *arena, Dwarf_Die *die, struct nesting *inside)
{
	const char *name = dwarf_diename(die), *host = inside->fortran_host;
	// A name with a dot is the compiler's own.
	if (name && !strchr(name, '.'))
		TRY_ALLOC(inside->fortran_host = host ? arena_printf(arena, "%s::%s", host, name)
						      : arena_strdup(arena, name));
	return NULL;
}

// Most entries are the members of types, and in C those are never functions.
static bool may_hold_code(const struct indexing *indexing, int tag)
{
	return !indexing->is_c || tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine ||
	       tag == DW_TAG_lexical_block;
}

static struct osd_error *add_children(const struct indexing *indexing, Dwarf_Die *parent,
				      struct nesting around);

static struct osd_error *add_die(const struct indexing *indexing, Dwarf_Die *die, int tag,
				 struct nesting around)
{
	struct scope_index *index = indexing->index;
	bool is_function = tag == DW_TAG_subprogram;
	bool is_inlined = tag == DW_TAG_inlined_subroutine && around.scope != NO_INDEX;
	struct nesting inside = around;
	inside.depth++;
	if (is_function)
		inside.is_at_zero = is_function_at_zero(&indexing->info->zero, die);
	struct scope_entry entry = { .die = *die,
				     .caller = is_function ? NO_INDEX : around.scope,
				     .kept = NO_INDEX,
				     .fortran_host = around.fortran_host,
				     .is_unopened = is_function && !indexing->opens_functions };
	if (is_function || is_inlined)
		TRY(add_entry(indexing, entry, &inside));
	if (indexing->is_fortran && (is_function || tag == DW_TAG_module))
		TRY(extend_host(indexing->info->arena, die, &inside));
	if (!entry.is_unopened)
		TRY(add_children(indexing, die, inside));
	if (inside.scope != around.scope)
		index->entries.items[inside.scope].end = (uint32_t)index->entries.count;
	return NULL;
}

static struct osd_error *add_children(const struct indexing *indexing, Dwarf_Die *parent,
				      struct nesting around)
{
	Dwarf_Die die;
	if (around.depth > DEEPEST_DIE || dwarf_child(parent, &die))
		return NULL;
	do {
		int tag = dwarf_tag(&die);
		if (may_hold_code(indexing, tag))
			TRY(add_die(indexing, &die, tag, around));
	} while (dwarf_siblingof(&die, &die) == 0);
	return NULL;
}

// A range goes before those that it holds.
static int compare_ranges(const void *first, const void *second)
{
	const struct scope_range *a = first, *b = second;
	if (a->low != b->low)
		return COMPARE(a->low, b->low);
	return a->high != b->high ? COMPARE(b->high, a->high) : COMPARE(a->entry, b->entry);
}

// From the last range that starts by an address, outwards to the first one that holds it.
static uint32_t range_around(const struct scope_range *ranges, uint32_t last, uint64_t address)
{
	while (last != NO_INDEX && ranges[last].high <= address)
		last = ranges[last].around;
	return last;
}

static bool is_fortran(struct debug_unit *unit)
{
	int language = dwarf_srclang(&unit->entries);
	return language == DW_LANG_Fortran77 || language == DW_LANG_Fortran90 ||
	       language == DW_LANG_Fortran95 || language == DW_LANG_Fortran03 ||
	       language == DW_LANG_Fortran08;
}

static bool is_c(struct debug_unit *unit)
{
	int language = dwarf_srclang(&unit->entries);
	return language == DW_LANG_C89 || language == DW_LANG_C99 || language == DW_LANG_C11;
}

static struct indexing indexing_of(const struct debug_info *info, struct debug_unit *unit,
				   struct scope_index *index, bool opens_functions)
{
	return (struct indexing){
		index, info, unit, is_fortran(unit), is_c(unit), opens_functions
	};
}

static void sort_ranges(struct scope_index *index)
{
	struct scope_range *ranges = index->ranges.items;
	sort_array(ranges, index->ranges.count, sizeof(*ranges), compare_ranges);
	for (uint32_t i = 0; i < index->ranges.count; i++)
		ranges[i].around = i ? range_around(ranges, i - 1, ranges[i].low) : NO_INDEX;
}

static struct osd_error *add_unit(struct indexing indexing)
{
	TRY(add_children(&indexing, &indexing.unit->entries,
			 (struct nesting){ .scope = NO_INDEX }));
	indexing.index->is_made = true;
	indexing.index->is_whole = indexing.opens_functions;
	sort_ranges(indexing.index);
	return NULL;
}

// What is added again has later entries for the same ranges, and so hides what was there.
struct osd_error *scope_index_cover(const struct debug_info *info, struct debug_unit *unit,
				    uint64_t address, bool is_sparing, struct scope_index *index)
{
	enum {
		MOST_OPENED_ALONE = 16, // each costs a sort of all the ranges
	};
	if (!index->is_made)
		TRY(add_unit(indexing_of(info, unit, index, !is_sparing || is_fortran(unit))));
	uint64_t end = UINT64_MAX;
	const struct scope_entry *found =
		index->is_whole ? NULL : scope_index_find(index, address, &end);
	if (index->is_whole || (found && !found->is_unopened))
		return NULL;
	const struct indexing indexing = indexing_of(info, unit, index, true);
	// Code that no function holds may be that of one inside another, such as a lambda.
	if (!found || ++index->opened_count > MOST_OPENED_ALONE)
		return add_unit(indexing);
	Dwarf_Die function = found->die;
	TRY(add_die(&indexing, &function, DW_TAG_subprogram,
		    (struct nesting){ .scope = NO_INDEX }));
	sort_ranges(index);
	return NULL;
}

struct scope_entry *scope_index_find(const struct scope_index *index, uint64_t address,
				     uint64_t *end)
{
	const struct scope_range *ranges = index->ranges.items;
	size_t started = count_at_most(ranges, index->ranges.count, sizeof(*ranges), address);
	if (started < index->ranges.count)
		*end = MIN(*end, ranges[started].low);
	uint32_t range = started ? range_around(ranges, (uint32_t)started - 1, address) : NO_INDEX;
	if (range == NO_INDEX)
		return NULL;
	*end = MIN(*end, ranges[range].high);
	return &index->entries.items[ranges[range].entry];
}
