// Remarks as a bitstream: blocks of metadata, and a block for each remark.
//
//   type  version 0 (to LLVM 21)                version 1
//   0     the strings and the remarks' path     the remarks' path
//   1     remarks without their strings         remarks, and then their strings
//   2     strings, and then remarks
#pragma once

#include "read/remarks/bitstream.h"
#include "read/remarks/tally.h"

#define CONTAINER_MAGIC "RMRK"

struct container {
	const struct input *input;
	struct bitstream stream; // at the first block after the opening metadata
	bool has_remarks;	 // else it only points to them, as in an object's section
	bool has_strings;
	struct span strings; // each ends in a NUL
	struct span remarks_path;
};

// Reads the metadata. The input of a container that has no remarks may go on past its end.
struct osd_error *container_open(const struct input *input, struct container *container);
// owner holds the strings: the container itself, or the one that points to it.
struct osd_error *container_read(struct container *container, const struct container *owner,
				 struct tally *tally);
