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

typedef VECTOR(struct sort_entry) entry_list;

// Lists every row that is left under its own key and under those of its aliases.
static struct osd_error *list_all_names(struct matcher *matcher, entry_list *entries)
{
	bool has_aliases = false;
	for (uint32_t side = 0, number = 0; side < SIDES; side++) {
		const struct build *build = matcher->matching->builds[side];
		for (size_t i = 0; i < build->rows.count; i++, number++) {
			const struct row *row = &build->rows.items[i];
			if (matcher->matching->partners[side][i] != NO_INDEX || !row->symbol)
				continue;
			TRY_ALLOC(VECTOR_PUSH(
				entries,
				(struct sort_entry){ in_scope(row, matcher->scopes[side], row->key),
						     number }));
			for (const char *const *alias = row->aliases; alias && *alias; alias++) {
				struct parsed_name name;
				parse_name(*alias, &name);
				uint64_t key =
					hash_mix(base_key(name.base, &matcher->scratch).exact,
						 tags_key(&name, &matcher->scratch));
				has_aliases = true;
				if (name.base.length)
					TRY_ALLOC(VECTOR_PUSH(
						entries,
						(struct sort_entry){
							in_scope(row, matcher->scopes[side], key),
							number }));
			}
		}
	}
	entries->count = has_aliases ? entries->count : 0;
	return NULL;
}

// Pairs two rows if a name is theirs alone.
static struct osd_error *match_aliases(struct matcher *matcher)
{
	struct matching *matching = matcher->matching;
	uint32_t old_count = (uint32_t)matching->builds[OLD]->rows.count;
	AUTO_FREE entry_list entries = { 0 };
	TRY(list_all_names(matcher, &entries));
	TRY_ALLOC(sort_entries(entries.items, entries.count));
	for (size_t first = 0, end = 0; first < entries.count; first = end) {
		uint32_t found[SIDES] = { NO_INDEX, NO_INDEX };
		bool is_ambiguous = false;
		for (; end < entries.count && entries.items[end].key == entries.items[first].key;
		     end++) {
			enum side side = entries.items[end].index < old_count ? OLD : NEW;
			uint32_t index = entries.items[end].index - (side == OLD ? 0 : old_count);
			if (matching->partners[side][index] != NO_INDEX)
				continue;
			is_ambiguous |= found[side] != NO_INDEX && found[side] != index;
			found[side] = index;
		}
		// Siblings that share their main key were left apart on purpose.
		if (!is_ambiguous && found[OLD] != NO_INDEX && found[NEW] != NO_INDEX &&
		    matching->builds[OLD]->rows.items[found[OLD]].key !=
			    matching->builds[NEW]->rows.items[found[NEW]].key)
			pair_up(matching, found[OLD], found[NEW]);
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
