// Takes x86 instructions apart: how long each is, and what its fields hold.
#pragma once

#include "isa/x86/encoding.h"

// The tables of opcodes, numbered as VEX, EVEX and XOP prefixes number them.
enum x86_map {
	MAP_PRIMARY,
	MAP_0F,
	MAP_0F38,
	MAP_0F3A,
	MAP_PROMOTED, // APX's EVEX forms of the integer instructions
	MAP_XOP_8 = 8,
	MAP_XOP_A = 10,
};

// A set of the prefixes that matter here. The low four bits are those of a REX byte.
enum x86_prefix {
	REX_B = 1,
	REX_X = 2,
	REX_R = 4,
	REX_W = 8,
	REX_BITS = 15,
	PREFIX_OPERAND_SIZE = 16,
	PREFIX_ADDRESS_SIZE = 32,
	PREFIX_REPEAT = 64,  // F2 or F3
	PREFIX_VECTOR = 128, // VEX, EVEX or XOP
	// APX adds a fifth bit to each register's number.
	REX_B4 = 256,
	REX_X4 = 512,
	REX_R4 = 1024,
	PREFIX_REX2 = 2048,
	// An EVEX prefix on an instruction that does to its registers what it would do without.
	PREFIX_PROMOTION = 4096,
};

// What follows an opcode. The values are letters so that the maps can be laid out as text. The
// capitals are the forms with a ModRM byte.
enum x86_form {
	FORM_BARE = '.',
	FORM_PREFIX = 'p', // no opcode yet
	FORM_ESCAPE = '>', // the next byte is an opcode in another map
	FORM_BYTE = 'b',
	FORM_WORD = 'w',
	FORM_SIZED = 'z',    // 2 or 4 bytes, by the operand size
	FORM_FULL = 'v',     // 2, 4 or 8 bytes, by the operand size
	FORM_ADDRESS = 'a',  // an absolute address
	FORM_ENTER = 'e',    // a word and a byte
	FORM_FAR = 'f',	     // an offset and a segment
	FORM_REGISTER = 'r', // a ModRM byte that names a register whatever its mode
	FORM_MODRM = 'M',
	FORM_MODRM_BYTE = 'B',
	FORM_MODRM_SIZED = 'Z',
	FORM_MODRM_LONG = 'L',
	FORM_TEST_BYTE = 'S',  // ModRM, and a byte only for test
	FORM_TEST_SIZED = 'T', // ModRM, and 2 or 4 bytes only for test
	FORM_BIT_FIELD = 'X',  // ModRM, and two bytes only for extrq and insertq
};

struct x86_instruction {
	size_t length; // the immediate comes last, and the displacement just before it
	int64_t displacement, immediate;
	uint8_t displacement_size, immediate_size;
	uint16_t prefixes;
	uint8_t map, opcode;
	bool has_memory;
	uint8_t reg;   // ModRM's register, whose low three bits may extend the opcode instead
	uint8_t rm;    // ModRM's other register, if it is not memory
	uint8_t base;  // of the memory operand
	uint8_t index; // of the memory operand
	// Where one of APX's three-operand forms puts its result, if that is not its first operand.
	uint8_t new_destination;
	uint8_t paired; // the other register of push2 or pop2, apart from rm
};

enum x86_form x86_form(unsigned map, uint8_t opcode, unsigned prefixes, bool is_64);
// The prefixes in force after one more. REX counts only right before the opcode.
unsigned x86_add_prefix(unsigned prefixes, uint8_t byte);
// For the forms of test, the size that it has when it is test.
unsigned x86_immediate_size(enum x86_form form, unsigned prefixes, bool is_64);
// The prefixes that a REX2 prefix's payload stands for.
unsigned x86_rex2_prefixes(uint8_t payload);
// The prefixes that an EVEX prefix's second payload byte stands for.
unsigned x86_evex_prefixes(uint8_t payload);

static inline bool x86_has_modrm(enum x86_form form)
{
	return form >= 'A' && form <= 'Z';
}

static inline bool x86_is_test_form(enum x86_form form)
{
	return form == FORM_TEST_BYTE || form == FORM_TEST_SIZED;
}

// With REX.B the same opcode is an exchange with r8, and with F3 it is pause.
static inline bool x86_is_nop(unsigned map, uint8_t opcode, unsigned prefixes)
{
	if (map == MAP_PRIMARY)
		return opcode == OP_NOP &&
		       !(prefixes & (REX_B | REX_B4 | PREFIX_REPEAT | PREFIX_VECTOR));
	return map == MAP_0F && OP_0F_MAP + opcode == OP_LONG_NOP && !(prefixes & PREFIX_VECTOR);
}

