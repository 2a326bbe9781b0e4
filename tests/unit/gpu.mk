check_PROGRAMS += tests/unit/gpu
tests_unit_gpu_CPPFLAGS = $(AM_CPPFLAGS) -DTESTDATA='"$(abs_srcdir)/testdata"'
tests_unit_gpu_CFLAGS = $(UNIT_CFLAGS)
tests_unit_gpu_LDADD = $(UNIT_LIBS)
