// LLVM's optimisation remarks.
#pragma once

#include "read/formats.h"

// Reads the form that the options' parser names, or else the form that the input is in.
format_reader read_remarks;
