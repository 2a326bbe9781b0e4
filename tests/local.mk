# A cmocka program for each tests/unit/*.c. tests/run runs them, then the bats files.
UNIT_CFLAGS = $(COMMON_CFLAGS) $(CMOCKA_CFLAGS)
UNIT_LIBS = $(CORE_LIBS) $(CMOCKA_LIBS)
check_PROGRAMS =

if HAVE_CMOCKA
include tests/unit/local.mk
endif

# Each tests/fuzz/NAME.c links as NAME.replay, for the tests, or as NAME.fuzzer, for tests/fuzz/run.
LINK_FUZZ_TARGET = $(MKDIR_P) tests/fuzz && $(LIBTOOL) --quiet --tag=CC --mode=link $(CC) -I. \
	$(AM_CPPFLAGS) $(CPPFLAGS) $(COMMON_CFLAGS) $(CFLAGS) $(LDFLAGS) -o $@
tests/fuzz/%.replay: $(srcdir)/tests/fuzz/%.c $(srcdir)/tests/fuzz/replay.c libcore.la
	$(AM_V_CCLD)$(LINK_FUZZ_TARGET) $< $(srcdir)/tests/fuzz/replay.c $(CORE_LIBS)
tests/fuzz/%.fuzzer: $(srcdir)/tests/fuzz/%.c libcore.la
	$(AM_V_CCLD)$(LINK_FUZZ_TARGET) -fsanitize=fuzzer $< $(CORE_LIBS)
FUZZ_REPLAYS = $(patsubst $(srcdir)/%.c,%.replay,$(filter-out %/replay.c,$(wildcard $(srcdir)/tests/fuzz/*.c)))
CLEANFILES += $(FUZZ_REPLAYS) $(FUZZ_REPLAYS:.replay=.fuzzer)

# Lists a build's ranges, edges and parts, for tests/cli/details.bats.
EXTRA_PROGRAMS = tests/details/print
tests_details_print_CFLAGS = $(COMMON_CFLAGS)
tests_details_print_LDADD = $(CORE_LIBS)
# What tests/cli/references.bats holds against a disassembler.
EXTRA_PROGRAMS += tests/unit/isa_lister
tests_unit_isa_lister_LDADD = $(CORE_LIBS)
CLEANFILES += $(EXTRA_PROGRAMS)

EXTRA_DIST += tests/run tests/sample.h tests/against-stubs tests/allocations tests/bench tests/cli \
	tests/examples tests/library tests/unit/unit.h tests/fuzz/run tests/fuzz/seeds $(wildcard $(srcdir)/tests/fuzz/*.[ch])

RUN_TESTS = CC='$(CC)' CFLAGS='$(CFLAGS)' HAVE_BFD='$(BFD_LIBS)' \
	HAVE_LLVM_DEMANGLE='$(LLVM_DEMANGLE_LIBS)' $(srcdir)/tests/run .

check-programs: $(check_PROGRAMS) $(EXTRA_PROGRAMS) $(FUZZ_REPLAYS) objsizediff$(EXEEXT) libobjsizediff.la

check-local: check-programs
if !HAVE_CMOCKA
	@echo 'configure found no cmocka; ./bootstrap check installs it and configures again' >&2; exit 1
endif
	@$(RUN_TESTS) $(srcdir)/tests/cli/*.bats $(check_PROGRAMS)

# The bats files in SUITES, and the cmocka programs that are not in EXCEPT.
check-some: check-programs
	@$(RUN_TESTS) $(SUITES) $(filter-out $(EXCEPT),$(check_PROGRAMS))

# The part of the tests that is worth repeating in a build with -fsanitize=thread.
check-threads: objsizediff$(EXEEXT)
	@$(RUN_TESTS) $(srcdir)/tests/cli/threads.bats

bench: objsizediff$(EXEEXT)
	@$(srcdir)/tests/bench/run ./objsizediff$(EXEEXT) '$(OLD)' '$(NEW)' $(ARGUMENTS)

.PHONY: bench check-programs check-some check-threads
