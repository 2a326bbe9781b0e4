// Code bytes in, figures out. A processor is one const struct isa.
//
// Everything here may be called from many threads at once, accepts any bytes at all, and takes
// time in proportion to the size of the code.
#pragma once

#include "base/common.h"

enum code_kind {
	CODE_NORMAL, // the processor's main instruction set; on Arm, A32
	CODE_THUMB,
	CODE_DATA, // a literal pool or a jump table
};

// From this offset in the section up to the next mark, bytes are of this kind.
struct code_mark {
	uint64_t offset;
	enum code_kind kind;
};

struct code;
struct wasm_facts;

// What a relocation makes of a field.
enum code_link {
	CODE_NOT_LINKED,
	CODE_LINKED,		 // it gets the target, or a part of it
	CODE_LINKED_BY_DISTANCE, // it gets the distance from itself to the target
	CODE_LINKED_ELSEWHERE,	 // it leads out of the file, or through the GOT
};

// What a word of a literal pool, or of a table, will hold once the file is loaded.
struct code_word {
	uint64_t value;
	enum {
		WORD_UNKNOWN,
		WORD_IMPORT, // an address outside the file
		WORD_NUMBER,
		WORD_LIKE_ADDRESS, // nothing but its value says that it is one
		WORD_ADDRESS,
	} kind;
};

static inline bool word_has_value(struct code_word word)
{
	return word.kind >= WORD_NUMBER;
}

static inline bool word_may_be_address(struct code_word word)
{
	return word.kind >= WORD_LIKE_ADDRESS;
}

// The section that holds a function, and what the file tells about it.
struct code_section {
	const uint8_t *bytes;
	size_t size;
	uint64_t address;		       // of bytes[0]
	bool big_endian_code, big_endian_data; // these differ on AArch64 and on Arm's BE8
	bool is_linked;		       // so the linker may have turned instructions into no-ops
	bool is_windows;	       // follows Microsoft's calling convention and stack probes
	const struct code_mark *marks; // from mapping symbols, by rising offset; often none
	size_t mark_count;
	uint64_t global_offset_table; // the address that i386's PIC register holds, or 0
	bool holds_stubs;	 // it is a PLT, which i386 code enters with that address in ebx
	uint64_t global_pointer; // RISC-V's gp, the symbol __global_pointer$, or 0

	// Any of the next four functions may be NULL. Their offsets are in this section.

	// The name of the function that the call at this offset reaches, or NULL. target is the
	// address in the instruction, which means nothing before linking.
	const char *(*callee_name)(const struct code_section *, uint64_t offset, uint64_t target);
	// Finds where that same function's code starts, or gives false; it may run on to the end of
	// its section, which is described in home. An object needs it where the machine outliner
	// has moved a prologue.
	bool (*callee_code)(const struct code_section *, uint64_t offset, uint64_t target,
			    struct code_section *home, struct code *callee);
	// Whether a relocation applies at exactly this offset, so that the field there holds no
	// real address or constant yet. A linked file needs none.
	bool (*is_relocated)(const struct code_section *, uint64_t offset);
	// What the relocation at this offset adds to a symbol of another object.
	int32_t (*link_addend)(const struct code_section *, uint64_t offset);
	// These two are NULL unless the processor has literal pools, which may be in any section.
	// The first gives whether a relocation applies at this offset, and where it leads: to 0 if
	// that is outside the file.
	bool (*find_link)(const struct code_section *, uint64_t offset, uint64_t *target);
	struct code_word (*read_word)(const struct code_section *, uint64_t address);
	const void *context; // for those six

	// For the references of an object's function; otherwise NULL. A decoder that takes a
	// relocation with a target reports what comes of that, and nobody else does.
	enum code_link (*take_link)(void *context, uint64_t offset, uint64_t *target);
	bool (*peek_link)(void *context, uint64_t offset, uint64_t *target);
	void *link_context;

	// The addresses of a file linked to a fixed place; a constant among them is taken for an
	// address. Both are 0 for an object or a position-independent file.
	uint64_t image_start, image_end;
	uint64_t data_start;	  // with separate address spaces, that of the first variable, or 0
	bool has_unmarked_tables; // x86-64 jump tables may follow their function, as in Mach-O
	// GCC and LLVM state different sizes for a realigned x86 frame, and for an Arm frame that
	// holds register arguments. False gives LLVM's.
	bool is_from_gcc;
	const struct wasm_facts *wasm; // what the indices in WebAssembly code stand for
};

// One function. It lies inside its section.
struct code {
	const struct code_section *section;
	size_t offset, size;
	enum code_kind kind; // at its start, where no mark says otherwise
};

struct code_figures {
	uint64_t instructions; // less no-ops and data; UINT64_MAX if the code is not understood
	uint64_t frame;	       // bytes that the prologue takes, in LLVM's convention
	bool has_frame;	       // false: the frame could not be read, and is unknown
	bool dynamic_frame;    // the function takes more at run time, as alloca does
	bool switches_stack;   // it sets the stack pointer anew, and frame is what it takes before
			       // that
	// Functions that differ in this differ in their fingerprints. A decoder that cannot have it
	// for nothing leaves it 0.
	uint8_t sketch;
};

