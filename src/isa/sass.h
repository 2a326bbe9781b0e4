// NVIDIA's machine code. Only instructions are counted: a cubin states its frames itself.
#pragma once

#include "isa/isa.h"

// For a compute capability such as 80. NULL before Maxwell.
const struct isa *sass_isa(unsigned sm_number);
