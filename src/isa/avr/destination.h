// Where jumps, calls and the entries of switch tables lead, in an object or a linked file.
#pragma once

#include "isa/avr/operation.h"

// The address that a direct branch, jump or call reaches; AVR_NOWHERE if it is in another object.
uint64_t avr_destination(const struct code_section *section, const struct avr_operation *operation);
// The name of the function whose start it reaches, or "".
const char *avr_callee_name(const struct code_section *section,
			    const struct avr_operation *operation);
// Finds the bytes from an address to the end of their section. In an object, a relocation at the
// offset gives the address. If that is in another section, home describes it.
bool avr_code_at(const struct code_section *section, size_t offset, uint64_t address,
		 struct code_section *home, struct code *code);

struct avr_table {
	struct code_section section;
	size_t offset,
		size;	  // of the entries, up to the end of the section; 0 if they were not found
	bool holds_jumps; // each is an rjmp, and not the address of a word
};

// Where an entry leads, or AVR_NOWHERE.
uint64_t avr_case(const struct avr_core *core, const struct avr_table *table, size_t index);
