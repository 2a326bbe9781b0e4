#include "read/gpu/embedded.h"

#include "read/formats.h"

struct osd_error *read_embedded_gpu_code(struct elf_file *host)
{
	return failure(OSD_UNSUPPORTED, host->image.input->name, "GPU code is not read yet");
}

static bool never(const struct input *input)
{
	(void)input;
	return false;
}

const struct format gpu_binary_format = { FAMILY_BINARY, never, NULL };
const struct format gpu_text_format = { FAMILY_GPU_TEXT, never, NULL };
