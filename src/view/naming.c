#include "view/naming.h"

#include <stdio.h>

#include "base/hash.h"
#include "base/parallel.h"
#include "base/sieve.h"
#include "base/sort.h"
#include "base/table.h"
#include "base/vector.h"
#include "names/demangle.h"
#include "names/glob.h"
#include "names/key.h"
#include "names/scope.h"
#include "view/shares.h"
#include "view/shown_name.h"

enum {
	GRAIN = 256,
	CLASH_GRAIN = 2048, // most names have no clash to settle
	LONGEST_BARE_NAME = 1024
};

struct candidate {
	struct item *item;
	uint64_t family;    // outlined regions are counted within one; later, the hash of its name
	const char *detail; // the name of its region, or later the qualifier on trial
	unsigned ordinal;
};

struct naming {
	struct view *view;
	bool raw;
	VECTOR(struct candidate) candidates;
	struct table labels;	    // the hashes of the names of the items that have no row
	struct sort_entry *by_name; // the candidates, by the hashes of their names
	struct arena arenas[MAX_THREADS];
};

static void naming_free(struct naming *naming)
{
	free(naming->candidates.items);
	table_free(&naming->labels);
	free(naming->by_name);
	for (size_t i = 0; i < MAX_THREADS; i++)
		arena_absorb(&naming->view->arena, &naming->arenas[i]);
}

static struct osd_error *choose_candidates(struct naming *naming, const bool *wanted)
{
	struct view *view = naming->view;
	AUTO(table_free) struct table looks = { 0 };
	for (size_t i = 0; wanted && i < view->count; i++) {
		if (!wanted[i] || view->items[i].name)
			continue;
		uint32_t *entry = table_insert(&looks, view->items[i].key->look);
		TRY_ALLOC(entry);
		*entry = 0;
	}
	if (wanted && !looks.count)
		return NULL;
	AUTO(sieve_free) struct sieve sieve = { 0 };
	TRY_ALLOC(sieve_make(&looks, &sieve));
	FOR_EACH (item, view) {
		if (!item->row) {
			uint32_t *entry = table_insert(&naming->labels, hash_string(0, item->name));
			TRY_ALLOC(entry);
			*entry = 0;
		} else if (!item->name &&
			   (!wanted || table_holds(&looks, &sieve, item->key->look))) {
			TRY_ALLOC(VECTOR_PUSH(&naming->candidates,
					      (struct candidate){ .item = item }));
		}
	}
	return NULL;
}

static int compare_regions(const void *first, const void *second)
{
	const struct candidate *a = *(struct candidate *const *)first,
			       *b = *(struct candidate *const *)second;
	return a->family != b->family ? COMPARE(a->family, b->family)
				      : compare_siblings(a->detail, b->detail);
}

// Counts each function's regions from 1. A region's wrapper and cold part share its number.
static struct osd_error *number_regions(struct naming *naming)
{
	AUTO_FREE VECTOR(struct candidate *) regions = { 0 };
	for (size_t i = 0; i < naming->candidates.count; i++) {
		struct candidate *candidate = &naming->candidates.items[i];
		const struct row *row = candidate->item->row;
		const struct origin *origin = candidate->item->origin;
		if (!has_role(origin) || !origin->parent_count || origin->place.line)
			continue;
		struct parsed_name name = NAME_OF(row);
		const struct name_tag *tag = main_tag(&name);
		if (!tag || tag->scheme->kind != SCHEME_REGION)
			continue;
		candidate->family =
			hash_string(hash_string(row->unit, row->file), origin->parents->symbol);
		candidate->detail = arena_strndup(&naming->arenas[0], row->symbol,
						  (size_t)(tag->end - row->symbol));
		TRY_ALLOC(candidate->detail && VECTOR_PUSH(&regions, candidate));
	}
	sort_array(regions.items, regions.count, sizeof(*regions.items), compare_regions);
	for (size_t i = 0; i < regions.count; i++) {
		struct candidate *region = regions.items[i];
		const struct candidate *previous = i ? regions.items[i - 1] : NULL;
		if (!previous || previous->family != region->family)
			region->ordinal = 1;
		else if (strcmp(previous->detail, region->detail) == 0)
			region->ordinal = previous->ordinal;
		else
			region->ordinal = previous->ordinal + 1;
	}
	return NULL;
}

