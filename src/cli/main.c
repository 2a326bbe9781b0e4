#include <jansson.h>
#include <unistd.h>

#include "base/crew.h"
#include "cli/command.h"
#include "cli/endings.h"
#include "cli/heap.h"
#include "cli/help.h"
#include "cli/messages.h"
#include "cli/output.h"
#include "cli/watch.h"

static const struct command *const commands[] = {
	&diff_command,	   &explain_command, &why_command,	&stack_command,
	&size_command,	   &gate_command,    &snapshot_command, &spills_command,
	&annotate_command, &compare_command, &waste_command,
};

static bool are_two_inputs(const word_list *operands)
{
	return operands->count == 2 && access(operands->items[0], F_OK) == 0 &&
	       (strcmp(operands->items[1], "-") == 0 || access(operands->items[1], F_OK) == 0);
}

// Takes the command's name, if any, off the operands.
static const struct command *choose_command(word_list *operands)
{
	for (size_t i = 0; operands->count && i < COUNT_OF(commands); i++) {
		// llvm-remarkutil's name for the diff is taken too.
		const char *word =
			strcmp(operands->items[0], "size-diff") == 0 ? "diff" : operands->items[0];
		if (strcmp(word, commands[i]->name) == 0) {
			if (commands[i]->yields_to_files && are_two_inputs(operands))
				break;
			memmove(operands->items, operands->items + 1,
				--operands->count * sizeof(*operands->items));
			return commands[i];
		}
	}
	return &diff_command;
}

static struct osd_error *check_usage(const struct command *command, const struct options *options)
{
	for (enum option_id id = 0; id < OPTION_COUNT; id++)
		if (has_option(options, id) && !(command->options & BIT(id)))
			return failure(OSD_MALFORMED, option_name(id), "is not an option of %s",
				       command->name);
	if (!(command->styles & BIT(options->style_word)))
		return failure(OSD_MALFORMED, "--report-style", "%s has no %s report",
			       command->name, style_words[options->style_word]);
	if (options->has_short_names && options->style != STYLE_HUMAN &&
	    options->style != STYLE_MARKDOWN)
		return failure(OSD_MALFORMED, option_name(OPTION_NAMES),
			       "names are always whole in %s", style_words[options->style]);
	size_t count = options->operands.count;
	if (count < command->fewest_operands || count > command->most_operands)
		return failure(OSD_MALFORMED, NULL,
			       "usage: objsizediff %s %s (%zu given); try objsizediff --help",
			       command->name, command->operands, count);
	return NULL;
}

static struct osd_error *run(int argc, char **argv, enum exit_status *status)
{
	AUTO(options_free) struct options options = { 0 };
	AUTO(output_close)
	struct output output = { .report.out = stdout, .name = "standard output" };
	TRY(reserve_standard_streams());
	TRY(parse_options(argc, argv, &options));
	size_t word_count = options.operands.count;
	const struct command *command = choose_command(&options.operands);
	if (has_option(&options, OPTION_HELP) || has_option(&options, OPTION_VERSION)) {
		bool names_command = options.operands.count < word_count;
		if (!has_option(&options, OPTION_HELP))
			puts(PACKAGE_STRING);
		else if (names_command)
			print_command_help(command);
		else
			print_overview(commands, COUNT_OF(commands));
		return output_commit(&output);
	}
	TRY(check_usage(command, &options));
	TRY(watch_named_files(&options));
	TRY(output_open(&options, &output));
	output.report.warnings = kept_warnings();
	AUTO(crew_close) struct crew crew = { 0 };
	crew_open(&crew, options.threads);
	TRY(command->run(&options, &output.report, status));
	return output_commit(&output);
}

int main(int argc, char **argv)
{
	prepare_endings();
	json_object_seed(0);
	prepare_heap();
	enum exit_status status = STATUS_DONE;
	struct osd_error *error = run(argc, argv, &status);
	progress_end();
	expect_exit();
	if (!error)
		return (int)status;
	show_error(error);
	error_free(error);
	return STATUS_TROUBLE;
}
