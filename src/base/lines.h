// The lines of a text in memory, without their LF or CRLF and without a byte order mark.
#pragma once

#include "base/span.h"

struct lines {
	struct span rest;
	size_t number; // of the line last given, from 1
};

struct lines lines_of(const void *bytes, size_t size);
bool lines_next(struct lines *lines, struct span *line);
