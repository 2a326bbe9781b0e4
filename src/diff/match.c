#include "diff/match.h"

#include "base/hash.h"
#include "base/sort.h"
#include "names/key.h"

// Gives the value that a row's partner must share, or false if the row sits this round out.
typedef bool round_key(const struct row *row, struct text *scratch, uint64_t *key);

static bool stable_key(const struct row *row, struct text *scratch, uint64_t *key)
{
	(void)scratch;
	*key = row->key;
	return true;
}

static bool raw_key(const struct row *row, struct text *scratch, uint64_t *key)
{
	(void)scratch;
	*key = row->symbol ? hash_string(0, row->symbol) : row->key;
	return true;
}

// A region's key rests on its parents, which may be known better on one side than on the other.
static bool anonymous_key(const struct row *row, struct text *scratch, uint64_t *key)
{
	struct parsed_name name;
	if (!row->origin || !row->origin->role || !row->symbol)
		return false;
	parse_name(row->symbol, &name);
	*key = tags_key(&name, scratch);
	return !name.base.length;
}

static bool group_look(const struct row *row, struct text *scratch, uint64_t *key)
{
	(void)scratch;
	*key = row->look;
	return row->kind == ROW_GROUP;
}

// Rows of different kinds or scopes are never a pair.
static uint64_t in_scope(const struct row *row, const uint64_t *scopes, uint64_t key)
{
	return hash_mix(key + row->kind, row->kind == ROW_GROUP ? 0 : scopes[row->unit]);
}

struct matcher {
	struct matching *matching;
	uint64_t *scopes[SIDES];  // by unit
	struct sort_entry *order; // new rows are numbered after the old
	VECTOR(struct sibling) bucket;
	struct text scratch;
};

static void matcher_free(struct matcher *matcher)
{
	free(matcher->scopes[OLD]);
	free(matcher->scopes[NEW]);
	free(matcher->order);
	free(matcher->bucket.items);
	text_free(&matcher->scratch);
}

static struct osd_error *pair_bucket(struct matcher *matcher, const struct sort_entry *entries,
				     size_t count, enum sibling_rule rule)
{
	struct matching *matching = matcher->matching;
	uint32_t old_count = (uint32_t)matching->builds[OLD]->rows.count;
	if (entries[0].index >= old_count || entries[count - 1].index < old_count)
		return NULL;
	if (count == 2 && rule != SIBLINGS_IDENTICAL) {
		pair_up(matching, entries[0].index, entries[1].index - old_count);
		return NULL;
	}
	matcher->bucket.count = 0;
	bool any_is_numbered = false;
	for (size_t i = 0; i < count; i++) {
		enum side side = entries[i].index < old_count ? OLD : NEW;
		uint32_t index = entries[i].index - (side == OLD ? 0 : old_count);
		const struct row *row = &matching->builds[side]->rows.items[index];
		any_is_numbered |= row->numbered;
		TRY_ALLOC(
			VECTOR_PUSH(&matcher->bucket,
				    (struct sibling){ .row = row, .side = side, .index = index }));
	}
	return pair_siblings(matching, matcher->bucket.items, count,
			     rule == SIBLINGS_NUMBERED && !any_is_numbered ? SIBLINGS_NAMED : rule);
}

static struct osd_error *match_round(struct matcher *matcher, round_key *key_of,
				     enum sibling_rule rule)
{
	struct matching *matching = matcher->matching;
	size_t count = 0;
	for (uint32_t side = 0, number = 0; side < SIDES; side++) {
		const struct build *build = matching->builds[side];
		for (size_t i = 0; i < build->rows.count; i++, number++) {
			const struct row *row = &build->rows.items[i];
			uint64_t key;
			if (matching->partners[side][i] == NO_INDEX &&
			    key_of(row, &matcher->scratch, &key))
				matcher->order[count++] = (struct sort_entry){
					in_scope(row, matcher->scopes[side], key), number
				};
		}
	}
	TRY_ALLOC(sort_entries(matcher->order, count));
	for (size_t first = 0, end = 0; first < count; first = end) {
		while (end < count && matcher->order[end].key == matcher->order[first].key)
			end++;
		TRY(pair_bucket(matcher, matcher->order + first, end - first, rule));
	}
	return NULL;
}

// On the old side, files a row under a key. On the new side, pairs it with the row found there.
static struct osd_error *offer_key(struct matcher *matcher, struct table *old_rows, enum side side,
				   uint32_t index, uint64_t key)
{
	struct matching *matching = matcher->matching;
	const struct row *row = &matching->builds[side]->rows.items[index],
			 *old = matching->builds[OLD]->rows.items;
	key = in_scope(row, matcher->scopes[side], key);
	if (side == OLD) {
		uint32_t *entry = table_insert(old_rows, key);
		TRY_ALLOC(entry);
		if (*entry == NO_INDEX || strcmp(row->symbol, old[*entry].symbol) < 0)
			*entry = index;
		return NULL;
	}
	uint32_t found = table_get(old_rows, key);
	// Siblings that share their main key were left apart on purpose.
	if (found != NO_INDEX && old[found].key != row->key &&
	    matching->partners[OLD][found] == NO_INDEX &&
	    matching->partners[NEW][index] == NO_INDEX)
		pair_up(matching, found, index);
	return NULL;
}

static struct osd_error *match_aliases(struct matcher *matcher)
{
	AUTO(table_free) struct table old_rows = { 0 };
	for (enum side side = OLD; side < SIDES; side++) {
		const struct build *build = matcher->matching->builds[side];
		for (uint32_t i = 0; i < build->rows.count; i++) {
			const struct row *row = &build->rows.items[i];
			if (matcher->matching->partners[side][i] != NO_INDEX || !row->symbol)
				continue;
			TRY(offer_key(matcher, &old_rows, side, i, row->key));
			for (const char *const *alias = row->aliases; alias && *alias; alias++) {
				struct parsed_name name;
				parse_name(*alias, &name);
				uint64_t base = base_key(name.base, &matcher->scratch).exact;
				if (name.base.length)
					TRY(offer_key(matcher, &old_rows, side, i,
						      hash_mix(base, tags_key(&name,
									      &matcher->scratch))));
			}
		}
	}
	return NULL;
}

struct osd_error *match_rows(struct matching *matching, bool by_raw_name)
{
	AUTO(matcher_free) struct matcher matcher = { .matching = matching };
	for (enum side side = OLD; side < SIDES; side++) {
		const struct build *build = matching->builds[side];
		memset(matching->partners[side], 0xff, build->rows.count * sizeof(uint32_t));
		TRY_ALLOC(matcher.scopes[side] = new_array(build->units.count, sizeof(uint64_t)));
		for (size_t i = 0; i < build->units.count; i++)
			matcher.scopes[side][i] = unit_scope(&build->units.items[i]);
	}
	TRY_ALLOC(matcher.order = new_array(matching->builds[OLD]->rows.count +
						    matching->builds[NEW]->rows.count,
					    sizeof(struct sort_entry)));
	if (by_raw_name)
		return match_round(&matcher, raw_key, SIBLINGS_NAMED);
	TRY(match_round(&matcher, stable_key, SIBLINGS_NUMBERED));
	TRY(match_aliases(&matcher));
	TRY(match_round(&matcher, anonymous_key, SIBLINGS_IDENTICAL));
	TRY(match_round(&matcher, group_look, SIBLINGS_NAMED));
	return matcher.scratch.failed ? no_memory() : NULL;
}
