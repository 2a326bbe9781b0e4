// Assembly may keep a few instructions outside every symbol, such as a quick way out just before a
// function's start. They count as those of the function that leads to them.
#pragma once

#include "image/image.h"

// Finds the code from an address up to the next symbol. False unless it is such a stretch. The
// image's ranges must be listed. Its section is described in home.
bool find_nameless_code(const struct image *image, uint64_t address, enum code_kind kind,
			struct code_section *home, struct code *code);
// avr-libc's floating-point functions count that code in their size, which therefore reaches into
// whatever follows them. This takes it out. To be called before the rows are made.
struct osd_error *image_correct_sizes(struct image *image);
