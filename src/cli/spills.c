// objsizediff spills INPUT...
#include "cli/command.h"
#include "cli/gpu_inputs.h"
#include "cli/messages.h"
#include "cli/names.h"
#include "report/spills/spills_report.h"

// A table for people goes on past this many only with functions that spill.
enum {
	DEFAULT_LENGTH = 30
};

// Among many objects, as from a wildcard, some may be for the host alone.
static struct osd_error *check_for_gpu_code(const struct loaded *inputs)
{
	const char *first_path = NULL;
	size_t count = 0;
	FOR_EACH_OF (input, inputs->builds, inputs->count)
		if (!has_gpu_code(input) && !count++)
			first_path = input->path;
	progress_end();
	if (count == inputs->count) {
		show_warnings(inputs);
		return failure(OSD_UNSUPPORTED, first_path,
			       "has no GPU machine code, PTX or log of ptxas -v%s",
			       count > 1 ? ", nor has any other input" : "");
	}
	if (count == 1)
		warn(first_path, "has no GPU code, and is left out");
	else if (count)
		warn(first_path, "this and %zu more have no GPU code, and are left out", count - 1);
	return NULL;
}

static void warn_of_other_builds(const struct options *options, const struct joined_inputs *joined)
{
	const struct gpu_join *join = &joined->join;
	const struct build *build = &join->build;
	AUTO(examples_free) struct examples contradicted = { 0 };
	size_t found = 0, in_code = 0;
	for (size_t i = 0; i < build->rows.count; i++) {
		const struct row *row = &build->rows.items[i];
		if (join->links[i].is_contradicted)
			add_example(&contradicted, joined->view.source, row,
				    naming_for(options).raw);
		found += join->links[i].is_in_code;
		in_code += row->gpu && !is_subject(join, row);
	}
	if (in_code && !found)
		warn(NULL, "the inputs have no function in common; are they from one build?");
	if (contradicted.count)
		warn(NULL,
		     "the log and the machine code differ on %zu function%s, so are from different "
		     "builds; the lines that spill are left out there: %s",
		     contradicted.count, contradicted.count == 1 ? "" : "s",
		     examples_text(&contradicted));
}

static struct ranking_options ranking_for(const struct options *options)
{
	bool is_for_people = options->style == STYLE_HUMAN || options->style == STYLE_MARKDOWN;
	bool is_narrowed = has_option(options, OPTION_ROWS) || has_option(options, OPTION_ONLY);
	struct ranking_options ranking = {
		.naming = naming_for(options),
		.patterns = options->values[OPTION_ONLY].items,
		.pattern_count = options->values[OPTION_ONLY].count,
		.most_groups = options->rows,
		.most_quiet_groups = is_for_people && !is_narrowed ? DEFAULT_LENGTH : SIZE_MAX,
		.folds_copies = is_for_people && options->by == BY_SYMBOL,
	};
	ranking.naming.may_clash = is_for_people;
	return ranking;
}

static struct osd_error *run_spills(const struct options *options, const struct report *report,
				    enum exit_status *status)
{
	(void)status;
	enum grouping by = options->by;
	if (by != BY_SYMBOL && by != BY_FUNCTION && by != BY_TEMPLATE && by != BY_FILE)
		return failure(OSD_MALFORMED, "--by",
			       "spills takes symbol, function, template or file");
	AUTO(loaded_free) struct loaded inputs = { 0 };
	struct load_options loading = loading_for(options);
	loading.reading.device = true;
	loading.reading.device_is_optional = true;
	loading.reading.only_resources = true;
	loading.inputs_are_one_build = true;
	TRY(load_operands(options, &loading, &inputs));
	TRY(check_for_gpu_code(&inputs));
	show_warnings(&inputs);
	AUTO(joined_inputs_free) struct joined_inputs joined = { 0 };
	TRY(join_inputs(inputs.attributions, inputs.count, options->threads, &joined));
	warn_of_other_builds(options, &joined);

	AUTO(spill_ranking_free) struct spill_ranking ranking = { 0 };
	struct ranking_options ranking_options = ranking_for(options);
	TRY(rank_spills(&joined.view, &joined.join, &ranking_options, &ranking));
	if (!ranking.entries.count)
		warn_of_no_match(options, "no GPU function");
	AUTO(shown_names_free) struct shown_names names = { 0 };
	TRY(shorten_items(options, &joined.view, LONGEST_IN_TABLE, &names));
	if (by != BY_SYMBOL) {
		AUTO(spill_totals_free) struct spill_totals totals = { 0 };
		TRY(total_spills(&ranking, by, &ranking_options, &totals));
		return write_spill_totals(&totals, report);
	}
	if (options->style == STYLE_JSON)
		return write_spills_json(&ranking, report);
	return options->style == STYLE_CSV ? write_spills_csv(&ranking, report)
					   : write_spills_table(&ranking, report);
}

const struct command spills_command = {
	"spills",
	"INPUT...",
	1,
	SIZE_MAX,
	BIT(OPTION_THREADS) | BIT(OPTION_DEVICE) | BIT(OPTION_ARCH) | BIT(OPTION_BY) |
		BIT(OPTION_ROWS) | BIT(OPTION_ONLY) | BIT(OPTION_NAMES) | REPORT_OPTIONS,
	TABLE_STYLES | BIT(STYLE_TABLE),
	.run = run_spills,
	.purpose = "GPU stack, registers and spills, by source",
	.example = "build.log kernel.cubin",
};
