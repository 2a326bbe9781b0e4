#include "isa/x86/walk.h"

#include "base/sort.h"
#include "isa/addresses.h"

// For i386, GNU as pads with a lea that moves esi or edi to itself.
static bool is_padding(const struct x86_walk *walk)
{
	const struct x86_instruction *in = &walk->instruction;
	if (x86_is_nop(in->map, in->opcode, in->prefixes))
		return true;
	if (x86_is_64(walk->isa) || x86_plain_opcode(in) != OP_LEA || in->reg < X86_SI)
		return false;
	bool adds_zero = in->base == in->reg && in->index == X86_NO_REGISTER &&
			 in->displacement_size && !in->displacement;
	return adds_zero && !is_relocated(walk->code.section, displacement_offset(walk));
}

// Whether what follows a lea reads a table of offsets through its register, with movsxd.
static bool is_read_as_table(const struct x86_walk *walk)
{
	enum {
		MOST_INSTRUCTIONS_AHEAD = 4,
	};
	size_t offset = walk->offset, end = walk->code.offset + walk->code.size;
	struct x86_instruction next = walk->instruction;
	for (int i = 0; i < MOST_INSTRUCTIONS_AHEAD; i++) {
		offset += next.length;
		if (!x86_decode(walk->code.section->bytes + offset, end - offset, true, &next))
			break;
		if (x86_plain_opcode(&next) == OP_MOVSXD && next.base == walk->instruction.reg &&
		    next.index != X86_NO_REGISTER)
			return true;
	}
	return false;
}

// Where the current instruction's jump table would be, if it uses one; otherwise 0.
static uint64_t possible_table(const struct x86_walk *walk)
{
	const struct x86_instruction *in = &walk->instruction;
	const struct code_section *section = walk->code.section;
	if (in->displacement_size != 4)
		return 0;
	if (in->base == X86_IP && x86_plain_opcode(in) == OP_LEA)
		return next_address(walk) + (uint64_t)in->displacement;
	if (in->index == X86_NO_REGISTER || !section->image_end)
		return 0;
	if (x86_is_64(walk->isa) && section->is_windows) // the base holds the image's start
		return section->image_start + (uint32_t)in->displacement;
	return in->base == X86_NO_REGISTER ? (uint32_t)in->displacement : 0;
}

// Compilers that put jump tables with a function put them after all of its code.
static void stop_before_table(struct x86_walk *walk)
{
	uint64_t table = possible_table(walk);
	if (table && table > next_address(walk) && is_in_function(&walk->code, table) &&
	    (walk->instruction.base != X86_IP || is_read_as_table(walk)))
		walk->code.size = (size_t)(table - code_address(&walk->code));
}

// i386 code finds its own address by a call, either of a thunk or of the next instruction, which
// pops it. It then adds the distance to the GOT.
static void find_got_address(struct x86_walk *walk)
{
	const struct x86_instruction *in = &walk->instruction;
	enum x86_opcode opcode = x86_plain_opcode(in);
	unsigned to = opcode == OP_ADD_CONSTANT_TO_AX ? X86_AX : in->rm;
	walk->forms_got_address =
		x86_adds_wide_constant(in) && (walk->is_after_call || walk->popped & 1U << to);
	if (walk->forms_got_address)
		walk->popped = 0;
	else if (walk->is_after_call && is_pop(opcode) && !walk->has_got_address)
		walk->popped = 1U << x86_opcode_register(in);
	walk->has_got_address |= walk->forms_got_address;
	walk->has_frame_pointer |= opcode == OP_MOV_TO_RM && in->reg == X86_SP && in->rm == X86_BP;
	walk->is_after_call = opcode == OP_CALL;
}

// A COFF function has no size of its own, so it takes in the padding after it. The same byte after
// a short jump's opcode is that jump's distance.
static size_t size_without_traps(const struct code *function)
{
	const uint8_t *bytes = function->section->bytes + function->offset;
	size_t size = function->size;
	while (size > 1 && bytes[size - 1] == X86_TRAP && bytes[size - 2] != OP_SHORT_JUMP)
		size--;
	return size;
}

struct x86_walk x86_walk_over(const struct isa *isa, const struct code *function)
{
	struct x86_walk walk = { .isa = isa, .code = *function, .offset = function->offset };
	walk.has_got_address = function->section->holds_stubs && !x86_is_64(isa);
	if (function->section->is_windows)
		walk.code.size = size_without_traps(function);
	const struct code_section *section = function->section;
	if (function->offset)
		walk.next_mark = count_at_most(section->marks, section->mark_count,
					       sizeof(*section->marks), function->offset - 1);
	return walk;
}

static void skip_marked_data(struct x86_walk *walk)
{
	const struct code_section *section = walk->code.section;
	const size_t end = walk->code.offset + walk->code.size;
	while (walk->offset < end && walk->next_mark < section->mark_count &&
	       section->marks[walk->next_mark].offset <= walk->offset) {
		if (section->marks[walk->next_mark++].kind != CODE_DATA)
			continue;
		bool is_last = walk->next_mark == section->mark_count;
		uint64_t data_end = is_last ? end : section->marks[walk->next_mark].offset;
		if (data_end >= end) {
			walk->code.size = walk->offset - walk->code.offset;
			return;
		}
		walk->offset = MAX(walk->offset, (size_t)data_end);
	}
}

// Mach-O linkers may align functions with zeros, which read as additions to memory.
static bool has_only_zeros_left(const struct x86_walk *walk)
{
	static const uint8_t zeros[64];
	const uint8_t *rest = walk->code.section->bytes + walk->offset;
	size_t left = walk->code.offset + walk->code.size - walk->offset;
	return left <= sizeof(zeros) && memcmp(rest, zeros, left) == 0;
}

bool x86_walk_on(struct x86_walk *walk)
{
	const struct code_section *section = walk->code.section;
	do {
		walk->offset += walk->instruction.length;
		if (section->mark_count)
			skip_marked_data(walk);
		if (section->has_unmarked_tables && has_only_zeros_left(walk))
			return false;
		const uint8_t *end = section->bytes + walk->code.offset + walk->code.size;
		if (!x86_decode_within(section->bytes + walk->offset, end,
				       section->bytes + section->size, x86_is_64(walk->isa),
				       &walk->instruction))
			return false;
	} while (is_padding(walk));
	if (x86_may_hold_tables(walk->isa, section))
		stop_before_table(walk);
	if (!x86_is_64(walk->isa) && !section->is_windows)
		find_got_address(walk);
	return true;
}
