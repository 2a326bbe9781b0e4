// As much of LLVM's bitstream format as remarks use: blocks that do not nest, and records whose
// abbreviations are in the BLOCKINFO block and have no arrays.
#pragma once

#include "base/span.h"

enum {
	BLOCK_META = 8,
	BLOCK_REMARK = 9,
	MOST_OPERANDS = 8,
	MOST_ABBREVIATIONS = 16
};

struct abbreviation {
	unsigned count;
	struct operand_form {
		unsigned encoding;
		uint64_t value; // a literal, or a width
	} forms[1 + MOST_OPERANDS];
};

struct abbreviations {
	unsigned count;
	struct abbreviation items[MOST_ABBREVIATIONS];
};

// After the first fault, every read gives 0 or false.
struct bitstream {
	const uint8_t *bytes;
	uint64_t position, end; // in bits
	const char *fault;	// what is wrong, or NULL
	struct abbreviations meta, remark;
};

struct block {
	uint64_t id;
	unsigned code_width;
	uint64_t end;
};

struct record {
	uint64_t code;
	unsigned count;
	uint64_t operands[MOST_OPERANDS];
	struct span blob;
};

// Passes over the four bytes of magic and reads the BLOCKINFO block.
void bitstream_open(struct bitstream *stream, const uint8_t *bytes, size_t size);
// Enters the next block. False at the end of the stream.
bool bitstream_enter(struct bitstream *stream, struct block *block);
// False at the end of the block, which is then left.
bool bitstream_record(struct bitstream *stream, const struct block *block, struct record *record);
// Notes a fault, unless there was one before. Always false.
bool bitstream_fail(struct bitstream *stream, const char *fault);
