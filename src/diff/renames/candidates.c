#include "diff/renames/candidates.h"

#include "base/hash.h"
#include "base/parallel.h"
#include "base/sieve.h"
#include "base/sort.h"
#include "diff/clones.h"
#include "names/key.h"

enum {
	GRAIN = 256
};

void candidates_free(struct candidates *candidates)
{
	free(candidates->list.items);
	arena_free(&candidates->arena);
}

uint64_t family_of_name(struct span base, uint64_t unit_scope, struct text *scratch)
{
	// That is the key of a row with this name and no tags.
	return hash_mix(base_key(base, scratch).exact, 0) + unit_scope;
}

static uint64_t family_of(const struct item *item, uint64_t scope, struct text *scratch)
{
	if (!has_role(item->origin))
		return item->key->exact + scope;
	if (item->key->look_is_base)
		return hash_mix(item->key->look, 0) + scope;
	struct span base = NAME_OF(item->row).base;
	return base.length ? family_of_name(base, scope, scratch) : item->key->exact + scope;
}

static bool is_function_name(const struct item *item)
{
	return item_is(item, ROW_DATA) && item->origin && item->origin->source_name;
}

// A function's bytes are left out of its figures, since its padding and its jumps change when it
// moves.
static void set_row(struct candidate *candidate, const struct row *row)
{
	candidate->row = row;
	if (row)
		candidate->figures = row->instructions == UNKNOWN
					     ? hash_two(row->bytes, row->size_class)
					     : hash_two(row->instructions, row->stack);
}

struct listing {
	const struct candidates *candidates;
	candidate_list sides[SIDES];
};

static void listing_free(struct listing *listing)
{
	free(listing->sides[OLD].items);
	free(listing->sides[NEW].items);
}

static struct osd_error *list_side(void *context, size_t side, size_t end, unsigned worker)
{
	(void)end, (void)worker;
	struct listing *listing = context;
	const struct candidates *candidates = listing->candidates;
	const struct view *view = candidates->matching->views[side];
	AUTO(text_free) struct text scratch = { 0 };
	for (uint32_t i = 0; i < view->first_share; i++) {
		const struct item *item = &view->items[i];
		if (candidates->matching->partners[side][i] != NO_INDEX || !item_symbol(item))
			continue;
		// A static initialiser belongs to its file, whatever it is called.
		if (item->key->is_initialiser)
			continue;
		uint64_t scope = unit_scope(unit_of(view->source->build, item->row));
		struct candidate candidate = {
			.item = item,
			.scope = hash_mix(scope, item->row->kind),
			.family = family_of(item, scope, &scratch),
			.index = i,
			.partner = NO_INDEX,
			.side = (enum side)side,
			.only_follows = (has_role(item->origin) && !is_clone(item)) ||
					is_function_name(item),
		};
		set_row(&candidate, item->group ? NULL : item->row);
		TRY_ALLOC(VECTOR_PUSH(&listing->sides[side], candidate));
	}
	return scratch.failed ? no_memory() : NULL;
}

// Where a side's family is on the other side.
enum presence {
	IS_GONE,
	IS_PAIRED_THERE,
	IS_LEFT_OVER_THERE
};

struct census {
	const struct candidates *candidates;
	struct table
		families[SIDES]; // the family of each of a side's candidates leads to its presence
};

static void census_free(struct census *census)
{
	table_free(&census->families[OLD]);
	table_free(&census->families[NEW]);
}

