#include "read/remarks/remarks.h"

static bool is_remarks(const struct input *input)
{
	return input_starts_with(input, "RMRK", 4);
}

struct osd_error *read_remarks(const struct input *input, const struct read_options *options,
			       struct build *build)
{
	(void)options, (void)build;
	return failure(OSD_UNSUPPORTED, input->name, "remarks are not read yet");
}

const struct format remarks_format = { FAMILY_REMARKS, is_remarks, read_remarks };
