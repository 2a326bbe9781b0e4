// Hands a remark file to libyaml. Nearly all of such a file is not about size, and libyaml is
// slow. So where a remark is spelt exactly as LLVM spells it, and is therefore valid, what is not
// needed goes as empty lines: the whole of a remark of another kind, and all arguments but the
// first. Anything else is left for libyaml to judge.
#pragma once

#include "base/span.h"
#include "read/input.h"

// A zeroed feed with its input set is at the start.
struct yaml_feed {
	const struct input *input;
	size_t offset, released;
	size_t piece_end; // of what has been looked at
	bool is_inside;	  // piece_end is not known to lie between two documents
	struct span idle; // the lines of the piece that go as empty ones
	size_t dropped;	  // an offset in what libyaml has just read, plus this, is one in the input
};

// A yaml_read_handler_t, whose context is the feed.
int yaml_feed_read(void *context, unsigned char *buffer, size_t size, size_t *given);
bool is_remark_tag(struct span tag);