static struct osd_error *find_families(void *context, size_t side, size_t end, unsigned worker)
{
	(void)end, (void)worker;
	struct census *census = context;
	const struct candidates *candidates = census->candidates;
	struct table *families = &census->families[side];
	FOR_EACH (candidate, &candidates->list) {
		if (candidate->side != side)
			continue;
		uint32_t *presence = table_insert(families, candidate->family);
		TRY_ALLOC(presence);
		*presence = IS_GONE;
	}
	enum side other = side == OLD ? NEW : OLD;
	const struct view *view = candidates->matching->views[other];
	AUTO(sieve_free) struct sieve sieve = { 0 };
	TRY_ALLOC(sieve_make(families, &sieve));
	const struct build *build = view->source->build;
	AUTO(text_free) struct text scratch = { 0 };
	const struct unit *unit = build->units.items;
	uint64_t scope = unit_scope(unit);
	for (uint32_t i = 0; i < view->first_share; i++) {
		const struct item *item = &view->items[i];
		if (!item->row)
			continue;
		if (build->units.count > 1 && unit != unit_of(build, item->row)) {
			unit = unit_of(build, item->row);
			scope = unit_scope(unit);
		}
		uint64_t family = family_of(item, scope, &scratch);
		if (!table_holds(families, &sieve, family))
			continue;
		uint32_t *presence = table_insert(families, family);
		TRY_ALLOC(presence);
		bool is_paired = candidates->matching->partners[other][i] != NO_INDEX;
		*presence = MAX(*presence, is_paired ? IS_PAIRED_THERE : IS_LEFT_OVER_THERE);
	}
	return scratch.failed ? no_memory() : NULL;
}

// Other files may have statics of the same name, which stay as they are.
static bool is_plain_static(const struct item *item)
{
	const struct row *row = item->row;
	return row->file && is_plain_name(row->parsed) && !item->key->is_numbered &&
	       row->symbol[0] != '_';
}

// A function that only gained or lost a clone or an instance has kept its name.
static struct osd_error *drop_names_that_remain(struct candidates *candidates)
{
	AUTO(census_free) struct census census = { .candidates = candidates };
	TRY(parallel_for(candidates->renames->threads, SIDES, 1, find_families, &census));
	size_t kept = 0;
	candidates->first_new = 0;
	FOR_EACH (candidate, &candidates->list) {
		uint32_t presence = table_get(&census.families[candidate->side], candidate->family);
		if (presence == IS_GONE || is_function_name(candidate->item) ||
		    (presence == IS_PAIRED_THERE && is_plain_static(candidate->item))) {
			candidates->first_new += candidate->side == OLD;
			candidates->list.items[kept++] = *candidate;
		}
	}
	candidates->list.count = kept;
	return NULL;
}

static bool stands_better(const struct attribution *source, const struct row *row,
			  const struct row *best)
{
	bool is_whole = !has_role(origin_of(source, row));
	if (is_whole != !has_role(origin_of(source, best)))
		return is_whole;
	return row->bytes != best->bytes ? row->bytes > best->bytes
					 : strcmp(row->symbol, best->symbol) < 0;
}

static struct osd_error *choose_rows_of_groups(struct candidates *candidates, enum side side)
{
	const struct view *view = candidates->matching->views[side];
	if (!view->item_of_row)
		return NULL;
	AUTO_FREE const struct row **best = new_array(view->count, sizeof(struct row *));
	TRY_ALLOC(best);
	FOR_EACH (row, &view->source->build->rows) {
		uint32_t item = item_holding(view, row);
		if (item != NO_INDEX && row->symbol &&
		    (!best[item] || stands_better(view->source, row, best[item])))
			best[item] = row;
	}
	FOR_EACH (candidate, &candidates->list)
		if (candidate->side == side)
			set_row(candidate, best[candidate->index]);
	return NULL;
}

static bool has_both_sides(const struct candidates *candidates)
{
	return candidates->first_new && candidates->first_new < candidates->list.count;
}

static struct osd_error *list_both_sides(struct candidates *candidates)
{
	AUTO(listing_free) struct listing listing = { .candidates = candidates };
	TRY(parallel_for(candidates->renames->threads, SIDES, 1, list_side, &listing));
	candidates->list = listing.sides[OLD];
	candidates->first_new = candidates->list.count;
	listing.sides[OLD] = (candidate_list){ 0 };
	FOR_EACH (candidate, &listing.sides[NEW])
		TRY_ALLOC(VECTOR_PUSH(&candidates->list, *candidate));
	return NULL;
}

struct osd_error *list_candidates(struct candidates *candidates)
{
	TRY(list_both_sides(candidates));
	if (has_both_sides(candidates))
		TRY(drop_names_that_remain(candidates));
	if (!has_both_sides(candidates)) {
		candidates->list.count = candidates->first_new = 0;
		return NULL;
	}
	TRY(choose_rows_of_groups(candidates, OLD));
	return choose_rows_of_groups(candidates, NEW);
}

