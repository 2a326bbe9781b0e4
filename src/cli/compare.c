// objsizediff compare FILE...
#include "cli/command.h"
#include "cli/compare_mca.h"
#include "cli/compare_process.h"
#include "cli/load.h"
#include "cli/messages.h"
#include "cli/names.h"
#include "compare/perf_stat.h"
#include "read/read.h"
#include "report/compare/compare_report.h"

#define MODEL_OPTIONS \
	(BIT(OPTION_LLVM_MCA) | BIT(OPTION_MCPU) | BIT(OPTION_MTRIPLE) | BIT(OPTION_ITERATIONS))

enum subject {
	SUBJECT_BUILDS,
	SUBJECT_FUNCTION,
	SUBJECT_ASSEMBLY,
	SUBJECT_COUNTERS
};

static const struct {
	const char *words;
	uint64_t foreign_options;
} subjects[] = {
	{ "a build", MODEL_OPTIONS },
	{ "a binary under --mca",
	  ROW_OPTIONS | RENAME_OPTIONS | REGION_OPTIONS | BIT(OPTION_DEVICE) | BIT(OPTION_PARSER) },
	{ "assembly", ROW_OPTIONS | RENAME_OPTIONS | REGION_OPTIONS | BIT(OPTION_MCA) },
	{ "perf stat's output",
	  ROW_OPTIONS | RENAME_OPTIONS | REGION_OPTIONS | BIT(OPTION_MCA) | MODEL_OPTIONS },
};

// Each array has an item for each operand.
struct sources {
	size_t count;
	struct input *inputs;
	struct scratch_file *copies; // of binaries from pipes, for llvm-objdump to read
	const char **paths;	     // the operand, or its copy
	struct figures *figures;
	struct loaded loaded;
};

static void sources_free(struct sources *sources)
{
	loaded_free(&sources->loaded); // first, since the builds may refer to the inputs
	for (size_t i = 0; i < sources->count; i++) {
		input_close(&sources->inputs[i]);
		scratch_file_close(&sources->copies[i]);
		figures_free(&sources->figures[i]);
	}
	free(sources->inputs);
	free(sources->copies);
	free(sources->paths);
	free(sources->figures);
}

// Assembly has no mark of its own, so it is any text that is nothing else.
static enum subject subject_of(const struct input *input)
{
	if (looks_like_build(input))
		return SUBJECT_BUILDS;
	if (!input->size || memchr(input->bytes, 0, input->size))
		return SUBJECT_BUILDS; // whose reader says what is wrong
	return is_perf_stat(input) ? SUBJECT_COUNTERS : SUBJECT_ASSEMBLY;
}

static struct osd_error *open_source(const struct options *options, struct sources *sources,
				     size_t index, enum subject *subject)
{
	const char *path = sources->paths[index] = options->operands.items[index];
	struct input *input = &sources->inputs[index];
	bool is_binary = false;
	*subject = SUBJECT_BUILDS;
	if (!is_directory(path)) {
		TRY(input_open(path, input));
		*subject = subject_of(input);
		is_binary = looks_like_binary(input);
		if (is_binary && has_option(options, OPTION_MCA) && !input->path) {
			TRY(scratch_file_open(input_text(input), &sources->copies[index]));
			sources->paths[index] = sources->copies[index].path;
		}
	}
	if (*subject != SUBJECT_BUILDS || !has_option(options, OPTION_MCA))
		return NULL;
	*subject = SUBJECT_FUNCTION;
	return is_binary ? NULL
			 : failure(OSD_UNSUPPORTED, path,
				   "is not a program, an object or a library, which --mca needs");
}

static struct osd_error *open_sources(const struct options *options, struct sources *sources,
				      enum subject *subject)
{
	size_t count = options->operands.count;
	TRY_ALLOC((sources->inputs = new_array(count, sizeof(*sources->inputs))) &&
		  (sources->copies = new_array(count, sizeof(*sources->copies))) &&
		  (sources->paths = new_array(count, sizeof(*sources->paths))) &&
		  (sources->figures = new_array(count, sizeof(*sources->figures))));
	sources->count = count;
	TRY(open_source(options, sources, 0, subject));
	for (size_t i = 1; i < count; i++) {
		enum subject other = SUBJECT_BUILDS;
		TRY(open_source(options, sources, i, &other));
		if (other != *subject)
			return failure(OSD_UNSUPPORTED, options->operands.items[i],
				       "is taken for %s, but %s for %s; give inputs of one kind",
				       subjects[other].words, options->operands.items[0],
				       subjects[*subject].words);
	}
	for (enum option_id id = 0; id < OPTION_COUNT; id++)
		if (has_option(options, id) && subjects[*subject].foreign_options & BIT(id))
			return failure(OSD_MALFORMED, option_name(id), "does not apply to %s",
				       subjects[*subject].words);
	return NULL;
}

