#include "diff/renames/followers.h"

#include <stdatomic.h>

#include "base/hash.h"
#include "names/key.h"

enum {
	SEVERAL = NO_INDEX - 1
};

struct following {
	struct candidates *candidates;
	struct table
		successors[SIDES]; // a family leads to a candidate of its other name, or SEVERAL
	atomic_bool lacked_memory;
};

static void following_free(struct following *following)
{
	table_free(&following->successors[OLD]);
	table_free(&following->successors[NEW]);
}

static struct osd_error *index_families(struct following *following)
{
	const struct candidate *list = following->candidates->list.items;
	FOR_EACH (candidate, &following->candidates->list) {
		if (candidate->partner == NO_INDEX || !item_is(candidate->item, ROW_FUNCTION))
			continue;
		uint32_t *other =
			table_insert(&following->successors[candidate->side], candidate->family);
		TRY_ALLOC(other);
		bool agrees = *other == NO_INDEX ||
			      (*other != SEVERAL &&
			       list[*other].family == list[candidate->partner].family);
		*other = agrees ? candidate->partner : SEVERAL;
	}
	return NULL;
}

// The family of the function that a candidate is named after.
static uint64_t leader_of(const struct following *following, const struct candidate *candidate,
			  struct text *scratch)
{
	const struct item *item = candidate->item;
	const struct origin *origin = item->origin;
	if (!candidate->only_follows)
		return candidate->family;
	uint64_t scope = unit_scope(
		unit_of(source_of(following->candidates, candidate->side)->build, item->row));
	if (item_is(item, ROW_DATA))
		return family_of_name(span_of(origin->source_name), scope, scratch);
	if (!NAME_OF(item->row).base.length && origin->parent_count == 1)
		return family_of_name(NAME_OF(origin->parents).base, scope, scratch);
	return candidate->family;
}

static bool key_by_leader(const struct following *following, const struct candidate *candidate,
			  struct text *scratch, uint64_t *key)
{
	uint64_t own = leader_of(following, candidate, scratch);
	uint32_t successor = table_get(&following->successors[candidate->side], own);
	if (successor >= SEVERAL)
		return false;
	uint64_t other = following->candidates->list.items[successor].family;
	*key = candidate->side == OLD ? hash_two(own, other) : hash_two(other, own);
	struct parsed_name name = NAME_OF(candidate->item->row);
	*key = hash_mix(*key, item_is(candidate->item, ROW_DATA) ? candidate->item->key->exact
								 : tags_key(&name, scratch));
	return true;
}

static bool follower_key(void *context, const struct candidate *candidate, uint64_t *key)
{
	struct following *following = context;
	AUTO(text_free) struct text scratch = { 0 };
	bool takes_part = key_by_leader(following, candidate, &scratch, key);
	if (scratch.failed)
		following->lacked_memory = true;
	return takes_part;
}

static struct osd_error *pair_group(void *context, const struct sort_entry *entries,
				    size_t old_count, size_t count)
{
	(void)old_count;
	const struct following *following = context;
	return pair_namesakes(following->candidates, entries, count, RENAMED_WITH_FUNCTION);
}

struct osd_error *pair_followers(struct candidates *candidates)
{
	AUTO(following_free) struct following following = { .candidates = candidates };
	TRY(index_families(&following));
	if (following.successors[OLD].count)
		TRY(for_each_group(candidates, follower_key, pair_group, &following));
	return following.lacked_memory ? no_memory() : NULL;
}
