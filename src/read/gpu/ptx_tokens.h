// The tokens of PTX: words (directives, opcodes, names and numbers), strings with their quotes,
// and single marks. Comments and blanks are passed over.
#pragma once

#include "base/span.h"

// Takes the next token, which is empty at the end.
struct span ptx_token(struct span *rest);
// Takes the rest of the line, for the directives that end there and not at a semicolon.
static inline struct span ptx_rest_of_line(struct span *rest)
{
	return span_split(rest, '\n');
}
// Whether a token is the name of a function, a variable or a label.
bool is_ptx_name(struct span token);
