// A cubin's line table, which usually comes with no other debug information.
#pragma once

#include "read/gpu/cubin_info.h"

// Gives functions their first lines, and counts their spill instructions by line.
struct osd_error *cubin_read_lines(struct image *image, const address_list *spills);
