# A cmocka program for each tests/unit/*.c. tests/run runs them, then the bats files.
UNIT_CFLAGS = $(COMMON_CFLAGS) $(CMOCKA_CFLAGS)
UNIT_LIBS = $(CORE_LIBS) $(CMOCKA_LIBS)
check_PROGRAMS =

if HAVE_CMOCKA
include tests/unit/core.mk
include tests/unit/isa.mk
include tests/unit/gpu.mk
include tests/unit/remarks.mk
endif

EXTRA_DIST += tests/run tests/cli tests/fuzz tests/bench tests/unit/unit.h

check-local: $(check_PROGRAMS) objsizediff$(EXEEXT) libobjsizediff.la
	@CC='$(CC)' CFLAGS='$(CFLAGS)' HAVE_BFD='$(BFD_LIBS)' $(srcdir)/tests/run . $(check_PROGRAMS)

bench: objsizediff$(EXEEXT)
	@$(srcdir)/tests/bench/run ./objsizediff$(EXEEXT) '$(OLD)' '$(NEW)'

.PHONY: bench
