#include "isa/x86/frame.h"

#include "isa/x86/effects.h"
#include "isa/x86/prologue.h"
#include "isa/x86/switches.h"

// No address space holds such a frame, so it was misread.
static const uint64_t impossible_frame = UINT64_C(1) << 48;

// alloca subtracts a register from the stack pointer, or works on a copy and moves that back.
static bool is_alloca(const struct x86_reader *reader, const struct x86_instruction *in)
{
	struct x86_operands operands = x86_operands(in);
	if (x86_plain_opcode(in) == OP_CALL)
		return x86_is_allocating_call(reader, in, false);
	if (operands.to != X86_SP)
		return false;
	// An epilogue restores it from the frame pointer, or in Microsoft's code from any register.
	bool is_move = operands.opcode == OP_MOV_TO_RM && !in->has_memory &&
		       operands.from != X86_BP && !reader->section->is_windows;
	return operands.opcode == OP_SUB_FROM_RM || is_move;
}

static bool allocates_later(struct x86_reader rest)
{
	for (struct x86_instruction instruction; x86_take(&rest, &instruction);)
		if (is_alloca(&rest, &instruction))
			return true;
	return false;
}

// A quick test that holds for most instructions that neither move the stack pointer nor jump.
static bool is_plainly_harmless(const struct x86_instruction *in)
{
	return in->reg != X86_NO_REGISTER && in->reg != X86_SP && in->rm != X86_SP &&
	       in->opcode != OP_GROUP_5 && in->map != MAP_PROMOTED;
}

// Unless is_thorough, it stops at the first call or branch after the prologue.
static void audit_frame(const struct x86_prologue *prologue, bool is_thorough,
			struct code_figures *figures)
{
	const struct frame_claim claim = { prologue->stack.depth, prologue->accounted,
					   prologue->has_frame_pointer, figures->dynamic_frame };
	struct stack_audit audit = { 0 };
	struct x86_reader reader = prologue->reader;
	reader.next = reader.start;
	for (struct x86_instruction in; !audit.is_done && x86_take(&reader, &in);) {
		if (is_plainly_harmless(&in))
			continue;
		uint64_t position = x86_position(&reader) - in.length;
		struct stack_event event;
		x86_stack_event(&in, position, reader.is_64, &event);
		if (event.effect == STACK_UNTOUCHED)
			continue;
		audit_stack(&audit, &claim, event);
		if (!is_thorough && event.effect >= STACK_CALL &&
		    reader.next >= prologue->reader.next)
			break;
	}
	figures->has_frame = audit_passes(&audit);
	figures->dynamic_frame |= audit.found_alloca;
}

void x86_read_frame(const struct code *function, bool is_64, struct x86_suspicions suspicions,
		    struct code_figures *figures)
{
	bool may_switch = suspicions.sets_stack || suspicions.realigns_stack;
	bool may_replace_stack = may_switch && suspicions.replaces_stack;
	bool may_set_stack = suspicions.sets_stack || may_replace_stack;
	struct code before_switch = *function;
	figures->switches_stack =
		may_switch && x86_cut_at_switch(&before_switch, is_64, may_replace_stack);
	struct x86_prologue prologue;
	x86_read_prologue(&before_switch, is_64, &prologue);
	uint64_t size = x86_stack_frame_size(&prologue.stack, function->section->is_from_gcc);
	// A function that allocates at run time needs a frame pointer to find its way back.
	figures->dynamic_frame =
		prologue.is_dynamic || (may_replace_stack && prologue.has_frame_pointer &&
					allocates_later(prologue.reader));
	figures->has_frame = !prologue.is_unknown && size < impossible_frame;
	if (figures->has_frame && (may_set_stack || prologue.may_be_in_loop))
		audit_frame(&prologue, may_set_stack, figures);
	figures->frame = figures->has_frame ? size : 0;
}
