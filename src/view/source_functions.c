#include "view/source_functions.h"

#include "base/hash.h"
#include "names/counters.h"
#include "names/key.h"

// From the most exact to the least: a static in the same file, a global in the same unit, and
// the only function of that name anywhere.
enum reach {
	SAME_FILE,
	SAME_UNIT,
	ANYWHERE,
	REACHES
};
enum {
	SEVERAL = NO_INDEX - 1
};

static uint64_t lookup_key(const struct build *build, const struct row *row, struct span name,
			   enum reach reach)
{
	uint64_t key = hash_bytes(hash_mix(unit_scope(unit_of(build, row)), reach), name.start,
				  name.length);
	if (reach == ANYWHERE)
		return key;
	return hash_string(hash_mix(key, row->unit), reach == SAME_FILE ? row->file : NULL);
}

// Only these names are ever looked up, and they are few beside those of all functions.
static struct osd_error *list_parent_names(const struct attribution *source, struct table *names)
{
	for (size_t i = 0; i < source->build->rows.count; i++) {
		const struct origin *origin = source->origins[i];
		if (!has_role(origin) || origin->parent_count != 1)
			continue;
		struct span name = span_of(origin->parents->symbol);
		uint32_t *entry = table_insert(names, hash_bytes(0, name.start, name.length));
		TRY_ALLOC(entry);
		*entry = 0;
	}
	return NULL;
}

static struct osd_error *index_name(struct source_functions *functions,
				    const struct table *parent_names, uint32_t index,
				    struct parsed_name name)
{
	if (table_get(parent_names, hash_bytes(0, name.stem.start, name.stem.length)) == NO_INDEX)
		return NULL;
	const struct row *row = &functions->source->build->rows.items[index];
	for (enum reach reach = 0; reach < REACHES; reach++) {
		if (reach != ANYWHERE && (reach == SAME_FILE) != (row->file != NULL))
			continue;
		uint32_t *entry =
			table_insert(&functions->row_of,
				     lookup_key(functions->source->build, row, name.stem, reach));
		TRY_ALLOC(entry);
		*entry = *entry == NO_INDEX || *entry == index ? index : SEVERAL;
	}
	return NULL;
}

struct osd_error *source_functions_index(const struct attribution *source,
					 struct source_functions *functions)
{
	const struct build *build = source->build;
	functions->source = source;
	AUTO(table_free) struct table parent_names = { 0 };
	TRY(list_parent_names(source, &parent_names));
	for (uint32_t i = 0; i < build->rows.count && parent_names.count; i++) {
		const struct row *row = &build->rows.items[i];
		if (row->kind != ROW_FUNCTION || has_role(source->origins[i]))
			continue;
		TRY(index_name(functions, &parent_names, i, NAME_OF(row)));
		for (const struct alias *alias = row->aliases; alias && alias->symbol; alias++)
			TRY(index_name(functions, &parent_names, i, NAME_OF(alias)));
	}
	return NULL;
}

void source_functions_free(struct source_functions *functions)
{
	table_free(&functions->row_of);
}

static const struct row *find_parent(const struct source_functions *functions,
				     const struct row *part)
{
	const struct build *build = functions->source->build;
	struct span name = span_of(origin_of(functions->source, part)->parents->symbol);
	for (enum reach reach = 0; reach < REACHES; reach++) {
		uint32_t index =
			table_get(&functions->row_of, lookup_key(build, part, name, reach));
		if (index >= SEVERAL)
			continue;
		// A static function of another file only shares the name, unless LTO has put the
		// part in a file of its own making.
		const struct row *found = &build->rows.items[index];
		bool is_other_static = reach == ANYWHERE && found->file && part->file &&
				       strchr(part->file, '.') &&
				       !span_ends_with(span_of(part->file), ".o");
		return is_other_static ? NULL : found;
	}
	return NULL;
}

// The attribute tells Clang's analyzer that a result of NULL comes from find_parent.
__attribute__((nonnull)) const struct row *whole_function(const struct source_functions *functions,
							  const struct row *row)
{
	const struct origin *origin = origin_of(functions->source, row);
	return has_role(origin) && origin->parent_count == 1 ? find_parent(functions, row) : row;
}

uint64_t source_function_identity(const struct source_functions *functions, const struct row *row)
{
	const struct build *build = functions->source->build;
	const struct row *whole = whole_function(functions, row);
	if (whole)
		return hash_mix(1, (uint64_t)(whole - build->rows.items));
	const struct parent *parent = origin_of(functions->source, row)->parents;
	return lookup_key(build, row, span_of(parent->symbol), SAME_FILE);
}

// A row with no figures for the parent of part, which lies where the part does.
static struct row *stand_in_for(const struct parent *parent, const struct row *part,
				struct arena *arena)
{
	struct row *row = ARENA_NEW(arena, struct row);
	if (!row)
		return NULL;
	*row = blank_row(ROW_FUNCTION, parent->symbol);
	row->parsed = parent->parsed;
	row->section = part->section;
	row->file = part->file;
	row->source_file = part->source_file;
	row->unit = part->unit;
	return row;
}

struct osd_error *source_function_item(const struct source_functions *functions,
				       const struct row *row, struct group *group,
				       struct arena *arena, struct item *item)
{
	const struct row *whole = whole_function(functions, row);
	if (whole) {
		*item = item_of_row(functions->source, whole);
		item->group = group;
		return NULL;
	}
	const struct origin *of_part = origin_of(functions->source, row);
	const struct parent *parent = of_part->parents;
	*item = (struct item){ .group = group, .key = &group->key };
	TRY_ALLOC(item->row = stand_in_for(parent, row, arena));

	// The key is the one that the function has in a build where it does have a row.
	AUTO(text_free) struct text scratch = { 0 };
	struct parsed_name name = NAME_OF(parent);
	struct name_key key = base_key(name.base, &scratch);
	TRY_ALLOC(!scratch.failed);
	group->key = (struct row_key){ hash_mix(key.exact, 0), key.look,
				       .is_numbered = key.numbered || name.numbered,
				       .is_initialiser = initialiser_prefix(name.base).length > 0 };

	// Only an origin can carry a source name that the symbol does not hold.
	if (parent->name) {
		struct origin *origin = ARENA_NEW(arena, struct origin);
		TRY_ALLOC(origin);
		*origin = (struct origin){ .parents = parent,
					   .parent_count = 1,
					   .evidence = of_part->evidence };
		item->origin = origin;
	}
	return NULL;
}
