#include "diff/match.h"

#include "base/hash.h"
#include "base/parallel.h"
#include "base/sort.h"
#include "base/vector.h"
#include "diff/renames/renames.h"
#include "names/counters.h"
#include "names/key.h"

// Fewer rows than this are not worth a thread.
enum {
	GRAIN = 4096,
	CROWD_GRAIN = 32,
};

struct entrant {
	const struct matching *matching;
	enum side side;
	const struct item *item;
	struct text *scratch;
};

// Gives the value that a row's partner must share, or false if the row sits this round out.
typedef bool round_key(struct entrant entrant, uint64_t *key);

static bool stable_key(struct entrant entrant, uint64_t *key)
{
	*key = entrant.item->key->exact;
	return true;
}

static bool raw_key(struct entrant entrant, uint64_t *key)
{
	*key = item_symbol(entrant.item) ? hash_string(0, row_defining_name(entrant.item->row))
					 : entrant.item->key->exact;
	return true;
}

// A region's key rests on its parents, which may be known better on one side than on the other.
static bool anonymous_key(struct entrant entrant, uint64_t *key)
{
	if (entrant.item->key->look_is_base || !has_role(entrant.item->origin))
		return false;
	struct parsed_name name = NAME_OF(entrant.item->row);
	if (name.base.length)
		return false;
	*key = tags_key(&name, entrant.scratch);
	return true;
}

// A file's static initialiser changes its name with the file's first symbol.
static bool initialiser_key(const struct item *item, struct text *scratch, uint64_t *key)
{
	const struct row *row = item->row;
	if (!item->key->is_initialiser || row->kind != ROW_FUNCTION)
		return false;
	struct parsed_name name = NAME_OF(row);
	struct span prefix = initialiser_prefix(name.base);
	*key = hash_bytes(tags_key(&name, scratch), prefix.start, prefix.length);
	*key = hash_string(*key, row->file ? base_name(row->file) : NULL);
	return true;
}

static bool loose_key(struct entrant entrant, uint64_t *key)
{
	if (entrant.item->row)
		return initialiser_key(entrant.item, entrant.scratch, key);
	*key = entrant.item->key->look;
	return true;
}

// The index of the old item in the pair that one of a share's owners is in, or NO_INDEX.
static uint32_t pair_of_owner(struct entrant entrant, size_t index)
{
	const struct view *view = entrant.matching->views[entrant.side];
	uint32_t item = item_holding(view, owner_of(view->source->build, entrant.item->row, index));
	if (item == NO_INDEX || entrant.matching->partners[entrant.side][item] == NO_INDEX)
		return NO_INDEX;
	return entrant.side == OLD ? item : entrant.matching->partners[NEW][item];
}

// Owners are paired by now, even those that their keys alone would not pair.
static bool owners_key(struct entrant entrant, uint64_t *key)
{
	const struct row *row = entrant.item->row;
	// The key of what has a text is that of the text.
	*key = row->share->text ? entrant.item->key->exact : row->share->kind;
	for (size_t i = 0; i < row->share->owner_count; i++) {
		uint32_t pair = pair_of_owner(entrant, i);
		if (pair == NO_INDEX)
			return false;
		*key += hash_mix(row->share->kind, pair);
	}
	return row->share->owner_count > 0;
}

// A constant that gains or loses a user is still the same constant.
static bool resized_owners_key(struct entrant entrant, uint64_t *key)
{
	const struct row *row = entrant.item->row;
	uint32_t pair = NO_INDEX;
	for (size_t i = 0; i < row->share->owner_count && pair == NO_INDEX; i++)
		pair = pair_of_owner(entrant, i);
	*key = hash_mix(hash_mix(hash_mix(0, row->share->kind), pair),
			item_metric(entrant.item, METRIC_BYTES));
	return pair != NO_INDEX && !row->share->text;
}

// Rows of different kinds or scopes are never a pair.
static inline uint64_t in_scope(const struct item *item, const uint64_t *scopes, uint64_t key)
{
	const struct row *row = item->row;
	return row ? hash_mix(key + row->kind, scopes[row->unit]) : hash_mix(key + ROW_KINDS, 0);
}

typedef VECTOR(struct sort_entry) entry_list;
typedef VECTOR(struct sibling) sibling_list;

// More than two entries with one key, the old build's first.
struct crowd {
	const struct sort_entry *entries;
	size_t count;
};

// The entries whose keys one thread pairs.
struct key_share {
	entry_list entries;
	VECTOR(struct crowd) crowds;
};

// In an entry, the new build's rows are numbered after the old one's.
struct matcher {
	struct matching *matching;
	unsigned threads;
	uint64_t *scopes[SIDES]; // by unit

