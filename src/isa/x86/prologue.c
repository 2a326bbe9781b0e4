// Each function here that follows an instruction gives false if the prologue is over.
#include "isa/x86/prologue.h"

#include "base/cursor.h"
#include "isa/x86/effects.h"

enum {
	// A register set up for a probe is used within this many instructions.
	PROBE_REACH = 8,
	// A profiling call, as to __fentry__, comes before the prologue and within this many bytes.
	PROFILING_REACH = 40,
};

static bool has_begun(const struct x86_prologue *p)
{
	return p->stack.depth;
}

static bool has_constant(const struct x86_prologue *p, unsigned reg)
{
	return p->constant_register == reg && p->constant_age <= PROBE_REACH;
}

static void forget_constant_in(struct x86_prologue *p, unsigned reg)
{
	if (reg == p->constant_register)
		p->constant_register = X86_NO_REGISTER;
}

// The register gets a value that is not followed.
static bool overwrite(struct x86_prologue *p, unsigned reg)
{
	forget_constant_in(p, reg);
	if (reg == p->marker_register)
		p->marker_register = X86_NO_REGISTER;
	return true;
}

// An instruction with no part in any known prologue. If it writes the stack pointer, the audit
// decides what that means.
static bool pass_over(struct x86_prologue *p, const struct x86_instruction *in)
{
	unsigned reg = x86_destination(in);
	return reg != X86_SP && overwrite(p, reg);
}

// Pushes

static bool save(struct x86_prologue *p, unsigned registers)
{
	x86_stack_save(&p->stack, registers);
	p->after_saves = p->reader.next;
	return true;
}

static bool push_value(struct x86_prologue *p)
{
	// When optimising for size, a push and a pop stand in for a move.
	if (x86_take_pop(&p->reader))
		return true;
	x86_stack_end_at_arguments(&p->stack);
	p->may_be_in_loop = true;
	return false;
}

ALWAYS_INLINE bool push_register(struct x86_prologue *p, unsigned reg)
{
	struct x86_stack *stack = &p->stack;
	// After realigning, GCC saves the register in which it keeps the old stack pointer.
	bool needs_saving =
		stack->unsaved & 1U << reg || (stack->alignment && reg == p->marker_register);
	if (needs_saving && !stack->is_allocated) {
		stack->unsaved &= ~(1U << reg);
		return save(p, 1);
	}
	if (x86_take_pop(&p->reader))
		return true;
	uint64_t size;
	if (reg == X86_AX && x86_take_apple_probe(&p->reader, &size))
		return x86_stack_allocate(stack, size);
	return x86_stack_push_other(stack, reg, p->reader.next - 1 == p->after_saves);
}

static bool push_from_memory(struct x86_prologue *p)
{
	if (!p->stack.alignment || has_begun(p))
		return push_value(p);
	p->stack.depth = p->stack.word; // GCC copies the return address to the realigned stack
	return true;
}

static bool push_pair(struct x86_prologue *p, const struct x86_instruction *in)
{
	if (in->has_memory || p->stack.is_allocated)
		return push_value(p);
	p->stack.unsaved &= ~(1U << in->rm | 1U << in->paired);
	return save(p, 2);
}

// enter saves the frame pointer and allocates. The first word of its immediate is the size.
static bool enter(struct x86_prologue *p, const struct x86_instruction *in)
{
	p->stack.depth += p->stack.word;
	p->stack.saved_depth = p->stack.depth;
	return x86_stack_allocate(&p->stack, (uint16_t)in->immediate);
}

// Calls and jumps

