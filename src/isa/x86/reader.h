// A place in an x86 function, and the idioms that a prologue's reader looks ahead for.
#pragma once

#include "isa/isa.h"
#include "isa/x86/decode.h"

struct x86_reader {
	const struct code_section *section;
	const uint8_t *start, *next, *end;
	bool is_64;
};

// False at the end of the function.
static inline bool x86_take(struct x86_reader *reader, struct x86_instruction *instruction)
{
	const struct code_section *section = reader->section;
	if (!x86_decode_within(reader->next, reader->end, section->bytes + section->size,
			       reader->is_64, instruction))
		return false;
	reader->next += instruction->length;
	return true;
}

// How much of the function has been taken.
static inline uint64_t x86_position(const struct x86_reader *reader)
{
	return (uint64_t)(reader->next - reader->start);
}

// Takes the next instruction only if it pops a register.
bool x86_take_pop(struct x86_reader *reader);
bool x86_next_is_return(const struct x86_reader *reader);
// Apple's Clang keeps rax across its probe. After the push of rax come "mov $size, %eax;
// call ___chkstk_darwin; sub %rax, %rsp; pop %rax", which this takes if they are next.
bool x86_take_apple_probe(struct x86_reader *reader, uint64_t *size);

// The rest are about the call that has just been taken.

// Whether it is there to find i386's global offset table. It takes the pop of such a call too.
bool x86_take_call_for_got(struct x86_reader *reader, const struct x86_instruction *call);
// Whether the accumulator is subtracted from the stack pointer next, as after a stack probe.
bool x86_is_probing_call(const struct x86_reader *reader);
// On 32-bit Windows the function that probes the stack also allocates. A call whose callee has no
// name is taken for one if is_likely.
bool x86_is_allocating_call(const struct x86_reader *reader, const struct x86_instruction *call,
			    bool is_likely);
