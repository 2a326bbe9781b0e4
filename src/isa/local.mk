libcore_la_SOURCES += \
	src/isa/aarch64.c \
	src/isa/addresses.h \
	src/isa/amdgpu.c \
	src/isa/arm.c src/isa/arm.h \
	src/isa/binutils.c src/isa/binutils.h \
	src/isa/isa.h \
	src/isa/opcodes.c src/isa/opcodes.h \
	src/isa/risc.h \
	src/isa/risc_addresses.c \
	src/isa/risc_measure.c \
	src/isa/risc_walk.c src/isa/risc_walk.h \
	src/isa/riscv.c \
	src/isa/runs.c src/isa/runs.h \
	src/isa/sass.c src/isa/sass.h \
	src/isa/thumb.c \
	src/isa/x86.c \
	src/isa/x86_count.c src/isa/x86_count.h \
	src/isa/x86_decode.c src/isa/x86_decode.h \
	src/isa/x86_frame.c src/isa/x86_frame.h
