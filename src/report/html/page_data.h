// The JSON that the page's script reads; model.js describes it.
#pragma once

#include <stdio.h>

#include "diff/diff.h"

// Takes what write_html does. The text has no "<", so it cannot end the element that holds it.
struct osd_error *write_page_data(const struct diff *diff, enum grouping by, FILE *out);
