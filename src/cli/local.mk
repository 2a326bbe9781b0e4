bin_PROGRAMS = objsizediff
objsizediff_LDADD = $(CORE_LIBS)
objsizediff_SOURCES = \
	src/cli/annotate.c \
	src/cli/budget.c src/cli/budget.h \
	src/cli/causes.c src/cli/causes.h \
	src/cli/command.h \
	src/cli/compare.c \
	src/cli/compare_mca.c src/cli/compare_mca.h \
	src/cli/compare_process.c src/cli/compare_process.h \
	src/cli/diff.c \
	src/cli/endings.c src/cli/endings.h \
	src/cli/explain.c \
	src/cli/gate.c \
	src/cli/gpu_inputs.c src/cli/gpu_inputs.h \
	src/cli/heap.c src/cli/heap.h \
	src/cli/help.c src/cli/help.h \
	src/cli/html.c src/cli/html.h \
	src/cli/listing.c src/cli/listing.h \
	src/cli/load.c src/cli/load.h \
	src/cli/main.c \
	src/cli/messages.c src/cli/messages.h \
	src/cli/names.c src/cli/names.h \
	src/cli/options.c src/cli/options.h \
	src/cli/output.c src/cli/output.h \
	src/cli/size.c \
	src/cli/size_options.c src/cli/size_options.h \
	src/cli/snapshot.c \
	src/cli/spills.c \
	src/cli/stack.c \
	src/cli/waste.c \
	src/cli/watch.c src/cli/watch.h \
	src/cli/why.c

dist_man_MANS = man/objsizediff.1

completiondir = $(datadir)/bash-completion/completions
zshcompletiondir = $(datadir)/zsh/site-functions
EXTRA_DIST += src/cli/completion.bash src/cli/completion.zsh
install-data-local:
	$(MKDIR_P) "$(DESTDIR)$(completiondir)" "$(DESTDIR)$(zshcompletiondir)"
	$(INSTALL_DATA) $(srcdir)/src/cli/completion.bash "$(DESTDIR)$(completiondir)/objsizediff"
	$(INSTALL_DATA) $(srcdir)/src/cli/completion.zsh "$(DESTDIR)$(zshcompletiondir)/_objsizediff"
uninstall-local:
	rm -f "$(DESTDIR)$(completiondir)/objsizediff" "$(DESTDIR)$(zshcompletiondir)/_objsizediff"
