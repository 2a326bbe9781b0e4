// objsizediff waste FILE
#include "cli/command.h"
#include "cli/load.h"
#include "cli/messages.h"
#include "cli/names.h"
#include "report/waste/waste_report.h"

// The lines of each table for people, so that both fit a screen.
enum {
	DEFAULT_LENGTH = 12
};

static struct osd_error *check_for_code(const struct build *build)
{
	if (build->gaps.reasons[GAP_DETAILS])
		return failure(OSD_UNSUPPORTED, build->path, "%s",
			       build->gaps.reasons[GAP_DETAILS]);
	FOR_EACH (unit, &build->units)
		if (unit->input == INPUT_MACHINE_CODE)
			return NULL;
	return failure(OSD_UNSUPPORTED, build->path,
		       "has no machine code to compare or follow; give a program, a library or "
		       "objects");
}

// A table for people says so itself.
static void warn_of_unknown(const struct waste *waste)
{
	static const char *const subjects[WASTE_KINDS] = { "its twins are",
							   "what is unreached is" };
	for (enum waste_kind kind = 0; kind < WASTE_KINDS; kind++)
		if (waste->lists[kind].why_unknown)
			warn(waste->build->path, "%s unknown, since %s", subjects[kind],
			     waste->lists[kind].why_unknown);
}

static struct osd_error *run_waste(const struct options *options, const struct report *report,
				   enum exit_status *status)
{
	(void)status;
	AUTO(loaded_free) struct loaded loaded = { 0 };
	struct load_options loading = loading_for(options);
	loading.reading.split_part_lines = false;
	loading.reading.details = (struct detail_request){
		.edges = true, .owners = true, .contents = true, .distinct_edges = true
	};
	TRY(load_operands(options, &loading, &loaded));
	TRY(check_for_code(loaded.builds));

	progress("comparing");
	struct waste_options finding = { naming_for(options),
					 has_option(options, OPTION_BY) ? options->by : BY_TEMPLATE,
					 options->values[OPTION_ONLY].items,
					 options->values[OPTION_ONLY].count };
	AUTO(waste_free) struct waste waste = { 0 };
	TRY(find_waste(loaded.attributions, &finding, &waste));
	progress_end();
	show_warnings(&loaded);
	size_t findings = 0;
	FOR_EACH_OF (list, waste.lists, WASTE_KINDS)
		findings += list->findings.count;
	if (!findings)
		warn_of_no_match(options, "no waste");
	AUTO(shown_names_free) struct shown_names names = { 0 };
	TRY(shorten_items(options, &waste.view, LONGEST_IN_TABLE, &names));
	if (options->style == STYLE_HUMAN || options->style == STYLE_MARKDOWN)
		return write_waste_table(
			&waste, has_option(options, OPTION_ROWS) ? options->rows : DEFAULT_LENGTH,
			report);
	warn_of_unknown(&waste);
	return options->style == STYLE_JSON ? write_waste_json(&waste, options->rows, report)
					    : write_waste_csv(&waste, options->rows, report);
}

const struct command waste_command = {
	"waste",
	"FILE",
	1,
	1,
	READING_OPTIONS | REPORT_OPTIONS | BIT(OPTION_NAMES) | ROW_OPTIONS | REGION_OPTIONS,
	TABLE_STYLES | BIT(STYLE_TABLE),
	run_waste,
	.yields_to_files = true,
	.purpose = "twins, and what nothing reaches",
	.example = "a.out",
};