	bool is_for_shares; // they have rounds of their own

	// Of the round at hand:
	round_key *key_of;
	enum sibling_rule rule;
	entry_list entries; // one that sits out has no index
	struct key_share shares[MAX_THREADS];
	size_t share_count;
	VECTOR(struct crowd) crowds; // of all shares
};

static void free_entries(struct matcher *matcher)
{
	free(matcher->entries.items);
	matcher->entries = (entry_list){ 0 };
}

static void end_round(struct matcher *matcher)
{
	free_entries(matcher);
	FOR_EACH_OF (share, matcher->shares, matcher->share_count) {
		free(share->entries.items);
		free(share->crowds.items);
		*share = (struct key_share){ 0 };
	}
}

static void matcher_free(struct matcher *matcher)
{
	free(matcher->scopes[OLD]);
	free(matcher->scopes[NEW]);
	end_round(matcher);
	free(matcher->crowds.items);
}

// Turns an entry's number into an index on its side.
static enum side side_of(const struct matching *matching, uint32_t *number)
{
	if (*number < matching->views[OLD]->count)
		return OLD;
	*number -= (uint32_t)matching->views[OLD]->count;
	return NEW;
}

static struct osd_error *pair_bucket(const struct matcher *matcher,
				     const struct sort_entry *entries, size_t count,
				     sibling_list *bucket)
{
	struct matching *matching = matcher->matching;
	uint32_t first = entries[0].index, last = entries[count - 1].index;
	if (side_of(matching, &first) != OLD || side_of(matching, &last) != NEW)
		return NULL;
	if (count == 2 && matcher->rule != SIBLINGS_IDENTICAL) {
		pair_up(matching, first, last);
		return NULL;
	}
	bucket->count = 0;
	bool any_is_numbered = false;
	for (size_t i = 0; i < count; i++) {
		struct sibling sibling = { .index = entries[i].index };
		sibling.side = side_of(matching, &sibling.index);
		sibling.item = &matching->views[sibling.side]->items[sibling.index];
		any_is_numbered = any_is_numbered || sibling.item->key->is_numbered;
		TRY_ALLOC(VECTOR_PUSH(bucket, sibling));
	}
	return pair_siblings(matching, bucket->items, count,
			     matcher->rule == SIBLINGS_NUMBERED && !any_is_numbered
				     ? SIBLINGS_NAMED
				     : matcher->rule);
}

static struct osd_error *make_keys(void *context, size_t begin, size_t end, unsigned worker)
{
	(void)worker;
	const struct matcher *matcher = context;
	AUTO(text_free) struct text scratch = { 0 };
	FOR_EACH_OF (entry, matcher->entries.items + begin, end - begin) {
		uint32_t index = entry->index;
		enum side side = side_of(matcher->matching, &index);
		const struct item *item = &matcher->matching->views[side]->items[index];
		if (matcher->key_of((struct entrant){ matcher->matching, side, item, &scratch },
				    &entry->key))
			entry->key = in_scope(item, matcher->scopes[side], entry->key);
		else
			*entry = (struct sort_entry){ 0, NO_INDEX };
	}
	return scratch.failed ? no_memory() : NULL;
}

// Scales the key's low half to the number of shares, which is quicker than a division.
static size_t share_of(uint64_t key, size_t shares)
{
	return (size_t)((key & UINT32_MAX) * shares >> 32);
}

static size_t bucket_size(const entry_list *entries, size_t first)
{
	size_t end = first + 1;
	while (end < entries->count && entries->items[end].key == entries->items[first].key)
		end++;
	return end - first;
}

static struct osd_error *take_share(void *context, size_t share, size_t end, unsigned worker)
{
	(void)end, (void)worker;
	struct matcher *matcher = context;
	// A copy, since threads would otherwise keep writing to one line of the cache.
	AUTO_FREE entry_list own = { 0 };
	TRY_ALLOC(VECTOR_RESERVE(&own, matcher->entries.count / matcher->share_count * 9 / 8));
	FOR_EACH (entry, &matcher->entries) {
		// Whose an entry is cannot be foreseen, so it is written first and then perhaps
		// kept.
		TRY_ALLOC(VECTOR_RESERVE(&own, 1));
		own.items[own.count] = *entry;
		own.count += (size_t)(share_of(entry->key, matcher->share_count) == share) &
			     (entry->index != NO_INDEX);
	}
	matcher->shares[share].entries = own;
	own = (entry_list){ 0 };
	return NULL;
}

