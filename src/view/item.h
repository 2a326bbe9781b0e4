// One line of a report: a row, or a group of rows.
#pragma once

#include "model/attribution.h"
#include "model/metric.h"

// A GPU function that has spills, in a list of those of a group.
struct spiller {
	const struct gpu_figures *gpu;
	struct source_place place; // of the function; may be unknown
	const struct spiller *next;
};

// The figures of several rows together. Bytes, instructions and spills add up; the stack, the
// registers and shared memory are the largest.
struct group {
	struct row_key key; // for a group that is not named after a row of the build
	uint64_t bytes, instructions, stack;
	uint64_t sizes[SIZE_CLASSES];
	struct gpu_figures *gpu;	// NULL for host code
	const struct spiller *spillers; // of the members that are rows
	uint32_t instances;		// members that are not parts or outlined regions of another
	bool has_functions, dynamic_stack, switches_stack;
	bool rests_on_guess; // see item_rests_on_guess
};

struct item {
	// The row itself, or the one that a group is named after, such as the function among its
	// parts. NULL for a group with a label for a name, such as a section or a file.
	const struct row *row;
	const struct group *group;   // if there is one, the figures are its and not the row's
	const struct origin *origin; // may be NULL
	const struct row_key *key;
	const char *name; // as shown; NULL until name_items is asked for it
};

static inline struct item item_of_row(const struct attribution *attribution, const struct row *row)
{
	size_t index = (size_t)(row - attribution->build->rows.items);
	return (struct item){ .row = row,
			      .origin = attribution->origins[index],
			      .key = &attribution->keys[index] };
}

// A group with no members yet. NULL if memory ran out.
struct group *group_new(struct arena *arena);
struct osd_error *add_to_group(struct group *group, const struct item *member, struct arena *arena);
// The item for a group that has a label for a name. This also gives the group its key.
struct item labelled_item(const char *label, struct group *group);

// These are as metric_applies and row_metric are for a row.
bool group_has_metric(const struct group *group, enum metric metric);
uint64_t group_metric(const struct group *group, enum metric metric);

static inline bool item_has_metric(const struct item *item, enum metric metric)
{
	return item->group ? group_has_metric(item->group, metric)
			   : metric_applies(item->row, metric);
}

// A NULL item is an absent side, and gives 0.
static inline uint64_t item_metric(const struct item *item, enum metric metric)
{
	if (!item)
		return 0;
	return item->group ? group_metric(item->group, metric) : row_metric(item->row, metric);
}

// Numbered items in the order of their numbers, before any others in that of their raw names.
int compare_raw_names(const struct item *a, const struct item *b);

static inline bool item_is(const struct item *item, enum row_kind kind)
{
	return item->row && item->row->kind == kind;
}

static inline const char *item_kind_word(const struct item *item)
{
	return item->row ? kind_words[item->row->kind] : "group";
}

static inline const struct share *item_share(const struct item *item)
{
	return item->row ? item->row->share : NULL;
}

// NULL for a rest row or a labelled group.
static inline const char *item_symbol(const struct item *item)
{
	return item->row ? item->row->symbol : NULL;
}

// The name that orders items: the symbol, a rest row's section, or a group's label.
static inline const char *item_raw_name(const struct item *item)
{
	return item->row ? row_raw_name(item->row) : item->name;
}

static inline const struct gpu_figures *item_gpu(const struct item *item)
{
	return item->group ? item->group->gpu : item->row->gpu;
}

// Accepts NULL.
static inline bool item_has_dynamic_stack(const struct item *item)
{
	return item && (item->group ? item->group->dynamic_stack : item->row->dynamic_stack);
}

// As row_stack_may_grow. Accepts NULL.
static inline bool item_stack_may_grow(const struct item *item)
{
	return item_has_dynamic_stack(item) ||
	       (item && item_gpu(item) && item_gpu(item)->omits_recursion);
}

// Accepts NULL.
static inline bool item_switches_stack(const struct item *item)
{
	return item && (item->group ? item->group->switches_stack : item->row->switches_stack);
}

// Accepts NULL.
static inline uint32_t item_instances(const struct item *item)
{
	return item && item->group ? item->group->instances : 0;
}

#define GUESSED_PARENT_NOTE \
	"a region's parent is only its caller, which may have inlined the true one; compile with " \
	"-g"

// Whether it is named after, or counts under, a parent that is known only by reference. Accepts
// NULL.
bool item_rests_on_guess(const struct item *item);
