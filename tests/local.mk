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
