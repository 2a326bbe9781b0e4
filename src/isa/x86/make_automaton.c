// A program that works out the table in automaton.h from the opcode maps, and prints it as C. That
// takes a millisecond, which would be a twentieth of a small diff.
#include <inttypes.h>
#include <stdio.h>

#include "base/hash.h"
#include "isa/audit.h"
#include "isa/x86/automaton.h"
#include "isa/x86/decode.h"

// What the next byte is.
enum phase {
	AT_OPCODE,
	AT_VEX_MAP,
	AT_XOP_MAP, // or the ModRM byte of pop
	AT_EVEX_MAP,
	AT_EVEX_SIZE,
	AT_REX2,
	AT_LAST_PAYLOAD,
	AT_MAPPED_OPCODE, // an opcode that cannot be a prefix
	AT_MODRM,
	AT_SIB,
	AT_TAIL, // displacement or immediate
};

// Why the rest of an instruction matters, apart from its length.
enum role {
	ROLE_PLAIN,
	ROLE_NOP,
	ROLE_TEST,	    // has its immediate only if ModRM says test
	ROLE_FROM_REGISTER, // mov, add or sub, or mov of an immediate
	ROLE_FROM_CONSTANT, // arithmetic with an immediate
	ROLE_LEA,
	ROLE_LEA_FROM_HIGH, // whose base is r8 or above
	ROLE_LOAD,	    // mov, add, sub or xchg into the register that ModRM names first
	ROLE_ADD_TO_STACK,  // lowers it if the immediate, a single byte, is negative
	// Moves the stack pointer by the four bytes that end the instruction.
	ROLE_WIDE_STEP,
	ROLE_ROUND_STEP, // and the first of those is 0
};

// All that matters of an instruction that is partly read. Zeroed, it is the start of one.
struct state {
	unsigned phase, prefixes, map, role;
	unsigned tail; // bytes of displacement and immediate known to be still to come
};

// Each of the functions that give the next state adds to events what the byte has shown.

static struct state await_tail(unsigned tail, enum role role, uint64_t *events)
{
	if (!tail) {
		*events += role == ROLE_NOP ? 0 : COUNTED;
		return (struct state){ 0 };
	}
	bool still_matters = role == ROLE_NOP || role >= ROLE_ADD_TO_STACK;
	return (struct state){ .phase = AT_TAIL,
			       .role = still_matters ? role : ROLE_PLAIN,
			       .tail = tail };
}

static struct state after_modrm(struct state state, uint8_t byte, uint64_t *events)
{
	struct modrm modrm = split_modrm(byte);
	unsigned tail = state.role == ROLE_TEST && modrm.reg >= GROUP_3_NOT ? 0 : state.tail;
	bool is_to_stack = modrm.mode == MODE_REGISTER && modrm.rm == X86_SP;
	// A lea from the stack pointer or the frame pointer has a displacement.
	bool is_loaded = state.role == ROLE_LOAD ||
			 (state.role == ROLE_LEA && modrm.mode == MODE_NO_DISPLACEMENT);
	bool realigns = state.role == ROLE_FROM_CONSTANT && modrm.reg == ARITHMETIC_AND;
	bool replaces = (state.role == ROLE_FROM_REGISTER && is_to_stack) ||
			(is_loaded && modrm.reg == X86_SP);
	if (replaces)
		*events += SETS_STACK;
	if (realigns && is_to_stack)
		*events += REALIGNS_STACK;
	bool is_lea_from_elsewhere =
		state.role == ROLE_LEA_FROM_HIGH || (state.role == ROLE_LEA && modrm.rm != X86_BP);
	if (replaces || (is_lea_from_elsewhere && modrm.reg == X86_SP))
		*events += REPLACES_STACK;
	bool adds_constant = state.role == ROLE_FROM_CONSTANT && is_to_stack;
	bool adds_displacement =
		state.role == ROLE_LEA && modrm.reg == X86_SP && modrm.rm == RM_HAS_SIB;
	if (adds_constant && modrm.reg == ARITHMETIC_ADD && tail == 1)
		return await_tail(tail, ROLE_ADD_TO_STACK, events);
	if (adds_constant || adds_displacement)
		*events += LOWERS_STACK;
	if ((adds_constant && tail == 4) ||
	    (adds_displacement && modrm.mode == MODE_FULL_DISPLACEMENT))
		state.role = ROLE_WIDE_STEP;
	if (modrm.mode == MODE_REGISTER)
		return await_tail(tail, state.role, events);
	// Only in this mode does the SIB byte decide whether there is a displacement.
	if (modrm.mode == MODE_NO_DISPLACEMENT && modrm.rm == RM_HAS_SIB)
		return (struct state){ .phase = AT_SIB,
				       .role = state.role == ROLE_NOP ? ROLE_NOP : ROLE_PLAIN,
				       .tail = tail };
	unsigned sib_size = modrm.rm == RM_HAS_SIB;
	tail += sib_size + displacement_size(modrm.mode, modrm.rm);
	return await_tail(tail, state.role, events);
}