// Leaves the crowds for later.
static struct osd_error *pair_share(void *context, size_t number, size_t end, unsigned worker)
{
	(void)end, (void)worker;
	struct matcher *matcher = context;
	struct key_share *share = &matcher->shares[number];
	const entry_list own = share->entries;
	AUTO_FREE sibling_list bucket = { 0 };
	TRY_ALLOC(group_entries(own.items, own.count));
	for (size_t first = 0, size; first < own.count; first += size) {
		size = bucket_size(&own, first);
		if (size <= SIDES)
			TRY(pair_bucket(matcher, own.items + first, size, &bucket));
		else
			TRY_ALLOC(VECTOR_PUSH(&share->crowds,
					      (struct crowd){ own.items + first, size }));
	}
	return NULL;
}

static int compare_crowds(const void *first, const void *second)
{
	const struct crowd *a = first, *b = second;
	return COMPARE(a->entries->index, b->entries->index);
}

static struct osd_error *pair_some_crowds(void *context, size_t begin, size_t end, unsigned worker)
{
	(void)worker;
	const struct matcher *matcher = context;
	AUTO_FREE sibling_list bucket = { 0 };
	FOR_EACH_OF (crowd, matcher->crowds.items + begin, end - begin)
		TRY(pair_bucket(matcher, crowd->entries, crowd->count, &bucket));
	return NULL;
}

// Siblings are told apart by their rows. Crowds that start side by side tend to have all their rows
// side by side, so each thread takes a run of them.
static struct osd_error *pair_crowds(struct matcher *matcher)
{
	matcher->crowds.count = 0;
	FOR_EACH_OF (share, matcher->shares, matcher->share_count)
		FOR_EACH (crowd, &share->crowds)
			TRY_ALLOC(VECTOR_PUSH(&matcher->crowds, *crowd));
	sort_array(matcher->crowds.items, matcher->crowds.count, sizeof(struct crowd),
		   compare_crowds);
	return parallel_for(matcher->threads, matcher->crowds.count, CROWD_GRAIN, pair_some_crowds,
			    matcher);
}

// Lists the items that are left.
static struct osd_error *list_entrants(struct matcher *matcher)
{
	const struct view *const *views = matcher->matching->views;
	TRY_ALLOC(matcher->entries.items = new_unzeroed_array(views[OLD]->count + views[NEW]->count,
							      sizeof(struct sort_entry)));
	struct sort_entry *next = matcher->entries.items;
	uint32_t first_number = 0;
	for (enum side side = OLD; side < SIDES; side++) {
		const struct view *view = views[side];
		const uint32_t *partners = matcher->matching->partners[side];
		size_t first_share = MIN(view->first_share, view->count);
		size_t end = matcher->is_for_shares ? view->count : first_share;
		for (size_t i = matcher->is_for_shares ? first_share : 0; i < end; i++)
			if (partners[i] == NO_INDEX)
				next++->index = first_number + (uint32_t)i;
		first_number += (uint32_t)view->count;
	}
	matcher->entries.count = (size_t)(next - matcher->entries.items);
	return NULL;
}

static struct osd_error *match_round(struct matcher *matcher, round_key *key_of,
				     enum sibling_rule rule)
{
	entry_list *entries = &matcher->entries;
	TRY(list_entrants(matcher));
	matcher->key_of = key_of;
	matcher->rule = rule;
	matcher->share_count =
		MIN(entries->count / GRAIN + 1, MIN(MAX(matcher->threads, 1), MAX_THREADS));
	TRY(parallel_for(matcher->threads, entries->count, GRAIN, make_keys, matcher));
	TRY(parallel_for(matcher->threads, matcher->share_count, 1, take_share, matcher));
	free_entries(matcher);
	TRY(parallel_for(matcher->threads, matcher->share_count, 1, pair_share, matcher));
	TRY(pair_crowds(matcher));
	end_round(matcher);
	return NULL;
}

// Lists an item under its own key and under those of its aliases.
static struct osd_error *list_names(const struct item *item, uint32_t number,
				    const uint64_t *scopes, entry_list *entries,
				    struct text *scratch)
{
	struct sort_entry entry = { in_scope(item, scopes, item->key->exact), number };
	TRY_ALLOC(VECTOR_PUSH(entries, entry));
	for (const struct alias *alias = item->row->aliases; alias && alias->symbol; alias++) {
		struct parsed_name name = NAME_OF(alias);
		if (!name.base.length)
			continue;
		uint64_t base = base_key(name.base, scratch).exact;
		entry.key = in_scope(item, scopes, hash_mix(base, tags_key(&name, scratch)));
		TRY_ALLOC(VECTOR_PUSH(entries, entry));
	}
	return NULL;
}

