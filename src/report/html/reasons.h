// What a page has of "explain" and of "why"; reasons.js describes it.
#pragma once

#include "report/html/writer.h"

// Puts the key "reasons", which is null where the inputs have no bytes.
struct osd_error *put_reasons(struct page_writer *writer);
