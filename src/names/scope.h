// The parts of a demangled name that rows are grouped by.
#pragma once

#include "base/text.h"

// The qualified name alone: without a return type or "vtable for" before it, or parameters after.
struct span qualified_name(struct span demangled);
// The length of the quotation that text starts with, as Microsoft's names have them: "`vftable'".
// They nest. 0 if there is none.
size_t quotation_length(struct span text);
// The outermost namespace, class, Rust crate or Fortran module. Empty for a global name.
struct span outermost_scope(struct span demangled);
// Appends the name that all instances of a template share, as in "std::vector<>::resize".
// False, with nothing appended, if the name is no instance.
bool add_template_name(struct span demangled, struct text *out);
// Appends the name with "..." in place of each list of template arguments or parameters that has
// more than longest_list characters, as in "std::map<...>::at(int)". With 0, no instance is
// meant any more, and it is written as its template is: "std::map<>::at(...)".
void add_folded_name(struct span demangled, size_t longest_list, struct text *out);
