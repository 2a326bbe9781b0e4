#include "cli/names.h"

#include "cli/listing.h"
#include "compare/comparison.h"
#include "gate/outcome.h"

static void list_causes_names(struct cause_list *causes, struct shown_names *list)
{
	FOR_EACH (cause, causes) {
		list_name(list, &cause->name);
		list_name(list, &cause->old_name);
		list_name(list, &cause->host);
		FOR_EACH_OF (name, cause->through, cause->through_count)
			list_name(list, name);
		FOR_EACH_OF (effect, cause->rows, cause->row_count)
			list_name(list, &effect->name);
	}
}

struct osd_error *shorten_causes(const struct options *options, struct cause_list *causes,
				 struct shown_names *list)
{
	if (!options->has_short_names)
		return NULL;
	list->longest_telling_name = LONGEST_IN_SENTENCE;
	list_causes_names(causes, list);
	return shorten_names(list);
}

static void list_finding_names(struct finding *finding, struct shown_names *list)
{
	list_name(list, &finding->name);
	if (!finding->chain)
		return;
	// A chain is not ours to change, so the finding gets a copy.
	size_t count = finding->chain->links.count;
	struct chain *chain = ARENA_NEW(&list->arena, struct chain);
	struct chain_link *links = arena_array(&list->arena, count, sizeof(*links));
	if (!chain || !links) {
		list->failed = true;
		return;
	}
	*chain = *finding->chain;
	for (size_t i = 0; i < count; i++) {
		links[i] = chain->links.items[i];
		list_name(list, &links[i].name);
	}
	chain->links.items = links;
	finding->chain = chain;
}

struct osd_error *shorten_verdict(const struct options *options, struct verdict *verdict,
				  struct shown_names *list)
{
	if (!options->has_short_names)
		return NULL;
	list->longest_telling_name = LONGEST_IN_SENTENCE;
	list_causes_names(&verdict->causes, list);
	FOR_EACH (outcome, &verdict->outcomes) {
		list_causes_names(&outcome->causes, list);
		enum selector selector = outcome->rule->selector;
		bool has_source_names = selector == SELECT_SYMBOL || selector == SELECT_FUNCTION;
		FOR_EACH_OF (finding, outcome->findings,
			     has_source_names ? outcome->finding_count : 0)
			list_finding_names(finding, list);
		FOR_EACH_OF (culprit, outcome->culprits,
			     lists_source_names(options) ? outcome->culprit_count : 0)
			list_finding_names(culprit, list);
	}
	return shorten_names(list);
}

struct osd_error *shorten_comparison(const struct options *options, struct comparison *comparison,
				     struct shown_names *list)
{
	if (!options->has_short_names || !lists_source_names(options))
		return NULL;
	list->longest_telling_name = LONGEST_IN_TABLE;
	FOR_EACH (row, &comparison->tables.items->rows)
		list_name(list, &row->name);
	return shorten_names(list);
}

struct osd_error *shorten_items(const struct options *options, struct view *view, size_t longest,
				struct shown_names *list)
{
	if (!options->has_short_names)
		return NULL;
	list->longest_telling_name = longest;
	FOR_EACH (item, view)
		list_name(list, &item->name);
	return shorten_names(list);
}
