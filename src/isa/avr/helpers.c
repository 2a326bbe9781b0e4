// An object names the routine and the distance into it. A linked file has only the address, which
// is seldom the routine's start, so there the code itself is recognized.
#include "isa/avr/helpers.h"

#include "isa/addresses.h"
#include "isa/avr/decode.h"
#include "isa/avr/destination.h"

enum {
	MOST_SAVED = 18,   // r2 to r17, and Y
	LONGEST_REST = 12, // of either routine, in instructions after those for the registers
};

struct reader {
	const struct avr_core *core;
	struct code code;
	struct avr_operation next;
};

static void advance(struct reader *reader)
{
	reader->next =
		avr_decode(reader->core, &reader->code, reader->next.offset + reader->next.length);
}

static int32_t skip_all(struct reader *reader, enum avr_kind kind)
{
	int32_t count = 0;
	for (; count < MOST_SAVED && reader->next.kind == kind; count++)
		advance(reader);
	return count;
}

// Whether the routine goes on to move Y by a register, make that the stack pointer, and end so.
static bool moves_stack(struct reader *reader, enum avr_kind how, unsigned by, enum avr_kind end)
{
	bool has_moved = false, has_set = false;
	for (int i = 0; i < LONGEST_REST && !avr_ends_path(reader->next.kind);
	     i++, advance(reader)) {
		const struct avr_operation *next = &reader->next;
		if (next->kind == AVR_CALL || next->kind == AVR_BRANCH || next->kind == AVR_PUSH)
			return false;
		has_moved |= next->kind == how && next->to == AVR_Y && next->from == by;
		has_set |= has_moved && next->kind == AVR_OUT && next->value == AVR_SPL;
	}
	return has_set && reader->next.kind == end;
}

static void recognize_code(struct reader reader, struct avr_operation *jump)
{
	struct reader restoring = reader;
	int32_t saved = skip_all(&reader, AVR_PUSH);
	if (reader.next.kind == AVR_IN && moves_stack(&reader, AVR_SUB, AVR_X, AVR_INDIRECT_JUMP)) {
		jump->kind = AVR_SAVE;
		jump->value = saved;
	} else if (skip_all(&restoring, AVR_LOAD) && restoring.next.kind == AVR_ADD &&
		   moves_stack(&restoring, AVR_ADD, AVR_Z, AVR_RET)) {
		jump->kind = AVR_RESTORE;
	}
}

void avr_recognize_helper(const struct avr_core *core, const struct code_section *section,
			  struct avr_operation *jump)
{
	const char *name = avr_callee_name(section, jump);
	uint64_t destination = avr_destination(section, jump);
	struct code_section home;
	struct reader reader = { .core = core };
	if (starts_with(name, "__tablejump")) {
		jump->kind = AVR_SWITCH;
	} else if (destination != AVR_NOWHERE) {
		if (!avr_code_at(section, jump->offset, destination, &home, &reader.code))
			return;
		reader.next = avr_decode(core, &reader.code, reader.code.offset);
		recognize_code(reader, jump);
	} else if (strcmp(name, "__epilogue_restores__") == 0) {
		jump->kind = AVR_RESTORE;
	} else if (strcmp(name, "__prologue_saves__") == 0 && section->link_addend) {
		int32_t skipped = section->link_addend(section, jump->offset) / AVR_WORD;
		if (skipped < 0 || skipped > MOST_SAVED)
			return;
		jump->kind = AVR_SAVE;
		jump->value = MOST_SAVED - skipped;
	}
}
