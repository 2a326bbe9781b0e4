// libbfd and libopcodes keep their state in globals, so the whole process takes turns at them.
#pragma once

#ifdef HAVE_BFD
// Every call into either library goes between these two, which do not nest.
void bfd_enter(void);
void bfd_leave(void);
#endif
