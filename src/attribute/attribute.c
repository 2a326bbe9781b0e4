#include "attribute/attribute.h"

#include <strings.h>

#include "attribute/constructs.h"
#include "attribute/packages.h"
#include "attribute/parents.h"
#include "base/hash.h"
#include "base/parallel.h"
#include "base/table.h"
#include "names/counters.h"
#include "names/key.h"

enum {
	GRAIN = 4096,
	SURELY_SHOWN_BYTES = 32, // of a string's text
};

struct naming {
	struct inquiry inquiry;
	struct row_key *keys;
	struct arena arenas[MAX_THREADS];
	bool has_outlined[MAX_THREADS];
	bool has_packages[MAX_THREADS];
};

static bool is_fortran_file(const char *file)
{
	const char *extension = file ? strrchr(file, '.') : NULL;
	if (!extension || (extension[1] | 0x20) != 'f')
		return false;
	return !extension[2] || is_digit(extension[2]) || strcasecmp(extension, ".for") == 0;
}

static struct osd_error *take_parent_from_name(const struct row *row,
					       const struct parsed_name *name,
					       struct origin *origin, struct arena *arena)
{
	struct parent *parent = ARENA_NEW(arena, struct parent);
	TRY_ALLOC(parent &&
		  (parent->symbol = arena_strndup(arena, name->stem.start, name->stem.length)));
	TRY_ALLOC(parent->parsed = parse_name(parent->symbol, arena));
	// gfortran ends an external procedure's name with an underscore.
	struct span external = name->base;
	parent->name = origin->source_name;
	if (!parent->name && is_fortran_file(row->file) && span_eat_suffix(&external, "_") &&
	    !span_ends_with(external, "_") && external.length && external.start[0] != '_')
		TRY_ALLOC(parent->name = arena_strndup(arena, external.start, external.length));
	origin->parents = parent;
	origin->parent_count = 1;
	origin->evidence = origin->source_name ? EVIDENCE_DEBUG_INFO : EVIDENCE_NAME;
	return NULL;
}

// Sets *made to what the input states and the symbol shows, or leaves it NULL if that is nothing.
static struct osd_error *make_origin(const struct row *row, const struct parsed_name *name,
				     struct arena *arena, struct origin **made)
{
	const struct name_tag *tag = row->kind == ROW_FUNCTION ? main_tag(name) : NULL;
	if (!tag && !row->origin)
		return NULL;
	struct origin *origin = *made = ARENA_NEW(arena, struct origin);
	TRY_ALLOC(origin);
	if (row->origin)
		*origin = *row->origin;
	// An older snapshot read the name by fewer schemes, so what it took from that is taken
	// anew.
	if (origin->evidence == EVIDENCE_NAME && !is_outlined(name) && !row->gpu)
		*origin = (struct origin){ .place = origin->place };
	if (!tag || origin->role)
		return NULL;
	origin->role = tag->scheme->role;
	// The line in an offload name is the target's, not that of a region inside it.
	if (tag->scheme->form == FORM_OFFLOAD && !origin->place.line)
		origin->place.line = name->line;
	return name->base.length ? take_parent_from_name(row, name, origin, arena) : NULL;
}

static struct name_key parents_key(const struct origin *origin, struct text *scratch)
{
	struct name_key sum = { 0 };
	// An older snapshot may list more than a table now passes on, and must get the same key.
	FOR_EACH_OF (parent, origin->parents, MIN(origin->parent_count, MOST_INHERITED_PARENTS)) {
		struct name_key key = base_key(NAME_OF(parent).base, scratch);
		sum.exact += key.exact;
		sum.look += key.look;
	}
	return sum;
}

static struct row_key key_from_base(const struct parsed_name *name, struct name_key base,
				    struct text *scratch)
{
	return (struct row_key){ .exact = hash_mix(base.exact, tags_key(name, scratch)),
				 .look = base.look,
				 .is_numbered = name->numbered || base.numbered,
				 .look_is_base = name->base.length && base.look == base.exact,
				 .look_tells_text = base.tells_text,
				 .is_initialiser = initialiser_prefix(name->base).length > 0 };
}

// An outlined region is keyed by its parents, so that it matches however its compiler names it.
static struct row_key make_key(const struct parsed_name *name, const struct origin *origin,
			       struct text *scratch)
{
	struct name_key base = { 0 };
	if (name->base.length)
		base = base_key(name->base, scratch);
	else if (origin)
		base = parents_key(origin, scratch);
	return key_from_base(name, base, scratch);
}

