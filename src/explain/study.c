#include "explain/study.h"

#include "base/parallel.h"
#include "diff/leftovers.h"
#include "names/parse.h"

void study_free(struct study *study)
{
	FOR_EACH_OF (side, study->sides, SIDES) {
		graph_free(&side->graph);
		free(side->pair_of_row);
		sources_free(&side->sources);
	}
	part_wishes_free(&study->wishes);
	diff_free(&study->diff);
}

// Whether a row is in both builds, and no part of another.
static bool stays_by_itself(const struct study *study, enum side side, uint32_t index)
{
	const struct row *row = &study->sides[side].build->rows.items[index];
	uint32_t pair = study->sides[side].pair_of_row[index];
	return is_plain_name(row->parsed) && !study->diff.views[side]->source->origins[index] &&
	       pair != NO_INDEX && is_in_both(study, pair);
}

static struct osd_error *study_side(void *context, size_t side, size_t end, unsigned worker)
{
	(void)end, (void)worker;
	struct study *study = context;
	struct studied_build *studied = &study->sides[side];
	const struct build *build = studied->build = study->diff.builds[side];
	studied->has_edges =
		has_owners(build) && build_metric(build, METRIC_BYTES, NULL) != UNKNOWN;
	TRY(index_pairs_by_row(&study->diff, (enum side)side, &studied->pair_of_row));
	if (!study->is_of_changes_only)
		return graph_make(build, NULL, &studied->graph);
	AUTO_FREE bool *stays = new_array(build->rows.count, sizeof(bool));
	TRY_ALLOC(stays);
	for (uint32_t i = 0; i < build->rows.count; i++)
		stays[i] = stays_by_itself(study, (enum side)side, i);
	return graph_make(build, stays, &studied->graph);
}

struct osd_error *study_start(const struct attribution *old_build,
			      const struct attribution *new_build, struct diff_options options,
			      struct study *study)
{
	options.by = BY_SYMBOL;
	options.owners = true;
	TRY(study->lender ? diff_borrow(study->lender, &study->diff)
			  : diff_builds(old_build, new_build, &options, &study->diff));
	TRY(diff_pair_leftovers(&study->diff));
	return parallel_for(options.naming.threads, SIDES, 1, study_side, study);
}

struct osd_error *study_take_parts(struct study *study, const struct build *const with_parts[SIDES])
{
	for (enum side side = OLD; side < SIDES; side++)
		TRY(sources_index(study->sides[side].build, with_parts[side],
				  &study->sides[side].sources));
	return NULL;
}

struct osd_error *study_name_pairs(struct study *study, const bool *wanted)
{
	struct diff *diff = &study->diff;
	for (enum side side = OLD; side < SIDES; side++) {
		struct view *view = diff->views[side];
		AUTO_FREE bool *wanted_items = new_array(view->count, sizeof(bool));
		TRY_ALLOC(wanted_items);
		for (size_t i = 0; i < diff->pairs.count; i++) {
			const struct pair *pair = &diff->pairs.items[i];
			bool is_shown = pair_side(pair) == side || pair->is_renamed;
			if (is_shown && (!wanted || wanted[i]))
				wanted_items[pair->items[side] - view->items] = true;
		}
		TRY(name_items(view, wanted_items, &diff->options.naming));
	}
	return NULL;
}

const char *name_of_pair(const struct study *study, uint32_t pair, struct arena *arena)
{
	const struct item *item = pair_item(&study->diff.pairs.items[pair]);
	struct span name = span_of(item->name);
	if (item_share(item) && is_import_share(item_share(item)))
		span_eat_suffix(&name, " [import]");
	return arena_strndup(arena, name.start, name.length);
}
