#include "diff/diff.h"

#include "base/hash.h"
#include "diff/match.h"

void diff_free(struct diff *diff)
{
	free(diff->pairs.items);
	build_free(&diff->views[OLD]);
	build_free(&diff->views[NEW]);
	arena_free(&diff->arena);
}

struct change pair_change(const struct pair *pair, enum metric metric)
{
	const struct row *old = pair->rows[OLD], *new = pair->rows[NEW];
	struct change change = { { row_metric(old, metric), row_metric(new, metric) }, false };
	change.is_known = change.values[OLD] != UNKNOWN && change.values[NEW] != UNKNOWN &&
			  (metric != METRIC_SPILLS || !old || !new ||
			   old->gpu->spill_unit == new->gpu->spill_unit);
	return change;
}

bool pair_changed(const struct pair *pair)
{
	const struct row *old = pair->rows[OLD], *new = pair->rows[NEW];
	if (!old || !new)
		return true;
	if (old->bytes == new->bytes && old->instructions == new->instructions &&
	    old->stack == new->stack && !old->gpu)
		return false;
	for (enum metric metric = METRIC_BYTES; metric < METRIC_COUNT; metric++)
		if (change_delta(pair_change(pair, metric)))
			return true;
	return false;
}

// Where one side has no bytes, as with remarks, only functions can be compared.
static bool takes_part(const struct diff *diff, const struct pair *pair)
{
	if (diff->options.strict)
		return pair_row(pair)->kind == ROW_FUNCTION &&
		       pair_change(pair, METRIC_INSTRUCTIONS).is_known;
	return diff->totals[METRIC_BYTES].is_known ||
	       metric_applies(pair_row(pair), METRIC_INSTRUCTIONS);
}

static struct osd_error *list_pairs(struct diff *diff)
{
	const struct build *old = diff->builds[OLD], *new = diff->builds[NEW];
	AUTO_FREE uint32_t *old_partners = new_array(old->rows.count, sizeof(uint32_t));
	AUTO_FREE uint32_t *new_partners = new_array(new->rows.count, sizeof(uint32_t));
	TRY_ALLOC(old_partners && new_partners &&
		  VECTOR_RESERVE(&diff->pairs, old->rows.count + new->rows.count));
	struct matching matching = { { old, new }, { old_partners, new_partners } };
	TRY(match_rows(&matching, diff->options.strict, diff->options.naming.threads));
	for (size_t i = 0; i < old->rows.count + new->rows.count; i++) {
		struct pair pair = { 0 };
		if (i < new->rows.count) {
			pair.rows[OLD] = new_partners[i] == NO_INDEX
						 ? NULL
						 : &old->rows.items[new_partners[i]];
			pair.rows[NEW] = &new->rows.items[i];
		} else if (old_partners[i - new->rows.count] == NO_INDEX) {
			pair.rows[OLD] = &old->rows.items[i - new->rows.count];
		}
		if (pair_row(&pair) && takes_part(diff, &pair))
			diff->pairs.items[diff->pairs.count++] = pair;
	}
	return NULL;
}

struct tally {
	size_t counted[SIDES];
	const struct gpu_figures *example;
	bool units_differ;
};

// A pair that lacks a figure on one side is left out of both, or the change would be false.
static void add_pair(struct diff *diff, const struct pair *pair, enum metric metric,
		     struct tally *tally)
{
	struct change change = pair_change(pair, metric);
	diff->left_out[metric] += !change.is_known;
	for (enum side side = OLD; side < SIDES && change.is_known; side++) {
		uint64_t *sum = &diff->totals[metric].values[side];
		*sum = metric == METRIC_REGISTERS ? MAX(*sum, change.values[side])
						  : add_figures(*sum, change.values[side]);
		tally->counted[side] += pair->rows[side] != NULL;
	}
	if (metric == METRIC_SPILLS) {
		tally->example = tally->example ? tally->example : pair_row(pair)->gpu;
		tally->units_differ |=
			tally->example->spill_unit != pair_row(pair)->gpu->spill_unit;
	}
}

