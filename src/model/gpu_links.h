// How the logs, machine code and PTX of one GPU build bear on each other.
#pragma once

#include "model/build.h"

enum gpu_source {
	SOURCE_LOG,
	SOURCE_MACHINE_CODE,
	SOURCE_PTX,
	SOURCE_HOST
};

// What the code adds to one row, beyond its origin.
struct gpu_link {
	uint64_t spill_instructions; // UNKNOWN without a cubin that agrees with the row's figures
	const char *kernel;   // for a function of which each kernel has its own copy; else NULL
	bool is_contradicted; // the machine code has this function, but with other figures
	bool is_in_code;
};

struct gpu_join {
	enum gpu_source *sources; // by unit
	enum gpu_source subject;  // of the rows that are to be reported
	struct gpu_link *links;	  // by row
};
