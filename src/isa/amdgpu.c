// AMDGPU, for references only. An address is formed by s_getpc_b64, which gives the address of the
// next instruction, and then s_add_u32 with a 32-bit literal.
#include "base/cursor.h"
#include "isa/addresses.h"

enum {
	WORD = 4,
	LITERAL_OPERAND = 0xff,
	// Newer generations may put a wait or a sign extension between the two.
	MOST_WORDS_BETWEEN = 3,
};

static uint32_t word_at(const struct code *function, size_t at)
{
	return (uint32_t)load_integer(function->section->bytes + function->offset + at, WORD,
				      false);
}

// Its opcode is 0x1c on GFX8 and GFX9, 0x47 from GFX11 on, and 0x1f on the others.
static bool is_getpc(uint32_t word)
{
	uint32_t opcode = word >> 8 & 0xff;
	return word >> 23 == 0x17d && (opcode == 0x1c || opcode == 0x1f || opcode == 0x47);
}

static bool adds_literal_to(uint32_t word, uint32_t reg)
{
	return word >> 23 == 0x100 && (word & 0xffff) == (LITERAL_OPERAND << 8 | reg);
}

static void references(const struct isa *isa, const struct code *function, reference_sink *sink,
		       void *context)
{
	(void)isa;
	for (size_t at = 0; at + WORD <= function->size; at += WORD) {
		uint32_t word = word_at(function, at);
		if (!is_getpc(word))
			continue;
		size_t next = at + WORD, last = next + MOST_WORDS_BETWEEN * WORD;
		for (size_t add = next; add <= last && add + 2 * WORD <= function->size;
		     add += WORD) {
			if (!adds_literal_to(word_at(function, add), word >> 16 & 0x7f))
				continue;
			uint64_t target = function->section->address + function->offset + next +
					  (uint64_t)sign_extend(word_at(function, add + WORD), 32);
			if (!is_in_function(function, target))
				sink(context, function->offset + add, target);
			break;
		}
	}
}

const struct isa isa_amdgpu = { .references = references, .address_bits = 64 };