static bool call(struct x86_prologue *p, const struct x86_instruction *in)
{
	struct x86_reader *reader = &p->reader;
	if (x86_take_call_for_got(reader, in))
		return true;
	// A stack probe takes the size in the accumulator.
	if (has_constant(p, X86_AX) && !p->stack.is_allocated) {
		if (x86_is_probing_call(reader))
			return true;
		if (x86_is_allocating_call(reader, in, p->constant >= PROBE_INTERVAL))
			return x86_stack_allocate(&p->stack, p->constant);
	}
	p->is_dynamic = x86_is_allocating_call(reader, in, false);
	p->constant_register = X86_NO_REGISTER;
	// GCC allocates two words by pushing one register twice.
	if (p->stack.doubtful_pushes > (p->stack.is_repeated ? 2 : 1)) {
		x86_stack_end_at_arguments(&p->stack);
		return false;
	}
	if (has_begun(p))
		return false;
	// Code that calls with no prologue is a part split off a function, and uses that one's
	// frame. The exceptions are profiling, and __morestack, whose call is followed by a return.
	return p->has_jumped || x86_position(reader) <= PROFILING_REACH ||
	       x86_next_is_return(reader);
}

static bool branch(struct x86_prologue *p, int64_t distance)
{
	uint64_t target = x86_position(&p->reader) + (uint64_t)distance;
	if (target < (uint64_t)(p->reader.end - p->reader.start))
		p->reach = MAX(p->reach, target);
	p->may_be_in_loop = distance < 0 && has_begun(p);
	return !has_begun(p);
}

// After a jump or return. There is no prologue in what cannot be reached from the entry.
static bool leave_block(struct x86_prologue *p)
{
	uint64_t position = x86_position(&p->reader);
	p->has_jumped = true;
	return !has_begun(p) && (position <= p->reach || position <= PROFILING_REACH);
}

static bool follow_group_5(struct x86_prologue *p, const struct x86_instruction *in)
{
	switch (x86_group_member(in)) {
	case GROUP_5_INC:
	case GROUP_5_DEC:
		return pass_over(p, in);
	case GROUP_5_PUSH:
		return push_from_memory(p);
	case GROUP_5_CALL:
		return call(p, in);
	case GROUP_5_JUMP:
		if (in->base != X86_IP)
			p->reach = UINT64_MAX; // a switch may go anywhere
		return leave_block(p);
	default:
		return leave_block(p);
	}
}

// Arithmetic and moves

static bool load_constant(struct x86_prologue *p, const struct x86_instruction *in)
{
	// In the large code model, the probe's address is loaded just after the size.
	unsigned reg = x86_opcode_register(in);
	overwrite(p, reg);
	if (p->constant_register == X86_AX && p->constant_age <= 2 && reg != X86_AX)
		return true;
	p->constant_register = reg;
	p->constant = in->immediate_size == 8 ? (uint64_t)in->immediate : (uint32_t)in->immediate;
	p->constant_age = 0;
	return true;
}

static bool add_constant(struct x86_prologue *p, unsigned reg, uint64_t value)
{
	if (reg == X86_SP)
		return x86_stack_allocate(&p->stack, -value);
	if (reg == p->marker_register)
		p->marker_depth -= value;
	forget_constant_in(p, reg);
	return true;
}

// reg = the stack pointer + offset
static bool point_into_stack(struct x86_prologue *p, unsigned reg, uint64_t offset)
{
	if (reg == X86_SP)
		return x86_stack_allocate(&p->stack, -offset);
	forget_constant_in(p, reg);
	if (reg == X86_BP) {
		p->has_frame_pointer = true;
		p->after_saves = p->reader.next;
	} else {
		p->marker_register = reg;
		p->marker_depth = p->stack.depth - offset;
	}
	return true;
}

// A probe moves 0, or ors it, to the top of the stack. GCC 16 does so to a single byte.
static bool write_constant(struct x86_prologue *p, const struct x86_instruction *in)
{
	if (!in->has_memory)
		return pass_over(p, in);
	bool is_or = in->opcode == OP_ARITHMETIC_BYTE || in->opcode == OP_ARITHMETIC_ON_BYTE;
	bool is_probe = in->base == X86_SP && !in->immediate && !in->displacement;
	if (is_probe && (p->stack.is_large || p->stack.is_probed)) {
		p->stack.is_probed = true;
		p->after_probe = is_or ? p->reader.next : NULL;
	}
	return true;
}

