// objsizediff stack [OLD] NEW
#include "api/studies.h"
#include "cli/budget.h"
#include "cli/command.h"
#include "cli/load.h"
#include "cli/messages.h"
#include "cli/names.h"
#include "report/stack/stack_report.h"

// Of the functions and of the gaps in a report for people.
enum {
	USUAL_LENGTH = 20
};

static void warn_of_unseen(const struct build *build)
{
	if (build->gaps.reasons[GAP_DETAILS])
		warn(build->path, "%s, so each depth is only a function's own frame",
		     build->gaps.reasons[GAP_DETAILS]);
}

static struct osd_error *write_review(struct review *review, size_t length,
				      const struct report *report)
{
	if (report->style == STYLE_JSON)
		return write_stack_json(review, report);
	return report->style == STYLE_CSV ? write_stack_csv(review, report)
					  : write_stack_text(review, length, report);
}

static struct osd_error *run_stack(const struct options *options, const struct report *report,
				   enum exit_status *status)
{
	(void)status;
	AUTO(budget_free) struct budget budget = { 0 };
	TRY(read_budget(options, &budget));
	struct load_options loading = with_graph(loading_for(options));
	loading.reading.details.stack_use = true;
	AUTO(open_inputs_free) struct open_inputs inputs = { 0 };
	TRY(open_inputs(operands_of(options), &inputs, &loading));
	AUTO(loaded_free) struct loaded loaded = { 0 }, parts = { 0 };
	TRY(load_operands(options, &loading, &loaded));
	const struct attribution *sources[] = { loaded.count > 1 ? loaded.attributions : NULL,
						&loaded.attributions[loaded.count - 1] };
	show_warnings(&loaded);
	FOR_EACH_OF (build, loaded.builds, loaded.count)
		warn_of_unseen(build);
	if (sources[OLD])
		warn_of_mismatch(sources[OLD]->build, sources[NEW]->build);

	progress("tracing");
	bool is_for_people = options->style == STYLE_HUMAN || options->style == STYLE_MARKDOWN;
	bool is_cut = is_for_people && !has_option(options, OPTION_ROWS);
	struct review_options reviewing = { diffing_for(options),
					    &budget.assumptions,
					    options->values[OPTION_ONLY].items,
					    options->values[OPTION_ONLY].count,
					    is_for_people,
					    is_cut ? USUAL_LENGTH : options->rows };
	AUTO(review_free) struct review review = { 0 };
	TRY(review_stacks(sources, &reviewing, &review));
	const struct build *with_parts[SIDES];
	TRY(load_parts(operands_of(options), loading, &review.study, &parts, with_parts));
	TRY(study_take_parts(&review.study, with_parts));
	progress_end();
	if (!review.rows.count)
		warn_of_no_match(options, "no function");
	FOR_EACH (doubt, &review.stacks[NEW].doubts)
		warn(NULL, "%s", *doubt);
	AUTO(shown_names_free) struct shown_names names = { 0 };
	for (enum side side = OLD; side < SIDES; side++)
		TRY(shorten_items(options, &review.stacks[side].view, LONGEST_IN_SENTENCE, &names));
	return write_review(&review, MAX(reviewing.most_rows, (size_t)USUAL_LENGTH), report);
}

const struct command stack_command = {
	"stack",
	"[OLD] NEW",
	1,
	2,
	READING_OPTIONS | REPORT_OPTIONS | BIT(OPTION_NAMES) | BIT(OPTION_ROWS) | BIT(OPTION_ONLY) |
		BIT(OPTION_RULE) | BIT(OPTION_BUDGET) | BIT(OPTION_RENAME) | BIT(OPTION_NO_RENAMES),
	TABLE_STYLES,
	.run = run_stack,
	.yields_to_files = true,
	.purpose = "worst-case stack depth",
	.example = "--rule 'assume dispatch calls on_*' firmware.elf",
};
