// The owner of each address of an image.
#pragma once

#include "image/image.h"

// Fills the image's ranges, once its rows are made.
struct osd_error *image_list_ranges(struct image *image);
// The range that holds an address, or NULL.
const struct range *image_range_at(const struct image *image, uint64_t address);
// A quick test for loops over all the words of a file, most of which are no address.
static inline bool is_within_bounds(struct range_bounds bounds, uint64_t address)
{
	return address - bounds.first <= bounds.span && address - bounds.gap >= bounds.gap_size;
}

// The first range that starts after an address, or NULL.
const struct range *image_range_after(const struct image *image, uint64_t address);
// Copies the ranges to the draft, with those of the rows that are in no section.
struct osd_error *image_keep_ranges(const struct image *image);
// Makes kind_of_row quick, which pays if all rows are to be asked about.
struct osd_error *image_list_row_kinds(struct image *image);