// GCC's -fstack-check probes beyond the frame with an or, and comes straight back.
static bool returns_from_probe(const struct x86_prologue *p, const struct x86_instruction *add)
{
	return add->rm == X86_SP && p->reader.next - add->length == p->after_probe &&
	       (uint64_t)add->immediate <= p->stack.depth - p->stack.saved_depth;
}

static bool arithmetic(struct x86_prologue *p, const struct x86_instruction *in)
{
	uint64_t value = (uint64_t)in->immediate;
	if (in->has_memory)
		return write_constant(p, in);
	switch (x86_group_member(in)) {
	case ARITHMETIC_ADD:
		if (!returns_from_probe(p, in))
			return add_constant(p, in->rm, value);
		p->stack.depth -= value;
		p->accounted = x86_position(&p->reader);
		return false;
	case ARITHMETIC_SUB:
		return add_constant(p, in->rm, -value);
	case ARITHMETIC_AND:
		return in->rm == X86_SP ? x86_stack_realign(&p->stack, -value) : pass_over(p, in);
	default:
		return pass_over(p, in);
	}
}

// APX's three-operand add and sub can do what lea does.
static bool follow_promoted(struct x86_prologue *p, const struct x86_instruction *in)
{
	if (x86_is_push2(in))
		return push_pair(p, in);
	bool has_constant_operand = in->opcode == OP_ARITHMETIC || in->opcode == OP_ARITHMETIC_BYTE;
	if (!has_constant_operand || in->rm != X86_SP)
		return pass_over(p, in);
	uint64_t value = (uint64_t)in->immediate;
	if (x86_group_member(in) == ARITHMETIC_ADD)
		return point_into_stack(p, in->new_destination, value);
	if (x86_group_member(in) == ARITHMETIC_SUB)
		return point_into_stack(p, in->new_destination, -value);
	return pass_over(p, in);
}

// A probing loop runs until the stack pointer meets a marker.
static bool compare(struct x86_prologue *p, unsigned a, unsigned b)
{
	bool meets_marker = (a == X86_SP && b == p->marker_register) ||
			    (b == X86_SP && a == p->marker_register);
	if (!p->stack.is_probed || !meets_marker)
		return true;
	p->stack.depth = p->marker_depth;
	struct x86_instruction branch_back;
	bool goes_on = x86_take(&p->reader, &branch_back);
	p->accounted = x86_position(&p->reader);
	return goes_on;
}

// add, sub, cmp or mov.
static bool between_registers(struct x86_prologue *p, const struct x86_instruction *in)
{
	struct x86_operands operands = x86_operands(in);
	if (operands.opcode == OP_MOV_TO_RM && operands.from == X86_SP)
		return point_into_stack(p, operands.to, 0);
	if (operands.opcode == OP_CMP_RM)
		return compare(p, operands.to, operands.from);
	// The end of a frame of more than 2 GiB is too far for lea.
	if (operands.opcode == OP_ADD_TO_RM && operands.from == X86_SP &&
	    has_constant(p, operands.to))
		return point_into_stack(p, operands.to, p->constant);
	if (operands.to != X86_SP)
		return overwrite(p, operands.to);
	bool subtracts = operands.opcode == OP_SUB_FROM_RM;
	if (operands.opcode != OP_MOV_TO_RM && has_constant(p, operands.from) &&
	    !p->stack.is_allocated)
		return x86_stack_allocate(&p->stack, subtracts ? p->constant : -p->constant);
	// With no frame pointer saved this is not alloca, and nothing tells how much it takes.
	bool goes_deeper = operands.from == p->marker_register &&
			   (int64_t)(p->marker_depth - p->stack.depth) > 0;
	p->is_unknown = !has_begun(p) || (goes_deeper && !p->has_frame_pointer);
	p->reader.next -= in->length; // so that the search for alloca sees it
	return false;
}

