#include "view/view.h"

#include "base/hash.h"
#include "base/parallel.h"
#include "base/table.h"
#include "base/vector.h"
#include "names/paths.h"
#include "view/inlined.h"
#include "view/libraries.h"
#include "view/shown_name.h"
#include "view/source_functions.h"

enum {
	GRAIN = 1024
};

struct gathering {
	struct view *view;
	const struct build *build;
	const struct view_options *options;
	VECTOR(struct item) items;
	VECTOR(struct group *) groups; // by item; NULL for a row by itself
	struct table item_of;	       // from what a group's members share to its index
};

static void gathering_free(struct gathering *gathering)
{
	free(gathering->items.items);
	free(gathering->groups.items);
	table_free(&gathering->item_of);
}

void view_free(struct view *view)
{
	free(view->items);
	free(view->item_of_row);
	arena_free(&view->arena);
}

struct osd_error *view_of_rows(const struct attribution *source, struct view *view)
{
	const struct build *build = source->build;
	view->source = source;
	TRY_ALLOC(view->items = new_unzeroed_array(build->rows.count, sizeof(*view->items)));
	FOR_EACH (row, &build->rows)
		view->items[view->count++] = item_of_row(source, row);
	view->first_share = view->count;
	return NULL;
}

// Shares are gathered last, when their owners have their places.
static bool waits_for_owners(const struct gathering *gathering, const struct row *row)
{
	return row->share && gathering->options->owners && lists_shares(gathering->options->by);
}

static bool takes_part(const struct gathering *gathering, const struct row *row)
{
	const struct row_filter *filter = gathering->options->filter;
	bool is_emptied = row->kind == ROW_REST && !row->bytes; // by its shares
	return !is_emptied && (!filter || filter->keeps(filter->context, gathering->build, row));
}

static bool is_due(const struct gathering *gathering, const struct row *row)
{
	return !waits_for_owners(gathering, row) && takes_part(gathering, row);
}

static uint32_t *place_of(const struct gathering *gathering, const struct row *row)
{
	return &gathering->view->item_of_row[row - gathering->build->rows.items];
}

// Lists an item, of which the row is the first member. group is the item's own.
static struct osd_error *add_item(struct gathering *gathering, struct item item,
				  struct group *group, const struct row *row)
{
	*place_of(gathering, row) = (uint32_t)gathering->items.count;
	TRY_ALLOC(VECTOR_PUSH(&gathering->items, item) && VECTOR_PUSH(&gathering->groups, group));
	struct item member = item_of_row(gathering->view->source, row);
	return group ? add_to_group(group, &member, &gathering->view->arena) : NULL;
}

// Adds a row to a listed item, which becomes a group if it is not one yet.
static struct osd_error *join_item(struct gathering *gathering, uint32_t index,
				   const struct row *row)
{
	struct arena *arena = &gathering->view->arena;
	struct group **group = &gathering->groups.items[index];
	if (!*group) {
		TRY_ALLOC(*group = group_new(arena));
		TRY(add_to_group(*group, &gathering->items.items[index], arena));
		gathering->items.items[index].group = *group;
	}
	*place_of(gathering, row) = index;
	struct item member = item_of_row(gathering->view->source, row);
	return add_to_group(*group, &member, arena);
}

// Adds a row to the group with this identity. If there is none yet, *new_group is set to an empty
// one, and the caller must list an item for it at once.
static struct osd_error *join_group(struct gathering *gathering, const struct row *row,
				    uint64_t identity, struct group **new_group)
{
	uint32_t *index = table_insert(&gathering->item_of, identity);
	TRY_ALLOC(index);
	*new_group = NULL;
	if (*index != NO_INDEX)
		return join_item(gathering, *index, row);
	*index = (uint32_t)gathering->items.count;
	TRY_ALLOC(*new_group = group_new(&gathering->view->arena));
	return NULL;
}

struct labelling {
	const struct gathering *gathering;
	const char **labels; // by row
	struct arena arenas[MAX_THREADS];
};