// Brings together the candidates that may share the work of demangling.
static struct osd_error *group_by_look(struct naming *naming)
{
	size_t count = naming->candidates.count;
	AUTO_FREE struct sort_entry *order = new_unzeroed_array(count, sizeof(*order));
	TRY_ALLOC(order);
	bool may_share = false;
	for (uint32_t i = 0; i < count; i++) {
		const struct row_key *key = naming->candidates.items[i].item->key;
		order[i] = (struct sort_entry){ key->look, i };
		may_share |= key->look_tells_text;
	}
	if (may_share)
		TRY_ALLOC(group_entries(order, count) &&
			  apply_order(naming->candidates.items, sizeof(struct candidate), order,
				      count));
	return NULL;
}

// Memory is asked for ahead of its use: first an item, then its row, and later the row's name.
ALWAYS_INLINE void prefetch_after(const struct naming *naming, const struct candidate *candidate)
{
	const ptrdiff_t distance = 4;
	if (naming->candidates.items + naming->candidates.count - candidate <= 3 * distance)
		return;
	__builtin_prefetch(candidate[3 * distance].item);
	const struct item *far = candidate[2 * distance].item, *near = candidate[distance].item;
	prefetch_row(far->row);
	__builtin_prefetch(far->key);
	__builtin_prefetch(far->origin);
	prefetch_name(near->row);
	__builtin_prefetch(near->row->parsed);
}

static struct osd_error *make_names(void *context, size_t begin, size_t end, unsigned worker)
{
	struct naming *naming = context;
	AUTO(text_free) struct text text = { 0 };
	AUTO(name_memory_free) struct name_memory memory = { 0 };
	FOR_EACH_OF (candidate, naming->candidates.items + begin, end - begin) {
		struct item *item = candidate->item;
		prefetch_after(naming, candidate);
		const char **bare_names = naming->view->bare_names;
		const char *bare_name = bare_names ? bare_names[item - naming->view->items] : NULL;
		if (naming->raw && item_symbol(item)) {
			item->name = item_symbol(item);
		} else if (bare_name && !candidate->ordinal) {
			item->name = bare_name;
		} else {
			text.length = 0;
			if (item_share(item))
				add_share_name(naming->view, item->row, &text);
			else
				add_next_shown_name(&memory, item, candidate->ordinal, &text);
			TRY_ALLOC(item->name = text_keep(&text, &naming->arenas[worker]));
		}
		candidate->family = hash_string(0, item->name);
	}
	return NULL;
}

static struct osd_error *make_some_bare_names(void *context, size_t begin, size_t end,
					      unsigned worker)
{
	struct naming *naming = context;
	const struct view *view = naming->view;
	AUTO(text_free) struct text text = { 0 };
	AUTO(name_memory_free) struct name_memory memory = { 0 };
	FOR_EACH_OF (candidate, naming->candidates.items + begin, end - begin) {
		prefetch_after(naming, candidate);
		text.length = 0;
		add_next_shown_name(&memory, candidate->item, 0, &text);
		TRY_ALLOC(view->bare_names[candidate->item - view->items] =
				  text_keep(&text, &naming->arenas[worker]));
	}
	return NULL;
}

struct osd_error *make_bare_names(struct view *view, const bool *wanted, unsigned threads)
{
	AUTO(naming_free) struct naming naming = { .view = view };
	if (!view->bare_names)
		TRY_ALLOC(view->bare_names =
				  arena_array(&view->arena, view->count, sizeof(char *)));
	for (size_t i = 0; i < view->count; i++)
		if (wanted[i] && !view->bare_names[i])
			TRY_ALLOC(VECTOR_PUSH(&naming.candidates,
					      (struct candidate){ .item = &view->items[i] }));
	TRY(group_by_look(&naming));
	return parallel_for(threads, naming.candidates.count, GRAIN, make_some_bare_names, &naming);
}

// A function's name is in those of all its shares, and is slow to demangle.
static struct osd_error *name_owners(const struct naming *naming, unsigned threads)
{
	struct view *view = naming->view;
	if (naming->raw || !lists_any_share(view))
		return NULL;
	AUTO_FREE bool *wanted = new_array(view->count, sizeof(*wanted));
	TRY_ALLOC(wanted);
	FOR_EACH (candidate, &naming->candidates) {
		const struct share *share = item_share(candidate->item);
		size_t shown =
			share && !share->text ? MIN(share->owner_count, MOST_OWNERS_SHOWN) : 0;
		for (size_t i = 0; i < shown; i++) {
			uint32_t owner = item_of_owner(view, candidate->item->row, i);
			if (owner != NO_INDEX)
				wanted[owner] = true;
		}
	}
	return make_bare_names(view, wanted, threads);
}

