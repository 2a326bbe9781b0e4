#include "diff/diff.h"

#include "base/hash.h"
#include "base/parallel.h"
#include "diff/match.h"
#include "diff/totals.h"

void diff_free(struct diff *diff)
{
	free(diff->pairs.items);
	free(diff->renames.items);
	free(diff->substitutions.items);
	view_free(&diff->own_views[OLD]);
	view_free(&diff->own_views[NEW]);
	arena_free(&diff->arena);
}

// Where one side has no bytes, as with remarks, only functions can be compared.
static inline bool takes_part(const struct diff *diff, const struct pair *pair)
{
	if (diff->options.strict)
		return item_is(pair_item(pair), ROW_FUNCTION) &&
		       pair_change(pair, METRIC_INSTRUCTIONS).is_known;
	return diff->totals[METRIC_BYTES].is_known ||
	       item_has_metric(pair_item(pair), METRIC_INSTRUCTIONS);
}

// There must be room for it.
ALWAYS_INLINE struct osd_error *list_pair(struct diff *diff, const struct item *old,
					  const struct item *new, enum rename_kind kind)
{
	struct pair *pair = &diff->pairs.items[diff->pairs.count];
	*pair = (struct pair){ .items = { old, new },
			       .is_renamed = kind != NOT_RENAMED,
			       .is_substituted = kind == RENAMED_BY_SUBSTITUTION };
	if (!takes_part(diff, pair))
		return NULL;
	diff->pairs.count++;
	if (kind != NOT_RENAMED && kind != RENAMED_WITH_FUNCTION)
		TRY_ALLOC(VECTOR_PUSH(&diff->renames, *pair));
	return NULL;
}

static struct osd_error *keep_substitutions(struct diff *diff, const struct renames *renames)
{
	FOR_EACH (substitution, &renames->substitutions) {
		if (substitution->count)
			TRY_ALLOC(VECTOR_PUSH(&diff->substitutions, *substitution));
		else if (!diff->idle_request)
			diff->idle_request = substitution->old_text;
	}
	return NULL;
}

static struct osd_error *list_pairs(struct diff *diff)
{
	const struct view *old = diff->views[OLD], *new = diff->views[NEW];
	AUTO_FREE uint32_t *old_partners = new_unzeroed_array(old->count, sizeof(uint32_t));
	AUTO_FREE uint32_t *new_partners = new_unzeroed_array(new->count, sizeof(uint32_t));
	TRY_ALLOC(old_partners && new_partners);
	struct matching matching = { { old, new }, { old_partners, new_partners } };
	AUTO(renames_free)
	struct renames renames = { .views = { diff->views[OLD], diff->views[NEW] },
				   .options = &diff->options.renaming,
				   .threads = diff->options.naming.threads,
				   .arena = &diff->arena };
	TRY(match_items(&matching, &renames, diff->options.strict, diff->options.naming.threads));
	// Only now, so that the pairs can have the memory that matching has given back.
	size_t removed = 0;
	for (size_t i = 0; i < old->count; i++)
		removed += old_partners[i] == NO_INDEX;
	TRY_ALLOC(VECTOR_RESERVE(&diff->pairs, new->count + removed));
	for (size_t i = 0; i < new->count; i++) {
		uint32_t partner = new_partners[i];
		TRY(list_pair(diff, partner == NO_INDEX ? NULL : &old->items[partner],
			      &new->items[i], rename_kind_of(&renames, i)));
	}
	for (size_t i = 0; i < old->count; i++)
		if (old_partners[i] == NO_INDEX)
			TRY(list_pair(diff, &old->items[i], NULL, NOT_RENAMED));
	return keep_substitutions(diff, &renames);
}