enum reference_kind {
	REFERENCE_CALL,	   // a direct call
	REFERENCE_JUMP,	   // a direct branch, conditional or not, that leaves the function
	REFERENCE_ADDRESS, // any other address that is formed or loaded from
	// These go through a register or memory. Their target is the slot that holds the
	// destination, if the instruction names one or is the jump of a PLT entry; otherwise 0.
	REFERENCE_INDIRECT_CALL,
	REFERENCE_INDIRECT_JUMP, // a tail call, or a switch whose cases are in the function
	REFERENCE_RUN_ON, // the last instruction goes on to the target, which is the function's end
};

// The memories of a processor on which each counts from 0.
enum address_space {
	SPACE_DATA = 1,
	SPACE_FLASH = 2, // counted in bytes
	SPACE_CODE = 4,	 // the same memory, counted as the program counter does
	SPACE_EEPROM = 8,
};

struct code_reference {
	// Of the instruction, in the section. For an address built in two steps it is that of the
	// step which completes it. For a RISC-V call or jump in two steps it is that of the first.
	uint64_t offset;
	uint64_t target; // means nothing if a relocation applies within length bytes of offset
	enum reference_kind kind;
	uint8_t length;

	// The rest are for a REFERENCE_ADDRESS.
	uint8_t width;	      // the bytes that are loaded or stored exactly at the target, or 0
	bool is_number;	      // nothing but its value says that it is an address
	bool is_indexed;      // an unknown amount is added to it
	bool is_bound;	      // it is only compared or subtracted, as the end of a loop is
	bool holds_distances; // it is a table whose entries of 32 bits are added to it
	uint64_t base;	      // an address in a register that it is counted from, or 0
	// If this has any enum address_space, target counts from the start of one of those. It has
	// only one unless is_number.
	uint8_t spaces;

	// For any kind: the word of a literal pool that holds the target, or 0. A relocation of
	// that word tells where it leads. With none, an address's target of 0 stands for a mere
	// number.
	uint64_t literal;
};

typedef void reference_sink(void *context, const struct code_reference *reference);

// A copy of a function, from which its addresses are taken out.
struct blanked_code {
	uint8_t *bytes;
	uint64_t hash; // of whatever else had to be zeroed along with them
	reference_sink *sink;
	void *context;
};

struct stack_host;
struct stack_steps;
struct stack_summary;
struct stack_exit_list;

struct isa {
	// Fills figures[i] for each functions[i]. It takes many so that it can interleave them.
	void (*measure)(const struct isa *, const struct code *functions, size_t count,
			struct code_figures *figures);
	// A hash of a function's operations, registers and constants that leaves out addresses and
	// no-ops, and so stays the same when the function or anything it refers to moves. Snapshots
	// hold these values. May be NULL.
	uint64_t (*fingerprint)(const struct isa *, const struct code *function);
	// Reports a function's calls, jumps and addresses, in the order of its code. An address may
	// be false, such as a constant that happens to lie in the image. One that only serves to
	// reach others is left out. Also left out are returns, and direct jumps and calls that stay
	// inside the function, unless one is a call of its start or has a relocation. False if
	// memory ran out. May be NULL.
	bool (*references)(const struct isa *, const struct code *function, reference_sink *sink,
			   void *context);
	// Zeroes each field that depends on where the function or anything else lies, and reports
	// exactly where it leads, unless a relocation tells that. Unlike a fingerprint, the result
	// loses nothing. False if memory ran out. May be NULL.
	bool (*blank_addresses)(const struct isa *, const struct code *function,
				struct blanked_code *blanked);
	// Describes a function's instructions for isa/stack/. The caller frees the list, even on
	// failure. False if memory ran out. May be NULL.
	bool (*list_steps)(const struct isa *, const struct code *function,
			   const struct stack_host *host, struct stack_steps *steps);
	// In place of list_steps, for a machine with no registers: does what isa/stack/follow.h
	// would. May be NULL.
	bool (*follow_stack)(const struct code *function, struct stack_summary *summary,
			     struct stack_exit_list *exits);
	// The bytes at a function's start that debug information leaves out of it. May be NULL.
	size_t (*size_of_header)(const struct code *function);
	unsigned address_bits;
	const struct risc *risc; // for the functions above, where processors share them
};

enum {
	X86_TRAP = 0xcc, // int3, which x86 linkers pad code with
};

extern const struct isa isa_x86_64, isa_i386, isa_aarch64, isa_arm, isa_riscv32, isa_riscv64;
extern const struct isa isa_xtensa;
// For RV32 files that have the flag EF_RISCV_RVE.
extern const struct isa isa_riscv32e;
// For a generation that isa/gpu/amdgpu.h does not know. It has references, and its measure is NULL.
extern const struct isa isa_amdgpu;
// It needs the wasm of its code sections.
extern const struct isa isa_wasm;