// What may tell rows of one name apart, in order of trial.
enum qualifier {
	WITH_VARIANT,
	WITH_SECTION,
	WITH_ARCHITECTURE,
	WITH_PATH,
	WITH_FILE,
	WITH_MEMBER,
	WITH_NUMBER
};

// Which of a constructor's or destructor's variants this is, or is a part of. NULL for all else.
static const char *variant_of(const struct item *item)
{
	if (!item_is(item, ROW_FUNCTION))
		return NULL;
	bool has_parent = item->origin && item->origin->parent_count;
	struct parsed_name name = has_parent ? NAME_OF(item->origin->parents) : NAME_OF(item->row);
	return structor_variant(name.base);
}

static const char *qualifier_of(const struct view *view, const struct item *item,
				enum qualifier qualifier)
{
	const struct row *row = item->row;
	const struct unit *unit = unit_of(view->source->build, row);
	struct item owner = *item; // what tells owners apart tells their shares apart
	if (row->share && row->share->owner_count)
		owner = item_of_row(view->source, owner_of(view->source->build, row, 0));
	switch (qualifier) {
	case WITH_VARIANT:
		return variant_of(&owner);
	case WITH_SECTION:
		return row->share && !item->group ? row->section : NULL;
	case WITH_ARCHITECTURE:
		return own_architecture(unit);
	case WITH_PATH:
		return unit->path;
	case WITH_FILE:
		return owner.row->file;
	case WITH_MEMBER:
		return unit->member;
	default:
		return NULL;
	}
}

static int compare_clashing(const void *first, const void *second)
{
	const struct candidate *a = first, *b = second;
	int order = compare_strings(a->detail, b->detail);
	if (!order)
		order = compare_raw_names(a->item, b->item);
	return order ? order : COMPARE(a->item, b->item);
}

// NULL if memory ran out. Programs in Go have such names by the ten thousand, and printf is slow.
static const char *with_detail(const char *name, const char *opening, const char *detail,
			       const char *closing, struct arena *arena)
{
	char *whole = arena_array(
		arena, strlen(name) + strlen(opening) + strlen(detail) + strlen(closing) + 1, 1);
	if (whole)
		stpcpy(stpcpy(stpcpy(stpcpy(whole, name), opening), detail), closing);
	return whole;
}

static const char *with_number(const char *name, size_t number, struct arena *arena)
{
	char digits[sizeof("18446744073709551615")];
	snprintf(digits, sizeof(digits), "%zu", number);
	return with_detail(name, " (#", digits, ")", arena);
}

static struct osd_error *settle_clash(const struct view *view, struct candidate *clash,
				      size_t count, enum qualifier qualifier, struct arena *arena)
{
	if (count < 2)
		return NULL;
	bool differ = qualifier == WITH_NUMBER;
	for (size_t i = 0; i < count; i++) {
		clash[i].detail = qualifier_of(view, clash[i].item, qualifier);
		differ |= compare_strings(clash[i].detail, clash[0].detail) != 0;
	}
	if (!differ)
		return settle_clash(view, clash, count, qualifier + 1, arena);
	sort_array(clash, count, sizeof(*clash), compare_clashing);
	for (size_t i = 0; i < count; i++) {
		const char **name = &clash[i].item->name, *detail = clash[i].detail;
		if (qualifier == WITH_NUMBER)
			*name = with_number(*name, i + 1, arena);
		else if (detail && qualifier == WITH_VARIANT)
			*name = with_detail(*name, " [", detail, "]", arena);
		else if (detail)
			*name = with_detail(*name, " (", detail, ")", arena);
		TRY_ALLOC(*name);
	}
	// Those that the qualifier did not tell apart try the next one.
	for (size_t first = 0, end = 0; first < count && qualifier != WITH_NUMBER; first = end) {
		while (end < count && compare_strings(clash[end].detail, clash[first].detail) == 0)
			end++;
		TRY(settle_clash(view, clash + first, end - first, qualifier + 1, arena));
	}
	return NULL;
}

