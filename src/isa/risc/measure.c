// Counts and frames. These processors keep room for arguments in the frame, so the prologue is all
// that lowers the stack pointer between the first instruction to do so and the next branch or call.
#include "isa/addresses.h"
#include "isa/risc/effects.h"
#include "isa/risc/switches.h"

enum {
	MOST_ARGUMENT_BYTES = 16,  // Arm's r0 to r3
	MOST_OUTLINED_BYTES = 256, // how much of an outlined function is read
	HUGE_FRAME = 1 << 23,
	PAGE = 4096,
};

struct frame_reader {
	uint64_t depth;		// how far the stack pointer has been lowered
	uint64_t omitted;	// the part of that which the compiler leaves out of its figure
	uint64_t last_step;	// what the instruction before this one took from the stack pointer
	uint64_t step;		// what this one takes
	bool may_be_arguments;	// all of the depth so far
	bool is_in_probe_loop;	// the next branch belongs to the prologue
	bool knows_loop_end;	// and so does the next jump back, if that branch leaves the loop
	uint64_t accounted;	// the position in the function before which all has been read
	bool has_vector_length; // a register may hold it
	bool may_be_in_loop;	// it ended at a backward branch
	bool is_over, has_frame_pointer, is_dynamic, is_unknown;
};

// Takes the current instruction into account.
static void read_prologue(struct frame_reader *frame, struct risc_walk *walk);

static void give_up(struct frame_reader *frame)
{
	frame->is_unknown = frame->is_over = true;
}

// Room for register arguments comes first, by a push of them alone or by a small subtraction.
static void omit_arguments(struct frame_reader *frame, const struct risc_walk *walk)
{
	uint32_t arguments = walk->isa->risc->argument_registers, pushed = walk->operation.pushed;
	if (frame->may_be_arguments)
		frame->omitted = frame->depth;
	frame->may_be_arguments = arguments && !frame->depth && !(pushed & ~arguments) &&
				  frame->step <= MOST_ARGUMENT_BYTES;
	if (frame->may_be_arguments && pushed)
		frame->omitted = frame->step;
}

// position counts from the stack pointer at entry, so it is negative inside the frame.
static void move_stack_to(struct frame_reader *frame, const struct risc_walk *walk,
			  uint64_t position)
{
	uint64_t depth = wrap_address(walk->isa, -position);
	bool is_above_entry = depth >> (walk->isa->address_bits - 1);
	if (!is_above_entry && depth > frame->depth) {
		frame->step = depth - frame->depth;
		if (walk->function->section->is_from_gcc)
			omit_arguments(frame, walk);
		frame->depth = depth;
	} else if (!is_above_entry && depth >= HUGE_FRAME) {
		// GCC may make a huge constant by going too far and coming back.
		frame->depth = depth;
	} else if (depth != frame->depth) { // an epilogue
		frame->is_over = frame->depth > 0;
	}
}

// A probing loop runs until the stack pointer, or a copy, meets a register that marks the end.
static void compare(struct frame_reader *frame, const struct risc_walk *walk, unsigned a,
		    unsigned b)
{
	unsigned stack_pointer = walk->isa->risc->stack_pointer;
	struct value first = risc_register(walk, a), second = risc_register(walk, b);
	if (first.holds != HOLDS_STACK || second.holds != HOLDS_STACK || !frame->depth)
		return;
	if (a == stack_pointer || b == stack_pointer)
		move_stack_to(frame, walk, a == stack_pointer ? second.number : first.number);
	frame->is_in_probe_loop = frame->knows_loop_end = true;
}

static bool find_callee(const struct risc_walk *walk, uint64_t offset, uint64_t target,
			struct code_section *home, struct code *callee)
{
	const struct code_section *section = walk->function->section;
	if (section->callee_code && section->callee_code(section, offset, target, home, callee))
		return true;
	uint64_t start = target - section->address;
	if (start >= section->size || is_in_function(walk->function, target) ||
	    is_relocated(section, offset))
		return false;
	*callee = (struct code){ section, (size_t)start, section->size - (size_t)start,
				 walk->run.kind };
	return true;
}

// The machine outliner moves any run of instructions into a function, a part of a prologue too.
static void read_outlined(struct frame_reader *frame, struct risc_walk *walk, struct code callee)
{
	struct risc_walk inner;
	callee.kind = walk->run.kind;
	callee.size = MIN(callee.size, (size_t)MOST_OUTLINED_BYTES);
	risc_walk_start(&inner, walk->isa, &callee);
	inner.registers = walk->registers;
	const struct frame_reader before = *frame;
	while (risc_walk_on(&inner) && !ends_block(&inner.operation)) {
		if (inner.operation.action == DO_CALL) {
			// What it took was for its own return address.
			*frame = before;
			frame->is_over = frame->depth > 0;
			return;
		}
		if (!frame->is_over)
			read_prologue(frame, &inner);
	}
	walk->registers = inner.registers;
}

