// Counts and frames. These processors keep room for arguments in the frame, so the prologue is all
// that lowers the stack pointer between the first instruction to do so and the next branch or call.
#include "isa/addresses.h"
#include "isa/risc_walk.h"

struct frame_reader {
	uint64_t depth;
	unsigned length; // of the prologue so far, in instructions
	bool is_over;
	bool is_in_probe_loop; // the next branch belongs to the prologue
	bool has_frame_pointer, is_dynamic, is_unknown;
};

static void lower_to(struct frame_reader *frame, struct risc_walk *walk, uint64_t position)
{
	uint64_t depth = wrap_address(walk->isa, -position);
	bool is_lower = depth >= frame->depth && !(depth >> (walk->isa->address_bits - 1));
	if (is_lower)
		frame->depth = depth;
	else
		frame->is_over = frame->depth > 0;
}

// A probing loop runs until the stack pointer meets a register that marks the end.
static void compare(struct frame_reader *frame, struct risc_walk *walk, unsigned a, unsigned b)
{
	unsigned stack_pointer = walk->isa->risc->stack_pointer;
	struct value end = risc_register(walk, a == stack_pointer ? b : a);
	if ((a == stack_pointer || b == stack_pointer) && end.holds == HOLDS_STACK &&
	    frame->depth) {
		lower_to(frame, walk, end.number);
		frame->is_in_probe_loop = true;
	}
}

// False if the callee is one that leaves the registers alone.
static bool call(struct frame_reader *frame, struct risc_walk *walk, struct value target)
{
	const struct risc *risc = walk->isa->risc;
	const struct code_section *section = walk->function->section;
	uint64_t saved = risc->saved_by_call ? risc->saved_by_call(walk->isa, section, walk->offset,
								   &walk->operation, target.number)
					     : 0;
	if (saved == UNKNOWN_SAVING) {
		frame->is_unknown = frame->is_over = true;
		return true;
	}
	frame->depth += saved;
	if (saved || !frame->depth)
		return true;
	if (frame->length > 1 && !section->is_windows) {
		frame->is_over = true;
		return true;
	}
	const char *name = callee_name(section, walk->offset, target.number);
	// A function with no frame saves its return address around a call that the outliner made.
	if (name && starts_with(name, "OUTLINED_FUNCTION_") && frame->length == 1)
		frame->depth = frame->length = 0;
	else if (name && strstr(name, "chkstk"))
		return false;
	else
		frame->is_over = true;
	return true;
}

static void set_stack_pointer(struct frame_reader *frame, struct risc_walk *walk,
			      struct value value)
{
	if (value.holds == HOLDS_STACK) {
		lower_to(frame, walk, value.number);
	} else {
		// After a prologue this realigns or allocates. Without one it switches stacks.
		frame->is_unknown = !frame->depth;
		frame->is_over = true;
	}
}

static void read_prologue(struct frame_reader *frame, struct risc_walk *walk)
{
	const struct operation *operation = &walk->operation;
	const struct risc *risc = walk->isa->risc;
	struct value result = risc_result(walk);
	switch (operation->action) {
	case DO_CALL:
		if (!call(frame, walk, result))
			return;
		break;
	case DO_PUSH_IF_FIRST:
		frame->depth = frame->depth ? frame->depth : operation->value;
		break;
	case DO_COMPARE:
		compare(frame, walk, operation->from, operation->other);
		break;
	case DO_BRANCH:
	case DO_JUMP:
	case DO_SWITCH:
		compare(frame, walk, operation->left, operation->other);
		frame->is_over = frame->depth && !frame->is_in_probe_loop;
		frame->is_in_probe_loop = false;
		break;
	default:
		if (operation->to == risc->stack_pointer)
			set_stack_pointer(frame, walk,
					  operation->action < DO_ACCESS ? result
									: (struct value){ 0 });
	}
	frame->length += frame->depth > 0;
	frame->is_dynamic |= operation->to == risc->stack_pointer && result.holds == HOLDS_ALLOCA;
	risc_apply(walk, result);
	risc_set_register(walk, risc->stack_pointer, (struct value){ HOLDS_STACK, -frame->depth });
}

static void read_body(struct frame_reader *frame, struct risc_walk *walk)
{
	const struct operation *operation = &walk->operation;
	struct value result = risc_result(walk);
	frame->is_dynamic |= operation->to == walk->isa->risc->stack_pointer &&
			     (result.holds == HOLDS_ALLOCA || operation->action == DO_SUBTRACT) &&
			     operation->action < DO_ACCESS;
	risc_apply(walk, result);
}

static bool sets_frame_pointer(const struct risc *risc, const struct operation *operation)
{
	return operation->from == risc->stack_pointer && operation->action < DO_ACCESS &&
	       operation->to != NO_REGISTER && risc->frame_pointers >> operation->to & 1;
}

static struct code_figures measure_function(const struct isa *isa, const struct code *function)
{
	struct risc_walk walk;
	struct frame_reader frame = { 0 };
	uint64_t instructions = 0;
	for (risc_walk_start(&walk, isa, function); risc_walk_on(&walk); instructions++) {
		frame.is_dynamic |= walk.operation.action == DO_SCALE_STACK;
		if (!frame.is_over) {
			frame.has_frame_pointer |= sets_frame_pointer(isa->risc, &walk.operation);
			read_prologue(&frame, &walk);
		} else if (frame.has_frame_pointer && !frame.is_dynamic) {
			read_body(&frame, &walk);
		}
	}
	return (struct code_figures){ .instructions = instructions,
				      .frame = frame.is_unknown ? 0 : frame.depth,
				      .has_frame = !frame.is_unknown,
				      .dynamic_frame = frame.is_dynamic };
}

void risc_measure(const struct isa *isa, const struct code *functions, size_t count,
		  struct code_figures *figures)
{
	for (size_t i = 0; i < count; i++)
		figures[i] = measure_function(isa, &functions[i]);
}