static struct osd_error *settle_one_name(void *context, size_t begin, size_t end, unsigned worker)
{
	struct naming *naming = context;
	size_t count = end - begin;
	if (count < 2)
		return NULL;
	AUTO_FREE struct candidate *clash = new_unzeroed_array(count, sizeof(*clash));
	TRY_ALLOC(clash);
	// The rows are scattered. Asked for together, they come sooner than one by one.
	for (size_t i = 0; i < count; i++) {
		clash[i] = naming->candidates.items[naming->by_name[begin + i].index];
		prefetch_row(clash[i].item->row);
		__builtin_prefetch(clash[i].item->name);
	}
	return settle_clash(naming->view, clash, count, naming->raw ? WITH_SECTION : WITH_VARIANT,
			    &naming->arenas[worker]);
}

// Under --by=inlined, a variable may have the name that labels a function of another file.
static struct osd_error *set_apart_from_labels(struct naming *naming)
{
	FOR_EACH (candidate, &naming->candidates) {
		struct item *item = candidate->item;
		if (table_get(&naming->labels, candidate->family) == NO_INDEX ||
		    !item->row->section)
			continue;
		TRY_ALLOC(item->name = arena_printf(&naming->arenas[0], "%s (%s)", item->name,
						    item->row->section));
		candidate->family = hash_string(0, item->name);
	}
	return NULL;
}

static struct osd_error *settle_clashes(struct naming *naming, unsigned threads)
{
	if (naming->labels.count)
		TRY(set_apart_from_labels(naming));
	size_t count = naming->candidates.count;
	TRY_ALLOC(naming->by_name = new_unzeroed_array(count, sizeof(*naming->by_name)));
	for (uint32_t i = 0; i < count; i++)
		naming->by_name[i] = (struct sort_entry){ naming->candidates.items[i].family, i };
	TRY_ALLOC(group_entries(naming->by_name, count));
	return parallel_for_runs(threads, naming->by_name, count, CLASH_GRAIN, settle_one_name,
				 naming);
}

struct osd_error *name_items(struct view *view, const bool *wanted,
			     const struct naming_options *options)
{
	AUTO(naming_free) struct naming naming = { .view = view, .raw = options->raw };
	view->has_raw_names = options->raw;
	TRY(choose_candidates(&naming, wanted));
	TRY(group_by_look(&naming));
	TRY(number_regions(&naming));
	TRY(name_owners(&naming, options->threads));
	TRY(parallel_for(options->threads, naming.candidates.count, GRAIN, make_names, &naming));
	return options->may_clash ? NULL : settle_clashes(&naming, options->threads);
}

static bool span_matches(const char *prepared, struct span name)
{
	char copy[LONGEST_BARE_NAME];
	if (!name.length || name.length >= sizeof(copy))
		return false;
	memcpy(copy, name.start, name.length);
	copy[name.length] = '\0';
	return glob_matches(prepared, copy);
}

// "memcpy" also fits "memcpy@@GLIBC_2.14", and "seen" a function's static "seen.0".
static bool symbol_matches(const char *prepared, const char *symbol,
			   const struct parsed_name *parsed)
{
	if (glob_matches(prepared, symbol))
		return true;
	return !is_plain_name(parsed) && !parsed->tag_count && span_matches(prepared, parsed->base);
}

static bool raw_name_matches(const struct row *row, const char *prepared)
{
	for (const struct alias *alias = row->aliases; alias && alias->symbol; alias++)
		if (symbol_matches(prepared, alias->symbol, alias->parsed))
			return true;
	return symbol_matches(prepared, row->symbol, row->parsed);
}

bool item_matches(const struct item *item, const char *prepared)
{
	if (glob_matches(prepared, item->name))
		return true;
	if (!item_symbol(item))
		return false;
	if (raw_name_matches(item->row, prepared))
		return true;
	if (!item->name)
		return false;
	// What comes before the qualified name is a return type, or words such as "vtable for". A
	// vtable is not the class that it is for.
	struct span qualified = qualified_name(span_of(item->name));
	bool has_prefix = qualified.start != item->name;
	if (has_prefix && !item_is(item, ROW_FUNCTION))
		return false;
	return (has_prefix && glob_matches(prepared, qualified.start)) ||
	       span_matches(prepared, qualified);
}
