libcore_la_SOURCES += \
	src/base/address_index.c src/base/address_index.h \
	src/base/arena.c src/base/arena.h \
	src/base/common.h \
	src/base/crew.c src/base/crew.h \
	src/base/cursor.h \
	src/base/error.c src/base/error.h \
	src/base/examples.h \
	src/base/hash.h \
	src/base/input.c src/base/input.h \
	src/base/lines.c src/base/lines.h \
	src/base/parallel.c src/base/parallel.h \
	src/base/quantity.c src/base/quantity.h \
	src/base/sieve.h \
	src/base/sort.c src/base/sort.h \
	src/base/source.h \
	src/base/span.c src/base/span.h \
	src/base/table.c src/base/table.h \
	src/base/text.c src/base/text.h \
	src/base/utf8.c src/base/utf8.h \
	src/base/vector.c src/base/vector.h
