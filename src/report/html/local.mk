objsizediff_SOURCES += src/cli/html.c src/cli/html.h
