#include "diff/renames/by_content.h"

#include "base/hash.h"
#include "base/parallel.h"
#include "model/metric.h"

// Evidence is weighed in instructions. tests/bench/renames measures the effect of these numbers.
enum {
	WEIGHT_OF_USE = 4, // of one that both builds know under one name, or as a pair
	WEIGHT_OF_RICH_DATA = 12,
	ENOUGH_BY_ITSELF = 12,
	ENOUGH_WITH_USERS = 6,
	ENOUGH_DESPITE_USES = 24,

	MOST_ROUNDS = 6, // each can settle one more level of calls
	// To learn who uses a row, all others must be decoded. That is done up to this size.
	MOST_TEXT_FOR_USERS = 1 << 20,
};

// Instead of a candidate's index:
enum {
	SEVERAL = NO_INDEX - 1
};
// Instead of a mark, for a use of what may yet turn out to be renamed:
#define UNSETTLED UINT32_MAX

struct usage {
	uint64_t users;	      // a sum over the pairs that use it
	uint32_t counterpart; // what is in its place in users that did not change, or SEVERAL
};

void contents_free(struct contents *contents)
{
	free(contents->witnesses.items);
	free(contents->usages);
	table_free(&contents->candidate_at[OLD]);
	table_free(&contents->candidate_at[NEW]);
}

static struct candidate *candidate_of(const struct contents *contents, uint32_t index)
{
	return &contents->candidates->list.items[index];
}

static uint32_t index_of_row(const struct attribution *source, const struct row *row)
{
	return (uint32_t)(row - source->build->rows.items);
}

struct asking {
	const struct candidates *candidates;
	struct trait_query queries[SIDES];
};

static struct osd_error *ask_side(void *context, size_t side, size_t end, unsigned worker)
{
	(void)end, (void)worker;
	const struct asking *asking = context;
	return ask_traits(source_of(asking->candidates, (enum side)side), &asking->queries[side]);
}

// Asks both builds at once. The first old_count of the query's rows are the old build's.
static struct osd_error *ask(struct candidates *candidates, struct trait_query query,
			     size_t old_count)
{
	struct arena new_arena = { 0 };
	query.threads = candidates->renames->threads;
	struct asking asking = { candidates, { query, query } };
	struct trait_query *old = &asking.queries[OLD], *new = &asking.queries[NEW];
	old->count = old_count;
	old->arena = &candidates->arena;
	new->rows += old_count;
	new->answers += old_count;
	new->count -= old_count;
	new->arena = &new_arena;
	struct osd_error *error =
		parallel_for(query.count ? query.threads : 1, SIDES, 1, ask_side, &asking);
	arena_absorb(&candidates->arena, &new_arena);
	return error;
}

struct fetching {
	struct contents *contents;
	bool *is_wanted; // by candidate
};

static bool figures_key(void *context, const struct candidate *candidate, uint64_t *key)
{
	(void)context;
	*key = candidate->figures;
	return !candidate->only_follows;
}

// A sketch rules out most of the functions that only happen to have the same figures.
static bool sketch_key(void *context, const struct candidate *candidate, uint64_t *key)
{
	(void)context;
	*key = candidate->figures + candidate->row->sketch;
	return !candidate->only_follows;
}

static bool content_key(void *context, const struct candidate *candidate, uint64_t *key)
{
	figures_key(context, candidate, key);
	*key = hash_mix(*key, candidate->traits.content);
	return candidate->traits.content != 0;
}

static struct osd_error *want_group(void *context, const struct sort_entry *entries,
				    size_t old_count, size_t count)
{
	(void)old_count;
	const struct fetching *fetching = context;
	FOR_EACH_OF (entry, entries, count)
		fetching->is_wanted[entry->index] = true;
	return NULL;
}

// The content of data cannot be had without its pointers, so that comes with its uses.
static bool has_all_traits(const struct candidate *candidate)
{
	return candidate->traits.content && candidate->row->kind == ROW_DATA;
}

