// A linker puts a veneer, or thunk, where a call cannot reach its target, or must change the
// instruction set. Those have no rows.
#pragma once

#include "image/image.h"

// Fills the image's veneers, and claims each one's bytes for the function that it leads to. The
// image's ranges must be listed.
struct osd_error *image_find_veneers(struct image *image);
// Gives back the memory of the other symbols, for an image that is kept only for its traits.
void image_keep_only_veneer_symbols(struct image *image);
