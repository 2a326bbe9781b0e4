// What the OpenMP runtimes' names and strings tell about a construct.
#pragma once

#include "base/span.h"

// For an entry point of libgomp or libomp that is handed a region: the region's role, such as
// "omp-task". NULL for any other name.
const char *role_started_by(const char *function);

// The parts of Clang's ";FILE;FUNCTION;LINE;COLUMN;;".
struct omp_location {
	struct span file, function;
	uint32_t line;
};

// False for any other text, and for the placeholder of a build without line information.
bool parse_omp_location(struct span text, struct omp_location *location);
