// The inputs of spills and annotate, which are all views of one build.
#pragma once

#include "cli/load.h"
#include "model/gpu_links.h"

// Shows the builds' warnings and moves their contents into whole.
struct osd_error *absorb_builds(struct builds *builds, struct build *whole);
// Lets the logs, machine code and PTX in whole complete one another.
struct osd_error *join_inputs(struct build *whole, unsigned threads, struct gpu_join *join);
