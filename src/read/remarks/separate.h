// Bitstream remarks wherever they are. Up to LLVM 21, Clang leaves their strings in the object,
// so that neither file can be read without the other.
#pragma once

#include "read/remarks/tally.h"

// The input is a remark file, or an object that points to one.
struct osd_error *read_bitstream_remarks(const struct input *input, struct tally *tally);
