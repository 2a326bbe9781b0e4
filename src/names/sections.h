// The names of sections in object files.
#pragma once

// The section that a linker would put this one in: ".rodata" for ".rodata.str1.1", ".text" for
// ".text.main" or ".text$main". Any other name comes back as it is.
const char *pooled_section_name(const char *name);
