bin_PROGRAMS = objsizediff
objsizediff_LDADD = $(CORE_LIBS)
objsizediff_SOURCES = \
	src/cli/command.h \
	src/cli/diff.c \
	src/cli/gate.c \
	src/cli/load.c src/cli/load.h \
	src/cli/main.c \
	src/cli/messages.c src/cli/messages.h \
	src/cli/options.c src/cli/options.h \
	src/cli/output.c src/cli/output.h \
	src/cli/size.c \
	src/cli/snapshot.c
