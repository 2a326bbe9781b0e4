#include "cli/html.h"

bool html_needs_source_files(const struct options *options)
{
	return options->by == BY_FILE;
}

struct osd_error *run_html_report(const struct options *options, struct build *old_build,
				  struct build *new_build, const struct report *report)
{
	(void)options, (void)old_build, (void)new_build, (void)report;
	return failure(OSD_UNSUPPORTED, NULL, "the HTML report is not built yet");
}
