// Stands in for libFuzzer: gives a target each file that is named, whole and cut short.
#include <stdio.h>

#include "read/input.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int main(int argc, char **argv)
{
	const size_t cuts = 8;
	for (int i = 1; i < argc; i++) {
		AUTO(input_close) struct input input = { 0 };
		if (input_open(argv[i], &input))
			return 2;
		for (size_t cut = 1; cut <= cuts; cut++) {
			// A copy of the exact size lets a sanitizer see a read past the end.
			size_t size = input.size * cut / cuts;
			AUTO_FREE uint8_t *copy = new_array(size, 1);
			LLVMFuzzerTestOneInput(memcpy(copy, input.bytes, size), size);
		}
	}
	printf("%d replayed\n", argc - 1);
	return 0;
}
