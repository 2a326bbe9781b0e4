// objsizediff explain OLD NEW
#include "api/studies.h"
#include "cli/causes.h"
#include "cli/command.h"
#include "cli/load.h"
#include "cli/messages.h"
#include "cli/names.h"
#include "report/explain/explain_report.h"

static struct osd_error *run_explain(const struct options *options, const struct report *report,
				     enum exit_status *status)
{
	(void)status;
	struct load_options loading = with_graph(loading_for(options));
	loading.reading.traits = traits_for(options);
	AUTO(open_inputs_free) struct open_inputs inputs = { 0 };
	TRY(open_inputs(operands_of(options), &inputs, &loading));
	AUTO(loaded_free) struct loaded loaded = { 0 };
	TRY(load_operands(options, &loading, &loaded));
	TRY(require_bytes(&loaded));
	show_warnings(&loaded);
	warn_of_mismatch(&loaded.builds[OLD], &loaded.builds[NEW]);
	warn_of_lost_paths(&loaded.builds[OLD], &loaded.builds[NEW]);
	warn_of_lost_paths(&loaded.builds[NEW], &loaded.builds[OLD]);

	progress("explaining");
	AUTO(explained_free) struct explained explained = { 0 };
	TRY(explain_loaded(operands_of(options), &loading, &loaded, diffing_for(options),
			   &explained));
	AUTO(arena_free) struct arena arena = { 0 };
	struct cause_list causes;
	TRY(choose_causes(options, &explained.ledger, &arena, &causes));
	if (!causes.count)
		warn_of_no_match(options, "no cause");
	progress_end();
	AUTO(shown_names_free) struct shown_names names = { 0 };
	TRY(shorten_causes(options, &causes, &names));
	return write_explanation(&explained.ledger.study.diff, &causes,
				 advice_on(&explained.ledger), report);
}

const struct command explain_command = {
	"explain",
	"OLD NEW",
	2,
	2,
	READING_OPTIONS | RENAME_OPTIONS | REPORT_OPTIONS | BIT(OPTION_NAMES) | BIT(OPTION_ROWS) |
		BIT(OPTION_ONLY) | BIT(OPTION_OWNERS) | BIT(OPTION_MAP),
	TABLE_STYLES,
	.run = run_explain,
	.yields_to_files = true,
	.purpose = "the edits that caused it",
	.example = "a.out.old a.out.new",
};
