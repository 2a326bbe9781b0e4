// Remarks as YAML: a stream of tagged documents.
#pragma once

#include "read/remarks/tally.h"

// Whether the first document has the tag of a remark.
bool is_yaml_remarks(const struct input *input);
// LLVM's tool does not undo YAML's quoting, beyond dropping single quotes at the ends of a name.
// With keeps_quoting, names are as that tool has them.
struct osd_error *read_yaml_remarks(const struct input *input, bool keeps_quoting,
				    struct tally *tally);
