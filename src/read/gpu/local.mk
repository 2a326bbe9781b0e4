libcore_la_SOURCES += \
	src/read/gpu/embedded.c src/read/gpu/embedded.h
objsizediff_SOURCES += \
	src/cli/annotate.c \
	src/cli/spills.c
