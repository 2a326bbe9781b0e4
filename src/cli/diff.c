// objsizediff [diff] OLD NEW
#include <unistd.h>

#include "api/studies.h"
#include "cli/command.h"
#include "cli/html.h"
#include "cli/listing.h"
#include "cli/load.h"
#include "cli/messages.h"
#include "diff/narrow.h"
#include "explain/listing.h"
#include "report/diff/diff_report.h"

static bool is_strict(const struct options *options)
{
	return has_option(options, OPTION_STRICT) || has_option(options, OPTION_PARSER);
}

static struct osd_error *check_strict(const struct options *options)
{
	static const enum option_id extras[] = { OPTION_BY,   OPTION_ROWS,	OPTION_OWNERS,
						 OPTION_MAP,  OPTION_REGION,	OPTION_RENAME,
						 OPTION_SORT, OPTION_IN_REGION, OPTION_NAMES };
	for (size_t i = 0; i < COUNT_OF(extras); i++)
		if (has_option(options, extras[i]))
			return failure(OSD_MALFORMED, option_name(extras[i]),
				       "is not in LLVM's report; drop --strict and --parser");
	if (options->style_word > STYLE_JSON)
		return failure(OSD_MALFORMED, "--report-style",
			       "LLVM's report is human or json; drop --strict and --parser");
	return NULL;
}

// Names the first few functions that lack the metric.
static struct osd_error *name_left_out(struct diff *diff, enum metric metric,
				       struct examples *names)
{
	struct pair first[MOST_EXAMPLES + 1]; // the last only shows that there are more
	size_t count = 0;
	FOR_EACH (pair, &diff->pairs) {
		if (count == COUNT_OF(first))
			break;
		if (item_has_metric(pair_item(pair), metric) && !pair_change(pair, metric).is_known)
			first[count++] = *pair;
	}
	TRY(name_pairs(diff, first, count));
	FOR_EACH_OF (pair, first, count)
		if (start_example(names))
			text_add(&names->text, pair->name);
	TRY_ALLOC(!names->text.failed);
	return NULL;
}

// The diff must still have all its pairs.
static struct osd_error *warn_of_gaps(struct diff *diff)
{
	static const char *const figures[] = { [METRIC_INSTRUCTIONS] = "instruction count",
					       "stack size",
					       "register count",
					       "count of spills in one unit",
					       "figure for shared memory" };
	if (diff->options.by > BY_FUNCTION)
		return NULL;
	for (enum metric metric = METRIC_INSTRUCTIONS; metric < METRIC_COUNT; metric++) {
		size_t count = diff->left_out[metric];
		// A log never has instruction counts, which is nothing to warn of.
		bool is_expected = metric == METRIC_INSTRUCTIONS &&
				   !diff->totals[METRIC_BYTES].is_known &&
				   has_gpu_code(diff->builds[NEW]);
		if (!count || is_expected)
			continue;
		AUTO(examples_free) struct examples names = { 0 };
		TRY(name_left_out(diff, metric, &names));
		warn(NULL, "%zu %s no %s, and %s left out of that total: %s", count,
		     count == 1 ? "function has" : "functions have", figures[metric],
		     count == 1 ? "is" : "are", examples_text(&names));
	}
	return NULL;
}

// Whether most of what changed lies in the rest rows of builds that could tell its owners.
static bool needs_owners(const struct diff *diff)
{
	uint64_t in_all = 0, in_rests = 0;
	if (diff->options.by > BY_FUNCTION || diff->options.owners || diff->options.strict)
		return false;
	FOR_EACH (pair, &diff->pairs) {
		uint64_t change = change_size(pair_change(pair, METRIC_BYTES));
		in_all += change;
		in_rests += item_is(pair_item(pair), ROW_REST) ? change : 0;
	}
	return in_rests > in_all - in_rests;
}

static bool is_terminal_table(const struct options *options)
{
	return options->style == STYLE_HUMAN &&
	       (options->by > BY_FUNCTION || asks_for_table(options));
}

// Leaves the pairs that the report lists, named and in its order.
static struct osd_error *choose_pairs(const struct options *options, struct diff *diff)
{
	const word_list *patterns = &options->values[OPTION_ONLY];
	bool is_table = is_terminal_table(options);
	bool lists_all = options->style == STYLE_JSON || options->style == STYLE_CSV || is_table;
	if (!lists_all)
		diff_drop_unchanged(diff);
	TRY(diff_name_pairs(diff));
	TRY(diff_keep_matching(diff, patterns->items, patterns->count));
	TRY(diff_choose_renames(diff, patterns->items, patterns->count, options->rows));
	if (!diff->pairs.count && !diff->renames.count)
		warn_of_no_match(options, lists_all ? "nothing" : "nothing that changed");
	bool has_own_order =
		options->style == STYLE_JSON || (options->style == STYLE_HUMAN && !is_table);
	if (!has_own_order || options->rows != SIZE_MAX)
		TRY(diff_fold_tail(diff, options->rows, is_table));
	return apply_name_length(options, diff);
}