struct osd_error *diff_views(struct view *old_view, struct view *new_view,
			     const struct diff_options *options, struct diff *diff)
{
	diff->options = *options;
	diff->views[OLD] = old_view;
	diff->views[NEW] = new_view;
	for (enum side side = OLD; side < SIDES; side++)
		diff->builds[side] = diff->views[side]->source->build;
	for (enum metric metric = 0; metric <= METRIC_BYTES; metric++) {
		struct change *total = &diff->totals[metric];
		for (enum side side = OLD; side < SIDES; side++)
			total->values[side] = build_metric(diff->builds[side], metric, NULL);
		total->is_known = total->values[OLD] != UNKNOWN && total->values[NEW] != UNKNOWN;
	}
	TRY(list_pairs(diff));
	return add_up_functions(diff->builds, diff->pairs.items, diff->pairs.count,
				options->naming.threads, diff->totals, diff->left_out);
}

struct view_making {
	const struct attribution *const *sources;
	const struct view_options *options;
	struct view *views;
};

static struct osd_error *make_view(void *context, size_t side, size_t end, unsigned worker)
{
	(void)end, (void)worker;
	const struct view_making *making = context;
	return view_grouped(making->sources[side], making->options, &making->views[side]);
}

struct osd_error *diff_builds(const struct attribution *old_build,
			      const struct attribution *new_build,
			      const struct diff_options *options, struct diff *diff)
{
	static const struct build empty_build = { 0 };
	static const struct attribution nothing = { .build = &empty_build };
	const struct attribution *sources[] = { old_build ? old_build : &nothing, new_build };
	struct view_options viewing = {
		.by = options->by,
		.owners = options->owners && has_owners(sources[OLD]->build) &&
			  has_owners(new_build->build),
		.filter = options->filter,
		.threads = options->naming.threads,
	};
	struct view_making making = { sources, &viewing, diff->own_views };
	TRY(parallel_for(options->naming.threads, SIDES, 1, make_view, &making));
	return diff_views(&diff->own_views[OLD], &diff->own_views[NEW], options, diff);
}

struct osd_error *diff_borrow(const struct diff *lender, struct diff *diff)
{
	diff->options = lender->options;
	memcpy(diff->builds, lender->builds, sizeof(diff->builds));
	memcpy(diff->views, lender->views, sizeof(diff->views));
	memcpy(diff->totals, lender->totals, sizeof(diff->totals));
	TRY_ALLOC(VECTOR_RESERVE(&diff->pairs, lender->pairs.count));
	FOR_EACH (pair, &lender->pairs)
		diff->pairs.items[diff->pairs.count++] = *pair;
	return NULL;
}

struct osd_error *index_pairs_by_item(const struct diff *diff, enum side side,
				      uint32_t **pair_of_item)
{
	const struct view *view = diff->views[side];
	TRY_ALLOC(*pair_of_item = new_array(view->count, sizeof(uint32_t)));
	memset(*pair_of_item, 0xff, view->count * sizeof(uint32_t));
	for (uint32_t i = 0; i < diff->pairs.count; i++)
		if (diff->pairs.items[i].items[side])
			(*pair_of_item)[diff->pairs.items[i].items[side] - view->items] = i;
	return NULL;
}

struct osd_error *index_pairs_by_row(const struct diff *diff, enum side side,
				     uint32_t **pair_of_row)
{
	const struct build *build = diff->builds[side];
	AUTO_FREE uint32_t *pair_of_item = NULL;
	TRY(index_pairs_by_item(diff, side, &pair_of_item));
	TRY_ALLOC(*pair_of_row = new_array(build->rows.count, sizeof(uint32_t)));
	for (size_t i = 0; i < build->rows.count; i++) {
		uint32_t item = item_holding(diff->views[side], &build->rows.items[i]);
		(*pair_of_row)[i] = item == NO_INDEX ? NO_INDEX : pair_of_item[item];
	}
	return NULL;
}

static struct osd_error *mark_unchanged(void *context, size_t begin, size_t end, unsigned worker)
{
	(void)worker;
	struct diff *diff = context;
	FOR_EACH_OF (pair, diff->pairs.items + begin, end - begin) {
		prefetch_pair_after(diff, pair);
		pair->is_dropped = !pair_changed(pair);
	}
	return NULL;
}

