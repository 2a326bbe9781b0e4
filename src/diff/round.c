// The keys are dealt into lots, one for each thread. Each thread groups its lot and pairs the keys
// that two items have. The crowds, which are the larger groups, are then shared out anew.
#include "diff/round.h"

#include "base/parallel.h"
#include "base/vector.h"

// Less than this is not worth a thread.
enum {
	GRAIN = 4096,
	CROWD_GRAIN = 32,
};

// An entry has an item's key and its number.
typedef VECTOR(struct sort_entry) entry_list;
typedef VECTOR(struct sibling) sibling_list;

// Entries with one key, the old build's first.
struct bucket {
	const struct sort_entry *entries;
	size_t count;
};

typedef VECTOR(struct bucket) bucket_list;

struct lot {
	entry_list entries;
	bucket_list crowds;
};

struct round {
	const struct matcher *matcher;
	round_key *key_of;
	enum sibling_rule rule;
	entry_list entries; // until they are dealt; one that sits out has no number
	struct lot lots[MAX_THREADS];
	size_t lot_count;
	bucket_list crowds; // of all lots
};

static void round_free(struct round *round)
{
	free(round->entries.items);
	FOR_EACH_OF (lot, round->lots, round->lot_count) {
		free(lot->entries.items);
		free(lot->crowds.items);
	}
	free(round->crowds.items);
}

static struct osd_error *list_unpaired(const struct matcher *matcher, entry_list *entries)
{
	const struct view *const *views = matcher->matching->views;
	entries->capacity = views[OLD]->count + views[NEW]->count;
	TRY_ALLOC(entries->items = new_unzeroed_array(entries->capacity, sizeof(*entries->items)));
	uint32_t first_number = 0;
	size_t count = 0;
	for (enum side side = OLD; side < SIDES; side++) {
		const uint32_t *partners = matcher->matching->partners[side];
		size_t first_share = MIN(views[side]->first_share, views[side]->count);
		size_t end = matcher->is_for_shares ? views[side]->count : first_share;
		for (size_t i = matcher->is_for_shares ? first_share : 0; i < end; i++)
			if (partners[i] == NO_INDEX)
				entries->items[count++].index = first_number + (uint32_t)i;
		first_number += (uint32_t)views[side]->count;
	}
	entries->count = count;
	return NULL;
}

static struct osd_error *make_keys(void *context, size_t begin, size_t end, unsigned worker)
{
	(void)worker;
	const struct round *round = context;
	const struct matching *matching = round->matcher->matching;
	AUTO(text_free) struct text scratch = { 0 };
	FOR_EACH_OF (entry, round->entries.items + begin, end - begin) {
		uint32_t index = entry->index;
		enum side side = side_of_number(matching, &index);
		const struct item *item = &matching->views[side]->items[index];
		if (round->key_of((struct entrant){ matching, side, item, &scratch }, &entry->key))
			entry->key = in_scope(item, round->matcher->scopes[side], entry->key);
		else
			*entry = (struct sort_entry){ 0, NO_INDEX };
	}
	return scratch.failed ? no_memory() : NULL;
}

// Scales the key's low half to the number of lots, which is quicker than a division.
static size_t lot_of(uint64_t key, size_t lot_count)
{
	return (size_t)((key & UINT32_MAX) * lot_count >> 32);
}

static struct osd_error *take_lot(void *context, size_t lot, size_t end, unsigned worker)
{
	(void)end, (void)worker;
	struct round *round = context;
	// It is filled apart, since threads would otherwise keep writing to one line of the cache.
	AUTO_FREE entry_list own = { 0 };
	TRY_ALLOC(VECTOR_RESERVE(&own, round->entries.count / round->lot_count * 9 / 8));
	FOR_EACH (entry, &round->entries) {
		// Its lot cannot be foreseen, so an entry is written first and then perhaps kept.
		TRY_ALLOC(VECTOR_RESERVE(&own, 1));
		own.items[own.count] = *entry;
		own.count += (size_t)(lot_of(entry->key, round->lot_count) == lot) &
			     (entry->index != NO_INDEX);
	}
	round->lots[lot].entries = own;
	own = (entry_list){ 0 };
	return NULL;
}

