#include "gpu_exercise.h"
#include "read/gpu/containers.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	struct input input = fuzz_input(bytes, size);
	return is_gpu_container(&input) ? exercise_gpu(&gpu_binary_format, bytes, size) : 0;
}
