// LLVM's JSON report, with more keys unless the diff is strict.
#include "report/diff/diff_report.h"
#include "report/diff/llvm_order.h"
#include "report/row_json.h"

// LLVM's format has no null, so there an unknown figure is 0 on both sides.
static void put_change(struct json_stream *stream, const char *key, struct change change,
		       bool strict)
{
	if (strict && !change.is_known)
		change = (struct change){ 0 };
	json_open(stream, key, '[');
	for (enum side side = OLD; side < SIDES; side++)
		json_put_figure(stream, NULL, change.values[side]);
	json_close(stream, ']');
}

static void put_texts(struct json_stream *stream, const char *key, const char *old, const char *new)
{
	json_open(stream, key, '[');
	json_put_text(stream, NULL, old);
	json_put_text(stream, NULL, new);
	json_close(stream, ']');
}

static const char *spill_unit_word(const struct item *item)
{
	const struct gpu_figures *gpu = item ? item_gpu(item) : NULL;
	return gpu && gpu->spills != UNKNOWN ? spill_unit_words[gpu->spill_unit] : NULL;
}

static void put_gpu_changes(struct json_stream *stream, const struct pair *pair)
{
	put_change(stream, "Registers", pair_change(pair, METRIC_REGISTERS), false);
	put_change(stream, "SharedBytes", pair_change(pair, METRIC_SHARED), false);
	put_change(stream, "Spills", pair_change(pair, METRIC_SPILLS), false);
	put_texts(stream, "SpillUnit", spill_unit_word(pair->items[OLD]),
		  spill_unit_word(pair->items[NEW]));
	json_t *members = json_object();
	set_spill_changes_of_pair(stream, members, pair);
	json_put_members(stream, members);
}

static void put_llvm_keys(struct json_stream *stream, const struct listed_pair *listed, bool strict)
{
	const struct pair *pair = listed->pair;
	const struct item *item = pair_item(pair);
	json_put_text(stream, item_is(item, ROW_FUNCTION) ? "FunctionName" : "Name", pair->name);
	if (!item_has_metric(item, METRIC_INSTRUCTIONS))
		return;
	put_change(stream, "InstCount", pair_change(pair, METRIC_INSTRUCTIONS), strict);
	struct change stack = pair_change(pair, METRIC_STACK);
	// A side that LLVM takes for absent may still have had a stack remark.
	if (listed->presence != IN_BOTH)
		stack.values[listed->presence == ONLY_IN_NEW ? OLD : NEW] = 0;
	put_change(stream, "StackSize", stack, strict);
}

static void put_unit(struct json_stream *stream, const struct unit *unit)
{
	if (!unit->path && !unit->member && !own_architecture(unit))
		return;
	json_t *members = json_object();
	set_unit_json(stream, members, unit);
	json_put_members(stream, members);
}

static void put_origin(struct json_stream *stream, const struct view *view, const struct item *item)
{
	json_t *members = json_object();
	if (has_role(item->origin))
		set_origin_json(stream, members, item->origin);
	if (item_share(item))
		set_share_json(stream, members, view, item->row);
	json_put_members(stream, members);
}

static void put_own_keys(struct json_stream *stream, const struct diff *diff,
			 const struct pair *pair)
{
	const struct item *item = pair_item(pair), *old = pair->items[OLD], *new = pair->items[NEW];
	put_change(stream, "ByteSize", pair_change(pair, METRIC_BYTES), false);
	if (item_symbol(item)) {
		put_texts(stream, "Symbol", old ? item_symbol(old) : NULL,
			  new ? item_symbol(new) : NULL);
		put_unit(stream, pair_unit(diff, pair));
	}
	bool is_in_both = old && new;
	if (is_in_both && pair->is_renamed)
		json_put_text(stream, "OldName", old->name);
	if (is_in_both && pair_moved(pair))
		put_texts(stream, "Class", class_word(pair, OLD), class_word(pair, NEW));
	if (!item->row)
		json_put(stream, "Count",
			 json_pair(stream, json_integer(item_instances(old)),
				   json_integer(item_instances(new))));
	if (item_has_dynamic_stack(old) || item_has_dynamic_stack(new))
		json_put(stream, "DynamicStack",
			 json_pair(stream, json_boolean(item_has_dynamic_stack(old)),
				   json_boolean(item_has_dynamic_stack(new))));
	if (has_role(item->origin) || item_share(item))
		put_origin(stream, diff->views[pair_side(pair)], item);
	if (item_gpu(item))
		put_gpu_changes(stream, pair);
}