static struct osd_error *read_names(void *context, size_t begin, size_t end, unsigned worker)
{
	struct naming *naming = context;
	const struct build *build = naming->inquiry.build;
	AUTO(text_free) struct text scratch = { 0 };
	for (size_t i = begin; i < end; i++) {
		const struct row *row = &build->rows.items[i];
		prefetch_name_after(build->rows.items, build->rows.count, i);
		if (row->share)
			continue;
		if (!row->symbol) {
			uint64_t key = hash_string(ROW_REST, row->section);
			naming->keys[i] = (struct row_key){ .exact = key, .look = key };
			continue;
		}
		if (is_simple_name(row->parsed) && !row->origin) {
			uint64_t base = simple_key(row->symbol);
			naming->keys[i] =
				(struct row_key){ hash_mix(base, 0), base, .look_is_base = true };
			continue;
		}
		struct parsed_name name = NAME_OF(row);
		struct origin **origin = &naming->inquiry.origins[i];
		TRY(make_origin(row, &name, &naming->arenas[worker], origin));
		naming->keys[i] = make_key(&name, *origin, &scratch);
		if (is_outlined(&name))
			naming->has_outlined[worker] = true;
		if (is_in_package(row, &name))
			naming->has_packages[worker] = true;
	}
	return scratch.failed ? no_memory() : NULL;
}

static struct osd_error *read_all_names(struct naming *naming, unsigned threads, bool *has_outlined)
{
	struct osd_error *error =
		parallel_for(threads, naming->inquiry.build->rows.count, GRAIN, read_names, naming);
	bool has_packages = false;
	for (size_t i = 0; i < MAX_THREADS; i++) {
		arena_absorb(naming->inquiry.arena, &naming->arenas[i]);
		*has_outlined |= naming->has_outlined[i];
		has_packages |= naming->has_packages[i];
	}
	TRY(error);
	return has_packages ? clear_origins_in_packages(&naming->inquiry) : NULL;
}

// For the outlined regions whose parents have only now been traced.
static struct osd_error *complete_keys(struct naming *naming)
{
	const struct inquiry *inquiry = &naming->inquiry;
	AUTO(text_free) struct text scratch = { 0 };
	// Many rows may share one long list of parents, whose key is worked out once.
	AUTO(table_free) struct table index_of_list = { 0 };
	AUTO_FREE VECTOR(struct name_key) sums = { 0 };
	for (size_t i = 0; i < inquiry->build->rows.count; i++) {
		const struct origin *origin = inquiry->origins[i];
		if (!origin)
			continue;
		struct parsed_name name = NAME_OF(&inquiry->build->rows.items[i]);
		if (name.base.length)
			continue;
		uint32_t *index = table_insert(&index_of_list, (uintptr_t)origin->parents);
		TRY_ALLOC(index);
		if (*index >= sums.count) {
			*index = (uint32_t)sums.count;
			TRY_ALLOC(VECTOR_PUSH(&sums, parents_key(origin, &scratch)));
		}
		naming->keys[i] = key_from_base(&name, sums.items[*index], &scratch);
	}
	return scratch.failed ? no_memory() : NULL;
}

// A string or an import is known by its text, and any other share by its owners.
static struct row_key share_key(const struct build *build, const struct row_key *keys,
				const struct row *row)
{
	const struct share *share = row->share;
	uint64_t seed = hash_two(share->kind, share->character_size);
	if (share->text || share->kind == SHARE_PADDING) {
		const char *text = share->text ? share->text : row->section;
		// Long strings that start alike are shown alike.
		return (struct row_key){ .exact = hash_string(seed, text),
					 .look = hash_bytes(seed, text,
							    strnlen(text, SURELY_SHOWN_BYTES)) };
	}
	struct row_key key = { .exact = seed, .look = seed };
	for (size_t i = 0; i < share->owner_count; i++)
		key.exact +=
			hash_mix(seed, keys[owner_of(build, row, i) - build->rows.items].exact);
	key.look += keys[owner_of(build, row, 0) - build->rows.items].look;
	return key;
}

static void make_share_keys(const struct build *build, struct row_key *keys)
{
	bool has_any = false;
	FOR_EACH (unit, &build->units)
		has_any |= unit->has_shares;
	for (size_t i = 0; i < build->rows.count && has_any; i++)
		if (build->rows.items[i].share)
			keys[i] = share_key(build, keys, &build->rows.items[i]);
}

static struct osd_error *trace_outlined(struct naming *naming, struct mentions *mentions)
{
	TRY(list_mentions(naming->inquiry.build, mentions));
	if (!mentions->list.count)
		return NULL;
	TRY(identify_constructs(&naming->inquiry));
	TRY(trace_parents(&naming->inquiry));
	return complete_keys(naming);
}

struct osd_error *attribute_build(const struct build *build, unsigned threads,
				  struct attribution *attribution)
{
	struct arena *arena = &attribution->arena;
	struct origin **origins = arena_array(arena, build->rows.count, sizeof(struct origin *));
	struct row_key *keys = arena_array(arena, build->rows.count, sizeof(*keys));
	TRY_ALLOC(origins && keys);
	attribution->build = build;
	attribution->origins = (const struct origin *const *)origins;
	attribution->keys = keys;

	AUTO(mentions_free) struct mentions mentions = { 0 };
	struct naming naming = { .inquiry = { build, arena, origins, &mentions }, .keys = keys };
	bool has_outlined = false;
	TRY(read_all_names(&naming, threads, &has_outlined));
	if (has_outlined)
		TRY(trace_outlined(&naming, &mentions));
	make_share_keys(build, keys);
	return NULL;
}