static struct osd_error *label_rows(void *context, size_t begin, size_t end, unsigned worker)
{
	struct labelling *labelling = context;
	const struct gathering *gathering = labelling->gathering;
	const struct build *build = gathering->build;
	AUTO(text_free) struct text scratch = { 0 }, label = { 0 };
	const char *previous = "";
	for (size_t i = begin; i < end; i++) {
		if (waits_for_owners(gathering, &build->rows.items[i]))
			continue;
		struct item item = item_of_row(gathering->view->source, &build->rows.items[i]);
		label.length = 0;
		add_group_label(build, &item, gathering->options->by, &scratch, &label);
		// Neighbours mostly share a label, and then also its copy.
		if (label.failed || !span_is(text_span(&label), previous))
			TRY_ALLOC(previous = text_keep(&label, &labelling->arenas[worker]));
		labelling->labels[i] = previous;
	}
	return NULL;
}

// An instance whose only rows are clones or parts, such as f<int>.isra.0, counts too, and once.
static struct osd_error *count_instances_without_rows(struct gathering *gathering)
{
	AUTO(source_functions_free) struct source_functions functions = { 0 };
	AUTO(table_free) struct table counted = { 0 };
	TRY(source_functions_index(gathering->view->source, &functions));
	FOR_EACH (row, &gathering->build->rows) {
		if (row->kind != ROW_FUNCTION || !is_due(gathering, row) ||
		    whole_function(&functions, row))
			continue;
		uint32_t *entry = table_insert(&counted, source_function_identity(&functions, row));
		TRY_ALLOC(entry);
		if (*entry == NO_INDEX)
			gathering->groups.items[*place_of(gathering, row)]->instances++;
		*entry = 0;
	}
	return NULL;
}

static struct osd_error *gather_by_label(struct gathering *gathering)
{
	const struct build *build = gathering->build;
	AUTO_FREE const char **labels = new_array(build->rows.count, sizeof(*labels));
	TRY_ALLOC(labels);
	struct labelling labelling = { .gathering = gathering, .labels = labels };
	struct osd_error *error = parallel_for(gathering->options->threads, build->rows.count,
					       GRAIN, label_rows, &labelling);
	for (size_t i = 0; i < MAX_THREADS; i++)
		arena_absorb(&gathering->view->arena, &labelling.arenas[i]);
	TRY(error);

	for (size_t i = 0; i < build->rows.count; i++) {
		const struct row *row = &build->rows.items[i];
		if (!is_due(gathering, row))
			continue;
		struct group *group;
		TRY(join_group(gathering, row, hash_string(0, labels[i]), &group));
		if (!group)
			continue;
		TRY(add_item(gathering, labelled_item(labels[i], group), group, row));
		// A file is still the same file in another checkout.
		if (gathering->options->by == BY_FILE)
			group->key.look = file_identity(labels[i]);
		else if (gathering->options->by == BY_DIR)
			group->key.look = directory_identity(span_of(labels[i]));
	}
	return gathering->options->by == BY_TEMPLATE ? count_instances_without_rows(gathering)
						     : NULL;
}

// Lists an empty group for the library or the member of a row's slice.
static struct osd_error *add_slice_item(struct gathering *gathering, const struct row *row,
					const struct slice *slice, const struct text *label)
{
	const char *name = text_keep(label, &gathering->view->arena);
	struct group *group = group_new(&gathering->view->arena);
	TRY_ALLOC(name && group && VECTOR_PUSH(&gathering->items, labelled_item(name, group)) &&
		  VECTOR_PUSH(&gathering->groups, group));
	// Two inputs that are each one library are the same one, whatever their names.
	const char *object = gathering->options->by == BY_MEMBER ? slice->from.member : NULL;
	group->key.look = is_one_library(gathering->build, row)
				  ? 0
				  : library_identity(slice->from.library, object);
	return NULL;
}

static struct osd_error *gather_slice(struct gathering *gathering, const struct row *row,
				      const struct slice *slice, struct text *label)
{
	label->length = 0;
	add_slice_label(slice, gathering->options->by == BY_MEMBER, label);
	uint32_t *index = table_insert(&gathering->item_of, hash_string(0, text_string(label)));
	TRY_ALLOC(index && !label->failed);
	if (*index == NO_INDEX) {
		*index = (uint32_t)gathering->items.count;
		TRY(add_slice_item(gathering, row, slice, label));
	}
	*place_of(gathering, row) = *index;
	struct item member = item_of_row(gathering->view->source, row);
	member.row = &slice->row;
	return add_to_group(gathering->groups.items[*index], &member, &gathering->view->arena);
}

