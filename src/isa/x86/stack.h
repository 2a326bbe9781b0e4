// Decides which of an x86 prologue's pushes and subtractions make up the frame. A prologue saves
// registers, then allocates once, or a page at a time if it probes. What is pushed after that is an
// argument, and no part of the frame.
#pragma once

#include "isa/audit.h"
#include "isa/x86/encoding.h"

struct x86_stack {
	unsigned word;		 // the bytes of a push
	unsigned call_alignment; // what the stack pointer is a multiple of at a call

	uint64_t depth;	      // how far the stack pointer has been lowered
	uint64_t saved_depth; // the part of that which holds saved registers
	unsigned unsaved;     // a bit for each callee-saved register not yet pushed
	bool is_allocated;
	bool is_large;		// what was allocated may be the first page of several
	bool is_probed;		// and it has been touched, so more may follow
	uint64_t alignment;	// 0 unless the stack is realigned
	uint64_t aligned_depth; // at which that happened

	// A push of a register that needs no saving may yet be a save, a short way to allocate, or
	// an argument: what follows it tells.
	unsigned doubtful_pushes;
	unsigned doubtful_register; // that of the first
	bool is_repeated;	    // the latest is of the same register
};

// The System V psABIs align the stack to 16 bytes at a call ("The Stack Frame"), and so does 64-bit
// Windows. Only System V's x86-64 lets a callee overwrite rsi and rdi.
static inline void x86_stack_start(struct x86_stack *zeroed, bool is_64, bool is_windows)
{
	unsigned saved = 1 << X86_BX | 1 << X86_BP | 1 << X86_R12 | 1 << X86_R13 | 1 << X86_R14 |
			 1 << X86_R15;
	if (!is_64 || is_windows)
		saved |= 1 << X86_SI | 1 << X86_DI;
	zeroed->word = is_64 ? 8 : 4;
	zeroed->call_alignment = is_windows && !is_64 ? 4 : 16;
	zeroed->unsaved = saved;
}

// So many registers were pushed to save them, and so were any doubtful ones before them.
static inline void x86_stack_save(struct x86_stack *stack, unsigned registers)
{
	stack->depth += (uint64_t)registers * stack->word;
	stack->saved_depth = stack->depth;
	stack->doubtful_pushes = 0;
}

// Arguments begin, or have begun with the doubtful pushes. This ends the prologue.
void x86_stack_end_at_arguments(struct x86_stack *stack);

// These give false if the prologue is over.

// A size that is negative as a signed number raises the stack pointer.
bool x86_stack_allocate(struct x86_stack *stack, uint64_t size);
bool x86_stack_realign(struct x86_stack *stack, uint64_t alignment);
// A push of a register that needs no saving. follows_saves tells whether it comes straight after
// the saves, or the setting of the frame pointer.
bool x86_stack_push_other(struct x86_stack *stack, unsigned reg, bool follows_saves);

// The frame's size as that compiler, or else LLVM, would state it, less the return address.
uint64_t x86_stack_frame_size(const struct x86_stack *stack, bool is_from_gcc);
