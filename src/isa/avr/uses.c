#include "isa/avr/uses.h"

#include "base/span.h"
#include "isa/addresses.h"

enum {
	MOST_OPERATIONS = 32, // that are looked at for one constant
	// Arguments go down from r24 in pairs, and a result of 16 bits is in the first.
	FIRST_ARGUMENT = 24,
	SECOND_ARGUMENT = 22,
	LAST_SCRATCH_ARGUMENT = 18,
	ANY_POINTER = SPACE_DATA | SPACE_FLASH | SPACE_CODE,
};

struct search {
	struct avr_walk walk;
	struct avr_use use;
	uint32_t holders; // the registers that have the constant
	bool has_forked;  // so another path may use it
	bool is_compared;
};

static bool conclude(struct search *search, unsigned spaces, bool is_sure)
{
	search->use.spaces = (uint8_t)spaces;
	search->use.is_sure = is_sure;
	return true;
}

// Such as libgcc's __udivmodsi4 and __addsf3.
static bool does_arithmetic(const char *callee)
{
	struct span name = span_of(callee);
	bool ends_in_digit = span_without_end_digits(name).length < name.length;
	return starts_with(callee, "__") && ends_in_digit && !starts_with(callee, "__vector");
}

// avr-libc's functions for EEPROM take its address first, or second if they copy a block.
static bool pass_to_eeprom(struct search *search, const char *callee)
{
	bool is_block = strstr(callee, "_block") != NULL;
	if (search->holders & avr_pair(is_block ? SECOND_ARGUMENT : FIRST_ARGUMENT))
		return conclude(search, SPACE_EEPROM, true);
	bool is_buffer = is_block && search->holders & avr_pair(FIRST_ARGUMENT);
	return conclude(search, is_buffer ? SPACE_DATA : 0, is_buffer);
}

static bool pass_to_callee(struct search *search)
{
	const struct avr_walk *walk = &search->walk;
	const char *callee = avr_is_direct(walk)
				     ? avr_callee_name(walk->function->section, &walk->transfer)
				     : "";
	uint32_t preserved = search->holders & avr_preserved(walk->core);
	bool is_passed = search->holders & avr_registers(LAST_SCRATCH_ARGUMENT, FIRST_ARGUMENT + 1);
	if (is_passed && starts_with(callee, "eeprom_"))
		return pass_to_eeprom(search, callee);
	// Arduino's F() gives its string in flash this type.
	if (search->holders & avr_pair(SECOND_ARGUMENT) &&
	    span_ends_with(span_of(callee), "EPK19__FlashStringHelper"))
		return conclude(search, SPACE_FLASH, true);
	if (is_passed && !does_arithmetic(callee))
		return conclude(search, ANY_POINTER, false);
	// It may also be one of the later arguments, which are in registers that the callee keeps.
	search->has_forked |= preserved != 0;
	search->holders = preserved;
	return false;
}

static bool follow_jump(struct search *search)
{
	struct avr_walk *walk = &search->walk;
	uint64_t destination = avr_walk_destination(walk);
	if (!is_in_function(walk->function, destination))
		return pass_to_callee(search) || conclude(search, 0, false);
	walk->offset = (size_t)(destination - walk->function->section->address);
	return false;
}

static void follow_registers(struct search *search)
{
	const struct avr_operation *operation = &search->walk.operation;
	bool is_read = operation->reads & search->holders;
	bool is_sum = operation->kind == AVR_PAIR_ADD && operation->to != operation->from;
	bool is_passed_on = is_sum || operation->kind == AVR_PAIR_COPY ||
			    operation->kind == AVR_PAIR_OFFSET || operation->kind == AVR_MOV;
	search->use.is_indexed |= is_read && is_sum;
	search->is_compared |= is_read && !is_passed_on;
	search->holders &= ~operation->writes;
	if (is_read && is_passed_on)
		search->holders |= operation->writes;
}

static unsigned space_reached_by(enum avr_kind kind)
{
	if (kind == AVR_LOAD || kind == AVR_STORE)
		return SPACE_DATA;
	return kind == AVR_LPM ? SPACE_FLASH : SPACE_CODE;
}

// Gives whether the operation at hand settles the matter.
static bool look_at_operation(struct search *search)
{
	const struct avr_operation *operation = &search->walk.operation;
	bool is_read = operation->reads & search->holders;
	uint32_t pointer = avr_pair(operation->pointer);
	if (operation->pointer && (search->holders & pointer) == pointer)
		return conclude(search, space_reached_by(operation->kind), true);
	switch (operation->kind) {
	case AVR_SWITCH:
		return conclude(search, search->use.is_indexed ? SPACE_CODE : 0, true);
	case AVR_SAVE:
		return conclude(search, 0, false);
	case AVR_CALL:
	case AVR_INDIRECT_CALL:
		return pass_to_callee(search);
	case AVR_JUMP:
		return follow_jump(search);
	case AVR_INDIRECT_JUMP:
	case AVR_RET:
	case AVR_RESTORE:
	case AVR_RETI:
		return conclude(search, search->is_compared ? 0 : ANY_POINTER, false);
	case AVR_BRANCH:
	case AVR_SKIP:
		search->has_forked = true;
		return false;
	case AVR_STS:
	case AVR_STORE:
	case AVR_PUSH:
		return is_read && conclude(search, ANY_POINTER, false);
	default:
		follow_registers(search);
		return false;
	}
}

struct avr_use avr_use_of_constant(struct avr_walk walk)
{
	struct search search = { walk, .holders = avr_pair(walk.operation.to) };
	search.walk.ends_at_switch = true;
	search.use.is_indexed = walk.operation.kind == AVR_PAIR_OFFSET;
	for (int i = 0; i < MOST_OPERATIONS && search.holders && avr_next(&search.walk); i++)
		if (look_at_operation(&search))
			return search.use;
	bool may_be_used = !search.is_compared && (search.holders || search.has_forked);
	conclude(&search, may_be_used ? ANY_POINTER : 0, false);
	return search.use;
}
