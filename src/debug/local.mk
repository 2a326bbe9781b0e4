libcore_la_SOURCES += \
	src/debug/address_zero.c src/debug/address_zero.h \
	src/debug/call_frames.c src/debug/call_frames.h \
	src/debug/container.c src/debug/container.h \
	src/debug/eh_frame.c src/debug/eh_frame.h \
	src/debug/entries.h \
	src/debug/guard.c src/debug/guard.h \
	src/debug/line_header.c src/debug/line_header.h \
	src/debug/line_rows.c src/debug/line_rows.h \
	src/debug/line_tables.c src/debug/line_tables.h \
	src/debug/lines.c src/debug/lines.h \
	src/debug/lsda.c src/debug/lsda.h \
	src/debug/scope_index.c src/debug/scope_index.h \
	src/debug/scopes.c src/debug/scopes.h \
	src/debug/sframe.c src/debug/sframe.h \
	src/debug/stored_pointer.h \
	src/debug/units.c src/debug/units.h