// Fetches the traits of the candidates whose key is on both sides, and empties those of the rest.
static struct osd_error *fetch_by(struct contents *contents, candidate_key *key_of, bool wants_uses)
{
	struct candidates *candidates = contents->candidates;
	size_t total = candidates->list.count;
	AUTO_FREE bool *is_wanted = new_array(total, sizeof(*is_wanted));
	AUTO_FREE uint32_t *rows = new_array(total, sizeof(*rows));
	AUTO_FREE struct traits *answers = new_array(total, sizeof(*answers));
	TRY_ALLOC(is_wanted && rows && answers);
	TRY(for_each_group(candidates, key_of, want_group,
			   &(struct fetching){ contents, is_wanted }));
	size_t count = 0, old_count = 0;
	contents->has_equals = false;
	for (uint32_t i = 0; i < total; i++) {
		const struct candidate *candidate = candidate_of(contents, i);
		contents->has_equals |= is_wanted[i];
		if (!is_wanted[i] || has_all_traits(candidate))
			continue;
		rows[count++] =
			index_of_row(source_of(candidates, candidate->side), candidate->row);
		old_count += candidate->side == OLD;
	}
	struct trait_query query = { rows, count, wants_uses, .has_contents = wants_uses,
				     .answers = answers };
	TRY(ask(candidates, query, old_count));
	for (uint32_t i = 0, next = 0; i < total; i++) {
		struct candidate *candidate = candidate_of(contents, i);
		if (!is_wanted[i]) {
			candidate->traits = (struct traits){ 0 };
		} else if (!has_all_traits(candidate)) {
			if (query.has_contents)
				answers[next].content = candidate->traits.content;
			candidate->traits = answers[next++];
		}
	}
	return NULL;
}

struct osd_error *fetch_contents(struct contents *contents)
{
	// Only a file that is still open is sure to have had its sketches made.
	bool has_sketches = source_of(contents->candidates, OLD)->build->trait_source &&
			    source_of(contents->candidates, NEW)->build->trait_source;
	TRY(fetch_by(contents, has_sketches ? sketch_key : figures_key, false));
	return fetch_by(contents, content_key, true);
}

// An item that stands in for a function with no row of its own has no bytes.
static bool has_content(const struct item *item)
{
	return item_symbol(item) && item->row->bytes != UNKNOWN;
}

static struct osd_error *fetch_witnesses(struct contents *contents)
{
	const struct candidates *candidates = contents->candidates;
	const struct view *const *views = candidates->matching->views;
	contents->has_witnesses = true;
	for (enum side side = OLD; side < SIDES; side++)
		if (build_metric(views[side]->source->build, METRIC_TEXT, NULL) >
		    MOST_TEXT_FOR_USERS)
			return NULL;
	size_t most = views[NEW]->count, count = 0;
	AUTO_FREE uint32_t *rows = new_array(SIDES * most, sizeof(*rows));
	AUTO_FREE struct traits *answers = new_array(SIDES * most, sizeof(*answers));
	TRY_ALLOC(rows && answers);
	for (uint32_t i = 0; i < most; i++) {
		uint32_t partner = candidates->matching->partners[NEW][i];
		if (partner == NO_INDEX || !has_content(&views[NEW]->items[i]) ||
		    !has_content(&views[OLD]->items[partner]))
			continue;
		rows[count] = index_of_row(views[OLD]->source, views[OLD]->items[partner].row);
		rows[most + count++] = index_of_row(views[NEW]->source, views[NEW]->items[i].row);
	}
	memmove(rows + count, rows + most, count * sizeof(*rows));
	TRY(ask(contents->candidates,
		(struct trait_query){ rows, SIDES * count, .wants_uses = true, .answers = answers },
		count));
	for (size_t i = 0; i < count; i++)
		TRY_ALLOC(VECTOR_PUSH(&contents->witnesses,
				      (struct witness){ { answers[i], answers[count + i] },
							views[OLD]->source->keys[rows[i]].exact }));
	return NULL;
}

static struct osd_error *index_mark(struct table *candidate_at, uint64_t key, uint32_t candidate)
{
	uint32_t *entry = table_insert(candidate_at, mark_of(key));
	TRY_ALLOC(entry);
	*entry = *entry == NO_INDEX || *entry == candidate ? candidate : SEVERAL;
	return NULL;
}

