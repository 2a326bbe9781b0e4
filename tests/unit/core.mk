check_PROGRAMS += tests/unit/base
tests_unit_base_CFLAGS = $(UNIT_CFLAGS)
tests_unit_base_LDADD = $(UNIT_LIBS)

check_PROGRAMS += tests/unit/names
tests_unit_names_CFLAGS = $(UNIT_CFLAGS)
tests_unit_names_LDADD = $(UNIT_LIBS)

check_PROGRAMS += tests/unit/properties
tests_unit_properties_CFLAGS = $(UNIT_CFLAGS)
tests_unit_properties_LDADD = $(UNIT_LIBS)
