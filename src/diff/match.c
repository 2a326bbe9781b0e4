#include "diff/match.h"

#include "base/hash.h"
#include "base/sort.h"
#include "base/vector.h"
#include "diff/renames/renames.h"
#include "diff/round.h"
#include "names/counters.h"
#include "names/key.h"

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
		*key += hash_two(row->share->kind, pair);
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
	*key = hash_mix(hash_two(row->share->kind, pair), item_metric(entrant.item, METRIC_BYTES));
	return pair != NO_INDEX && !row->share->text;
}

typedef VECTOR(struct sort_entry) entry_list;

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
			enum side side = side_of_number(matching, &index);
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

static void matcher_free(struct matcher *matcher)
{
	free(matcher->scopes[OLD]);
	free(matcher->scopes[NEW]);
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