static enum role role_of(struct state state, uint8_t opcode, enum x86_form form)
{
	if (x86_is_nop(state.map, opcode, state.prefixes))
		return ROLE_NOP;
	if (x86_is_test_form(form))
		return ROLE_TEST;
	bool has_constant = opcode == OP_ARITHMETIC || opcode == OP_ARITHMETIC_BYTE;
	bool adds_register = opcode == OP_ADD_TO_RM || opcode == OP_SUB_FROM_RM;
	if (state.map != MAP_PRIMARY &&
	    !(state.map == MAP_PROMOTED && (has_constant || adds_register)))
		return ROLE_PLAIN;
	if (opcode == OP_MOV_TO_REG || opcode == OP_XCHG || opcode == OP_ADD_TO_REG ||
	    opcode == OP_SUB_FROM_REG)
		return (state.prefixes & (REX_W | REX_R)) == REX_W ? ROLE_LOAD : ROLE_PLAIN;
	if (opcode == OP_LEA && !(state.prefixes & REX_R))
		return state.prefixes & REX_B ? ROLE_LEA_FROM_HIGH : ROLE_LEA;
	if (state.prefixes & REX_B)
		return ROLE_PLAIN;
	if (adds_register || opcode == OP_MOV_TO_RM || opcode == OP_MOV_CONSTANT_TO_RM)
		return ROLE_FROM_REGISTER;
	return has_constant ? ROLE_FROM_CONSTANT : ROLE_PLAIN;
}

// What an opcode adds to the sketch. It is 0 for no-ops, and for those that fingerprint.c may take
// for one another.
static uint8_t sketch_weight(unsigned map, uint8_t byte)
{
	enum x86_opcode opcode = map <= MAP_0F ? (int)(map * OP_0F_MAP + byte) : OP_NONE;
	bool is_left_out = x86_relative_opcode(opcode) != OP_NONE || opcode == OP_GROUP_5 ||
			   opcode == OP_MOV_TO_REG || opcode == OP_LEA ||
			   opcode == OP_MOV_CONSTANT_TO_RM || opcode == OP_JMPABS ||
			   opcode == OP_NOP || opcode == OP_LONG_NOP;
	return is_left_out ? 0 : (uint8_t)hash_mix(0, byte);
}

