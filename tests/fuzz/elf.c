#include "exercise.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	return exercise(&elf_format, bytes, size);
}
