libcore_la_SOURCES += \
	src/diff/comparison.c src/diff/comparison.h \
	src/diff/culprits.c src/diff/culprits.h \
	src/diff/diff.c src/diff/diff.h \
	src/diff/group.c src/diff/group.h \
	src/diff/match.c src/diff/match.h \
	src/diff/naming.c src/diff/naming.h \
	src/diff/narrow.c src/diff/narrow.h \
	src/diff/regions.c src/diff/regions.h \
	src/diff/rules.c src/diff/rules.h \
	src/diff/shown_name.c src/diff/shown_name.h \
	src/diff/siblings.c src/diff/siblings.h \
	src/diff/source_functions.c src/diff/source_functions.h \
	src/diff/spill_ranking.c src/diff/spill_ranking.h \
	src/diff/verdict.c src/diff/verdict.h