// Lists the names of all items that are left, or nothing if none of them has an alias.
static struct osd_error *list_all_names(struct matcher *matcher, entry_list *entries)
{
	AUTO(text_free) struct text scratch = { 0 };
	bool has_aliases = false;
	for (uint32_t side = 0, number = 0; side < SIDES; side++) {
		const struct view *view = matcher->matching->views[side];
		for (size_t i = 0; i < view->count; i++, number++) {
			const struct item *item = &view->items[i];
			if (matcher->matching->partners[side][i] != NO_INDEX || !item_symbol(item))
				continue;
			has_aliases |= item->row->aliases != NULL;
			TRY(list_names(item, number, matcher->scopes[side], entries, &scratch));
		}
	}
	if (!has_aliases)
		entries->count = 0;
	return scratch.failed ? no_memory() : NULL;
}

// Pairs two rows if a name is theirs alone.
static struct osd_error *match_aliases(struct matcher *matcher)
{
	struct matching *matching = matcher->matching;
	AUTO_FREE entry_list entries = { 0 };
	TRY(list_all_names(matcher, &entries));
	TRY_ALLOC(sort_entries(entries.items, entries.count));
	for (size_t first = 0, end = 0; first < entries.count; first = end) {
		uint32_t found[SIDES] = { NO_INDEX, NO_INDEX };
		bool is_ambiguous = false;
		for (; end < entries.count && entries.items[end].key == entries.items[first].key;
		     end++) {
			uint32_t index = entries.items[end].index;
			enum side side = side_of(matching, &index);
			if (matching->partners[side][index] != NO_INDEX)
				continue;
			is_ambiguous |= found[side] != NO_INDEX && found[side] != index;
			found[side] = index;
		}
		// Siblings that share their main key were left apart on purpose.
		if (!is_ambiguous && found[OLD] != NO_INDEX && found[NEW] != NO_INDEX &&
		    matching->views[OLD]->items[found[OLD]].key->exact !=
			    matching->views[NEW]->items[found[NEW]].key->exact)
			pair_up(matching, found[OLD], found[NEW]);
	}
	return NULL;
}

static const char *function_named_by(const struct item *item)
{
	return item->origin && item_is(item, ROW_DATA) ? item->origin->source_name : NULL;
}

// Siblings that are left over pair by their order, but a __func__ tells whose it is.
static void part_function_names(struct matching *matching, const struct renames *renames)
{
	for (uint32_t i = 0; i < matching->views[OLD]->count; i++) {
		const char *old = function_named_by(&matching->views[OLD]->items[i]);
		uint32_t partner = matching->partners[OLD][i];
		if (!old || partner == NO_INDEX || rename_kind_of(renames, partner) != NOT_RENAMED)
			continue;
		const char *new = function_named_by(&matching->views[NEW]->items[partner]);
		if (new &&strcmp(old, new) != 0)
			matching->partners[OLD][i] = matching->partners[NEW][partner] = NO_INDEX;
	}
}

struct osd_error *match_items(struct matching *matching, struct renames *renames, bool by_raw_name,
			      unsigned threads)
{
	AUTO(matcher_free) struct matcher matcher = { .matching = matching, .threads = threads };
	for (enum side side = OLD; side < SIDES; side++) {
		const struct build *build = matching->views[side]->source->build;
		memset(matching->partners[side], 0xff,
		       matching->views[side]->count * sizeof(uint32_t));
		TRY_ALLOC(matcher.scopes[side] = new_array(build->units.count, sizeof(uint64_t)));
		for (size_t i = 0; i < build->units.count; i++)
			matcher.scopes[side][i] = unit_scope(&build->units.items[i]);
	}
	if (!matching->views[OLD]->count || !matching->views[NEW]->count)
		return NULL;
	if (by_raw_name)
		return match_round(&matcher, raw_key, SIBLINGS_NAMED);
	TRY(match_requested_renames(renames, matching));
	TRY(match_round(&matcher, stable_key, SIBLINGS_NUMBERED));
	part_function_names(matching, renames);
	TRY(match_aliases(&matcher));
	TRY(match_round(&matcher, anonymous_key, SIBLINGS_IDENTICAL));
	TRY(match_round(&matcher, loose_key, SIBLINGS_NAMED));
	TRY(match_renames(renames, matching));
	if (!lists_any_share(matching->views[OLD]) || !lists_any_share(matching->views[NEW]))
		return NULL;
	matcher.is_for_shares = true;
	TRY(match_round(&matcher, owners_key, SIBLINGS_NAMED));
	TRY(match_round(&matcher, stable_key, SIBLINGS_NAMED));
	return match_round(&matcher, resized_owners_key, SIBLINGS_NAMED);
}
