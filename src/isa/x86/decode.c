#include "isa/x86/decode.h"

#include "base/cursor.h"

// The enum x86_form of each opcode, sixteen to a row, as in the manual's tables A-2, "One-byte
// Opcode Map", and A-3, "Two-byte Opcode Map".
// clang-format off
#define PRIMARY_MAP(row_4, row_8, row_9, row_d, row_e) \
	"MMMMbz..MMMMbz.>" \
	"MMMMbz..MMMMbz.." \
	"MMMMbzp.MMMMbzp." \
	"MMMMbzp.MMMMbzp." \
	row_4              \
	"................" \
	"..MMppppzZbB...." \
	"bbbbbbbbbbbbbbbb" \
	row_8              \
	row_9              \
	"aaaa....bz......" \
	"bbbbbbbbvvvvvvvv" \
	"BBw.MMBZe.w..b.." \
	row_d              \
	row_e              \
	"p.pp..ST......MM"

// The rows that 64-bit mode changes.
static const uint8_t primary_32[] = PRIMARY_MAP(
	"................",
	"BZBBMMMMMMMMMMMM",
	"..........f.....",
	"MMMMbb..MMMMMMMM",
	"bbbbbbbbzzfb....");
static const uint8_t primary_64[] = PRIMARY_MAP(
	"pppppppppppppppp",
	"BZ.BMMMMMMMMMMMM",
	"................",
	"MMMM....MMMMMMMM",
	"bbbbbbbbzz.b....");
static const uint8_t map_0f[] =
	"MMMM.........M.B"
	"MMMMMMMMMMMMMMMM"
	"rrrrr.r.MMMMMMMM"
	"........>.>....."
	"MMMMMMMMMMMMMMMM"
	"MMMMMMMMMMMMMMMM"
	"MMMMMMMMMMMMMMMM"
	"BBBBMMM.XMMMMMMM"
	"zzzzzzzzzzzzzzzz"
	"MMMMMMMMMMMMMMMM"
	"...MBMMM...MBMMM"
	"MMMMMMMMMMBMMMMM"
	"MMBMBBBM........"
	"MMMMMMMMMMMMMMMM"
	"MMMMMMMMMMMMMMMM"
	"MMMMMMMMMMMMMMMM";
// clang-format on

static enum x86_form vector_form(unsigned map, uint8_t opcode)
{
	enum {
		VZEROUPPER = 0x77,
		PROMOTED_SHLD = 0x24,
		PROMOTED_SHRD = 0x2c,
	};
	switch (map) {
	case MAP_0F:
		if (opcode == VZEROUPPER)
			return FORM_BARE;
		return map_0f[opcode] == FORM_MODRM_BYTE ? FORM_MODRM_BYTE : FORM_MODRM;
	case MAP_PROMOTED:
		if (opcode == PROMOTED_SHLD || opcode == PROMOTED_SHRD)
			return FORM_MODRM_BYTE;
		return x86_has_modrm(primary_64[opcode]) ? primary_64[opcode] : FORM_MODRM;
	case MAP_0F3A:
	case MAP_XOP_8:
		return FORM_MODRM_BYTE;
	case MAP_XOP_A:
		return FORM_MODRM_LONG;
	default:
		return FORM_MODRM;
	}
}

enum x86_form x86_form(unsigned map, uint8_t opcode, unsigned prefixes, bool is_64)
{
	if (prefixes & PREFIX_VECTOR || map > MAP_0F)
		return vector_form(map, opcode);
	if (map == MAP_0F)
		return map_0f[opcode];
	return is_64 ? primary_64[opcode] : primary_32[opcode];
}

unsigned x86_add_prefix(unsigned prefixes, uint8_t byte)
{
	prefixes &= ~(unsigned)REX_BITS;
	if ((byte & ~REX_BITS) == BYTE_REX)
		return prefixes | (byte & REX_BITS);
	if (byte == BYTE_OPERAND_SIZE)
		return prefixes | PREFIX_OPERAND_SIZE;
	if (byte == BYTE_ADDRESS_SIZE)
		return prefixes | PREFIX_ADDRESS_SIZE;
	return byte == BYTE_REPNE || byte == BYTE_REP ? prefixes | PREFIX_REPEAT : prefixes;
}

