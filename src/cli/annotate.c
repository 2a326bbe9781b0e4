#include "cli/command.h"

static struct osd_error *run_annotate(const struct options *options, const struct report *report,
				      enum exit_status *status)
{
	(void)options, (void)report, (void)status;
	return failure(OSD_UNSUPPORTED, NULL, "annotate is not built yet");
}

const struct command annotate_command = { "annotate",	  "FILE...",	1,	     SIZE_MAX,
					  REPORT_OPTIONS, TABLE_STYLES, run_annotate };