static struct osd_error *gather_by_slice(struct gathering *gathering)
{
	const struct build *build = gathering->build;
	const struct row_filter *filter = gathering->options->filter;
	AUTO(text_free) struct text label = { 0 };
	FOR_EACH (row, &build->rows) {
		if (filter && !filter->keeps(filter->context, build, row))
			continue;
		for (size_t i = 0, count = count_slices(build, row); i < count; i++) {
			struct slice slice = slice_of(build, row, i);
			TRY(gather_slice(gathering, row, &slice, &label));
		}
	}
	return NULL;
}

// Joins the rows that have one key, such as the rest rows of an archive's members.
static struct osd_error *gather_pooled(struct gathering *gathering, const struct row *row,
				       const struct row *head)
{
	struct item item = item_of_row(gathering->view->source, head);
	uint64_t scope = unit_scope(unit_of(gathering->build, row));
	struct group *group;
	TRY(join_group(gathering, row, hash_mix(item.key->exact, scope), &group));
	item.group = group;
	return group ? add_item(gathering, item, group, row) : NULL;
}

// Lists a row by itself, except that the rest rows of one section become one item.
static struct osd_error *gather_row(struct gathering *gathering, const struct row *row)
{
	if (row->kind == ROW_REST)
		return gather_pooled(gathering, row, rest_row_of(gathering->build, row));
	return add_item(gathering, item_of_row(gathering->view->source, row), NULL, row);
}

// Adds some of a function's bytes to the group with this label.
static struct osd_error *gather_bytes(struct gathering *gathering, const struct row *row,
				      uint64_t bytes, const struct text *label)
{
	struct arena *arena = &gathering->view->arena;
	uint32_t *index =
		table_insert(&gathering->item_of, hash_bytes(0, label->chars, label->length));
	TRY_ALLOC(index && !label->failed);
	if (*index == NO_INDEX) {
		const char *name = text_keep(label, arena);
		struct group *group = group_new(arena);
		*index = (uint32_t)gathering->items.count;
		TRY_ALLOC(name && group &&
			  VECTOR_PUSH(&gathering->items, labelled_item(name, group)) &&
			  VECTOR_PUSH(&gathering->groups, group));
		if (gathering->options->by == BY_LINE) // a file is the same in another checkout
			group->key.look = hash_string(0, base_name(name));
	}
	struct row some = blank_row(ROW_REST, NULL);
	some.bytes = bytes;
	some.size_class = row->size_class;
	return add_to_group(gathering->groups.items[*index], &(struct item){ .row = &some }, arena);
}

// A function's bytes of which the debug information is silent are its own, and on no line.
static struct osd_error *gather_by_part(struct gathering *gathering)
{
	const struct build *build = gathering->build;
	enum grouping by = gathering->options->by;
	AUTO(text_free) struct text label = { 0 };
	AUTO_FREE uint64_t *labelled = new_array(build->rows.count, sizeof(*labelled));
	TRY_ALLOC(labelled);
	FOR_EACH (part, &build->parts) {
		const struct row *row = &build->rows.items[part->row];
		label.length = 0;
		if (!is_due(gathering, row) || part->size > row->bytes - labelled[part->row] ||
		    !add_part_label(build, part, by, &label))
			continue;
		labelled[part->row] += part->size;
		TRY(gather_bytes(gathering, row, part->size, &label));
	}
	FOR_EACH (row, &build->rows) {
		uint64_t left = row->bytes - labelled[row - build->rows.items];
		if (!is_due(gathering, row) || !left)
			continue;
		if (row->kind != ROW_FUNCTION || row->bytes == UNKNOWN) {
			TRY(gather_row(gathering, row));
			continue;
		}
		struct item item = item_of_row(gathering->view->source, row);
		label.length = 0;
		if (by == BY_LINE)
			text_add(&label, "[no line]");
		else
			add_source_name(&item, &label);
		TRY(gather_bytes(gathering, row, left, &label));
	}
	return NULL;
}