static struct state after_opcode(struct state state, uint8_t opcode, uint64_t *events)
{
	enum x86_form form = x86_form(state.map, opcode, state.prefixes, true);
	enum role role = role_of(state, opcode, form);
	unsigned tail = x86_immediate_size(form, state.prefixes, true);
	*events += SKETCH * sketch_weight(state.map, opcode);
	if (state.map == MAP_PRIMARY &&
	    (is_push(opcode) || form == FORM_ENTER || opcode == OP_PUSH_BYTE))
		*events += LOWERS_STACK;
	if (state.map == MAP_PROMOTED && opcode == OP_GROUP_5) // push2
		*events += LOWERS_STACK;
	if (state.map == MAP_PRIMARY && opcode == OP_MOV_CONSTANT + X86_SP &&
	    !(state.prefixes & REX_B))
		*events += SETS_STACK + REPLACES_STACK;
	if (!x86_has_modrm(form))
		return await_tail(tail, role, events);
	return (struct state){ .phase = AT_MODRM, .role = role, .tail = tail };
}

// Forgets what cannot change a length from here on, which keeps the states few.
static struct state await_map(enum phase phase, unsigned map, unsigned prefixes)
{
	if (prefixes & PREFIX_VECTOR) {
		bool is_special = map == MAP_0F || map == MAP_0F3A || map == MAP_PROMOTED ||
				  map == MAP_XOP_8 || map == MAP_XOP_A;
		map = is_special ? map : MAP_0F38;
		prefixes = map == MAP_PROMOTED ? prefixes : PREFIX_VECTOR;
	} else if (map != MAP_PRIMARY) {
		prefixes &= map == MAP_0F ? PREFIX_OPERAND_SIZE | PREFIX_REPEAT | REX_W : 0;
	}
	// REX_R tells a load of r12 from one of the stack pointer, which has no other prefix.
	bool keeps_rex_r = phase == AT_OPCODE && prefixes <= REX_BITS;
	prefixes &= ~(unsigned)(keeps_rex_r ? REX_X : REX_X | REX_R);
	return (struct state){ .phase = phase, .prefixes = (uint8_t)prefixes, .map = map };
}

static struct state after_first_byte(struct state state, uint8_t byte, uint64_t *events)
{
	enum x86_form form = x86_form(state.map, byte, state.prefixes, true);
	if (form == FORM_PREFIX)
		return await_map(AT_OPCODE, MAP_PRIMARY, x86_add_prefix(state.prefixes, byte));
	if (form == FORM_ESCAPE && state.map == MAP_PRIMARY)
		return await_map(AT_OPCODE, MAP_0F, state.prefixes);
	if (form == FORM_ESCAPE)
		return await_map(AT_OPCODE, byte == BYTE_ESCAPE_0F38 ? MAP_0F38 : MAP_0F3A,
				 state.prefixes);
	if (state.map != MAP_PRIMARY)
		return after_opcode(state, byte, events);
	switch (byte) {
	case BYTE_VEX_2:
		return await_map(AT_LAST_PAYLOAD, MAP_0F, PREFIX_VECTOR);
	case BYTE_VEX_3:
		return (struct state){ .phase = AT_VEX_MAP };
	case BYTE_XOP:
		return (struct state){ .phase = AT_XOP_MAP };
	case BYTE_EVEX:
		return (struct state){ .phase = AT_EVEX_MAP };
	case BYTE_REX2:
		return await_map(AT_REX2, MAP_PRIMARY, state.prefixes & ~(unsigned)REX_BITS);
	default:
		return after_opcode(state, byte, events);
	}
}

// Whether a register is the stack pointer depends only on whether it has any high bit.
static unsigned fold_rex2(uint8_t payload)
{
	unsigned prefixes = x86_rex2_prefixes(payload);
	return (prefixes & REX_BITS) | (prefixes & REX_B4 ? REX_B : 0) |
	       (prefixes & REX_R4 ? REX_R : 0);
}

