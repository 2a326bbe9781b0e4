#include "explain/listing.h"

#include "diff/narrow.h"
#include "names/demangle.h"

const char *const cause_words[] = { "new-use", "dropped-use", "inlined", "edited",
				    "renamed", "added",	      "removed", "layout" };

// A pair's change within one account.
struct line {
	const struct pair *pair;
	int64_t change;
};

// An account's lines.
struct total {
	const struct account *account;
	const struct pair *named_after; // or that of its first line
	int64_t change;
	struct line *lines;
	size_t line_count;
};

struct lister {
	struct ledger *ledger;
	const struct cause_choice *choice;
	struct arena *arena;
	struct line *lines;
	VECTOR(struct total) totals;
	bool *wanted; // by pair: it needs its name
};

static void lister_free(struct lister *lister)
{
	free(lister->lines);
	free(lister->totals.items);
	free(lister->wanted);
}

static int64_t change_in(const int64_t changes[SIZE_CLASSES], enum metric metric)
{
	int64_t change = 0;
	for (size_t class = 0; class < SIZE_CLASSES; class ++) {
		uint64_t one_byte[SIZE_CLASSES] = { 0 };
		one_byte[class] = 1;
		change += size_metric(one_byte, metric) ? changes[class] : 0;
	}
	return change;
}

static int compare_sizes(int64_t a, int64_t b)
{
	return llabs(a) != llabs(b) ? COMPARE(llabs(b), llabs(a)) : COMPARE(b, a);
}

// Pairs have no names yet. Their symbols and kinds give an order that a snapshot keeps.
static int compare_pairs(const struct pair *a, const struct pair *b)
{
	int order = compare_strings(item_raw_name(pair_item(a)), item_raw_name(pair_item(b)));
	return order ? order : COMPARE(pair_item(a)->key->exact, pair_item(b)->key->exact);
}

static int compare_lines(const void *first, const void *second)
{
	const struct line *a = first, *b = second;
	int order = compare_sizes(a->change, b->change);
	order = order ? order : compare_pairs(a->pair, b->pair);
	return order ? order : COMPARE(a->pair, b->pair);
}

static int compare_totals(const void *first, const void *second)
{
	const struct total *a = first, *b = second;
	int order = compare_sizes(a->change, b->change);
	order = order ? order : COMPARE(a->account->kind, b->account->kind);
	order = order ? order : compare_pairs(a->named_after, b->named_after);
	return order ? order : COMPARE(a->account, b->account);
}

// Takes the entries of one account, which are sorted by pair, and writes its lines from *next on.
static struct osd_error *add_total(struct lister *lister, const struct sort_entry *order,
				   size_t count, struct line **next)
{
	const struct ledger *ledger = lister->ledger;
	const struct pair *pairs = ledger->study.diff.pairs.items;
	const struct account *account =
		&ledger->accounts.items[ledger->entries.items[order->index].account];
	struct total total = { account, .lines = *next };
	bool has_moved = false; // between text, data and bss
	for (size_t first = 0, end = 0; first < count; first = end) {
		struct line line = { &pairs[ledger->entries.items[order[first].index].pair], 0 };
		for (; end < count && order[end].key == order[first].key; end++)
			line.change += change_in(ledger->entries.items[order[end].index].changes,
						 lister->choice->metric);
		has_moved |= pair_moved(line.pair) && lister->choice->metric == METRIC_BYTES;
		total.change += line.change;
		if (line.change)
			total.lines[total.line_count++] = line;
	}
	*next += total.line_count;
	bool is_told = account->kind == CAUSE_RENAMED && lister->choice->omits_substituted &&
		       pairs[account->pair].is_substituted;
	bool is_news =
		(account->kind == CAUSE_RENAMED && !is_told) || account->has_own_copy || has_moved;
	if (!total.change && !is_news)
		return NULL;
	total.named_after =
		&pairs[account->pair != NO_INDEX ? account->pair
						 : ledger->entries.items[order->index].pair];
	TRY_ALLOC(VECTOR_PUSH(&lister->totals, total));
	return NULL;
}

static struct osd_error *add_totals(struct lister *lister)
{
	const struct ledger *ledger = lister->ledger;
	const struct cause_choice *choice = lister->choice;
	AUTO_FREE struct sort_entry *order = new_array(ledger->entries.count, sizeof(*order));
	TRY_ALLOC(order && (lister->lines = new_array(ledger->entries.count, sizeof(struct line))));
	size_t count = 0;
	for (uint32_t i = 0; i < ledger->entries.count; i++) {
		const struct entry *entry = &ledger->entries.items[i];
		if (!choice->keeps || choice->keeps(choice->context, ledger, entry))
			order[count++] =
				(struct sort_entry){ (uint64_t)entry->account << 32 | entry->pair,
						     i };
	}
	TRY_ALLOC(sort_entries(order, count));
	struct line *next = lister->lines;
	for (size_t first = 0, end = 0; first < count; first = end) {
		while (end < count && order[end].key >> 32 == order[first].key >> 32)
			end++;
		TRY(add_total(lister, order + first, end - first, &next));
	}
	sort_array(lister->totals.items, lister->totals.count, sizeof(struct total),
		   compare_totals);
	return NULL;
}

