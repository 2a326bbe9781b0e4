#include "debug/line_rows.h"

#include <dwarf.h>

#include "base/sort.h"
#include "debug/address_zero.h"

// The rows of one run of code. The last of them only marks its end.
struct sequence {
	uint64_t start, end;
	size_t first_row, row_count;
};

// Those of 6.2.2, "State Machine Registers", that matter here.
struct registers {
	uint64_t address, operation, file, line;
	bool is_statement;
};

struct machine {
	struct line_program program;
	struct registers now;
	line_row_list rows; // in the program's order
	VECTOR(struct sequence) sequences;
	size_t first_open_row; // of the sequence that has not ended yet
	bool goes_backwards;   // that one does, and so cannot be searched
};

static void machine_free(struct machine *machine)
{
	free(machine->rows.items);
	free(machine->sequences.items);
}

static void start_sequence(struct machine *machine)
{
	machine->now = (struct registers){ .file = 1,
					   .line = 1,
					   .is_statement = machine->program.starts_as_statement };
	machine->first_open_row = machine->rows.count;
	machine->goes_backwards = false;
}

// Only processors with very long instruction words have several operations in an instruction.
static void advance(struct machine *machine, uint64_t operations)
{
	uint64_t instructions = operations;
	unsigned per_instruction = machine->program.operations_per_instruction;
	if (per_instruction > 1) {
		instructions = (machine->now.operation + operations) / per_instruction;
		machine->now.operation = (machine->now.operation + operations) % per_instruction;
	}
	machine->now.address += instructions * machine->program.instruction_size;
}

ALWAYS_INLINE struct osd_error *add_row(struct machine *machine)
{
	const struct registers *now = &machine->now;
	if (machine->rows.count > machine->first_open_row)
		machine->goes_backwards |=
			now->address < machine->rows.items[machine->rows.count - 1].address;
	struct line_row row = { .address = now->address,
				.file = (uint32_t)MIN(now->file, UINT32_MAX),
				.line = now->line <= INT32_MAX ? now->line & INT32_MAX : 0,
				.begins_statement = now->is_statement };
	TRY_ALLOC(VECTOR_PUSH(&machine->rows, row));
	return NULL;
}

static struct osd_error *end_sequence(struct machine *machine)
{
	machine->now.line = 0;
	machine->now.is_statement = false;
	// Rows at the very end cover no bytes, and would pass for those of the code that follows.
	while (machine->rows.count > machine->first_open_row &&
	       machine->rows.items[machine->rows.count - 1].address == machine->now.address)
		machine->rows.count--;
	TRY(add_row(machine));
	struct sequence sequence = { .start = machine->rows.items[machine->first_open_row].address,
				     .end = machine->now.address,
				     .first_row = machine->first_open_row,
				     .row_count = machine->rows.count - machine->first_open_row };
	if (sequence.start < sequence.end && !machine->goes_backwards)
		TRY_ALLOC(VECTOR_PUSH(&machine->sequences, sequence));
	start_sequence(machine);
	return NULL;
}

// 6.2.5.3, "Extended Opcodes".
static struct osd_error *run_extended(struct machine *machine)
{
	struct cursor *opcodes = &machine->program.opcodes;
	uint64_t size = cursor_uleb128(opcodes);
	const uint8_t *bytes = cursor_take(opcodes, size);
	if (!bytes || !size)
		return NULL;
	if (bytes[0] == DW_LNE_end_sequence)
		return end_sequence(machine);
	if (bytes[0] == DW_LNE_set_address && size - 1 <= sizeof(uint64_t)) {
		machine->now.address =
			load_integer(bytes + 1, (size_t)size - 1, opcodes->big_endian);
		machine->now.operation = 0;
	}
	return NULL;
}