static struct osd_error *write_diff(const struct options *options, const struct diff *diff,
				    const struct report *report)
{
	if (report->style == STYLE_JSON)
		return write_diff_json(diff, report);
	return report->style == STYLE_CSV || is_terminal_table(options)
		       ? write_diff_table(diff, report)
		       : write_diff_lines(diff, report);
}

// A comment leads with the largest causes, for which the inputs are read again.
static struct osd_error *write_comment(const struct options *options, struct load_options loading,
				       const struct diff *diff, const struct report *report)
{
	const struct cause_choice choice = { METRIC_BYTES, .most_causes = 3, .most_rows = 1 };
	AUTO(loaded_free) struct loaded loaded = { 0 };
	AUTO(explained_free) struct explained explained = { 0 };
	AUTO(arena_free) struct arena arena = { 0 };
	struct cause_list causes = { 0 };
	if (diff->totals[METRIC_BYTES].is_known && !has_option(options, OPTION_ONLY)) {
		loading = with_graph(loading);
		TRY(load_operands(options, &loading, &loaded));
		TRY(explain_loaded(operands_of(options), &loading, &loaded, diffing_for(options),
				   &explained));
		TRY(list_causes(&explained.ledger, &choice, &arena, &causes));
		progress_end();
	}
	return write_diff_markdown(diff, &causes, report);
}

static struct osd_error *run_diff(const struct options *options, const struct report *report,
				  enum exit_status *status)
{
	(void)status;
	TRY(check_listing_options(options));
	if (is_strict(options))
		TRY(check_strict(options));
	struct load_options loading = loading_for(options);
	loading.shares_memory_regions = true;
	if (!is_strict(options) && (options->by <= BY_FUNCTION || options->style == STYLE_HTML))
		loading.reading.traits = traits_for(options);
	bool is_plain = options->style != STYLE_HTML && options->style != STYLE_MARKDOWN;
	loading.reading.borrows_names = is_plain;
	loading.reading.skips_object_sections = is_plain;
	loading.takes_missing_figures_for_zero = has_option(options, OPTION_PARSER);
	AUTO(open_inputs_free) struct open_inputs inputs = { 0 };
	if (options->style == STYLE_MARKDOWN)
		TRY(open_inputs(operands_of(options), &inputs, &loading));
	if (options->style == STYLE_HTML)
		TRY(prepare_html_report(options, &inputs, &loading));
	AUTO(loaded_free) struct loaded loaded = { 0 };
	TRY(load_operands(options, &loading, &loaded));
	const struct attribution *old = &loaded.attributions[OLD], *new = &loaded.attributions[NEW];
	for (enum side side = OLD; side < SIDES && is_strict(options); side++)
		if (build_metric(&loaded.builds[side], METRIC_INSTRUCTIONS, NULL) == UNKNOWN)
			return failure(OSD_UNSUPPORTED, loaded.builds[side].path,
				       "has no instruction counts, which are all that LLVM's "
				       "report shows; drop --strict");
	show_warnings(&loaded);
	warn_of_mismatch(old->build, new->build);
	warn_of_lost_paths(old->build, new->build);
	warn_of_lost_paths(new->build, old->build);
	if (options->style == STYLE_HTML)
		return run_html_report(options, &loading, &loaded, report);

	progress("matching");
	AUTO(diff_free) struct diff diff = { 0 };
	struct diff_options diffing = diffing_for(options);
	diffing.strict = is_strict(options);
	TRY(pair_listed_rows(options, old, new, diffing, &diff));
	bool wants_hint = isatty(STDERR_FILENO) && needs_owners(&diff);
	if (options->parser == PARSER_BY_CONTENT)
		TRY(warn_of_gaps(&diff));
	TRY(choose_pairs(options, &diff));
	progress_end();
	if (diff.idle_request)
		warn("--rename", "replacing '%s' makes no name of the new build",
		     diff.idle_request);
	TRY(options->style == STYLE_MARKDOWN ? write_comment(options, loading, &diff, report)
					     : write_diff(options, &diff, report));
	TRY(confirm_input(old->build));
	TRY(confirm_input(new->build));
	if (wants_hint) {
		fflush(report->out);
		hint("most of the change is in [section ...] rows; --owners tells whose it is");
	}
	return NULL;
}

const struct command diff_command = {
	"diff",
	"OLD NEW",
	2,
	2,
	READING_OPTIONS | REPORT_OPTIONS | ROW_OPTIONS | LISTING_OPTIONS | REGION_OPTIONS |
		RENAME_OPTIONS | BIT(OPTION_STRICT),
	TABLE_STYLES | BIT(STYLE_TABLE) | BIT(STYLE_HTML),
	.run = run_diff,
	.purpose = "what changed",
	.example = "--by=file -n 20 a.out.old a.out.new",
};
