#include "isa/x86/fingerprint.h"

#include "base/hash.h"
#include "isa/addresses.h"
#include "isa/x86/walk.h"

// An address hashes as 0, which is what an object file has in its place.
static uint64_t without_address(const struct x86_walk *walk, int64_t field, size_t size,
				size_t offset)
{
	const struct code_section *section = walk->code.section;
	uint64_t value = (uint64_t)field;
	if (size < 4)
		return value;
	// Four bytes are extended with zeros or with their sign, by the instruction.
	bool is_address =
		is_in_image(section, value) || (size == 4 && is_in_image(section, (uint32_t)value));
	return is_address || is_relocated(section, offset) ? 0 : value;
}

// Stands for every way to put an address in a register.
static uint64_t hash_address_load(uint64_t hash, unsigned reg)
{
	return hash_mix(hash, OP_LEA | reg << 8);
}

// A linker turns a load, call or jump through the GOT into a direct one (x86-64 psABI, "Optimize
// GOTPCRELX Relocations"), so the forms before and after hash alike.
static uint64_t hash_instruction(uint64_t hash, const struct x86_walk *walk)
{
	const struct x86_instruction *in = &walk->instruction;
	enum x86_opcode opcode = x86_plain_opcode(in), relative = x86_relative_opcode(opcode);
	if (relative != OP_NONE)
		return hash_mix(hash, (uint64_t)relative);
	if (x86_is_jmpabs(in))
		return hash_mix(hash, OP_JUMP);
	uint64_t displacement = without_address(walk, in->displacement, in->displacement_size,
						displacement_offset(walk));
	uint64_t immediate =
		without_address(walk, in->immediate, in->immediate_size, immediate_offset(walk));
	if (in->base == X86_IP || may_be_got_relative(walk)) {
		displacement = 0;
		if (opcode == OP_GROUP_5 && in->reg == GROUP_5_CALL)
			return hash_mix(hash, OP_CALL);
		if (opcode == OP_GROUP_5 && in->reg == GROUP_5_JUMP)
			return hash_mix(hash, OP_JUMP);
		if (opcode == OP_MOV_TO_REG || opcode == OP_LEA)
			return hash_address_load(hash, in->reg);
	}
	if (opcode == OP_MOV_CONSTANT_TO_RM && !in->has_memory && !immediate)
		return hash_address_load(hash, in->rm);
	const struct code_section *section = walk->code.section;
	hash = hash_short(hash, section->bytes + walk->offset,
			  displacement_offset(walk) - walk->offset, section->size - walk->offset);
	if (walk->forms_got_address || may_add_got_offset(walk))
		immediate = 0;
	return hash_mix(hash_mix(hash, displacement), immediate);
}

uint64_t x86_fingerprint(const struct isa *isa, const struct code *function)
{
	uint64_t hash = 0;
	for (struct x86_walk walk = x86_walk_over(isa, function); x86_walk_on(&walk);)
		hash = hash_instruction(hash, &walk);
	return hash;
}
