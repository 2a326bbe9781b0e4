// The lines of a build log, as a terminal, a CI service or a mail has left them.
#pragma once

#include "base/text.h"
#include "read/input.h"

struct log_lines {
	struct span rest;
	struct text current; // without colour codes; its failed flag is for the caller to check
};

struct log_lines log_lines_of(const struct input *input);
void log_lines_free(struct log_lines *log);
// The next line, without colour codes. Whatever prefix it has stays, so readers look for phrases.
// It is valid until the next call here.
bool next_log_line(struct log_lines *log, struct span *line);
// The current line with the following one joined on, as it was before a mail wrapped it. The
// following line is still given by itself.
struct span unwrapped_log_line(struct log_lines *log);

// Drops all up to the end of the phrase, if it is there.
bool skip_past(struct span *line, const char *phrase);
// The number that stands just before a phrase, or UNKNOWN.
uint64_t figure_before(struct span line, const char *phrase);
// The function's name at the start of text. One that was demangled may have blanks in it.
struct span leading_name(struct span text);