// 6.2.5.2, "Standard Opcodes".
static struct osd_error *run_standard(struct machine *machine, uint8_t opcode)
{
	struct line_program *program = &machine->program;
	switch (opcode) {
	case DW_LNS_copy:
		return add_row(machine);
	case DW_LNS_advance_pc:
		advance(machine, cursor_uleb128(&program->opcodes));
		break;
	case DW_LNS_advance_line:
		machine->now.line += (uint64_t)cursor_sleb128(&program->opcodes);
		break;
	case DW_LNS_set_file:
		machine->now.file = cursor_uleb128(&program->opcodes);
		break;
	case DW_LNS_negate_stmt:
		machine->now.is_statement = !machine->now.is_statement;
		break;
	case DW_LNS_const_add_pc:
		advance(machine,
			(unsigned)(UINT8_MAX - program->opcode_base) / program->line_range);
		break;
	case DW_LNS_fixed_advance_pc:
		machine->now.address += cursor_integer(&program->opcodes, sizeof(uint16_t));
		machine->now.operation = 0;
		break;
	default:
		for (unsigned i = 0; i < program->operand_counts[opcode - 1]; i++)
			cursor_uleb128(&program->opcodes);
	}
	return NULL;
}

// 6.2.5.1, "Special Opcodes": one byte moves both the address and the line, and adds a row.
static struct osd_error *run_special(struct machine *machine, uint8_t opcode)
{
	const struct line_program *program = &machine->program;
	unsigned steps = (unsigned)(opcode - program->opcode_base);
	advance(machine, steps / program->line_range);
	machine->now.line += (uint64_t)(program->line_base + (int)(steps % program->line_range));
	return add_row(machine);
}

static struct osd_error *run(struct machine *machine)
{
	struct cursor *opcodes = &machine->program.opcodes;
	start_sequence(machine);
	while (cursor_left(opcodes) && !opcodes->overrun) {
		uint8_t opcode = opcodes->bytes[opcodes->offset++];
		if (opcode >= machine->program.opcode_base)
			TRY(run_special(machine, opcode));
		else
			TRY(opcode ? run_standard(machine, opcode) : run_extended(machine));
	}
	return NULL;
}

// Of the sequences at address 0, the first row of the only one that fits the real code there, or
// SIZE_MAX. One that is longer fits only if none ends exactly with it.
static size_t find_real_at_zero(const struct machine *machine, uint64_t real_end)
{
	struct {
		size_t count, first_row;
	} exact = { 0 }, longer = { 0 }, *fitting;
	FOR_EACH (sequence, &machine->sequences) {
		if (!real_end || !may_be_dropped(sequence->start) || sequence->end < real_end)
			continue;
		fitting = sequence->end == real_end ? &exact : &longer;
		fitting->count++;
		fitting->first_row = sequence->first_row;
	}
	fitting = exact.count ? &exact : &longer;
	return fitting->count == 1 ? fitting->first_row : SIZE_MAX;
}

static int compare_sequences(const void *first, const void *second)
{
	const struct sequence *a = first, *b = second;
	return a->start != b->start ? COMPARE(a->start, b->start)
				    : COMPARE(a->first_row, b->first_row);
}

struct osd_error *line_rows_read(struct line_program program, uint64_t real_end_at_zero,
				 line_row_list *rows)
{
	AUTO(machine_free) struct machine machine = { .program = program };
	TRY(run(&machine));
	size_t real_at_zero = find_real_at_zero(&machine, real_end_at_zero);
	sort_array(machine.sequences.items, machine.sequences.count, sizeof(struct sequence),
		   compare_sequences);
	TRY_ALLOC(VECTOR_RESERVE(rows, machine.rows.count));
	uint64_t taken_end = 0;
	FOR_EACH (sequence, &machine.sequences) {
		bool is_dropped =
			may_be_dropped(sequence->start) && sequence->first_row != real_at_zero;
		// Where a linker has folded equal functions, it has kept the first.
		if (is_dropped || sequence->start < taken_end)
			continue;
		for (size_t i = 0; i < sequence->row_count; i++)
			rows->items[rows->count++] = machine.rows.items[sequence->first_row + i];
		taken_end = sequence->end;
	}
	return NULL;
}
