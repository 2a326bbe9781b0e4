// The patterns of rules and of --only.
#pragma once

#include "base/arena.h"

// Makes a pattern ready for glob_matches. It is a shell pattern, except that a bracket at the start
// or after a space is literal, as in "* [cold]". NULL if memory ran out.
const char *glob_prepare(const char *pattern, struct arena *arena);
// False for NULL.
bool glob_matches(const char *prepared, const char *text);
// Whether the pattern fits a path, or its end from any directory on. Labels in brackets are no
// paths.
bool file_matches(const char *prepared, const char *path);
