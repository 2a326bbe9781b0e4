#include "isa/risc/effects.h"

#include "isa/addresses.h"

uint64_t risc_branch_target(const struct risc_walk *walk)
{
	const struct code *function = walk->function;
	const struct code_section *section = function->section;
	const struct operation *operation = &walk->operation;
	if (operation->from != NO_REGISTER || operation->action == DO_SWITCH)
		return UINT64_MAX;
	if (!is_relocated(section, walk->offset))
		return operation->value - code_address(function);
	// A RISC-V object leaves even the branches inside a function to the linker.
	struct code_section home;
	struct code target;
	bool is_found = section->callee_code &&
			section->callee_code(section, walk->offset, 0, &home, &target);
	return is_found ? code_address(&target) - code_address(function) : UINT64_MAX;
}

static struct stack_event write_to_stack_pointer(const struct risc_walk *walk, struct value result)
{
	const struct operation *operation = &walk->operation;
	unsigned stack_pointer = walk->isa->risc->stack_pointer;
	bool is_step = operation->from == stack_pointer || operation->other == stack_pointer;
	if (!is_step || !only_computes(operation))
		return (struct stack_event){ .effect = STACK_SET };
	if (result.holds != HOLDS_STACK)
		return (struct stack_event){ .effect = result.holds == HOLDS_ALLOCA ? STACK_SUBTRACT
										    : STACK_SET };
	uint64_t change = result.number - risc_register(walk, stack_pointer).number;
	struct stack_event event =
		stack_moves_by(walk->isa->address_bits == 64 ? change : (uint64_t)(int32_t)change);
	// Values are followed in the order of addresses, so one may be left over from another path.
	if (operation->action == DO_SUBTRACT && event.effect == STACK_RAISE)
		event.effect = STACK_SUBTRACT;
	return event;
}

static struct stack_event event_of(const struct risc_walk *walk, struct value result)
{
	const struct operation *operation = &walk->operation;
	if (operation->action == DO_CALL)
		return (struct stack_event){ .effect = STACK_CALL };
	if (ends_block(operation)) {
		enum stack_effect effect =
			operation->action == DO_BRANCH ? STACK_BRANCH : STACK_JUMP;
		return (struct stack_event){ .effect = effect, .target = risc_branch_target(walk) };
	}
	if (operation->to == walk->isa->risc->stack_pointer)
		return write_to_stack_pointer(walk, result);
	return (struct stack_event){ .effect = STACK_UNTOUCHED };
}

struct stack_event risc_take_stack_event(struct risc_walk *walk)
{
	struct value result = risc_result(walk);
	struct stack_event event = event_of(walk, result);
	event.position = walk->offset - walk->function->offset;
	risc_apply(walk, result);
	return event;
}