ALWAYS_INLINE unsigned immediate_size(enum x86_form form, unsigned prefixes, bool is_64)
{
	enum {
		SIZED = 0x80, // a flag: two bytes fewer with a 16-bit operand
	};
	static const uint8_t usual_sizes[128] = {
		[FORM_BYTE] = 1,
		[FORM_REGISTER] = 1,
		[FORM_MODRM_BYTE] = 1,
		[FORM_TEST_BYTE] = 1,
		[FORM_WORD] = 2,
		[FORM_ENTER] = 3,
		[FORM_MODRM_LONG] = 4,
		[FORM_SIZED] = 4 | SIZED,
		[FORM_MODRM_SIZED] = 4 | SIZED,
		[FORM_TEST_SIZED] = 4 | SIZED,
		[FORM_FULL] = 4 | SIZED,
		[FORM_FAR] = 6 | SIZED,
	};
	if (form == FORM_FULL && prefixes & REX_W)
		return 8;
	if (form == FORM_ADDRESS)
		return (is_64 ? 8U : 4U) / (prefixes & PREFIX_ADDRESS_SIZE ? 2 : 1);
	if (form == FORM_BIT_FIELD)
		return prefixes & (PREFIX_OPERAND_SIZE | PREFIX_REPEAT) ? 2 : 0;
	unsigned size = usual_sizes[form] & (SIZED - 1);
	bool is_16_bit = (prefixes & (PREFIX_OPERAND_SIZE | REX_W)) == PREFIX_OPERAND_SIZE;
	return is_16_bit && usual_sizes[form] & SIZED ? size - 2 : size;
}

unsigned x86_immediate_size(enum x86_form form, unsigned prefixes, bool is_64)
{
	return immediate_size(form, prefixes, is_64);
}

// From the top, the payload's bits are M0, R4, X4, B4, W, R3, X3 and B3.
unsigned x86_rex2_prefixes(uint8_t payload)
{
	return PREFIX_REX2 | (payload & REX_BITS) | low_three_bits(payload >> 4) * REX_B4;
}

unsigned x86_evex_prefixes(uint8_t payload)
{
	enum {
		W_BIT = 0x80,
		IMPLIED_PREFIX = 0x03, // the field pp
		IMPLIES_66 = 1,
	};
	bool is_16_bit = (payload & (W_BIT | IMPLIED_PREFIX)) == IMPLIES_66;
	return PREFIX_VECTOR | (is_16_bit ? PREFIX_OPERAND_SIZE : 0);
}

static bool may_start_long_prefix(uint8_t byte)
{
	static const bool may_start[UINT8_MAX + 1] = {
		[BYTE_VEX_2] = true, [BYTE_VEX_3] = true, [BYTE_EVEX] = true,
		[BYTE_XOP] = true,   [BYTE_REX2] = true,
	};
	return may_start[byte];
}

// These bytes were opcodes first. A prefix is told apart by a ModRM byte that those cannot have.
static bool is_long_prefix(uint8_t lead, uint8_t payload, bool is_64)
{
	if (lead == BYTE_XOP) // or else pop
		return vex_or_xop_map(payload) >= MAP_XOP_8;
	if (is_64)
		return true;
	// les, lds and bound always address memory, and REX2's byte is always aad.
	return lead != BYTE_REX2 && split_modrm(payload).mode == MODE_REGISTER;
}

// The bits of an EVEX payload that extend ModRM's and SIB's registers. All but B4 are inverted.
static unsigned evex_register_bits(uint8_t first, uint8_t second)
{
	enum {
		FIRST_R4 = 0x10,
		FIRST_B4 = 0x08,
		SECOND_X4 = 0x04,
	};
	unsigned r3_x3_b3 = low_three_bits(~(unsigned)first >> 5);
	return r3_x3_b3 | (first & FIRST_R4 ? 0 : REX_R4) | (first & FIRST_B4 ? REX_B4 : 0) |
	       (second & SECOND_X4 ? 0 : REX_X4);
}

// Takes the last two bytes of an EVEX payload.
static void take_evex(const uint8_t *bytes, size_t *at, bool is_64, uint8_t first,
		      struct x86_instruction *out)
{
	enum {
		THIRD_NEW_DESTINATION = 0x10,
		THIRD_V4 = 0x08, // inverted
	};
	uint8_t second = bytes[*at], third = bytes[*at + 1];
	*at += 2;
	out->map = (uint8_t)evex_map(first);
	out->prefixes = (uint16_t)x86_evex_prefixes(second);
	if (!is_64)
		return;
	out->prefixes |= (uint16_t)evex_register_bits(first, second);
	if (out->map == MAP_PROMOTED && third & THIRD_NEW_DESTINATION)
		out->new_destination =
			(uint8_t)(evex_vvvv(second) | (third & THIRD_V4 ? 0 : X86_R16));
}

