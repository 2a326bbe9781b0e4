check_PROGRAMS += tests/unit/remarks
tests_unit_remarks_CFLAGS = $(UNIT_CFLAGS)
tests_unit_remarks_LDADD = $(UNIT_LIBS)
