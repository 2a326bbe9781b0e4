// Which rows of a page stand under another: a function's parts, and what a symbol alone needs.
#pragma once

#include "report/html/writer.h"

// Puts the key "owners".
struct osd_error *put_owners(struct page_writer *writer);
