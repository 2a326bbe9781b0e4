#include "isa/x86/effects.h"

// The eight operations of enum x86_arithmetic have a block of eight opcodes each, at the start of
// the primary map. The blocks are laid out like that of add.
static unsigned destination_of_arithmetic(const struct x86_instruction *in)
{
	if (in->opcode >> 3 == ARITHMETIC_CMP)
		return X86_NO_REGISTER;
	switch (low_three_bits(in->opcode)) {
	case OP_ADD_TO_RM:
		return in->rm;
	case OP_ADD_TO_REG:
		return in->reg;
	case OP_ADD_CONSTANT_TO_AX:
		return X86_AX;
	default:
		return X86_NO_REGISTER;
	}
}

unsigned x86_destination(const struct x86_instruction *in)
{
	if (in->new_destination != X86_NO_REGISTER)
		return in->new_destination;
	unsigned member = x86_group_member(in);
	switch (x86_plain_opcode(in)) {
	case OP_ADD_TO_RM ... OP_CMP_REG:
		return destination_of_arithmetic(in);
	case OP_ARITHMETIC:
	case OP_ARITHMETIC_BYTE:
		return member == ARITHMETIC_CMP ? X86_NO_REGISTER : in->rm;
	case OP_GROUP_3:
		return member == GROUP_3_NOT || member == GROUP_3_NEG ? in->rm : X86_NO_REGISTER;
	case OP_GROUP_5:
		return member <= GROUP_5_DEC ? in->rm : X86_NO_REGISTER;
	case OP_MOV_TO_RM:
	case OP_MOV_CONSTANT_TO_RM:
	case OP_SHIFT:
	case OP_SHIFT_BY_ONE:
	case OP_SHIFT_BY_CL:
		return in->rm;
	case OP_XCHG:
		return in->rm == X86_SP ? in->rm : in->reg;
	case OP_MOV_TO_REG:
	case OP_MOVSXD:
	case OP_LEA:
	case OP_IMUL_CONSTANT:
	case OP_IMUL_BYTE:
	case OP_IMUL:
	case OP_CMOV ... OP_CMOV_LAST:
		return in->reg;
	case OP_POP ... OP_POP_LAST:
	case OP_MOV_CONSTANT ... OP_MOV_CONSTANT_LAST:
		return x86_opcode_register(in);
	default:
		return X86_NO_REGISTER;
	}
}

// The instruction's destination is the stack pointer.
ALWAYS_INLINE struct stack_event write_to_stack_pointer(const struct x86_instruction *in)
{
	unsigned member = x86_group_member(in);
	switch (x86_plain_opcode(in)) {
	case OP_ARITHMETIC:
	case OP_ARITHMETIC_BYTE:
		if (member == ARITHMETIC_AND) // realignment is no part of the frame
			return (struct stack_event){ .effect = STACK_UNTOUCHED };
		if (member == ARITHMETIC_ADD)
			return stack_moves_by((uint64_t)in->immediate);
		if (member == ARITHMETIC_SUB)
			return stack_moves_by(-(uint64_t)in->immediate);
		break;
	case OP_LEA:
		if (in->base == X86_SP && in->index == X86_NO_REGISTER)
			return stack_moves_by((uint64_t)in->displacement);
		break;
	case OP_SUB_FROM_RM:
	case OP_SUB_FROM_REG:
		return (struct stack_event){ .effect = STACK_SUBTRACT };
	default:
		break;
	}
	return (struct stack_event){ .effect = STACK_SET };
}

static struct stack_event event_of(const struct x86_instruction *in, uint64_t next, uint64_t word)
{
	enum x86_opcode opcode = x86_plain_opcode(in), relative = x86_relative_opcode(opcode);
	bool is_group_5 = opcode == OP_GROUP_5;
	unsigned member = x86_group_member(in);
	if (x86_destination(in) == X86_SP)
		return write_to_stack_pointer(in);
	if (x86_is_push2(in))
		return (struct stack_event){ .effect = STACK_PUSH, .amount = 2 * word };
	if (is_push(opcode) || opcode == OP_PUSH_CONSTANT || opcode == OP_PUSH_BYTE ||
	    (is_group_5 && member == GROUP_5_PUSH))
		return (struct stack_event){ .effect = STACK_PUSH, .amount = word };
	if (is_pop(opcode) || opcode == OP_LEAVE)
		return (struct stack_event){ .effect = STACK_RAISE, .amount = word };
	if (opcode == OP_CALL || (is_group_5 && member == GROUP_5_CALL))
		return (struct stack_event){ .effect = STACK_CALL };
	if (relative != OP_NONE)
		return (struct stack_event){ .effect = relative == OP_JUMP ? STACK_JUMP
									   : STACK_BRANCH,
					     .target = next + (uint64_t)in->immediate };
	if (opcode == OP_RET || opcode == OP_RET_AND_POP || (is_group_5 && member == GROUP_5_JUMP))
		return (struct stack_event){ .effect = STACK_JUMP, .target = UINT64_MAX };
	return (struct stack_event){ .effect = STACK_UNTOUCHED };
}

void x86_stack_event(const struct x86_instruction *in, uint64_t position, bool is_64,
		     struct stack_event *event)
{
	struct stack_event found = event_of(in, position + in->length, is_64 ? 8 : 4);
	*event = (struct stack_event){ found.effect, position, found.amount, found.target };
}
