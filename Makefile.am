ACLOCAL_AMFLAGS = -I m4
AM_CPPFLAGS = -include config.h -I$(srcdir)/src -I$(srcdir)/include $(DEPS_CFLAGS)
COMMON_CFLAGS = -std=c11 -pthread -fvisibility=hidden
AM_CFLAGS = $(COMMON_CFLAGS) $(WARNINGS)

BUILT_SOURCES =
CLEANFILES =
DISTCLEANFILES = libllvm_demangle.a
EXTRA_DIST = bootstrap docs testdata

# The man pages refer to these.
doc_DATA = $(wildcard $(srcdir)/docs/*)

# Every layer below the command line. The program, the shared library and the tests link it in.
noinst_LTLIBRARIES = libcore.la
libcore_la_SOURCES =
nodist_libcore_la_SOURCES =
libcore_la_LIBADD = $(DEPS_LIBS) -lm
# Static archives cannot go into libcore.la, so each final link names them.
CORE_LIBS = libcore.la $(PROGRAM_BFD_LIBS) $(LLVM_DEMANGLE_LIBS) -liberty
LIBRARY_CORE_LIBS = libcore.la $(LIBRARY_BFD_LIBS) $(LLVM_DEMANGLE_LIBS) -liberty

include src/base/local.mk
include src/names/local.mk
include src/isa/local.mk
include src/model/local.mk
include src/debug/local.mk
include src/image/local.mk
include src/read/local.mk
include src/attribute/local.mk
include src/graph/local.mk
include src/view/local.mk
include src/diff/local.mk
include src/explain/local.mk
include src/stack/local.mk
include src/gate/local.mk
include src/spills/local.mk
include src/compare/local.mk
include src/waste/local.mk
include src/report/local.mk
include src/report/html/local.mk
include src/api/local.mk
include src/cli/local.mk
include scripts/local.mk
include tests/local.mk
