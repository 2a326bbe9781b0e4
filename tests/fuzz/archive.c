#include "exercise.h"

// A thin archive would open whatever files the fuzzer names.
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	return size > 2 && bytes[2] == 't' ? 0 : exercise(&archive_format, bytes, size);
}
