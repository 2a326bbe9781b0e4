// The default report: llvm-remark-size-diff's grammar, and further blocks in the same manner.
#include <inttypes.h>

#include "base/parallel.h"
#include "report/diff/diff_report.h"
#include "report/diff/llvm_order.h"
#include "report/escape.h"
#include "report/guesses.h"

enum {
	PREFETCH_DISTANCE = 6,
	// Threads word the lines of a batch, a piece each at a time, and then the batch is written.
	LINES_IN_PIECE = 512,
	PIECES_IN_BATCH = 16,
	LINES_IN_BATCH = LINES_IN_PIECE * PIECES_IN_BATCH,
};
enum block {
	BLOCK_LLVM,
	BLOCK_BYTES,
	BLOCK_GPU
};

struct writer {
	const struct diff *diff;
	const struct report *report;
	struct text text;
};

static void writer_free(struct writer *writer)
{
	text_free(&writer->text);
}

static int64_t delta(const struct pair *pair, enum metric metric)
{
	return change_delta(pair_change(pair, metric));
}

static bool has_llvm_line(const struct pair *pair)
{
	return item_is(pair_item(pair), ROW_FUNCTION) && delta(pair, METRIC_INSTRUCTIONS);
}

// The change by which a block sorts a pair and points its arrow. False if the pair is not in it.
static bool rank_in(enum block block, const struct pair *pair, int64_t *rank)
{
	bool is_gpu = item_gpu(pair_item(pair));
	int64_t stack = has_llvm_line(pair) ? 0 : delta(pair, METRIC_STACK);
	switch (block) {
	case BLOCK_LLVM:
		*rank = delta(pair, METRIC_INSTRUCTIONS);
		return has_llvm_line(pair);
	case BLOCK_BYTES:
		*rank = delta(pair, METRIC_BYTES);
		return !has_llvm_line(pair) && (*rank || pair_moved(pair) || (stack && !is_gpu));
	default:
		*rank = delta(pair, METRIC_SPILLS);
		return is_gpu &&
		       (*rank || delta(pair, METRIC_REGISTERS) || stack ||
			delta(pair, METRIC_SHARED) ||
			((!pair->items[OLD] || !pair->items[NEW]) && !has_llvm_line(pair)));
	}
}

static void add_amount(struct text *text, int64_t amount, const char *unit)
{
	text_add(text, amount < 0 ? ", -" : ", ");
	text_add_number(text, (uint64_t)llabs(amount), 10);
	text_add(text, " ");
	text_add(text, unit);
}

static void add_figure(struct writer *writer, const struct pair *pair, enum metric metric,
		       const char *unit)
{
	struct change change = pair_change(pair, metric);
	if (change.is_known)
		add_amount(&writer->text, change_delta(change), unit);
}

static void add_figures_of(struct writer *writer, enum block block, const struct pair *pair)
{
	static const char *const spill_units[] = { "spill B", "spill instrs", "spilled registers" };
	if (block == BLOCK_LLVM) {
		// The grammar has no word for a frame that is not known.
		add_amount(&writer->text, delta(pair, METRIC_INSTRUCTIONS), "instrs");
		add_amount(&writer->text, delta(pair, METRIC_STACK), "stack B");
	} else if (block == BLOCK_BYTES) {
		add_figure(writer, pair, METRIC_BYTES, "B");
		if (pair_moved(pair))
			text_printf(&writer->text, ", from %s to %s", class_word(pair, OLD),
				    class_word(pair, NEW));
		if (!pair_item(pair)->row && delta(pair, METRIC_INSTRUCTIONS))
			add_figure(writer, pair, METRIC_INSTRUCTIONS, "instrs");
		if (delta(pair, METRIC_STACK))
			add_figure(writer, pair, METRIC_STACK, "stack B");
	} else {
		add_figure(writer, pair, METRIC_REGISTERS, "registers");
		add_figure(writer, pair, METRIC_SPILLS,
			   spill_units[item_gpu(pair_item(pair))->spill_unit]);
		add_figure(writer, pair, METRIC_STACK, "stack B");
		if (delta(pair, METRIC_SHARED))
			add_figure(writer, pair, METRIC_SHARED, "smem B");
	}
}

static bool grew(enum block block, const struct listed_pair *listed)
{
	int64_t change = listed->rank;
	if (!change && block == BLOCK_GPU)
		change = delta(listed->pair, METRIC_REGISTERS);
	if (!change)
		change = delta(listed->pair, METRIC_STACK);
	if (!change && block == BLOCK_GPU)
		change = delta(listed->pair, METRIC_SHARED);
	if (!change && pair_moved(listed->pair))
		change = delta(listed->pair, METRIC_TEXT_DATA) +
			 delta(listed->pair, METRIC_DATA_BSS);
	return change ? change > 0 : listed->presence == ONLY_IN_NEW;
}

// Sorting has scattered the pairs. Memory is asked for ahead of its use, one pointer at a time.
ALWAYS_INLINE void prefetch_after(const pair_list *list, size_t index)
{
	if (index + 2 * (size_t)PREFETCH_DISTANCE >= list->count)
		return;
	const struct pair *far = list->items[index + 2 * (size_t)PREFETCH_DISTANCE].pair;
	const struct pair *near = list->items[index + PREFETCH_DISTANCE].pair;
	__builtin_prefetch(far->name);
	for (enum side side = OLD; side < SIDES; side++) {
		__builtin_prefetch(far->items[side]);
		if (near->items[side])
			prefetch_row(near->items[side]->row);
	}
}

