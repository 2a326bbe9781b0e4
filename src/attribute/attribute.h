// From compiler-made functions to the source functions that they came from.
#pragma once

#include "model/build.h"

// Gives each row its origin and its key, using the rows' names and the build's mentions. An origin
// that already has a role, as in a snapshot, stays as it is.
struct osd_error *attribute_build(struct build *build, unsigned threads);