static struct osd_error *gather_by_symbol(struct gathering *gathering)
{
	TRY_ALLOC(VECTOR_RESERVE(&gathering->items, gathering->build->rows.count));
	TRY_ALLOC(VECTOR_RESERVE(&gathering->groups, gathering->build->rows.count));
	FOR_EACH (row, &gathering->build->rows)
		if (is_due(gathering, row))
			TRY(gather_row(gathering, row));
	return NULL;
}

static struct osd_error *gather_function(struct gathering *gathering,
					 const struct source_functions *functions,
					 const struct row *row)
{
	struct group *group;
	struct item head;
	TRY(join_group(gathering, row, source_function_identity(functions, row), &group));
	if (!group)
		return NULL;
	TRY(source_function_item(functions, row, group, &gathering->view->arena, &head));
	return add_item(gathering, head, group, row);
}

static struct osd_error *gather_by_function(struct gathering *gathering)
{
	const struct attribution *source = gathering->view->source;
	AUTO(source_functions_free) struct source_functions functions = { 0 };
	TRY(source_functions_index(source, &functions));
	// Whole functions go first, so that a group's position does not depend on where its parts
	// lie.
	FOR_EACH (row, &gathering->build->rows) {
		if (!is_due(gathering, row) || has_role(origin_of(source, row)))
			continue;
		TRY(row->kind == ROW_FUNCTION ? gather_function(gathering, &functions, row)
					      : gather_row(gathering, row));
	}
	FOR_EACH (row, &gathering->build->rows)
		if (is_due(gathering, row) && has_role(origin_of(source, row)))
			TRY(gather_function(gathering, &functions, row));
	return NULL;
}

// The item that all of a share's owners are in, or NO_INDEX.
static uint32_t item_of_owners(const struct gathering *gathering, const struct row *row)
{
	const struct share *share = row->share;
	if (gathering->options->by == BY_SYMBOL || !share->owner_count || share->has_more_owners)
		return NO_INDEX;
	uint32_t item = *place_of(gathering, owner_of(gathering->build, row, 0));
	for (size_t i = 1; i < share->owner_count; i++)
		if (*place_of(gathering, owner_of(gathering->build, row, i)) != item)
			return NO_INDEX;
	return item;
}

static struct osd_error *gather_shares(struct gathering *gathering)
{
	const struct row *previous = NULL;
	FOR_EACH (row, &gathering->build->rows) {
		if (!waits_for_owners(gathering, row) || !takes_part(gathering, row))
			continue;
		bool goes_on = previous && previous->share == row->share;
		uint32_t index =
			goes_on ? *place_of(gathering, previous) : item_of_owners(gathering, row);
		if (row->share->kind == SHARE_PADDING)
			TRY(gather_pooled(gathering, row, row));
		else if (index != NO_INDEX)
			TRY(join_item(gathering, index, row));
		else
			TRY(add_item(gathering, item_of_row(gathering->view->source, row), NULL,
				     row));
		previous = row;
	}
	return NULL;
}

struct osd_error *view_grouped(const struct attribution *source, const struct view_options *options,
			       struct view *view)
{
	const struct build *build = source->build;
	bool has_whole_rests =
		!build->rows.count || (build->units.count == 1 && !build->units.items->has_shares);
	if (options->by == BY_SYMBOL && !options->filter && has_whole_rests)
		return view_of_rows(source, view);
	view->source = source;
	TRY_ALLOC(view->item_of_row = new_unzeroed_array(build->rows.count, sizeof(uint32_t)));
	memset(view->item_of_row, 0xff, build->rows.count * sizeof(uint32_t));
	AUTO(gathering_free)
	struct gathering gathering = { .view = view, .build = build, .options = options };
	if (options->by == BY_SYMBOL)
		TRY(gather_by_symbol(&gathering));
	else if (options->by == BY_FUNCTION)
		TRY(gather_by_function(&gathering));
	else if (goes_by_parts(options->by))
		TRY(gather_by_part(&gathering));
	else if (goes_by_slices(build, options->by))
		TRY(gather_by_slice(&gathering));
	else
		TRY(gather_by_label(&gathering));
	view->first_share = gathering.items.count;
	if (options->owners)
		TRY(gather_shares(&gathering));
	view->items = gathering.items.items;
	view->count = gathering.items.count;
	gathering.items.items = NULL;
	return NULL;
}