// The next instruction, if it writes the stack pointer; else one that does nothing.
static struct operation next_on_stack(const struct risc_walk *walk)
{
	struct risc_walk ahead;
	struct code rest = walk->run;
	risc_walk_start(&ahead, walk->isa, &rest);
	if (risc_walk_on(&ahead) && ahead.operation.to == walk->isa->risc->stack_pointer)
		return ahead.operation;
	return (struct operation){ .action = DO_NOTHING };
}

// Whether the next instruction gives back what the one before this call took.
static bool is_undone_after(const struct frame_reader *frame, const struct risc_walk *walk)
{
	struct operation next = next_on_stack(walk);
	return frame->last_step && next.action == DO_ADD && next.value == frame->last_step;
}

// Apple's Clang calls ___chkstk_darwin through x16, just before it takes a page or more.
static bool is_apple_probe(const struct risc_walk *walk)
{
	const unsigned x16 = 16;
	if (walk->isa != &isa_aarch64 || walk->operation.from != x16)
		return false;
	struct operation next = next_on_stack(walk);
	return next.action == DO_ADD && (int64_t)next.value <= -PAGE;
}

// False for a call that is part of the prologue, whose effect has been taken into account.
static bool is_ordinary_call(struct frame_reader *frame, struct risc_walk *walk,
			     struct value target)
{
	const struct risc *risc = walk->isa->risc;
	bool is_helper =
		risc->helper_link != NO_REGISTER && walk->operation.to == risc->helper_link;
	// Windows's probe may have no name here, but only it is followed by the allocation.
	if (walk->function->section->is_windows && next_on_stack(walk).action == DO_SUBTRACT)
		return false;
	if (is_apple_probe(walk))
		return false;
	if (target.holds != HOLDS_ADDRESS || (!frame->depth && !is_helper))
		return true;
	// The relocation of a call in two steps is on the first.
	uint64_t offset =
		walk->operation.from == NO_REGISTER ? walk->offset : walk->previous_offset;
	uint64_t address = wrap_address(walk->isa, target.number);
	const char *name = callee_name(walk->function->section, offset, address);
	if (!name) {
		if (is_helper)
			give_up(frame);
		return true;
	}
	bool is_from_gcc = walk->function->section->is_from_gcc;
	uint64_t saved = is_helper ? risc->saved_by(walk->isa, name, is_from_gcc) : 0;
	if (saved) {
		frame->depth += saved;
	} else if (starts_with(name, "OUTLINED_FUNCTION_")) {
		struct code_section home;
		struct code callee;
		if (is_undone_after(frame, walk)) // the return address, saved for this call alone
			frame->depth -= frame->last_step;
		else if (find_callee(walk, offset, address, &home, &callee))
			read_outlined(frame, walk, callee);
		else if (is_helper && !frame->depth)
			give_up(frame);
	} else if (strcmp(name, "__gnu_mcount_nc") == 0) { // pops the return address pushed for it
		frame->depth -= MIN(frame->last_step, frame->depth - frame->omitted);
	} else {
		return !strstr(name, "chkstk");
	}
	return false;
}

static void pass_control(struct frame_reader *frame, const struct risc_walk *walk)
{
	const struct operation *operation = &walk->operation;
	compare(frame, walk, operation->left, operation->other);
	bool goes_back =
		frame->depth && risc_branch_target(walk) < walk->offset - walk->function->offset;
	bool is_in_probe_loop = frame->is_in_probe_loop || (goes_back && frame->knows_loop_end);
	frame->is_over = frame->depth && !is_in_probe_loop;
	frame->may_be_in_loop = goes_back && frame->is_over;
	frame->is_in_probe_loop = false;
	frame->knows_loop_end &= !goes_back;
	// What a helper leaves on the stack when it returns is its caller's frame.
	if (operation->from != NO_REGISTER && operation->from == walk->isa->risc->helper_link)
		frame->omitted = frame->depth;
}

static void compute(struct frame_reader *frame, const struct risc_walk *walk, struct value result)
{
	const struct operation *operation = &walk->operation;
	const struct risc *risc = walk->isa->risc;
	if (operation->to == NO_REGISTER)
		return;
	if (!only_computes(operation))
		result.holds = HOLDS_UNKNOWN;
	if (result.holds == HOLDS_STACK && has_register(risc->frame_pointers, operation->to))
		frame->has_frame_pointer = true;
	if (result.holds == HOLDS_ALLOCA && frame->has_frame_pointer)
		frame->is_over = true;
	if (operation->to != risc->stack_pointer)
		return;
	// alloca needs a frame pointer to find its way back, but room for vectors does not.
	bool is_dynamic = result.holds == HOLDS_ALLOCA &&
			  (frame->has_frame_pointer || frame->has_vector_length);
	bool is_restored = operation->action == DO_MOVE || !only_computes(operation);
	if (result.holds == HOLDS_STACK)
		move_stack_to(frame, walk, result.number);
	else if (frame->depth && (is_dynamic || (is_restored && frame->has_frame_pointer)))
		frame->is_over = true;
	else
		give_up(frame); // it moves by an amount that is not known
}

