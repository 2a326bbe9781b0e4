// Works out the traits of an image's rows, once those are measured.
#pragma once

#include "image/image.h"

// The query's rows are indices into the image's draft. One thread may call this at a time.
struct osd_error *image_answer(struct image *image, const struct trait_query *query);
// Gives the image's unit the traits of all its rows.
struct osd_error *image_add_traits(struct image *image);
// Gives back the memory of the ranges and links, which image_answer lists again if it needs them.
void image_forget_addresses(struct image *image);