// siblings is working space.
static struct osd_error *pair_bucket(const struct round *round, struct bucket bucket,
				     sibling_list *siblings)
{
	struct matching *matching = round->matcher->matching;
	uint32_t first = bucket.entries[0].index, last = bucket.entries[bucket.count - 1].index;
	if (side_of_number(matching, &first) != OLD || side_of_number(matching, &last) != NEW)
		return NULL;
	if (bucket.count == SIDES && round->rule != SIBLINGS_IDENTICAL) {
		pair_up(matching, first, last);
		return NULL;
	}
	siblings->count = 0;
	bool any_is_numbered = false;
	FOR_EACH_OF (entry, bucket.entries, bucket.count) {
		uint32_t index = entry->index;
		enum side side = side_of_number(matching, &index);
		const struct item *item = &matching->views[side]->items[index];
		any_is_numbered = any_is_numbered || item->key->is_numbered;
		TRY_ALLOC(VECTOR_PUSH(siblings, (struct sibling){ item, side, .index = index }));
	}
	bool goes_by_names = round->rule == SIBLINGS_NUMBERED && !any_is_numbered;
	return pair_siblings(matching, siblings->items, siblings->count,
			     goes_by_names ? SIBLINGS_NAMED : round->rule);
}

static struct bucket bucket_at(const entry_list *entries, size_t first)
{
	size_t end = first + 1;
	while (end < entries->count && entries->items[end].key == entries->items[first].key)
		end++;
	return (struct bucket){ entries->items + first, end - first };
}

static struct osd_error *pair_lot(void *context, size_t number, size_t end, unsigned worker)
{
	(void)end, (void)worker;
	struct round *round = context;
	struct lot *lot = &round->lots[number];
	const entry_list entries = lot->entries;
	AUTO_FREE sibling_list siblings = { 0 };
	TRY_ALLOC(group_entries(entries.items, entries.count));
	for (size_t first = 0; first < entries.count;) {
		struct bucket bucket = bucket_at(&entries, first);
		if (bucket.count <= SIDES)
			TRY(pair_bucket(round, bucket, &siblings));
		else
			TRY_ALLOC(VECTOR_PUSH(&lot->crowds, bucket));
		first += bucket.count;
	}
	return NULL;
}

static int compare_first_items(const void *first, const void *second)
{
	const struct bucket *a = first, *b = second;
	return COMPARE(a->entries->index, b->entries->index);
}

static struct osd_error *pair_some_crowds(void *context, size_t begin, size_t end, unsigned worker)
{
	(void)worker;
	const struct round *round = context;
	AUTO_FREE sibling_list siblings = { 0 };
	FOR_EACH_OF (crowd, round->crowds.items + begin, end - begin)
		TRY(pair_bucket(round, *crowd, &siblings));
	return NULL;
}

// Siblings are told apart by their rows. Crowds that start side by side tend to have all their rows
// side by side, so each thread takes a run of them.
static struct osd_error *pair_crowds(struct round *round)
{
	FOR_EACH_OF (lot, round->lots, round->lot_count)
		FOR_EACH (crowd, &lot->crowds)
			TRY_ALLOC(VECTOR_PUSH(&round->crowds, *crowd));
	sort_array(round->crowds.items, round->crowds.count, sizeof(struct bucket),
		   compare_first_items);
	return parallel_for(round->matcher->threads, round->crowds.count, CROWD_GRAIN,
			    pair_some_crowds, round);
}

struct osd_error *match_round(const struct matcher *matcher, round_key *key_of,
			      enum sibling_rule rule)
{
	unsigned threads = MIN(MAX(matcher->threads, 1), MAX_THREADS);
	AUTO(round_free) struct round round = { matcher, key_of, .rule = rule };
	TRY(list_unpaired(matcher, &round.entries));
	TRY(parallel_for(threads, round.entries.count, GRAIN, make_keys, &round));
	round.lot_count = MIN(round.entries.count / GRAIN + 1, threads);
	TRY(parallel_for(threads, round.lot_count, 1, take_lot, &round));
	free(round.entries.items);
	round.entries = (entry_list){ 0 };
	TRY(parallel_for(threads, round.lot_count, 1, pair_lot, &round));
	return pair_crowds(&round);
}
