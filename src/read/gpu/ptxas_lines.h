// The lines of ptxas -v and nvlink -v, each read by itself. One run of ptxas prints this:
//
//   ptxas info    : 272 bytes gmem                                           LINE_RUN
//   ptxas info    : Compiling entry function 'NAME' for 'sm_75'              LINE_ENTRY
//   ptxas info    : Function properties for NAME                             LINE_NAME
//       200 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads     LINE_FRAME
//   ptxas info    : Used 24 registers, 372 bytes cmem[0]                     LINE_USAGE
//
// All but the first repeat for each function, though only a kernel has an entry and a usage. nvlink
// prints a name and a usage for each kernel.
#pragma once

#include "model/draft.h"
#include "read/input.h"

enum ptxas_line_kind {
	LINE_RUN,
	LINE_ENTRY,
	LINE_NAME,
	LINE_FRAME,
	LINE_USAGE,
	LINE_WARNING
};

enum logged_figure {
	LOGGED_STACK,
	LOGGED_STORES,
	LOGGED_LOADS,
	LOGGED_REGISTERS,
	LOGGED_SHARED,
	LOGGED_WHOLE_STACK, // a kernel's, with its callees; 0 if its usage does not state that
	LOGGED_FIGURES
};

struct ptxas_line {
	enum ptxas_line_kind kind;
	const char *symbol, *processor;	  // in the draft's arena; either may be NULL
	uint64_t figures[LOGGED_FIGURES]; // each may be UNKNOWN
	// Lines that differ in this cannot be of one run: their jobs, tools or targets differ.
	uint64_t stream;
	uint32_t piece; // how many marks such as "[...]" have said that lines were left out
	bool is_from_linker, is_kernel, has_dynamic_stack;
	// These are for the later steps to set.
	bool is_report;	    // it stands for a function, and has been given that one's figures
	bool is_in_doubt;   // another report on the same kernel could be for this processor
	bool lacks_figures; // some could not be told from those of another report
	bool is_linked;	    // it has nvlink's figures
	uint64_t own_frame; // if so, the stack that ptxas gave it
};

typedef VECTOR(struct ptxas_line) ptxas_line_list;

// Either may be NULL.
static inline bool is_same_processor(const char *a, const char *b)
{
	return a && b ? strcmp(a, b) == 0 : a == b;
}

// Fills an empty list with those lines of the input that matter, in order.
struct osd_error *read_ptxas_lines(const struct input *input, struct draft *draft,
				   ptxas_line_list *lines);
