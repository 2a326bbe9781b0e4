// objsizediff why NAME [OLD] NEW
#include "api/studies.h"
#include "cli/command.h"
#include "cli/load.h"
#include "cli/messages.h"
#include "report/explain/why_report.h"

// One portrait with lists of this length fills a screen.
enum {
	USUAL_ITEMS = 5
};

static struct why_layout choose_layout(const struct options *options, size_t matches)
{
	if (has_option(options, OPTION_ROWS) || options->style == STYLE_JSON)
		return (struct why_layout){ MIN(matches, options->rows),
					    .most_items = options->rows };
	return (struct why_layout){ 1, .most_items = USUAL_ITEMS };
}

static struct osd_error *run_why(const struct options *options, const struct report *report,
				 enum exit_status *status)
{
	(void)status;
	struct text_list paths = { options->operands.items + 1, options->operands.count - 1 };
	struct load_options loading = with_graph(loading_for(options));
	loading.reading.traits = paths.count > 1 ? traits_for(options) : TRAITS_NONE;
	AUTO(open_inputs_free) struct open_inputs inputs = { 0 };
	TRY(open_inputs(paths, &inputs, &loading));
	AUTO(loaded_free) struct loaded loaded = { 0 }, parts = { 0 };
	progress("reading");
	TRY(load_builds(paths, &loading, &loaded));
	TRY(require_bytes(&loaded));
	show_warnings(&loaded);

	progress("tracing");
	AUTO(survey_free) struct survey survey = { 0 };
	TRY(survey_start(loaded.count > 1 ? loaded.attributions : NULL,
			 &loaded.attributions[loaded.count - 1], diffing_for(options), &survey));
	TRY(survey_match(&survey, options->operands.items[0]));
	struct why_layout layout = choose_layout(options, survey.matches.count);
	layout.has_short_names = options->has_short_names;
	TRY(survey_wish(&survey, layout.portraits));
	const struct build *with_parts[SIDES];
	TRY(load_parts(paths, loading, &survey.study, &parts, with_parts));
	TRY(study_take_parts(&survey.study, with_parts));
	progress_end();
	return options->style == STYLE_JSON ? write_why_json(&survey, layout, report)
					    : write_why_text(&survey, layout, report);
}

const struct command why_command = {
	"why",
	"NAME [OLD] NEW",
	2,
	3,
	READING_OPTIONS | RENAME_OPTIONS | REPORT_OPTIONS | BIT(OPTION_NAMES) | BIT(OPTION_ROWS) |
		BIT(OPTION_OWNERS) | BIT(OPTION_MAP),
	BIT(STYLE_HUMAN) | BIT(STYLE_JSON) | BIT(STYLE_MARKDOWN),
	.run = run_why,
	.yields_to_files = true,
	.purpose = "why a symbol is there, and what it keeps",
	.example = "'*printf*' firmware.elf",
};
