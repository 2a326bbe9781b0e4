// The edges from an image's data. Its links must be loaded and its ranges listed.
#pragma once

#include "image/image.h"

// Adds the pointers in the rows that were asked for, and all that lead to an outlined row.
struct osd_error *image_find_pointers(const struct image *image, edge_list *pointers);
// Adds all the pointers in a piece.
struct osd_error *image_find_pointers_in(const struct image *image, const struct image_piece *piece,
					 edge_list *pointers);
// Adds the pointers among the first few words at an address: enough for a small record that is
// passed by reference.
struct osd_error *image_find_record_pointers(const struct image *image, uint64_t address,
					     edge_list *pointers);
// Puts pointers in the order of their sites, and drops those that were found twice.
void sort_pointers(edge_list *pointers);
