libcore_la_SOURCES += \
	src/diff/comparison.c src/diff/comparison.h \
	src/model/figures.c src/model/figures.h \
	src/read/disassembly.c src/read/disassembly.h \
	src/read/mca_summary.c src/read/mca_summary.h \
	src/read/perf_stat.c src/read/perf_stat.h \
	src/report/compare_report.c src/report/compare_report.h
objsizediff_SOURCES += \
	src/cli/compare.c \
	src/cli/compare_mca.c src/cli/compare_mca.h \
	src/cli/compare_process.c src/cli/compare_process.h