// alloca moves the stack pointer by an unknown amount, at once or in a loop that probes.
static bool is_alloca(const struct risc_walk *walk, struct value result)
{
	const struct operation *operation = &walk->operation;
	unsigned stack_pointer = walk->isa->risc->stack_pointer;
	if (operation->action == DO_COMPARE && operation->from == stack_pointer)
		return risc_register(walk, operation->other).holds != HOLDS_STACK &&
		       operation->other != NO_REGISTER;
	return operation->to == stack_pointer && only_computes(operation) &&
	       result.holds == HOLDS_ALLOCA;
}

static void read_prologue(struct frame_reader *frame, struct risc_walk *walk)
{
	const struct operation *operation = &walk->operation;
	struct value result = risc_result(walk);
	bool applies = true;
	frame->last_step = frame->step;
	frame->step = 0;
	frame->has_vector_length |= operation->reads_vector_length;
	frame->is_dynamic |= is_alloca(walk, result);
	if (operation->action == DO_CALL) {
		applies = is_ordinary_call(frame, walk, result);
		frame->is_over |= applies && frame->depth;
	} else if (ends_block(operation)) {
		pass_control(frame, walk);
	} else if (operation->action == DO_COMPARE) {
		compare(frame, walk, operation->from, operation->other);
	} else if (operation->action == DO_PUSH_IF_FIRST) {
		frame->depth = frame->depth ? frame->depth : operation->value;
	} else {
		compute(frame, walk, result);
	}
	if (applies)
		risc_apply(walk, result);
	risc_set_register(walk, walk->isa->risc->stack_pointer,
			  (struct value){ HOLDS_STACK, -frame->depth });
}

static bool skim(const struct risc *risc, const struct code *function, uint64_t *instructions)
{
	struct code run;
	for (struct runs runs = runs_of(function); next_run(&runs, &run);)
		if (!risc->skim || !risc->skim(&run, instructions))
			return false;
	return true;
}

// Unless is_thorough, it stops at the first branch after the prologue.
static void audit_frame(const struct isa *isa, const struct code *function,
			struct frame_reader *frame, bool is_thorough)
{
	const struct frame_claim claim = { frame->depth, frame->accounted, frame->has_frame_pointer,
					   frame->is_dynamic };
	struct stack_audit audit = { 0 };
	struct risc_walk walk;
	for (risc_walk_start(&walk, isa, function); !audit.is_done && risc_walk_on(&walk);) {
		struct stack_event event = risc_take_stack_event(&walk);
		audit_stack(&audit, &claim, event);
		if (!is_thorough && event.position >= claim.end && event.effect >= STACK_CALL)
			break;
	}
	frame->is_unknown |= !audit_passes(&audit);
	frame->is_dynamic |= audit.found_alloca;
}

static struct code_figures measure_function(const struct isa *isa, const struct code *function)
{
	struct risc_walk walk;
	struct frame_reader frame = { 0 };
	struct stack_watch watch = { 0 };
	uint64_t skimmed = 0, walked = 0;
	bool is_suspect = false;
	bool is_skimmed = skim(isa->risc, function, &skimmed);
	risc_walk_start(&walk, isa, function);
	// If skimming gave the count and ruled out alloca and a switch of stacks, only the prologue
	// needs decoding.
	while (!(is_skimmed && frame.is_over) && risc_walk_on(&walk)) {
		walked++;
		frame.is_dynamic |= walk.operation.action == DO_SCALE_STACK;
		risc_watch_stack(&watch, &walk, frame.has_frame_pointer);
		frame.is_over |= watch.has_switched;
		is_suspect |= risc_may_take_much_stack(&walk);
		if (!frame.is_over) {
			read_prologue(&frame, &walk);
			frame.accounted = walk.offset - function->offset + !frame.is_over;
		} else if (frame.has_frame_pointer && !frame.is_dynamic) {
			struct value result = risc_result(&walk);
			frame.is_dynamic = is_alloca(&walk, result);
			risc_apply(&walk, result);
		}
	}
	if (!watch.has_switched && (is_suspect || frame.may_be_in_loop))
		audit_frame(isa, function, &frame, is_suspect);
	bool has_frame = !frame.is_unknown && frame.omitted <= frame.depth;
	return (struct code_figures){ .instructions = is_skimmed ? skimmed : walked + walk.relaxed,
				      .frame = has_frame ? frame.depth - frame.omitted : 0,
				      .has_frame = has_frame,
				      .dynamic_frame = frame.is_dynamic,
				      .switches_stack = watch.has_switched };
}

void risc_measure(const struct isa *isa, const struct code *functions, size_t count,
		  struct code_figures *figures)
{
	for (size_t i = 0; i < count; i++)
		figures[i] = measure_function(isa, &functions[i]);
}