static void add_line(struct writer *writer, enum block block, const struct listed_pair *listed)
{
	static const char *const marks[] = { "-- ", "++ ", "== " };
	enum tone tone = grew(block, listed) ? TONE_BAD : TONE_GOOD;
	text_add(&writer->text, tone_start(writer->report, tone));
	text_add(&writer->text, marks[listed->presence]);
	text_add(&writer->text, tone == TONE_BAD ? ">" : "<");
	text_add(&writer->text, tone_end(writer->report, tone));
	text_add(&writer->text, " ");
	add_printable(&writer->text, listed->pair->name);
	add_figures_of(writer, block, listed->pair);
	text_add(&writer->text, "\n");
	if (block == BLOCK_GPU)
		add_spill_change_lines(listed->pair, &writer->text);
}

struct batch {
	enum block block;
	const pair_list *list;
	size_t first; // its first line's place in the list
	struct writer pieces[PIECES_IN_BATCH];
};

static void batch_free(struct batch *batch)
{
	FOR_EACH_OF (piece, batch->pieces, PIECES_IN_BATCH)
		writer_free(piece);
}

static struct osd_error *word_piece(void *context, size_t begin, size_t end, unsigned worker)
{
	(void)worker;
	struct batch *batch = context;
	// A copy, since threads would otherwise keep writing to one line of the cache.
	struct writer writer = batch->pieces[begin / LINES_IN_PIECE];
	for (size_t i = batch->first + begin; i < batch->first + end; i++) {
		prefetch_after(batch->list, i);
		add_line(&writer, batch->block, &batch->list->items[i]);
	}
	batch->pieces[begin / LINES_IN_PIECE] = writer;
	return NULL;
}

static struct osd_error *write_lines(const struct writer *writer, enum block block,
				     const pair_list *list)
{
	AUTO(batch_free) struct batch batch = { .block = block, .list = list };
	FOR_EACH_OF (piece, batch.pieces, PIECES_IN_BATCH)
		*piece = (struct writer){ writer->diff, writer->report, { 0 } };
	for (; batch.first < list->count; batch.first += LINES_IN_BATCH) {
		size_t count = MIN(list->count - batch.first, (size_t)LINES_IN_BATCH);
		TRY(parallel_for(writer->diff->options.naming.threads, count, LINES_IN_PIECE,
				 word_piece, &batch));
		FOR_EACH_OF (piece, batch.pieces, PIECES_IN_BATCH)
			TRY(flush_text(&piece->text, writer->report->out));
	}
	return NULL;
}

static struct osd_error *add_block(struct writer *writer, enum block block, const char *title,
				   bool always)
{
	const struct diff *diff = writer->diff;
	AUTO_FREE pair_list list = { 0 };
	FOR_EACH (pair, &diff->pairs) {
		int64_t rank;
		prefetch_pair_after(diff, pair);
		if (rank_in(block, pair, &rank))
			TRY_ALLOC(list_pair(&list, diff, pair, rank));
	}
	TRY(sort_as_llvm(&list, diff->options.naming.threads));
	text_add(&writer->text, always || list.count ? title : "");
	TRY(flush_text(&writer->text, writer->report->out));
	return write_lines(writer, block, &list);
}

static void add_total(struct writer *writer, const char *title, enum metric metric)
{
	struct change total = writer->diff->totals[metric];
	int64_t change = change_delta(total);
	// LLVM's two totals keep its words.
	bool is_llvms = metric == METRIC_INSTRUCTIONS || metric == METRIC_STACK;
	text_printf(&writer->text, "  %s: ", title);
	if (!total.is_known && !writer->diff->options.strict)
		text_add(&writer->text, "unknown\n");
	else if (!change)
		text_add(&writer->text, is_llvms ? "None\n" : "no change\n");
	else if (!total.values[OLD])
		text_printf(&writer->text, "%" PRId64 " (%s)\n", change, is_llvms ? "INF" : "new");
	else
		text_printf(&writer->text, "%" PRId64 " (%.2f%%)\n", change,
			    (double)change / (double)total.values[OLD] * 100);
}

struct osd_error *write_diff_lines(const struct diff *diff, const struct report *report)
{
	AUTO(writer_free) struct writer writer = { diff, report, { 0 } };
	TRY(add_block(&writer, BLOCK_LLVM, "", true));
	text_add(&writer.text, "\n### Summary ###\nTotal change: \n");
	add_total(&writer, "instruction count", METRIC_INSTRUCTIONS);
	add_total(&writer, "stack byte usage", METRIC_STACK);
	if (diff->options.strict)
		return flush_text(&writer.text, report->out);

	bool has_bytes = diff->totals[METRIC_BYTES].is_known;
	TRY(add_block(&writer, BLOCK_BYTES, has_bytes ? "\n### Bytes ###\n" : "\n### Stack ###\n",
		      has_bytes));
	for (enum metric metric = 0; has_bytes && metric <= METRIC_TEXT_DATA; metric++)
		add_total(&writer, metric_words[metric], metric);
	if (has_gpu_code(diff->builds[NEW])) {
		TRY(add_block(&writer, BLOCK_GPU, "\n### GPU ###\n", true));
		add_total(&writer, "most registers", METRIC_REGISTERS);
		add_total(&writer, "spills", METRIC_SPILLS);
		if (change_delta(diff->totals[METRIC_SHARED]))
			add_total(&writer, "most smem", METRIC_SHARED);
	}
	TRY(add_rename_lines(diff, &writer.text, report->out));
	TRY(flush_text(&writer.text, report->out));
	TRY(write_regions(diff->builds[OLD], diff->builds[NEW], report));
	write_guess_note(diff, report);
	return NULL;
}
