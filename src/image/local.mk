libcore_la_SOURCES += \
	src/image/aliases.c src/image/aliases.h \
	src/image/claims.h \
	src/image/code_sections.c src/image/code_sections.h \
	src/image/constants.c src/image/constants.h \
	src/image/contents.c src/image/contents.h \
	src/image/cuts.c src/image/cuts.h \
	src/image/debug_info.c src/image/debug_info.h \
	src/image/digest.c src/image/digest.h \
	src/image/distances.c src/image/distances.h \
	src/image/early_jumps.c src/image/early_jumps.h \
	src/image/edges.c \
	src/image/holes.c src/image/holes.h \
	src/image/image.c src/image/image.h \
	src/image/input_sections.c src/image/input_sections.h \
	src/image/literals.c src/image/literals.h \
	src/image/markers.c src/image/markers.h \
	src/image/measure.c src/image/measure.h \
	src/image/nameless.c src/image/nameless.h \
	src/image/neighbours.c src/image/neighbours.h \
	src/image/numbers.c src/image/numbers.h \
	src/image/owner_sets.c src/image/owner_sets.h \
	src/image/owners.c src/image/owners.h \
	src/image/padding.c src/image/padding.h \
	src/image/parts.c \
	src/image/pointers.c src/image/pointers.h \
	src/image/pools.c src/image/pools.h \
	src/image/ranges.c src/image/ranges.h \
	src/image/references.c src/image/references.h \
	src/image/row_names.c src/image/row_names.h \
	src/image/rows.c \
	src/image/runtime.c src/image/runtime.h \
	src/image/shares.c \
	src/image/short_pointers.c src/image/short_pointers.h \
	src/image/source_files.c \
	src/image/spaces.c src/image/spaces.h \
	src/image/stack_host.c src/image/stack_host.h \
	src/image/stack_jumps.c src/image/stack_jumps.h \
	src/image/stack_uses.c \
	src/image/steps.c src/image/steps.h \
	src/image/stretches.c src/image/stretches.h \
	src/image/tables/tables.c src/image/tables/tables.h \
	src/image/tables/unwind.c src/image/tables/unwind.h \
	src/image/tables/windows.c src/image/tables/windows.h \
	src/image/targets.c src/image/targets.h \
	src/image/texts.c src/image/texts.h \
	src/image/traits.c src/image/traits.h \
	src/image/veneers.c src/image/veneers.h