static bool follow(struct x86_prologue *p, const struct x86_instruction *in)
{
	p->constant_age++;
	switch (x86_plain_opcode(in)) {
	case OP_PUSH ... OP_PUSH_LAST:
		return push_register(p, x86_opcode_register(in));
	case OP_PUSH_CONSTANT:
	case OP_PUSH_BYTE:
		return push_value(p);
	case OP_ENTER:
		return enter(p, in);
	case OP_POP ... OP_POP_LAST:
	case OP_LEAVE:
		return !has_begun(p);

	case OP_CALL:
		return call(p, in);
	case OP_GROUP_5:
		return follow_group_5(p, in);
	case OP_SHORT_BRANCH ... OP_SHORT_BRANCH_LAST:
	case OP_BRANCH ... OP_BRANCH_LAST:
		return branch(p, in->immediate);
	case OP_JUMP:
	case OP_SHORT_JUMP:
		return branch(p, in->immediate) && leave_block(p);
	case OP_RET:
	case OP_RET_AND_POP:
		return leave_block(p);

	case OP_MOV_CONSTANT ... OP_MOV_CONSTANT_LAST:
		return load_constant(p, in);
	case OP_MOV_CONSTANT_TO_RM:
	case OP_MOV_CONSTANT_TO_BYTE:
	case OP_ARITHMETIC_ON_BYTE:
		return write_constant(p, in);
	case OP_ARITHMETIC:
	case OP_ARITHMETIC_BYTE:
		return arithmetic(p, in);
	case OP_SUB_CONSTANT_FROM_AX:
		return add_constant(p, X86_AX, -(uint64_t)in->immediate);
	case OP_ADD_TO_RM:
	case OP_ADD_TO_REG:
	case OP_SUB_FROM_RM:
	case OP_SUB_FROM_REG:
	case OP_CMP_RM:
	case OP_CMP_REG:
	case OP_MOV_TO_RM:
	case OP_MOV_TO_REG:
		return in->has_memory ? pass_over(p, in) : between_registers(p, in);
	case OP_LEA:
		if (in->base != X86_SP || in->index != X86_NO_REGISTER)
			return pass_over(p, in);
		return point_into_stack(p, in->reg, (uint64_t)in->displacement);
	default:
		return in->map == MAP_PROMOTED ? follow_promoted(p, in) : pass_over(p, in);
	}
}

// Most x86-64 prologues are pushes and a subtraction, which are quicker to match than to decode.
static bool step(struct x86_prologue *p)
{
	const uint8_t sub_byte_from_rsp[] = { BYTE_REX | REX_W, OP_ARITHMETIC_BYTE,
					      register_modrm(ARITHMETIC_SUB, X86_SP) };
	const size_t sub_size = sizeof(sub_byte_from_rsp) + 1;
	struct x86_reader *reader = &p->reader;
	const uint8_t *bytes = reader->next;
	if (reader->is_64 && (size_t)(reader->end - bytes) >= sub_size) {
		bool has_rex = bytes[0] == (BYTE_REX | REX_B);
		uint8_t opcode = bytes[has_rex];
		if (is_push(opcode)) {
			reader->next += has_rex + 1;
			return push_register(p, low_three_bits(opcode) + (has_rex ? X86_R8 : 0));
		}
		if (memcmp(bytes, sub_byte_from_rsp, sizeof(sub_byte_from_rsp)) == 0) {
			reader->next += sub_size;
			return x86_stack_allocate(&p->stack,
						  (uint64_t)sign_extend(bytes[sub_size - 1], 8));
		}
	}
	struct x86_instruction instruction;
	return x86_take(reader, &instruction) && follow(p, &instruction);
}

void x86_read_prologue(const struct code *function, bool is_64, struct x86_prologue *prologue)
{
	const uint8_t *start = function->section->bytes + function->offset;
	// Field by field, since a copy of the whole would wait for each of them to be written.
	*prologue = (struct x86_prologue){ 0 };
	prologue->reader = (struct x86_reader){ function->section, start, start,
						start + function->size, is_64 };
	x86_stack_start(&prologue->stack, is_64, function->section->is_windows);
	prologue->after_saves = start;
	prologue->constant_register = prologue->marker_register = X86_NO_REGISTER;
	for (bool goes_on = true; goes_on;) {
		uint64_t depth = prologue->stack.depth;
		goes_on = step(prologue);
		if (prologue->stack.depth > depth)
			prologue->accounted = x86_position(&prologue->reader);
	}
}