// Does is_large_step() a byte at a time, lowest first. A negative step counts as large.
static struct state after_step_byte(struct state state, uint8_t byte, uint64_t *events)
{
	enum {
		AT_FIRST_BYTE = 4,
		AT_SECOND_BYTE = 3,
	};
	bool is_large = state.tail < AT_SECOND_BYTE && byte;
	if (state.tail == AT_SECOND_BYTE)
		is_large = state.role == ROLE_ROUND_STEP ? is_large_step((uint64_t)byte << 8)
							 : byte << 8 >= PROBE_INTERVAL;
	if (is_large)
		*events += SETS_STACK;
	bool is_round = state.tail == AT_FIRST_BYTE && !byte;
	return await_tail(state.tail - 1U, is_round ? ROLE_ROUND_STEP : ROLE_WIDE_STEP, events);
}

static struct state advance(struct state state, uint8_t byte, uint64_t *events)
{
	switch (state.phase) {
	case AT_OPCODE:
		return after_first_byte(state, byte, events);
	case AT_XOP_MAP:
		if (vex_or_xop_map(byte) < MAP_XOP_8)
			return after_modrm(state, byte, events);
		return await_map(AT_LAST_PAYLOAD, vex_or_xop_map(byte), PREFIX_VECTOR);
	case AT_VEX_MAP:
		return await_map(AT_LAST_PAYLOAD, vex_or_xop_map(byte), PREFIX_VECTOR);
	case AT_EVEX_MAP:
		return await_map(AT_EVEX_SIZE, evex_map(byte), PREFIX_VECTOR);
	case AT_EVEX_SIZE:
		if (state.map == MAP_PROMOTED && evex_vvvv(byte) == X86_SP) // as a new destination
			*events += SETS_STACK + REPLACES_STACK;
		return await_map(AT_LAST_PAYLOAD, state.map, x86_evex_prefixes(byte));
	case AT_REX2:
		return await_map(AT_MAPPED_OPCODE, rex2_map(byte),
				 state.prefixes | fold_rex2(byte));
	case AT_LAST_PAYLOAD:
		return await_map(AT_MAPPED_OPCODE, state.map, state.prefixes);
	case AT_MAPPED_OPCODE:
		return after_opcode(state, byte, events);
	case AT_MODRM:
		return after_modrm(state, byte, events);
	case AT_SIB:
		return await_tail(state.tail +
					  displacement_size(MODE_NO_DISPLACEMENT, sib_base(byte)),
				  state.role, events);
	default:
		if (state.role >= ROLE_WIDE_STEP)
			return after_step_byte(state, byte, events);
		// An immediate's last byte has its sign.
		if (state.role == ROLE_ADD_TO_STACK && byte > INT8_MAX)
			*events += LOWERS_STACK;
		return await_tail(state.tail - 1U, state.role, events);
	}
}

enum {
	MOST_STATES = (ROW_MASK + 1) / ROW_SIZE
};

// The states that have been reached so far.
struct numbering {
	struct state states[MOST_STATES];
	size_t count;
};

// MOST_STATES if the state is new and there is no room for it.
static size_t number_of(struct numbering *known, struct state state)
{
	size_t number = 0;
	while (number < known->count && memcmp(&known->states[number], &state, sizeof(state)) != 0)
		number++;
	if (number == known->count && number < MOST_STATES)
		known->states[known->count++] = state;
	return number;
}

int main(void)
{
	struct numbering known = { .count = 1 }; // the start of an instruction
	puts("#include \"isa/x86/automaton.h\"\nconst uint64_t x86_automaton[] = {");
	for (size_t from = 0; from < known.count; from++) {
		for (unsigned byte = 0; byte < ROW_SIZE; byte++) {
			uint64_t events = 0;
			struct state next = advance(known.states[from], (uint8_t)byte, &events);
			uint64_t to = number_of(&known, next);
			if (to == MOST_STATES) {
				fputs("the automaton has too many states\n", stderr);
				return EXIT_FAILURE;
			}
			printf("%#" PRIx64 ",\n", events + (to - from) * ROW_SIZE);
		}
	}
	puts("};");
	return fflush(stdout) || ferror(stdout) ? EXIT_FAILURE : EXIT_SUCCESS;
}
