objsizediff_SOURCES += src/cli/compare.c
