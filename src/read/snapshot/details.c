#include "read/snapshot/details.h"

void saved_details_free(struct saved_details *details)
{
	FOR_EACH_OF (table, details->tables, SAVED_TABLES)
		text_free(table);
	free(details->texts.items);
	value_tree_free(&details->counts);
}

static struct osd_error *read_line(struct json_walk *walk, const char *key, void *table)
{
	(void)key;
	AUTO(value_tree_free) struct value_tree tree = { 0 };
	TRY(walk_value(walk, &tree));
	const struct value *line = tree.values.items;
	if (value_is(line, JSON_STRING)) {
		text_add_span(table, line->text);
		text_add(table, ",");
	}
	return NULL;
}

static struct osd_error *read_text(struct json_walk *walk, const char *key, void *context)
{
	(void)key;
	struct saved_details *details = context;
	AUTO(value_tree_free) struct value_tree tree = { 0 };
	TRY(walk_value(walk, &tree));
	const struct value *string = tree.values.items;
	const char *text = restore_text(details->fields, string);
	require_field(details->fields, "Texts", text);
	TRY_ALLOC(VECTOR_PUSH(&details->texts, text));
	return check_record(walk, details->fields);
}

struct osd_error *read_details_member(struct json_walk *walk, const char *key, void *context)
{
	struct saved_details *details = context;
	for (enum saved_table table = 0; table < SAVED_TABLES; table++)
		if (strcmp(key, saved_table_keys[table]) == 0)
			return walk_array(walk, read_line, &details->tables[table]);
	if (strcmp(key, "Texts") == 0)
		return walk_array(walk, read_text, details);
	if (strcmp(key, "Counts") == 0 && !details->counts.values.count)
		return walk_value(walk, &details->counts);
	AUTO(value_tree_free) struct value_tree unknown = { 0 };
	return walk_value(walk, &unknown);
}

// The fields of one record. A later release may add some at the end.
struct record {
	const struct saved_details *details;
	struct span rest;
	bool is_damaged;
};

static uint64_t take_number(struct record *record)
{
	struct span word = span_split(&record->rest, ' ');
	uint64_t number = UNKNOWN;
	if (!span_is(word, "-"))
		record->is_damaged |= !span_eat_number(&word, 16, &number) || word.length;
	return number;
}

static uint32_t take_optional(struct record *record, size_t limit)
{
	uint64_t index = take_number(record);
	record->is_damaged |= index != UNKNOWN && index >= limit;
	return index < limit ? (uint32_t)index : NO_INDEX;
}

static uint32_t take_below(struct record *record, size_t limit)
{
	uint32_t index = take_optional(record, limit);
	record->is_damaged |= index == NO_INDEX;
	return index;
}

static bool take_flag(struct record *record)
{
	return take_below(record, 2) == 1;
}

static uint64_t take_size(struct record *record)
{
	uint64_t size = take_number(record);
	record->is_damaged |= size > LARGEST_FIGURE;
	return size;
}

static const char *take_text(struct record *record)
{
	uint32_t index = take_optional(record, record->details->texts.count);
	return index == NO_INDEX ? NULL : record->details->texts.items[index];
}

static struct source_place take_place(struct record *record)
{
	const char *file = take_text(record);
	return (struct source_place){ file, take_below(record, UINT32_MAX) };
}

static bool restore_range(struct record *record, struct draft *draft)
{
	struct range range = { .address = take_number(record) };
	range.size = take_size(record);
	range.row = take_below(record, draft->rows.count);
	range.starts_row = take_flag(record);
	range.is_unplaced = take_flag(record);
	return VECTOR_PUSH(&draft->details.ranges, range);
}

static struct edge take_edge(struct record *record, const struct draft *draft)
{
	struct edge edge = { .unit = take_below(record, draft->units.count) };
	edge.kind = (uint8_t)take_below(record, EDGE_KINDS);
	edge.from = take_optional(record, draft->rows.count);
	edge.to = take_optional(record, draft->rows.count);
	edge.site = take_number(record);
	edge.target = take_number(record);
	edge.text = take_text(record);
	edge.width = (uint8_t)take_below(record, UINT8_MAX + 1);
	edge.is_import = take_flag(record);
	edge.is_to_start = take_flag(record);
	record->is_damaged |= (edge.is_import && !edge.text) ||
			      (is_root(&edge) ? edge.to : edge.from) == NO_INDEX;
	return edge;
}

static bool restore_edge(struct record *record, struct draft *draft)
{
	return VECTOR_PUSH(&draft->details.edges, take_edge(record, draft));
}

static bool restore_stack_use(struct record *record, struct draft *draft)
{
	struct stack_use use = { .row = take_below(record, draft->rows.count) };
	use.most = take_size(record);
	use.is_dynamic = take_flag(record);
	use.is_unknown = take_flag(record);
	use.switches_stack = take_flag(record);
	size_t count = draft->details.stack_uses.count;
	record->is_damaged |= count && draft->details.stack_uses.items[count - 1].row >= use.row;
	return VECTOR_PUSH(&draft->details.stack_uses, use);
}

static bool restore_stack_edge(struct record *record, struct draft *draft)
{
	struct stack_edge edge = { .edge = take_edge(record, draft) };
	edge.held = take_size(record);
	record->is_damaged |= !is_from_code(&edge.edge) || edge.edge.kind == EDGE_ADDRESS;
	return VECTOR_PUSH(&draft->details.stack_edges, edge);
}

static bool restore_scope(struct record *record, struct draft *draft)
{
	struct source_scope scope = { .name = take_text(record) };
	scope.symbol = take_text(record);
	scope.declared = take_place(record);
	scope.called_at = take_place(record);
	scope.caller = take_optional(record, draft->details.scopes.count);
	return VECTOR_PUSH(&draft->details.scopes, scope);
}

static bool restore_part(struct record *record, struct draft *draft)
{
	struct part part = { .address = take_number(record) };
	part.size = take_size(record);
	part.row = take_below(record, draft->rows.count);
	part.scope = take_optional(record, draft->details.scopes.count);
	part.place = take_place(record);
	return VECTOR_PUSH(&draft->details.parts, part);
}

// A line that is lost must not make a call vanish.
static void require_count(const struct saved_details *details, const char *key, size_t count)
{
	require_field(details->fields, key,
		      get_figure(details->fields, details->counts.values.items, key, UNKNOWN) ==
			      count);
}

struct osd_error *restore_details(struct saved_details *details)
{
	static bool (*const restore[SAVED_TABLES])(struct record *, struct draft *) = {
		restore_range, restore_edge,	  restore_scope,
		restore_part,  restore_stack_use, restore_stack_edge
	};
	require_count(details, "Texts", details->texts.count);
	for (enum saved_table table = 0; table < SAVED_TABLES; table++) {
		TRY_ALLOC(!details->tables[table].failed);
		size_t count = 0;
		for (struct span rest = text_span(&details->tables[table]); rest.length; count++) {
			struct record record = { details, span_split(&rest, ','), false };
			TRY_ALLOC(restore[table](&record, details->fields->draft));
			require_field(details->fields, saved_table_keys[table], !record.is_damaged);
		}
		require_count(details, saved_table_keys[table], count);
	}
	return NULL;
}
