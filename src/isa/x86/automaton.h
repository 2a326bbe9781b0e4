// The table of the automaton in count.c. make_automaton.c writes it when the project is built.
#pragma once

#include <stdint.h>

// A lane's progress is one word: the row of its state in the table, five counters above it, and at
// the top the sketch, which is a sum that wraps round. The table holds what to add to that word.
enum {
	ROW_SIZE = 256, // an entry for each byte
	ROW_MASK = 0xffff,
	COUNTER_BITS = 8,
};
#define COUNTED (UINT64_C(1) << 16)
#define LOWERS_STACK (COUNTED << COUNTER_BITS)
#define SETS_STACK (LOWERS_STACK << COUNTER_BITS)
#define REPLACES_STACK (SETS_STACK << COUNTER_BITS)
#define REALIGNS_STACK (REPLACES_STACK << COUNTER_BITS)
#define SKETCH (REALIGNS_STACK << COUNTER_BITS)

// The first row is that of the start of an instruction.
extern const uint64_t x86_automaton[];