struct pair_run {
	const struct diff *diff;
	const pair_list *list;
	size_t first;
};

static void put_pair(struct json_stream *stream, const void *context, size_t index)
{
	const struct pair_run *run = context;
	const struct listed_pair *listed = &run->list->items[run->first + index];
	json_open(stream, NULL, '{');
	put_llvm_keys(stream, listed, run->diff->options.strict);
	if (!run->diff->options.strict)
		put_own_keys(stream, run->diff, listed->pair);
	json_close(stream, '}');
}

static void put_pairs(struct json_stream *stream, const char *key, struct pair_run run,
		      size_t count)
{
	json_open(stream, key, '[');
	json_put_elements(stream, run.diff->options.naming.threads, count, put_pair, &run);
	json_close(stream, ']');
}

// The list is sorted, so the pairs of one presence lie together.
static void put_present(struct json_stream *stream, const char *key, const struct diff *diff,
			const pair_list *list, enum presence presence)
{
	size_t first = 0, count = 0;
	FOR_EACH (listed, list) {
		first += listed->presence < presence;
		count += listed->presence == presence;
	}
	put_pairs(stream, key, (struct pair_run){ diff, list, first }, count);
}

static void put_sizes(struct json_stream *stream, const struct diff *diff)
{
	json_open(stream, "Sizes", '{');
	for (size_t i = 0; i < SIZE_CLASSES; i++)
		put_change(stream, size_keys[i], diff->totals[i], false);
	json_close(stream, '}');
}

void put_substitutions(struct json_stream *stream, const struct diff *diff)
{
	if (!diff->substitutions.count)
		return;
	json_open(stream, "Substitutions", '[');
	FOR_EACH (substitution, &diff->substitutions) {
		json_t *object = json_object();
		json_set(stream, object, "Old", json_text(stream, substitution->old_text));
		json_set(stream, object, "New", json_text(stream, substitution->new_text));
		json_set(stream, object, "Count", json_figure(substitution->count));
		json_put(stream, NULL, object);
	}
	json_close(stream, ']');
}

struct osd_error *write_diff_json(const struct diff *diff, const struct report *report)
{
	AUTO_FREE pair_list functions = { 0 }, others = { 0 };
	FOR_EACH (pair, &diff->pairs)
		TRY_ALLOC(list_pair(item_is(pair_item(pair), ROW_FUNCTION) ? &functions : &others,
				    diff, pair, 0));
	TRY(sort_as_llvm(&functions, diff->options.naming.threads));
	TRY(sort_as_llvm(&others, diff->options.naming.threads));

	struct json_stream stream = json_stream_for(report);
	json_open(&stream, NULL, '{');
	json_open(&stream, "Files", '{');
	json_put(&stream, "A", json_text(&stream, diff->builds[OLD]->path));
	json_put(&stream, "B", json_text(&stream, diff->builds[NEW]->path));
	json_close(&stream, '}');
	put_present(&stream, "InBoth", diff, &functions, IN_BOTH);
	put_present(&stream, "OnlyInA", diff, &functions, ONLY_IN_OLD);
	put_present(&stream, "OnlyInB", diff, &functions, ONLY_IN_NEW);
	if (!diff->options.strict) {
		put_pairs(&stream, "Other", (struct pair_run){ diff, &others, 0 }, others.count);
		put_substitutions(&stream, diff);
		put_sizes(&stream, diff);
		if (diff->builds[NEW]->memory_regions.count)
			put_region_changes(&stream, diff->builds[OLD], diff->builds[NEW]);
		put_warnings(&stream, report);
	}
	json_close(&stream, '}');
	return json_finish(&stream);
}
