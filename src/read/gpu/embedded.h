// GPU images inside a host file.
#pragma once

#include "read/elf_file.h"

// Adds a unit for each image to the host's build, and none for the host itself.
struct osd_error *read_embedded_gpu_code(struct elf_file *host);