struct osd_error *pair_candidates(struct candidates *candidates, uint32_t old_candidate,
				  uint32_t new_candidate, enum rename_kind kind)
{
	struct candidate *old = &candidates->list.items[old_candidate];
	struct candidate *new = &candidates->list.items[new_candidate];
	old->partner = new_candidate;
	new->partner = old_candidate;
	pair_up(candidates->matching, old->index, new->index);
	candidates->pair_count++;
	return note_rename(candidates->renames, new->index, kind);
}

static int compare_with_item(const void *item, const void *candidate)
{
	return COMPARE(*(const uint32_t *)item, ((const struct candidate *)candidate)->index);
}

struct osd_error *pair_namesakes(struct candidates *candidates, const struct sort_entry *entries,
				 size_t count, enum rename_kind kind)
{
	if (count == 2)
		return pair_candidates(candidates, entries[0].index, entries[1].index, kind);
	const struct candidate *list = candidates->list.items;
	AUTO_FREE struct sibling *siblings = new_array(count, sizeof(*siblings));
	TRY_ALLOC(siblings);
	bool any_is_numbered = false;
	for (size_t i = 0; i < count; i++) {
		const struct candidate *candidate = &list[entries[i].index];
		siblings[i] = (struct sibling){ .item = candidate->item,
						.side = candidate->side,
						.index = candidate->index };
		any_is_numbered |= candidate->item->key->is_numbered;
	}
	TRY(pair_siblings(candidates->matching, siblings, count,
			  any_is_numbered ? SIBLINGS_NUMBERED : SIBLINGS_NAMED));
	FOR_EACH_OF (entry, entries, count) {
		const struct candidate *new = &list[entry->index];
		uint32_t item = candidates->matching->partners[new->side][new->index];
		if (new->side == OLD || item == NO_INDEX)
			continue;
		const struct candidate *old = bsearch(&item, list, candidates->first_new,
						      sizeof(*list), compare_with_item);
		TRY(pair_candidates(candidates, (uint32_t)(old - list), entry->index, kind));
	}
	return NULL;
}

struct keying {
	const struct candidates *candidates;
	candidate_key *key_of;
	void *context;
	struct sort_entry *entries; // by candidate; one that takes no part has no index
};

static struct osd_error *make_keys(void *context, size_t begin, size_t end, unsigned worker)
{
	(void)worker;
	const struct keying *keying = context;
	for (size_t i = begin; i < end; i++) {
		const struct candidate *candidate = &keying->candidates->list.items[i];
		uint64_t key = 0;
		bool takes_part = candidate->partner == NO_INDEX &&
				  keying->key_of(keying->context, candidate, &key);
		keying->entries[i] = (struct sort_entry){ hash_mix(key, candidate->scope),
							  takes_part ? (uint32_t)i : NO_INDEX };
	}
	return NULL;
}

struct osd_error *for_each_group(struct candidates *candidates, candidate_key *key_of,
				 group_handler *handle, void *context)
{
	AUTO_FREE struct sort_entry *entries =
		new_unzeroed_array(candidates->list.count, sizeof(*entries));
	TRY_ALLOC(entries);
	struct keying keying = { candidates, key_of, context, entries };
	TRY(parallel_for(candidates->renames->threads, candidates->list.count, GRAIN, make_keys,
			 &keying));
	size_t count = 0;
	for (size_t i = 0; i < candidates->list.count; i++)
		if (entries[i].index != NO_INDEX)
			entries[count++] = entries[i];
	TRY_ALLOC(sort_entries(entries, count));
	for (size_t first = 0, end = 0; first < count; first = end) {
		size_t old_count = 0;
		for (; end < count && entries[end].key == entries[first].key; end++)
			old_count += entries[end].index < candidates->first_new;
		if (old_count && old_count < end - first)
			TRY(handle(context, entries + first, old_count, end - first));
	}
	return NULL;
}
