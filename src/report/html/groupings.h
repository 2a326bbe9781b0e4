// The groups that a page's rows fall into.
#pragma once

#include "report/html/writer.h"

// Puts the keys "opensBy" and "groupings".
struct osd_error *put_groupings(struct page_writer *writer);
