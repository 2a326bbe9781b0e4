// Splits a function at its section's marks into runs of one kind of code, and leaves out the data.
#pragma once

#include "isa/isa.h"

struct runs {
	struct code rest;
	size_t next_mark;
};

struct runs runs_of(const struct code *function);
// False when no code is left.
bool next_run(struct runs *runs, struct code *run);
