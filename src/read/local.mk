libcore_la_SOURCES += \
	src/read/archive.c \
	src/read/bfd_reader.c src/read/bfd_reader.h \
	src/read/bitcode.c \
	src/read/call_frames.c src/read/call_frames.h \
	src/read/coff.c \
	src/read/debug_info.c src/read/debug_info.h \
	src/read/debug_scopes.c src/read/debug_scopes.h \
	src/read/debug_search.c src/read/debug_search.h \
	src/read/directory.c src/read/directory.h \
	src/read/disassembly.c src/read/disassembly.h \
	src/read/elf_debug.c src/read/elf_debug.h \
	src/read/elf_file.c src/read/elf_file.h \
	src/read/elf_frames.c src/read/elf_frames.h \
	src/read/elf_relocations.c src/read/elf_relocations.h \
	src/read/elf_rows.c src/read/elf_rows.h \
	src/read/elf_sections.c src/read/elf_sections.h \
	src/read/elf_symbols.c src/read/elf_symbols.h \
	src/read/formats.c src/read/formats.h \
	src/read/image.c src/read/image.h \
	src/read/image_files.c \
	src/read/image_measure.c \
	src/read/image_references.c src/read/image_references.h \
	src/read/image_regions.c \
	src/read/image_rows.c \
	src/read/image_steps.c src/read/image_steps.h \
	src/read/input.c src/read/input.h \
	src/read/json_walk.c src/read/json_walk.h \
	src/read/machines.c src/read/machines.h \
	src/read/mca_summary.c src/read/mca_summary.h \
	src/read/memory_map.c src/read/memory_map.h \
	src/read/parts.c src/read/parts.h \
	src/read/perf_stat.c src/read/perf_stat.h \
	src/read/read.c src/read/read.h \
	src/read/snapshot.c
