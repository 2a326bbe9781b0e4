#include "view/item.h"

#include "base/hash.h"
#include "names/key.h"
#include "names/parse.h"

// Keeps the keys of labels apart from those of symbols and rest rows.
enum {
	LABEL_SEED = ROW_KINDS
};

struct group *group_new(struct arena *arena)
{
	struct group *group = ARENA_NEW(arena, struct group);
	if (group)
		group->instructions = group->stack = UNKNOWN;
	return group;
}

struct item labelled_item(const char *label, struct group *group)
{
	group->key.exact = group->key.look = hash_string(LABEL_SEED, label);
	return (struct item){ .group = group, .key = &group->key, .name = label };
}

static uint64_t most_known(uint64_t a, uint64_t b)
{
	if (a == UNKNOWN || b == UNKNOWN)
		return MIN(a, b);
	return MAX(a, b);
}

static void add_gpu_figures(struct gpu_figures *sum, const struct gpu_figures *added)
{
	uint64_t shared_bytes = most_known(sum->shared_bytes, added->shared_bytes);
	sum->shared_bytes = shared_bytes;
	sum->omits_recursion |= added->omits_recursion;
	if (sum->is_from_linker != added->is_from_linker) {
		// The spills are ptxas's alone; the linker adds only registers and shared memory.
		uint64_t linker_registers = sum->is_from_linker ? sum->registers : added->registers;
		if (sum->is_from_linker)
			*sum = *added;
		sum->shared_bytes = shared_bytes;
		sum->registers = sum->registers == UNKNOWN ? linker_registers
							   : MAX(sum->registers, linker_registers);
		return;
	}
	// Only kernels are sure to have a count, which covers the functions that they call.
	sum->registers = most_known(sum->registers, added->registers);
	sum->spills = sum->spill_unit == added->spill_unit ? add_figures(sum->spills, added->spills)
							   : UNKNOWN;
	sum->spill_stores = add_figures(sum->spill_stores, added->spill_stores);
	sum->spill_loads = add_figures(sum->spill_loads, added->spill_loads);
	sum->is_kernel |= added->is_kernel;
}

static void add_function_figures(struct group *group, const struct item *member)
{
	if (!group->has_functions)
		group->instructions = group->stack = 0;
	group->has_functions = true;
	group->instructions =
		add_figures(group->instructions, item_metric(member, METRIC_INSTRUCTIONS));
	// UNKNOWN is the largest value, so one unknown frame makes the group's unknown.
	uint64_t stack = item_metric(member, METRIC_STACK);
	group->stack = MAX(group->stack, stack);
	group->rests_on_guess |= item_rests_on_guess(member);
	group->switches_stack |= item_switches_stack(member);
	group->dynamic_stack |= item_has_dynamic_stack(member);
}

struct osd_error *add_to_group(struct group *group, const struct item *member, struct arena *arena)
{
	uint64_t bytes = item_metric(member, METRIC_BYTES);
	group->instances += item_symbol(member) && !has_role(member->origin);
	group->bytes = add_figures(group->bytes, bytes);
	for (enum metric column = 0; column < METRIC_TEXT_DATA && bytes != UNKNOWN; column++)
		group->sizes[column] += item_metric(member, column);
	if (item_has_metric(member, METRIC_INSTRUCTIONS))
		add_function_figures(group, member);

	const struct gpu_figures *gpu = item_gpu(member);
	if (!gpu)
		return NULL;
	if (group->gpu) {
		add_gpu_figures(group->gpu, gpu);
	} else {
		TRY_ALLOC(group->gpu = ARENA_NEW(arena, struct gpu_figures));
		*group->gpu = *gpu;
	}
	group->gpu->site_count = 0; // they would be those of one member only
	if (member->group || !gpu->spills)
		return NULL;
	struct spiller *spiller = ARENA_NEW(arena, struct spiller);
	TRY_ALLOC(spiller);
	*spiller = (struct spiller){ gpu, place_of_origin(member->origin), group->spillers };
	group->spillers = spiller;
	return NULL;
}

uint64_t group_metric(const struct group *group, enum metric metric)
{
	switch (metric) {
	case METRIC_BYTES:
		return group->bytes;
	case METRIC_INSTRUCTIONS:
		return group->instructions;
	case METRIC_STACK:
		return group->stack;
	case METRIC_REGISTERS:
	case METRIC_SPILLS:
	case METRIC_SHARED:
		return gpu_metric(group->gpu, metric);
	default:
		return group->bytes == UNKNOWN ? UNKNOWN : size_metric(group->sizes, metric);
	}
}

bool group_has_metric(const struct group *group, enum metric metric)
{
	if (metric <= METRIC_BYTES)
		return true;
	if (metric <= METRIC_STACK)
		return group->has_functions;
	return gpu_metric_applies(group->gpu, metric);
}

int compare_raw_names(const struct item *a, const struct item *b)
{
	if (a->key->is_numbered != b->key->is_numbered)
		return a->key->is_numbered ? -1 : 1;
	if (a->key->is_numbered)
		return compare_siblings(item_raw_name(a), item_raw_name(b));
	return strcmp(item_raw_name(a), item_raw_name(b));
}

bool item_rests_on_guess(const struct item *item)
{
	if (!item || !item->row)
		return false;
	if (item->group)
		return item->group->rests_on_guess;
	if (!item->row->symbol || !item->origin || item->origin->evidence != EVIDENCE_REFERENCE ||
	    item->row->kind != ROW_FUNCTION)
		return false;
	// The parents of shared code are its callers by definition.
	struct parsed_name name = NAME_OF(item->row);
	return is_outlined(&name) && !is_shared_code(&name);
}
