#include "isa/sass.h"

#include "base/cursor.h"

// From Volta on an instruction has 16 bytes, with the opcode in its low 12 bits.
static void measure_volta(const struct isa *isa, const struct code *functions, size_t count,
			  struct code_figures *figures)
{
	const size_t width = 16;
	const uint64_t no_op = 0x918;
	(void)isa;
	for (size_t i = 0; i < count; i++) {
		const uint8_t *bytes = functions[i].section->bytes + functions[i].offset;
		figures[i] = (struct code_figures){ 0 };
		for (size_t at = 0; at + width <= functions[i].size; at += width)
			figures[i].instructions +=
				(load_integer(bytes + at, 2, false) & 0xfff) != no_op;
	}
}

// Maxwell and Pascal have 8 bytes, with the opcode at the top. The first word of every four is no
// instruction, but schedules the other three.
static void measure_maxwell(const struct isa *isa, const struct code *functions, size_t count,
			    struct code_figures *figures)
{
	const size_t width = 8;
	const uint64_t no_op = 0x50b0;
	(void)isa;
	for (size_t i = 0; i < count; i++) {
		const uint8_t *bytes = functions[i].section->bytes;
		size_t end = functions[i].offset + functions[i].size;
		figures[i] = (struct code_figures){ 0 };
		for (size_t at = functions[i].offset; at + width <= end; at += width)
			figures[i].instructions +=
				at % (4 * width) && load_integer(bytes + at + 6, 2, false) != no_op;
	}
}

const struct isa *sass_isa(unsigned sm_number)
{
	static const struct isa volta = { .measure = measure_volta, .address_bits = 64 },
				maxwell = { .measure = measure_maxwell, .address_bits = 64 };
	return sm_number >= 70 ? &volta : sm_number >= 50 ? &maxwell : NULL;
}
