#include "isa/avr/destination.h"

#include "base/cursor.h"
#include "isa/addresses.h"
#include "isa/avr/decode.h"

enum {
	RELATIVE_REACH = 8 << 10 // of rjmp and rcall, both ways together
};

bool avr_code_at(const struct code_section *section, size_t offset, uint64_t address,
		 struct code_section *home, struct code *code)
{
	uint64_t start = address - section->address;
	if (is_relocated(section, offset) || start >= section->size)
		return section->callee_code &&
		       section->callee_code(section, offset, address, home, code);
	*code = (struct code){ section, (size_t)start, section->size - (size_t)start, CODE_NORMAL };
	return true;
}

// The program counter wraps round at the end of flash, and the linker makes use of that to reach
// all of it with rjmp and rcall.
static uint64_t wrapped(const struct code_section *section, uint64_t address)
{
	uint64_t flash = RELATIVE_REACH;
	while (flash < section->address + section->size && flash < AVR_DATA_START)
		flash *= 2;
	return section->is_linked && address - section->address >= section->size ? address % flash
										 : address;
}

uint64_t avr_destination(const struct code_section *section, const struct avr_operation *operation)
{
	struct code_section home;
	struct code code;
	if (is_relocated(section, operation->offset))
		return avr_code_at(section, operation->offset, 0, &home, &code)
			       ? code_address(&code)
			       : AVR_NOWHERE;
	if (operation->is_absolute)
		return (uint64_t)operation->value;
	uint64_t next = section->address + operation->offset + operation->length;
	return wrapped(section, next + (uint64_t)(int64_t)operation->value);
}

const char *avr_callee_name(const struct code_section *section,
			    const struct avr_operation *operation)
{
	const char *name =
		callee_name(section, operation->offset, avr_destination(section, operation));
	return name ? name : "";
}

// A pointer of 16 bits reaches 128 KiB. On a larger device the linker points it at a jmp, which
// lies low in flash with others of its kind.
static uint64_t past_trampoline(const struct avr_core *core, const struct code *place)
{
	struct avr_operation jump = avr_decode(core, place, place->offset);
	bool is_trampoline = core->return_address > AVR_WORD && jump.kind == AVR_JUMP &&
			     jump.is_absolute && place->section->is_linked;
	return is_trampoline ? (uint64_t)jump.value : code_address(place);
}

uint64_t avr_case(const struct avr_core *core, const struct avr_table *table, size_t index)
{
	if (index >= table->size / AVR_WORD)
		return AVR_NOWHERE;
	const struct code_section *section = &table->section;
	struct code entries = { section, table->offset, table->size, CODE_NORMAL };
	size_t offset = table->offset + index * AVR_WORD;
	if (table->holds_jumps) {
		struct avr_operation jump = avr_decode(core, &entries, offset);
		return jump.kind == AVR_JUMP ? avr_destination(section, &jump) : AVR_NOWHERE;
	}
	uint64_t address = load_integer(section->bytes + offset, AVR_WORD, false) * AVR_WORD;
	struct code_section home;
	struct code place;
	return avr_code_at(section, offset, address, &home, &place) ? past_trampoline(core, &place)
								    : AVR_NOWHERE;
}