// Sorts out an instruction of the promoted map, once its ModRM byte is known.
static void settle_promoted(struct x86_instruction *in)
{
	enum {
		POP2 = 0x8f,
	};
	if (in->opcode == POP2 ||
	    (in->opcode == OP_GROUP_5 && x86_group_member(in) == GROUP_5_PUSH)) {
		in->paired = in->new_destination;
		in->new_destination = X86_NO_REGISTER;
		return;
	}
	unsigned first_operand = in->rm;
	switch (in->opcode) {
	case OP_ADD_TO_REG:
	case OP_SUB_FROM_REG:
	case OP_IMUL_CONSTANT:
	case OP_IMUL_BYTE:
		first_operand = in->reg;
		break;
	case OP_ADD_TO_RM:
	case OP_SUB_FROM_RM:
	case OP_ARITHMETIC:
	case OP_ARITHMETIC_BYTE:
	case OP_SHIFT:
	case OP_GROUP_3:
		break;
	default:
		return;
	}
	if (in->new_destination == first_operand)
		in->new_destination = X86_NO_REGISTER;
	if (in->new_destination == X86_NO_REGISTER)
		in->prefixes |= PREFIX_PROMOTION;
}

// Takes the payload of a VEX, EVEX, XOP or REX2 prefix and the opcode after it, if what was taken
// for an opcode is such a prefix.
static void take_long_prefix(const uint8_t *bytes, size_t *at, bool is_64,
			     struct x86_instruction *out)
{
	uint8_t lead = out->opcode, payload = bytes[*at];
	if (!is_long_prefix(lead, payload, is_64))
		return;
	++*at;
	if (lead == BYTE_REX2) {
		out->map = (uint8_t)rex2_map(payload);
		out->prefixes = (uint16_t)((out->prefixes & ~(unsigned)REX_BITS) |
					   x86_rex2_prefixes(payload));
	} else if (lead == BYTE_VEX_2) {
		out->map = MAP_0F;
		out->prefixes = PREFIX_VECTOR;
	} else if (lead == BYTE_EVEX) {
		take_evex(bytes, at, is_64, payload, out);
	} else {
		out->map = (uint8_t)vex_or_xop_map(payload);
		out->prefixes = PREFIX_VECTOR;
		++*at; // the last byte of the payload
	}
	out->opcode = bytes[(*at)++];
}

// Table 2-1, "16-Bit Addressing Forms with the ModR/M Byte".
static uint8_t displacement_size_16(struct modrm modrm)
{
	enum {
		RM_IS_ABSOLUTE = 6,
	};
	if (modrm.mode == MODE_NO_DISPLACEMENT)
		return modrm.rm == RM_IS_ABSOLUTE ? 2 : 0;
	return modrm.mode == MODE_BYTE_DISPLACEMENT ? 1 : 2;
}

ALWAYS_INLINE void take_modrm(const uint8_t *bytes, size_t *at, bool is_64, bool is_16_bit_address,
			      struct x86_instruction *out)
{
	struct modrm modrm = split_modrm(bytes[(*at)++]);
	out->reg = x86_register_number(modrm.reg, out->prefixes, REX_R);
	if (modrm.mode == MODE_REGISTER) {
		out->rm = x86_register_number(modrm.rm, out->prefixes, REX_B);
		return;
	}
	out->has_memory = true;
	if (is_16_bit_address) {
		out->displacement_size = displacement_size_16(modrm);
		return;
	}
	unsigned base = modrm.rm;
	if (modrm.rm == RM_HAS_SIB) {
		uint8_t sib = bytes[(*at)++];
		uint8_t index = x86_register_number(sib_index(sib), out->prefixes, REX_X);
		out->index = index == INDEX_IS_ABSENT ? X86_NO_REGISTER : index;
		base = sib_base(sib);
	}
	out->displacement_size = (uint8_t)displacement_size(modrm.mode, base);
	if (!lacks_base(modrm.mode, base))
		out->base = x86_register_number(base, out->prefixes, REX_B);
	else if (is_64 && modrm.rm != RM_HAS_SIB) // 2.2.1.6, "RIP-Relative Addressing"
		out->base = X86_IP;
}