void diff_drop_unchanged(struct diff *diff)
{
	// This loop cannot fail.
	error_free(parallel_for(diff->options.naming.threads, diff->pairs.count, PAIRS_IN_PIECE,
				mark_unchanged, diff));
	size_t kept = 0;
	FOR_EACH (pair, &diff->pairs)
		if (!pair->is_dropped)
			diff->pairs.items[kept++] = *pair;
	diff->pairs.count = kept;
}

struct pair_naming {
	struct diff *diff;
	const struct pair *pairs;
	size_t count;
};

static struct osd_error *name_side(void *context, size_t side, size_t end, unsigned worker)
{
	(void)end, (void)worker;
	const struct pair_naming *naming = context;
	struct view *view = naming->diff->views[side];
	AUTO_FREE bool *wanted = new_array(view->count, sizeof(*wanted));
	TRY_ALLOC(wanted);
	FOR_EACH_OF (pair, naming->pairs, naming->count)
		if (pair_side(pair) == side || pair->is_renamed)
			wanted[pair->items[side] - view->items] = true;
	return name_items(view, wanted, &naming->diff->options.naming);
}

struct name_hashing {
	const struct pair *pairs;
	uint64_t *hashes;
};

static struct osd_error *hash_names(void *context, size_t begin, size_t end, unsigned worker)
{
	(void)worker;
	const struct name_hashing *hashing = context;
	for (size_t i = begin; i < end; i++)
		hashing->hashes[i] = hash_string(0, hashing->pairs[i].name);
	return NULL;
}

static bool has_removed(const struct diff *diff)
{
	FOR_EACH (pair, &diff->pairs)
		if (!pair->items[NEW])
			return true;
	return false;
}

// A removed sibling's name may have passed to another, as when "#2" is the second of those left.
static struct osd_error *mark_reused_names(struct diff *diff)
{
	struct pair *pairs = diff->pairs.items;
	AUTO_FREE uint64_t *hashes = new_array(diff->pairs.count, sizeof(*hashes));
	TRY_ALLOC(hashes);
	TRY(parallel_for(diff->options.naming.threads, diff->pairs.count, PAIRS_IN_PIECE,
			 hash_names, &(struct name_hashing){ pairs, hashes }));
	AUTO(table_free) struct table removed = { 0 };
	for (uint32_t i = 0; i < diff->pairs.count; i++) {
		if (pairs[i].items[NEW])
			continue;
		uint32_t *entry = table_insert(&removed, hashes[i]);
		TRY_ALLOC(entry);
		*entry = i;
	}
	for (size_t i = 0; i < diff->pairs.count; i++) {
		uint32_t other = pairs[i].items[NEW] ? table_get(&removed, hashes[i]) : NO_INDEX;
		if (other != NO_INDEX)
			TRY_ALLOC(pairs[other].name = arena_printf(&diff->arena, "%s (old)",
								   pairs[other].name));
	}
	return NULL;
}

struct osd_error *name_pairs(struct diff *diff, struct pair *pairs, size_t count)
{
	struct pair_naming naming = { diff, pairs, count };
	// The library lets a build be set against itself, and both sides then have one view.
	unsigned threads = diff->views[OLD] == diff->views[NEW] ? 1 : diff->options.naming.threads;
	if (!diff->options.strict)
		TRY(parallel_for(threads, SIDES, 1, name_side, &naming));
	FOR_EACH_OF (pair, pairs, count)
		pair->name = diff->options.strict ? row_defining_name(pair_item(pair)->row)
						  : pair_item(pair)->name;
	return NULL;
}

struct osd_error *diff_name_pairs(struct diff *diff)
{
	TRY(name_pairs(diff, diff->pairs.items, diff->pairs.count));
	return !diff->options.strict && has_removed(diff) ? mark_reused_names(diff) : NULL;
}