static bool lists_rows(const struct options *options)
{
	return has_option(options, OPTION_BY) || has_option(options, OPTION_ROWS) ||
	       has_option(options, OPTION_OWNERS) || has_option(options, OPTION_ONLY);
}

static struct osd_error *load_sources(const struct options *options, struct sources *sources)
{
	struct load_options loading = loading_for(options);
	loading.opened = sources->inputs;
	if (lists_rows(options) && options->by <= BY_FUNCTION)
		loading.reading.traits = traits_for(options);
	TRY(load_operands(options, &loading, &sources->loaded));
	show_warnings(&sources->loaded);
	return NULL;
}

static void warn_of_gaps(const struct options *options, const struct attribution *source)
{
	const struct build *build = source->build;
	for (enum metric metric = METRIC_INSTRUCTIONS; metric <= METRIC_STACK; metric++) {
		size_t missing;
		if (build_metric(build, metric, &missing) == UNKNOWN || !missing ||
		    build->gaps.reasons[GAP_SYMBOLS])
			continue;
		AUTO(examples_free) struct examples examples = { 0 };
		FOR_EACH (row, &build->rows)
			if (metric_applies(row, metric) && row_metric(row, metric) == UNKNOWN)
				add_example(&examples, source, row, naming_for(options).raw);
		warn(build->path, "the total of %s leaves out %zu of the functions: %s",
		     metric == METRIC_STACK ? "stack" : "instructions", missing,
		     examples_text(&examples));
	}
}

static struct osd_error *compare_builds(const struct options *options, const struct loaded *loaded,
					struct comparison *comparison)
{
	const word_list *patterns = &options->values[OPTION_ONLY];
	if (lists_rows(options)) {
		progress("matching");
		TRY(compare_rows(comparison, loaded->attributions,
				 &(struct row_choice){ diffing_for(options), patterns->items,
						       patterns->count, options->rows }));
		// The total has a row in any case.
		if (comparison->tables.items->rows.count == 1)
			warn_of_no_match(options, "nothing");
		return NULL;
	}
	for (size_t i = 0; i < loaded->count; i++)
		warn_of_gaps(options, &loaded->attributions[i]);
	return compare_totals(comparison, loaded->builds);
}

static struct osd_error *gather_figures(const struct options *options, struct sources *sources,
					size_t index, enum subject subject)
{
	const struct input *input = &sources->inputs[index];
	struct figures *figures = &sources->figures[index];
	if (subject == SUBJECT_FUNCTION)
		return estimate_function(options, sources->paths[index],
					 &sources->loaded.attributions[index], figures);
	if (subject == SUBJECT_ASSEMBLY)
		return estimate_assembly(options, input->name, input_text(input), figures);
	size_t stray_line;
	TRY(read_perf_stat(input, figures, &stray_line));
	if (stray_line)
		warn(input->name, "lines that are not counts were passed over, from line %zu on",
		     stray_line);
	return NULL;
}

static struct osd_error *run_compare(const struct options *options, const struct report *report,
				     enum exit_status *status)
{
	(void)status;
	AUTO(sources_free) struct sources sources = { 0 };
	AUTO(comparison_free)
	struct comparison comparison = { .inputs = options->operands.items,
					 .input_count = options->operands.count };
	enum subject subject = SUBJECT_BUILDS;
	TRY(open_sources(options, &sources, &subject));
	if (subject <= SUBJECT_FUNCTION)
		TRY(load_sources(options, &sources));
	if (subject == SUBJECT_BUILDS) {
		TRY(compare_builds(options, &sources.loaded, &comparison));
		TRY(compare_memory_regions(&comparison, sources.loaded.builds));
	} else {
		for (size_t i = 0; i < sources.count; i++)
			TRY(input_confirm(&sources.inputs[i],
					  gather_figures(options, &sources, i, subject)));
		TRY(compare_figures(&comparison, sources.figures));
	}
	progress_end();
	AUTO(shown_names_free) struct shown_names names = { 0 };
	if (subject == SUBJECT_BUILDS && lists_rows(options))
		TRY(shorten_comparison(options, &comparison, &names));
	return write_comparison(&comparison, report);
}

const struct command compare_command = {
	"compare",
	"FILE...",
	1,
	SIZE_MAX,
	READING_OPTIONS | REPORT_OPTIONS | BIT(OPTION_NAMES) | REGION_OPTIONS | ROW_OPTIONS |
		RENAME_OPTIONS | MODEL_OPTIONS | BIT(OPTION_MCA),
	TABLE_STYLES | BIT(STYLE_TABLE),
	.run = run_compare,
	.purpose = "many builds side by side",
	.example = "a.O2 a.O3 a.Os",
};