// A use of any row in a group is a use of the group.
static struct osd_error *index_marks(struct contents *contents, enum side side)
{
	const struct candidates *candidates = contents->candidates;
	const struct view *view = candidates->matching->views[side];
	AUTO_FREE uint32_t *number_of =
		new_array(view->item_of_row ? view->count : 0, sizeof(uint32_t));
	TRY_ALLOC(number_of);
	for (uint32_t i = 0; i < candidates->list.count; i++) {
		const struct candidate *candidate = candidate_of(contents, i);
		if (candidate->side == side && view->item_of_row)
			number_of[candidate->index] = i + 1;
		else if (candidate->side == side)
			TRY(index_mark(&contents->candidate_at[side], candidate->item->key->exact,
				       i));
	}
	for (size_t row = 0; view->item_of_row && row < view->source->build->rows.count; row++) {
		uint32_t item = view->item_of_row[row];
		if (item != NO_INDEX && number_of[item])
			TRY(index_mark(&contents->candidate_at[side], view->source->keys[row].exact,
				       number_of[item] - 1));
	}
	return NULL;
}

// What a use comes to in terms that both sides share.
static uint32_t settled_use(const struct contents *contents, enum side side, uint32_t mark)
{
	uint32_t index = table_get(&contents->candidate_at[side], mark);
	if (index == NO_INDEX)
		return mark;
	if (index == SEVERAL || candidate_of(contents, index)->partner == NO_INDEX)
		return UNSETTLED;
	const struct candidate *old = candidate_of(
		contents, side == OLD ? index : candidate_of(contents, index)->partner);
	return mark_of(old->item->key->exact);
}

// The candidate with no partner that a mark stands for, or NO_INDEX.
static uint32_t open_candidate_at(const struct contents *contents, enum side side, uint32_t mark)
{
	uint32_t index = table_get(&contents->candidate_at[side], mark);
	return index < SEVERAL && candidate_of(contents, index)->partner == NO_INDEX ? index
										     : NO_INDEX;
}

static unsigned weight_of_content(const struct candidate *candidate)
{
	if (candidate->row->instructions != UNKNOWN)
		return (unsigned)MIN(candidate->row->instructions, ENOUGH_DESPITE_USES);
	return candidate->traits.content & CONTENT_IS_RICH ? WEIGHT_OF_RICH_DATA : 0;
}

// Sets *key to a hash of the content and the uses, and gives the weight of both.
static unsigned weigh(const struct contents *contents, const struct candidate *candidate,
		      uint64_t *key)
{
	if (!content_key(NULL, candidate, key))
		return 0;
	unsigned weight = weight_of_content(candidate);
	FOR_EACH_OF (mark, candidate->traits.uses, candidate->traits.use_count) {
		uint32_t use = settled_use(contents, candidate->side, *mark);
		*key = hash_mix(*key, use);
		weight += use == UNSETTLED ? 0 : WEIGHT_OF_USE;
	}
	return weight;
}

static bool uses_key(void *context, const struct candidate *candidate, uint64_t *key)
{
	return weigh(context, candidate, key) >= ENOUGH_BY_ITSELF;
}

static bool users_key(void *context, const struct candidate *candidate, uint64_t *key)
{
	const struct contents *contents = context;
	uint64_t users = contents->usages[candidate - candidate_of(contents, 0)].users;
	if (!users || weigh(contents, candidate, key) < ENOUGH_WITH_USERS)
		return false;
	*key = hash_mix(*key, users);
	return true;
}

static struct osd_error *pair_if_unique(void *context, const struct sort_entry *entries,
					size_t old_count, size_t count)
{
	(void)old_count;
	struct contents *contents = context;
	return count == 2 ? pair_candidates(contents->candidates, entries[0].index,
					    entries[1].index, RENAMED_ALONE)
			  : NULL;
}

static void suggest(struct usage *usage, uint32_t counterpart)
{
	bool agrees = usage->counterpart == NO_INDEX || usage->counterpart == counterpart;
	usage->counterpart = agrees && counterpart != NO_INDEX ? counterpart : SEVERAL;
}

static void hear_witness(const struct contents *contents, const struct witness *witness)
{
	const struct traits *traits = witness->traits;
	bool is_unchanged = traits[OLD].content == traits[NEW].content &&
			    traits[OLD].use_count == traits[NEW].use_count;
	for (enum side side = OLD; side < SIDES; side++) {
		enum side other = side == OLD ? NEW : OLD;
		for (size_t i = 0; i < traits[side].use_count; i++) {
			uint32_t used = open_candidate_at(contents, side, traits[side].uses[i]);
			if (used == NO_INDEX)
				continue;
			contents->usages[used].users += hash_mix(witness->identity, 0);
			if (is_unchanged)
				suggest(&contents->usages[used],
					open_candidate_at(contents, other, traits[other].uses[i]));
		}
	}
}