// Eight bytes must be there to be read.
static inline int64_t load_signed(const uint8_t *bytes, unsigned size)
{
	if (!size)
		return 0;
	unsigned spare_bits = 64 - 8 * size;
	return (int64_t)(load_integer(bytes, sizeof(uint64_t), false) << spare_bits) >> spare_bits;
}

// What may be read after the prefixes: the longest instruction, and a load at its last field.
enum {
	ROOM = 32
};

// Takes all that follows the prefixes, and gives its length. There must be ROOM.
ALWAYS_INLINE size_t take_rest(const uint8_t *bytes, unsigned prefixes, bool is_64,
			       struct x86_instruction *out)
{
	uint8_t first = bytes[0];
	size_t at = 1;
	*out = (struct x86_instruction){ .prefixes = (uint16_t)prefixes,
					 .opcode = first,
					 .reg = X86_NO_REGISTER,
					 .rm = X86_NO_REGISTER,
					 .base = X86_NO_REGISTER,
					 .index = X86_NO_REGISTER,
					 .new_destination = X86_NO_REGISTER,
					 .paired = X86_NO_REGISTER };
	enum x86_form form = is_64 ? primary_64[first] : primary_32[first];
	if (form == FORM_ESCAPE) {
		out->map = MAP_0F;
		out->opcode = bytes[at++];
		if (map_0f[out->opcode] == FORM_ESCAPE) {
			out->map = out->opcode == BYTE_ESCAPE_0F38 ? MAP_0F38 : MAP_0F3A;
			out->opcode = bytes[at++];
		}
		form = x86_form(out->map, out->opcode, prefixes, is_64);
	} else if (may_start_long_prefix(first)) {
		size_t after_opcode = at; // a copy, so that at can stay in a register
		take_long_prefix(bytes, &after_opcode, is_64, out);
		at = after_opcode;
		form = x86_form(out->map, out->opcode, out->prefixes, is_64);
	}
	if (x86_has_modrm(form))
		take_modrm(bytes, &at, is_64, !is_64 && prefixes & PREFIX_ADDRESS_SIZE, out);
	if (out->map == MAP_PROMOTED)
		settle_promoted(out);
	out->displacement = load_signed(bytes + at, out->displacement_size);
	at += out->displacement_size;
	bool lacks_immediate = form == FORM_MODRM || form == FORM_BARE ||
			       (x86_is_test_form(form) && x86_group_member(out) >= GROUP_3_NOT);
	if (lacks_immediate)
		return at;
	out->immediate_size = (uint8_t)immediate_size(form, out->prefixes, is_64);
	out->immediate = load_signed(bytes + at, out->immediate_size);
	return at + out->immediate_size;
}

// For any mode and any size. Zeros stand in for what lies past the end.
NEVER_INLINE bool decode_any(const uint8_t *bytes, size_t size, bool is_64,
			     struct x86_instruction *out)
{
	const uint8_t *primary = is_64 ? primary_64 : primary_32;
	size_t at = 0;
	unsigned prefixes = 0;
	for (; at < size && primary[bytes[at]] == FORM_PREFIX; at++)
		prefixes = x86_add_prefix(prefixes, bytes[at]);
	const uint8_t *rest = bytes + at;
	uint8_t padded[ROOM] = { 0 };
	if (size - at < ROOM)
		rest = size > at ? memcpy(padded, rest, size - at) : padded;
	out->length = at + take_rest(rest, prefixes, is_64, out);
	return out->length <= size;
}

bool x86_decode(const uint8_t *bytes, size_t size, bool is_64, struct x86_instruction *out)
{
	// Most instructions are 64-bit ones with no prefix but REX, and far from the end.
	if (!is_64 || size <= ROOM)
		return decode_any(bytes, size, is_64, out);
	size_t rex_size = (bytes[0] & ~REX_BITS) == BYTE_REX;
	if (primary_64[bytes[rex_size]] == FORM_PREFIX)
		return decode_any(bytes, size, is_64, out);
	unsigned prefixes = (bytes[0] & REX_BITS) * (unsigned)rex_size;
	out->length = rex_size + take_rest(bytes + rex_size, prefixes, true, out);
	return true;
}
