// objsizediff gate [OLD] NEW
#include "api/studies.h"
#include "cli/budget.h"
#include "cli/command.h"
#include "cli/load.h"
#include "cli/messages.h"
#include "cli/names.h"
#include "gate/causes.h"
#include "gate/culprits.h"
#include "report/gate/gate_report.h"

// A report that is kept has the causes of any change, and one for a terminal those of a failure.
static bool wants_causes(const struct options *options, const struct verdict *verdict)
{
	if (!verdict->builds[OLD] || options->style == STYLE_CSV)
		return false;
	for (enum side side = OLD; side < SIDES; side++)
		if (build_metric(verdict->builds[side], METRIC_BYTES, NULL) == UNKNOWN)
			return false;
	return options->style != STYLE_HUMAN || has_broken_size(verdict);
}

// Owners and references cost time, so they are read only now that the verdict needs them.
static struct osd_error *account_for(const struct options *options, struct load_options loading,
				     const struct loaded *judged, const struct gate_options *gate,
				     struct verdict *verdict)
{
	AUTO(loaded_free) struct loaded detailed = { 0 };
	const struct loaded *loaded = judged;
	bool explains = wants_causes(options, verdict);
	if (explains || (has_bytes_to_blame(verdict) && !loading.reading.details.owners)) {
		loading = with_graph(loading);
		loading.reading.details.edges = explains;
		TRY(load_operands(options, &loading, &detailed));
		loaded = &detailed;
	}
	const struct attribution *sources[] = { loaded->count > 1 ? loaded->attributions : NULL,
						&loaded->attributions[loaded->count - 1] };
	TRY(blame_rows(sources, gate, verdict));
	if (!explains)
		return NULL;
	AUTO(explained_free) struct explained explained = { 0 };
	TRY(explain_loaded(operands_of(options), &loading, loaded, diffing_for(options),
			   &explained));
	return find_causes(&explained.ledger, gate, verdict);
}

static struct osd_error *run_gate(const struct options *options, const struct report *report,
				  enum exit_status *status)
{
	AUTO(budget_free) struct budget budget = { 0 };
	TRY(read_budget(options, &budget));
	if (!budget.rules.count)
		return failure(OSD_MALFORMED, NULL,
			       "gate needs --rule or --budget, such as --rule 'text+data <= +1%%'");
	// An unset variable in a script must not waive everything.
	const char *waiver = option_value(options, OPTION_WAIVE);
	if (waiver && !span_trim(span_of(waiver)).length)
		return failure(OSD_MALFORMED, "--waive", "needs a reason");

	struct load_options loading = loading_for(options);
	loading.shares_memory_regions = true;
	loading.reading.traits = traits_for(options);
	FOR_EACH (rule, &budget.rules) {
		loading.reading.source_files |= rule->selector == SELECT_FILE;
		if (rule->selector == SELECT_LIBRARY)
			loading.libraries = LIBRARIES_REQUIRED;
	}
	AUTO(open_inputs_free) struct open_inputs inputs = { 0 };
	TRY(open_inputs(operands_of(options), &inputs, &loading));
	AUTO(loaded_free) struct loaded loaded = { 0 };
	struct load_options judging = loading;
	judging.reading.details.edges = judging.reading.details.stack_use = needs_depths(&budget);
	TRY(load_operands(options, &judging, &loaded));
	const struct attribution *old = loaded.count > 1 ? &loaded.attributions[OLD] : NULL;
	const struct attribution *new = &loaded.attributions[loaded.count - 1];
	show_warnings(&loaded);
	if (old)
		warn_of_mismatch(old->build, new->build);

	progress("judging");
	AUTO(verdict_free) struct verdict verdict = { 0 };
	struct gate_options gate = { has_option(options, OPTION_BY) ? options->by : BY_FUNCTION,
				     naming_for(options),
				     waiver,
				     has_option(options, OPTION_OWNERS),
				     has_option(options, OPTION_ROWS) ? options->rows
								      : USUAL_CULPRITS,
				     options->values[OPTION_ONLY].items,
				     options->values[OPTION_ONLY].count,
				     renaming_for(options) };
	TRY(judge(old, new, &budget, &gate, &verdict));
	TRY(account_for(options, loading, &loaded, &gate, &verdict));
	progress_end();
	for (size_t i = 0; i < verdict.notes.count; i++)
		warn(NULL, "%s", verdict.notes.items[i]);
	AUTO(shown_names_free) struct shown_names names = { 0 };
	TRY(shorten_verdict(options, &verdict, &names));
	*status = verdict.result == RESULT_FAIL ? STATUS_OVER_BUDGET : STATUS_DONE;
	return options->style == STYLE_JSON ? write_verdict_json(&verdict, report)
					    : write_verdict_table(&verdict, report);
}

const struct command gate_command = {
	"gate",
	"[OLD] NEW",
	1,
	2,
	READING_OPTIONS | REPORT_OPTIONS | BIT(OPTION_NAMES) | REGION_OPTIONS | ROW_OPTIONS |
		RENAME_OPTIONS | BIT(OPTION_RULE) | BIT(OPTION_BUDGET) | BIT(OPTION_WAIVE),
	TABLE_STYLES | BIT(STYLE_TABLE),
	.run = run_gate,
	.purpose = "is it within budget?",
	.example = "--rule 'text+data <= +1% or +512' base.json firmware.elf",
};
