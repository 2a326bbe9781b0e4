#include "cli/command.h"

static struct osd_error *run_spills(const struct options *options, const struct report *report,
				    enum exit_status *status)
{
	(void)options, (void)report, (void)status;
	return failure(OSD_UNSUPPORTED, NULL, "spills is not built yet");
}

const struct command spills_command = { "spills",	"FILE...",    1,	 SIZE_MAX,
					REPORT_OPTIONS, TABLE_STYLES, run_spills };