static void find_users(const struct contents *contents)
{
	const struct candidates *candidates = contents->candidates;
	FOR_EACH_OF (usage, contents->usages, candidates->list.count)
		*usage = (struct usage){ .counterpart = NO_INDEX };
	FOR_EACH (witness, &contents->witnesses)
		hear_witness(contents, witness);
	FOR_EACH_OF (old, candidates->list.items, candidates->first_new) {
		if (old->partner == NO_INDEX)
			continue;
		struct witness pair = { { old->traits,
					  candidate_of(contents, old->partner)->traits },
					old->item->key->exact };
		hear_witness(contents, &pair);
	}
}

// Code that did not change uses its symbols in the same order, so it tells which became which.
static bool place_key(void *context, const struct candidate *candidate, uint64_t *key)
{
	const struct contents *contents = context;
	uint32_t own = (uint32_t)(candidate - candidate_of(contents, 0));
	uint32_t other = contents->usages[own].counterpart;
	if (!candidate->traits.content || other >= SEVERAL ||
	    contents->usages[other].counterpart != own)
		return false;
	weigh(contents, candidate, key);
	*key = hash_mix(*key, MIN(own, other));
	return true;
}

// A renamed function's messages may hold its name, and what it calls may have become a clone.
static struct osd_error *suggest_if_most_uses_agree(void *context, const struct sort_entry *entries,
						    size_t old_count, size_t count)
{
	(void)old_count;
	const struct contents *contents = context;
	const struct candidate *old = candidate_of(contents, entries[0].index);
	const struct candidate *new = candidate_of(contents, entries[1].index);
	size_t uses = old->traits.use_count, agreeing = 0;
	if (count != 2 || uses != new->traits.use_count ||
	    weight_of_content(old) < ENOUGH_DESPITE_USES)
		return NULL;
	for (size_t i = 0; i < uses; i++) {
		uint32_t use = settled_use(contents, OLD, old->traits.uses[i]);
		agreeing +=
			use != UNSETTLED && use == settled_use(contents, NEW, new->traits.uses[i]);
	}
	if (2 * agreeing >= uses)
		contents->usages[entries[0].index].counterpart = entries[1].index;
	return NULL;
}

// All are judged before any is paired, since a pair settles the uses of others.
static struct osd_error *pair_despite_uses(struct contents *contents)
{
	struct candidates *candidates = contents->candidates;
	FOR_EACH_OF (usage, contents->usages, candidates->first_new)
		usage->counterpart = NO_INDEX;
	TRY(for_each_group(candidates, content_key, suggest_if_most_uses_agree, contents));
	for (uint32_t i = 0; i < candidates->first_new; i++)
		if (contents->usages[i].counterpart != NO_INDEX)
			TRY(pair_candidates(candidates, i, contents->usages[i].counterpart,
					    RENAMED_ALONE));
	return NULL;
}

static struct osd_error *note_open_group(void *context, const struct sort_entry *entries,
					 size_t old_count, size_t count)
{
	(void)entries, (void)old_count, (void)count;
	((struct contents *)context)->has_equals = true;
	return NULL;
}

static struct osd_error *run_round(struct contents *contents)
{
	struct candidates *candidates = contents->candidates;
	TRY(for_each_group(candidates, uses_key, pair_if_unique, contents));
	if (!contents->has_witnesses) {
		contents->has_equals = false;
		TRY(for_each_group(candidates, content_key, note_open_group, contents));
		if (!contents->has_equals)
			return NULL;
		TRY(fetch_witnesses(contents));
	}
	find_users(contents);
	TRY(for_each_group(candidates, place_key, pair_if_unique, contents));
	return for_each_group(candidates, users_key, pair_if_unique, contents);
}

struct osd_error *pair_by_content(struct contents *contents)
{
	struct candidates *candidates = contents->candidates;
	if (!contents->has_equals)
		return NULL;
	if (!contents->usages) {
		TRY_ALLOC(contents->usages =
				  new_array(candidates->list.count, sizeof(struct usage)));
		TRY(index_marks(contents, OLD));
		TRY(index_marks(contents, NEW));
	}
	size_t before = SIZE_MAX;
	for (int round = 0; round < MOST_ROUNDS && candidates->pair_count != before; round++) {
		before = candidates->pair_count;
		TRY(run_round(contents));
	}
	return pair_despite_uses(contents);
}