static void add_up_functions(struct diff *diff)
{
	enum metric last = has_gpu_code(diff->sources[NEW]) ? METRIC_SPILLS : METRIC_STACK;
	struct tally tallies[METRIC_COUNT] = { 0 };
	FOR_EACH (pair, &diff->pairs)
		for (enum metric metric = METRIC_INSTRUCTIONS;
		     metric <= last && pair_row(pair)->kind != ROW_DATA; metric++)
			if (metric_applies(pair_row(pair), metric))
				add_pair(diff, pair, metric, &tallies[metric]);
	for (enum metric metric = METRIC_INSTRUCTIONS; metric <= last; metric++) {
		bool *is_known = &diff->totals[metric].is_known;
		*is_known = !tallies[metric].units_differ;
		for (enum side side = OLD; side < SIDES; side++)
			if (!tallies[metric].counted[side] && diff->sources[side]->units.count)
				*is_known &=
					!diff->left_out[metric] &&
					build_metric(diff->sources[side], metric, NULL) != UNKNOWN;
	}
}

struct osd_error *diff_builds(struct build *old_build, struct build *new_build,
			      const struct diff_options *options, struct diff *diff)
{
	struct build *sources[] = { old_build, new_build };
	diff->options = *options;
	for (enum side side = OLD; side < SIDES; side++) {
		struct build *view = diff->builds[side] = &diff->views[side];
		diff->sources[side] = sources[side] ? sources[side] : view;
		if (sources[side] && options->filter)
			TRY(group_build(sources[side], options->by, options->filter,
					options->naming.threads, view));
		else if (sources[side])
			TRY(group_if_needed(sources[side], options->by, options->naming.threads,
					    view, &diff->builds[side]));
	}
	for (enum metric metric = 0; metric <= METRIC_BYTES; metric++) {
		struct change *total = &diff->totals[metric];
		for (enum side side = OLD; side < SIDES; side++)
			total->values[side] = build_metric(diff->sources[side], metric, NULL);
		total->is_known = total->values[OLD] != UNKNOWN && total->values[NEW] != UNKNOWN;
	}
	TRY(list_pairs(diff));
	add_up_functions(diff);
	return NULL;
}

void diff_drop_unchanged(struct diff *diff)
{
	size_t kept = 0;
	for (size_t i = 0; i < diff->pairs.count; i++)
		if (pair_changed(&diff->pairs.items[i]))
			diff->pairs.items[kept++] = diff->pairs.items[i];
	diff->pairs.count = kept;
}

static struct osd_error *name_side(struct diff *diff, enum side side)
{
	struct build *build = diff->builds[side];
	AUTO_FREE bool *wanted = new_array(build->rows.count, sizeof(*wanted));
	TRY_ALLOC(wanted);
	FOR_EACH (pair, &diff->pairs)
		if (pair->rows[side] == pair_row(pair) && (side == NEW || !pair->rows[NEW]))
			wanted[pair->rows[side] - build->rows.items] = true;
	return name_rows(build, wanted, &diff->options.naming);
}

// A removed sibling's name may have passed to another, as when "#2" is the second of those left.
static struct osd_error *mark_reused_names(struct diff *diff)
{
	AUTO(table_free) struct table removed = { 0 };
	struct pair *pairs = diff->pairs.items;
	for (uint32_t i = 0; i < diff->pairs.count; i++) {
		if (pairs[i].rows[NEW])
			continue;
		uint32_t *entry = table_insert(&removed, hash_string(0, pairs[i].name));
		TRY_ALLOC(entry);
		*entry = i;
	}
	for (size_t i = 0; i < diff->pairs.count && removed.count; i++) {
		uint32_t other = pairs[i].rows[NEW]
					 ? table_get(&removed, hash_string(0, pairs[i].name))
					 : NO_INDEX;
		if (other != NO_INDEX)
			TRY_ALLOC(pairs[other].name = arena_printf(&diff->arena, "%s (old)",
								   pairs[other].name));
	}
	return NULL;
}

struct osd_error *diff_name_pairs(struct diff *diff)
{
	if (!diff->options.strict) {
		TRY(name_side(diff, OLD));
		TRY(name_side(diff, NEW));
	}
	FOR_EACH (pair, &diff->pairs)
		pair->name = diff->options.strict ? pair_row(pair)->symbol : pair_row(pair)->name;
	return diff->options.strict ? NULL : mark_reused_names(diff);
}