static enum side side_of(const struct account *account)
{
	return account->kind == CAUSE_DROPPED_USE || account->kind == CAUSE_REMOVED ? OLD : NEW;
}

static const struct edge *edge_of(const struct ledger *ledger, const struct account *account,
				  const struct use *use)
{
	const struct build *build = ledger->study.sides[side_of(account)].build;
	return use->edge == NO_INDEX ? NULL : &build->edges.items[use->edge];
}

// For a shared addition, whose use always has an edge.
static uint32_t user_of(const struct ledger *ledger, const struct account *account)
{
	const struct edge *edge = edge_of(ledger, account, &ledger->uses.items[account->first_use]);
	return head_pair(ledger, side_of(account), edge->from);
}

static void want_names(struct lister *lister, const struct total *total)
{
	const struct ledger *ledger = lister->ledger;
	const struct pair *pairs = ledger->study.diff.pairs.items;
	const struct account *account = total->account;
	sort_array(total->lines, total->line_count, sizeof(struct line), compare_lines);
	lister->wanted[total->named_after - pairs] = true;
	FOR_EACH_OF (line, total->lines, MIN(total->line_count, lister->choice->most_rows))
		lister->wanted[line->pair - pairs] = true;
	for (size_t i = 0; i < account->use_count; i++)
		lister->wanted[ledger->uses.items[account->first_use + i].pair] = true;
	if (account->use_count && account->addition == ADDITION_SHARED)
		lister->wanted[user_of(ledger, account)] = true;
}

static struct osd_error *add_rows(const struct lister *lister, const struct total *total,
				  struct cause *cause)
{
	const struct ledger *ledger = lister->ledger;
	cause->row_count = MIN(total->line_count, lister->choice->most_rows);
	struct effect *rows = arena_array(lister->arena, cause->row_count, sizeof(*rows));
	TRY_ALLOC(cause->rows = rows);
	for (size_t i = 0; i < cause->row_count; i++) {
		rows[i].change = total->lines[i].change;
		rows[i].pair = (uint32_t)(total->lines[i].pair - ledger->study.diff.pairs.items);
		TRY_ALLOC(rows[i].name = arena_strdup(lister->arena,
						      pair_item(total->lines[i].pair)->name));
	}
	FOR_EACH_OF (line, total->lines, total->line_count) {
		const struct item *item = pair_item(line->pair);
		size_t pair = (size_t)(line->pair - ledger->study.diff.pairs.items);
		bool is_own_copy =
			ledger->moved_to[pair] == total->account - ledger->accounts.items;
		cause->symbol_count += item_symbol(item) ||
				       (item_share(item) && is_import_share(item_share(item)));
		bool is_host = item_is(item, ROW_FUNCTION) && !is_own_copy &&
			       line->pair->items[OLD] && line->pair->items[NEW];
		cause->host_count += is_host;
		if (is_host && (size_t)(line - total->lines) < cause->row_count)
			cause->host = rows[line - total->lines].name;
	}
	return NULL;
}

struct named_use {
	const struct use *use;
	const char *name;
};

static int compare_uses(const void *first, const void *second)
{
	const struct named_use *a = first, *b = second;
	return a->use->weight != b->use->weight ? COMPARE(b->use->weight, a->use->weight)
						: strcmp(a->name, b->name);
}

static struct osd_error *add_uses(const struct lister *lister, const struct account *account,
				  struct cause *cause)
{
	const struct ledger *ledger = lister->ledger;
	const struct study *study = &ledger->study;
	AUTO_FREE struct named_use *uses = new_array(account->use_count, sizeof(*uses));
	TRY_ALLOC(uses && (cause->through = arena_array(lister->arena, account->use_count + 1,
							sizeof(char *))));
	bool is_shared = account->addition == ADDITION_SHARED;
	size_t count = 0;
	for (size_t i = 0; i < account->use_count; i++) {
		const struct use *use = &ledger->uses.items[account->first_use + i];
		if (!is_shared && ledger->moved_to[use->pair] != NO_INDEX)
			continue;
		uses[count].use = use;
		TRY_ALLOC(uses[count++].name = name_of_pair(study, use->pair, lister->arena));
	}
	if (!count)
		return NULL;
	sort_array(uses, count, sizeof(*uses), compare_uses);
	if (is_shared)
		TRY_ALLOC(cause->through[cause->through_count++] =
				  name_of_pair(study, user_of(ledger, account), lister->arena));
	for (size_t i = 0; i < count; i++)
		cause->through[cause->through_count++] = uses[i].name;
	const struct edge *edge = edge_of(ledger, account, uses->use);
	if (edge) {
		cause->is_call = edge->kind == EDGE_CALL || edge->kind == EDGE_TAIL_CALL;
		cause->source = place_of_site(&study->sides[side_of(account)].sources, edge->from,
					      edge->site);
	}
	return NULL;
}

