#include "isa/avr/walk.h"

#include "isa/addresses.h"
#include "isa/avr/decode.h"
#include "isa/avr/helpers.h"
#include "isa/avr/pairs.h"

enum {
	LONGEST_DISPATCH = 12 // in bytes, from the sum of a table and its index to the jump
};

struct avr_walk avr_walk_of(const struct avr_core *core, const struct code *function)
{
	return (struct avr_walk){ core, function, .offset = function->offset };
}

// A switch adds the address of its table, in words, to its index.
static struct avr_table find_table(const struct avr_walk *walk, bool holds_jumps)
{
	const struct avr_operation *sum = &walk->sum;
	struct avr_table table = { .holds_jumps = holds_jumps };
	struct code_section home;
	struct code entries;
	if (sum->may_hold_address && walk->operation.offset - sum->offset <= LONGEST_DISPATCH &&
	    avr_code_at(walk->function->section, sum->offset, (uint64_t)sum->value * AVR_WORD,
			&home, &entries))
		table = (struct avr_table){ *entries.section, entries.offset, entries.size,
					    holds_jumps };
	return table;
}

static bool is_case(const struct avr_walk *walk, size_t index)
{
	return is_in_function(walk->function, avr_case(walk->core, &walk->table, index));
}

// The table may lie right after the jump, and then ends where the first case after it starts.
static void pass_over_table(struct avr_walk *walk)
{
	const struct code *function = walk->function;
	const struct avr_table *table = &walk->table;
	uint64_t start = function->section->address + walk->offset;
	uint64_t end = code_address(function) + function->size;
	if (walk->ends_at_switch || !table->size || table->section.address + table->offset != start)
		return;
	size_t count = 0;
	for (; start + (count + 1) * AVR_WORD <= end && is_case(walk, count); count++) {
		uint64_t target = avr_case(walk->core, &walk->table, count);
		end = target > start ? MIN(end, target) : end;
	}
	walk->offset += count * AVR_WORD;
}

static void recognize_jump(struct avr_walk *walk)
{
	if (!is_in_function(walk->function, avr_walk_destination(walk)))
		avr_recognize_helper(walk->core, walk->function->section, &walk->operation);
	if (walk->operation.kind != AVR_SWITCH)
		return;
	walk->table = find_table(walk, false);
	pass_over_table(walk);
}

// A device without jmp has tables of rjmp, and jumps into those.
static void recognize_indirect_jump(struct avr_walk *walk)
{
	walk->table = find_table(walk, true);
	if (!is_case(walk, 0))
		return;
	walk->operation.kind = AVR_SWITCH;
	pass_over_table(walk);
}

// A call of the next instruction is the shortest way to take two or three bytes of stack.
static void recognize_call(struct avr_walk *walk)
{
	uint64_t next = walk->function->section->address + walk->offset;
	if (avr_walk_destination(walk) != next || !is_in_function(walk->function, next))
		return;
	walk->operation.kind = AVR_RESERVE;
	walk->operation.value = walk->core->return_address;
}

bool avr_next(struct avr_walk *walk)
{
	struct avr_operation *operation = &walk->operation;
	if (walk->offset - walk->function->offset >= walk->function->size)
		return false;
	bool follows_push = operation->kind == AVR_PUSH;
	walk->may_be_skipped = operation->kind == AVR_SKIP;
	*operation = walk->transfer = avr_decode(walk->core, walk->function, walk->offset);
	if (!walk->may_be_skipped)
		*operation = avr_join_pair(walk->core, walk->function, *operation);
	walk->offset += operation->length;

	// To return to an address that was just pushed is to jump there.
	if (operation->kind == AVR_RET && follows_push)
		operation->kind = AVR_INDIRECT_JUMP;
	if (operation->kind == AVR_PAIR_OFFSET)
		walk->sum = *operation;
	else if (operation->kind == AVR_JUMP)
		recognize_jump(walk);
	else if (operation->kind == AVR_INDIRECT_JUMP)
		recognize_indirect_jump(walk);
	else if (operation->kind == AVR_CALL)
		recognize_call(walk);
	return true;
}