// OP_NONE for an instruction with a vector prefix, or in a map after 0F, unless it is only
// promoted.
static inline enum x86_opcode x86_plain_opcode(const struct x86_instruction *in)
{
	if (in->prefixes & PREFIX_VECTOR || in->map > MAP_0F)
		return in->prefixes & PREFIX_PROMOTION ? in->opcode : OP_NONE;
	return in->map * OP_0F_MAP + in->opcode;
}

// For a jump or call whose immediate is a distance, one opcode whatever the size of that distance.
// Otherwise OP_NONE.
static inline enum x86_opcode x86_relative_opcode(enum x86_opcode opcode)
{
	switch (opcode) {
	case OP_BRANCH ... OP_BRANCH_LAST:
		return opcode - OP_BRANCH + OP_SHORT_BRANCH;
	case OP_SHORT_JUMP:
		return OP_JUMP;
	case OP_SHORT_BRANCH ... OP_SHORT_BRANCH_LAST:
	case OP_LOOPNE ... OP_JCXZ:
	case OP_CALL:
	case OP_JUMP:
		return opcode;
	default:
		return OP_NONE;
	}
}

// Which instruction of its group an opcode such as OP_ARITHMETIC is.
static inline unsigned x86_group_member(const struct x86_instruction *in)
{
	return low_three_bits(in->reg);
}

// APX's push2 pushes two registers at once.
static inline bool x86_is_push2(const struct x86_instruction *in)
{
	return in->paired != X86_NO_REGISTER && in->opcode == OP_GROUP_5;
}

// APX's jump to the address in its immediate.
static inline bool x86_is_jmpabs(const struct x86_instruction *in)
{
	return in->prefixes & PREFIX_REX2 && x86_plain_opcode(in) == OP_JMPABS;
}

// A register's number, from its low bits and the prefixes. bit is REX_B, REX_X or REX_R.
static inline uint8_t x86_register_number(unsigned low_bits, unsigned prefixes, enum x86_prefix bit)
{
	unsigned fifth_bit = bit * (REX_B4 / REX_B);
	return (uint8_t)(low_bits | (prefixes & bit ? X86_R8 : 0) |
			 (prefixes & fifth_bit ? X86_R16 : 0));
}

// The register in the low bits of an opcode such as push.
static inline unsigned x86_opcode_register(const struct x86_instruction *in)
{
	return x86_register_number(low_three_bits(in->opcode), in->prefixes, REX_B);
}

// add, sub, cmp and mov have an opcode for each direction between ModRM's two operands.
struct x86_operands {
	enum x86_opcode opcode; // the one whose destination is RM, whichever was used
	unsigned to, from;	// X86_NO_REGISTER for memory
};

static inline struct x86_operands x86_operands(const struct x86_instruction *in)
{
	const int direction_bit = OP_MOV_TO_REG - OP_MOV_TO_RM;
	enum x86_opcode opcode = x86_plain_opcode(in);
	if (opcode & direction_bit)
		return (struct x86_operands){ opcode - direction_bit, in->reg, in->rm };
	return (struct x86_operands){ opcode, in->rm, in->reg };
}

// Whether it adds a constant of four bytes to a register other than the stack pointer.
static inline bool x86_adds_wide_constant(const struct x86_instruction *in)
{
	enum x86_opcode opcode = x86_plain_opcode(in);
	if (opcode != OP_ARITHMETIC)
		return opcode == OP_ADD_CONSTANT_TO_AX;
	return in->reg == ARITHMETIC_ADD && !in->has_memory && in->rm != X86_SP;
}

// False if the instruction does not end within size bytes. An undefined opcode gets some length.
bool x86_decode(const uint8_t *bytes, size_t size, bool is_64, struct x86_instruction *instruction);

// x86_decode for an instruction that must stop by end. It is quicker with more that may be read.
static inline bool x86_decode_within(const uint8_t *bytes, const uint8_t *end,
				     const uint8_t *readable_end, bool is_64,
				     struct x86_instruction *instruction)
{
	const size_t enough_more = 64; // or else a run of prefixes would be read to its end
	if (bytes >= end)
		return false;
	size_t size = (size_t)(end - bytes),
	       room = MIN((size_t)(readable_end - bytes), size + enough_more);
	return x86_decode(bytes, room, is_64, instruction) && instruction->length <= size;
}
