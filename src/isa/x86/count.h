// The fast way to count x86-64 instructions: an automaton that takes one byte at a step.
#pragma once

#include "isa/x86/frame.h"

struct x86_tally {
	uint64_t instructions; // less no-ops
	bool lowers_stack; // some instruction may push, or take a constant from the stack pointer
	struct x86_suspicions suspicions;
	uint8_t sketch; // see struct code_figures
};

typedef void x86_tally_sink(void *context, size_t index, struct x86_tally tally);

// Hands sink the tally of each functions[index], in no fixed order. Every byte is taken for code.
void x86_count(const struct code *functions, size_t count, x86_tally_sink *sink, void *context);
