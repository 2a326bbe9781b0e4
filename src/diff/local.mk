libcore_la_SOURCES += \
	src/diff/clones.c src/diff/clones.h \
	src/diff/diff.c src/diff/diff.h \
	src/diff/leftovers.c src/diff/leftovers.h \
	src/diff/match.c src/diff/match.h \
	src/diff/moved_lines.c src/diff/moved_lines.h \
	src/diff/narrow.c src/diff/narrow.h \
	src/diff/pair.c src/diff/pair.h \
	src/diff/parents.c src/diff/parents.h \
	src/diff/renames/by_content.c src/diff/renames/by_content.h \
	src/diff/renames/by_request.c \
	src/diff/renames/by_substitution.c src/diff/renames/by_substitution.h \
	src/diff/renames/candidates.c src/diff/renames/candidates.h \
	src/diff/renames/edits.c src/diff/renames/edits.h \
	src/diff/renames/followers.c src/diff/renames/followers.h \
	src/diff/renames/record.c src/diff/renames/record.h \
	src/diff/renames/renames.c src/diff/renames/renames.h \
	src/diff/round.c src/diff/round.h \
	src/diff/short_names.c src/diff/short_names.h \
	src/diff/siblings.c src/diff/siblings.h \
	src/diff/spill_changes.c src/diff/spill_changes.h \
	src/diff/totals.c src/diff/totals.h
