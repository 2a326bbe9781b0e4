#include "gpu_exercise.h"
#include "read/gpu/ptx.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	struct input input = fuzz_input(bytes, size);
	return !is_ptx(&input) ? exercise_gpu(&gpu_text_format, bytes, size) : 0;
}