static enum inlining inlining_of(const struct account *account)
{
	uint32_t old = account->copies[OLD], new = account->copies[NEW];
	if (old == new)
		return INLINING_RESIZED;
	if (!old || !new)
		return old ? INLINING_STOPPED : INLINING_STARTED;
	return new > old ? INLINING_MORE : INLINING_LESS;
}

static struct osd_error *name_inlined(const struct lister *lister, const struct account *account,
				      struct cause *cause)
{
	const char *symbol = account->inlined->symbol ? account->inlined->symbol : "[unnamed]";
	AUTO(text_free) struct text name = { 0 };
	if (lister->ledger->study.diff.options.naming.raw)
		text_add(&name, symbol);
	else
		demangle(span_of(symbol), &name);
	TRY_ALLOC(cause->name = text_keep(&name, lister->arena));
	cause->source = account->inlined->declared;
	cause->inlining = inlining_of(account);
	cause->is_function = true;
	return NULL;
}

static struct osd_error *name_after_pair(const struct lister *lister, const struct total *total,
					 struct cause *cause)
{
	const struct study *study = &lister->ledger->study;
	const struct pair *pair = total->named_after;
	uint32_t index = total->account->pair;
	cause->name = cause->kind == CAUSE_LAYOUT
			      ? arena_strdup(lister->arena, pair_item(pair)->row->section)
			      : name_of_pair(study, index, lister->arena);
	TRY_ALLOC(cause->name);
	if (pair->is_renamed)
		TRY_ALLOC(cause->old_name = arena_strdup(lister->arena, pair->items[OLD]->name));
	cause->is_function = item_is(pair_item(pair), ROW_FUNCTION);
	cause->source = place_of_function(&study->sides[pair_side(pair)].sources,
					  row_of_pair(study, index, pair_side(pair)));
	return NULL;
}

static struct osd_error *make_cause(const struct lister *lister, const struct total *total,
				    struct cause *cause)
{
	const struct account *account = total->account;
	*cause = (struct cause){ account->kind, .change = total->change,
				 .addition = account->addition };
	TRY(account->inlined ? name_inlined(lister, account, cause)
			     : name_after_pair(lister, total, cause));
	TRY(add_rows(lister, total, cause));
	TRY(add_uses(lister, account, cause));
	if (cause->source.file)
		TRY_ALLOC(cause->source.file = arena_strdup(lister->arena, cause->source.file));
	return NULL;
}

static struct osd_error *name_all_entries(struct lister *lister)
{
	FOR_EACH (entry, &lister->ledger->entries)
		lister->wanted[entry->pair] = lister->wanted[entry->head] = true;
	return study_name_pairs(&lister->ledger->study, lister->wanted);
}

struct osd_error *list_causes(struct ledger *ledger, const struct cause_choice *choice,
			      struct arena *arena, struct cause_list *list)
{
	AUTO(lister_free) struct lister lister = { ledger, choice, .arena = arena };
	TRY_ALLOC(lister.wanted = new_array(ledger->study.diff.pairs.count, sizeof(bool)));
	if (choice->keeps)
		TRY(name_all_entries(&lister));
	TRY(add_totals(&lister));
	*list = (struct cause_list){ .count = MIN(lister.totals.count, choice->most_causes) };
	list->omitted_count = lister.totals.count - list->count;
	for (size_t i = 0; i < lister.totals.count; i++) {
		if (i < list->count)
			want_names(&lister, &lister.totals.items[i]);
		else
			list->omitted_change += lister.totals.items[i].change;
	}
	TRY(study_name_pairs(&ledger->study, lister.wanted));
	TRY_ALLOC(list->items = arena_array(arena, list->count, sizeof(struct cause)));
	struct cause *cause = list->items;
	FOR_EACH_OF (total, lister.totals.items, list->count)
		TRY(make_cause(&lister, total, cause++));
	return NULL;
}
