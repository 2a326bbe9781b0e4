// What each processor's supplement to the ELF ABI (its psABI) adds. What holds in any file format
// is in its struct processor.
#pragma once

#include "isa/processors.h"

// In the psABIs' notation: S is the symbol's address, A the addend, P the field's own address and
// GOT that of the global offset table.
enum relocation_kind {
	RELOCATE_SET,	   // S + A
	RELOCATE_RELATIVE, // S + A - P
	RELOCATE_FROM_END, // the same, for x86, where A makes up for the field's own width
	RELOCATE_LITERAL,  // the same, for AMDGPU, where A makes up for the opcode before the field
	RELOCATE_FROM_TABLE, // S + A - GOT
	RELOCATE_ADD,	     // the field plus S + A
	RELOCATE_SUBTRACT,   // the field less S + A
	RELOCATE_SLOT, // the place of a GOT slot that holds S, where the instruction alone may not
		       // tell
	RELOCATE_RESOLVED, // whatever the function at A returns
};

// The width of a field that holds a ULEB128 number.
enum {
	ULEB128_BITS = 7
};

// What a relocation means for references, where that is not just S + A.
enum relocation_use {
	USE_PLAIN,
	USE_SLOT,      // the field leads to a GOT slot for the symbol
	USE_HIGH_PART, // the symbol is the label of the instruction that has the real relocation
	USE_OFFSET,    // a dynamic one whose result is no address, but a thread-local's offset
	USE_COPY,      // a dynamic one that fills the program's copy of a library's variable
	USE_NONE,      // it refers to nothing
	USE_HINT,      // the same, and its field is right unless the linker shortens the code
};

// A relocation of a plain field. Those of instructions need no entry.
struct relocation_type {
	uint32_t number;
	enum relocation_kind kind;
	unsigned bits; // 0 ends a list
};

struct machine {
	// The files that it is for.
	uint16_t number;      // e_machine
	uint8_t address_bits; // 0 for either class
	uint8_t flags_field;  // where flags is a number, the bits of e_flags that hold it
	uint32_t flags;	      // that e_flags must have

	const struct processor *processor;
	const struct relocation_type *relocations; // NULL: an object's DWARF cannot be read

	uint32_t little_endian_code_flag; // in e_flags, of a big-endian file
	uint16_t other_common_index;	  // a section index that means the same as SHN_COMMON
	uint8_t second_set_flag;  // in st_other; it means the same as the processor's mode bits
	bool has_mapping_symbols; // which tell code from data
	bool has_property_tables; // which do the same
	bool has_function_descriptors;	   // in .opd, if the file has that section
	bool has_several_relocation_types; // in one r_info
};

// A machine of which nothing is known gets a row that is all zero, with no processor.
const struct machine *find_machine(unsigned number, unsigned address_bits, uint32_t flags);
// Whether DWARF can be read with relocations of this type left undone.
bool is_needless_relocation(const struct machine *machine, uint32_t number);
enum relocation_use relocation_use(const struct machine *machine, uint32_t number);
// NULL unless the type is in the machine's list.
const struct relocation_type *find_relocation(const struct machine *machine, uint32_t number);
