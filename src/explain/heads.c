#include "explain/heads.h"

#include "names/parse.h"
#include "view/source_functions.h"

// A function that was inlined or cloned away has its first part to stand for it.
static struct osd_error *find_function_heads(const struct attribution *source, uint32_t *head_of)
{
	const struct build *build = source->build;
	AUTO(source_functions_free) struct source_functions functions = { 0 };
	AUTO(table_free) struct table first_parts = { 0 };
	TRY(source_functions_index(source, &functions));
	for (uint32_t i = 0; i < build->rows.count; i++) {
		const struct row *row = &build->rows.items[i];
		head_of[i] = i;
		if (row->kind != ROW_FUNCTION || !has_role(source->origins[i]))
			continue;
		const struct row *whole = whole_function(&functions, row);
		if (whole) {
			head_of[i] = (uint32_t)(whole - build->rows.items);
			continue;
		}
		uint32_t *first =
			table_insert(&first_parts, source_function_identity(&functions, row));
		TRY_ALLOC(first);
		head_of[i] = *first = MIN(*first, i);
	}
	return NULL;
}

// GCC gives symbols to a function's name and to the tables of its switches.
static bool is_made_for_a_function(const struct row *row)
{
	if (row->kind != ROW_DATA || is_plain_name(row->parsed))
		return false;
	struct parsed_name name = NAME_OF(row);
	return is_function_name_array(&name) || span_is(name.base, "CSWTCH");
}

// The head that all users of a row have, or else the row.
static uint32_t head_of_users(const struct graph *graph, const uint32_t *head_of, uint32_t row)
{
	uint32_t head = row;
	FOR_EACH_ARC (arc, &graph->in, row) {
		if (arc->node == graph->root || (head != row && head_of[arc->node] != head))
			return row;
		head = head_of[arc->node];
	}
	return head;
}

// The head that all owners of a share have, or else the row.
static uint32_t head_of_owners(const struct build *build, const uint32_t *head_of, uint32_t index)
{
	const struct row *row = &build->rows.items[index];
	if (!row->share->owner_count || row->share->has_more_owners || is_import_share(row->share))
		return index > 0 && row[-1].share == row->share ? head_of[index - 1] : index;
	uint32_t head = head_of[owner_of(build, row, 0) - build->rows.items];
	for (size_t i = 1; i < row->share->owner_count; i++)
		if (head_of[owner_of(build, row, i) - build->rows.items] != head)
			return row[-1].share == row->share ? head_of[index - 1] : index;
	return head;
}

struct osd_error *find_heads(struct ledger *ledger, enum side side)
{
	const struct studied_build *studied = &ledger->study.sides[side];
	const struct build *build = studied->build;
	uint32_t *head_of = ledger->head_of_row[side] =
		new_array(build->rows.count, sizeof(uint32_t));
	TRY_ALLOC(head_of);
	TRY(find_function_heads(ledger->study.diff.views[side]->source, head_of));
	for (uint32_t i = 0; i < build->rows.count; i++) {
		if (build->rows.items[i].share)
			head_of[i] = head_of_owners(build, head_of, i);
		else if (is_made_for_a_function(&build->rows.items[i]))
			head_of[i] = head_of_users(&studied->graph, head_of, i);
	}
	return NULL;
}
