libcore_la_SOURCES += \
	src/isa/addresses.h \
	src/isa/arm/a32.c src/isa/arm/a32.h \
	src/isa/arm/aarch32.c src/isa/arm/aarch32.h \
	src/isa/arm/aarch32_steps.c \
	src/isa/arm/aarch32_usage.c \
	src/isa/arm/aarch64.c \
	src/isa/arm/aarch64_relaxed.c src/isa/arm/aarch64_relaxed.h \
	src/isa/arm/aarch64_steps.c \
	src/isa/arm/aarch64_usage.c \
	src/isa/arm/arm.c \
	src/isa/arm/thumb.c src/isa/arm/thumb.h \
	src/isa/arm/thumb_wide.c src/isa/arm/thumb_wide.h \
	src/isa/audit.c src/isa/audit.h \
	src/isa/avr/avr.c src/isa/avr/avr.h \
	src/isa/avr/content.c \
	src/isa/avr/decode.c src/isa/avr/decode.h \
	src/isa/avr/destination.c src/isa/avr/destination.h \
	src/isa/avr/helpers.c src/isa/avr/helpers.h \
	src/isa/avr/measure.c \
	src/isa/avr/operation.h \
	src/isa/avr/pairs.c src/isa/avr/pairs.h \
	src/isa/avr/parts.h \
	src/isa/avr/places.h \
	src/isa/avr/prologue.c src/isa/avr/prologue.h \
	src/isa/avr/references.c \
	src/isa/avr/steps.c \
	src/isa/avr/uses.c src/isa/avr/uses.h \
	src/isa/avr/walk.c src/isa/avr/walk.h \
	src/isa/binutils/binutils.c src/isa/binutils/binutils.h \
	src/isa/binutils/opcodes.c src/isa/binutils/opcodes.h \
	src/isa/gpu/amdgpu.c src/isa/gpu/amdgpu.h \
	src/isa/gpu/amdgpu_references.c \
	src/isa/gpu/sass.c src/isa/gpu/sass.h \
	src/isa/isa.h \
	src/isa/processors.c src/isa/processors.h \
	src/isa/risc/content.c \
	src/isa/risc/effects.c src/isa/risc/effects.h \
	src/isa/risc/encoding.h \
	src/isa/risc/findings.h \
	src/isa/risc/fingerprint.c \
	src/isa/risc/flow.c src/isa/risc/flow.h \
	src/isa/risc/measure.c \
	src/isa/risc/operation.h \
	src/isa/risc/references.c \
	src/isa/risc/risc.h \
	src/isa/risc/steps.c src/isa/risc/steps.h \
	src/isa/risc/switches.c src/isa/risc/switches.h \
	src/isa/risc/usage.h \
	src/isa/risc/values.c src/isa/risc/values.h \
	src/isa/risc/walk.c src/isa/risc/walk.h \
	src/isa/riscv/common.h \
	src/isa/riscv/compressed.c src/isa/riscv/compressed.h \
	src/isa/riscv/riscv.c \
	src/isa/riscv/steps.c \
	src/isa/riscv/usage.c \
	src/isa/runs.c src/isa/runs.h \
	src/isa/stack/cases.c src/isa/stack/cases.h \
	src/isa/stack/effects.c \
	src/isa/stack/follow.c src/isa/stack/follow.h \
	src/isa/stack/host.h \
	src/isa/stack/paths.c src/isa/stack/paths.h \
	src/isa/stack/run.h \
	src/isa/stack/state.c src/isa/stack/state.h \
	src/isa/stack/step.h \
	src/isa/stack/summary.h \
	src/isa/wasm/content.c src/isa/wasm/content.h \
	src/isa/wasm/decode.c src/isa/wasm/decode.h \
	src/isa/wasm/facts.h \
	src/isa/wasm/frame.c src/isa/wasm/frame.h \
	src/isa/wasm/references.c src/isa/wasm/references.h \
	src/isa/wasm/stack.c src/isa/wasm/stack.h \
	src/isa/wasm/values.c src/isa/wasm/values.h \
	src/isa/wasm/wasm.c \
	src/isa/x86/automaton.h \
	src/isa/x86/content.c src/isa/x86/content.h \
	src/isa/x86/count.c src/isa/x86/count.h \
	src/isa/x86/decode.c src/isa/x86/decode.h \
	src/isa/x86/effects.c src/isa/x86/effects.h \
	src/isa/x86/encoding.h \
	src/isa/x86/fingerprint.c src/isa/x86/fingerprint.h \
	src/isa/x86/frame.c src/isa/x86/frame.h \
	src/isa/x86/prologue.c src/isa/x86/prologue.h \
	src/isa/x86/reader.c src/isa/x86/reader.h \
	src/isa/x86/references.c src/isa/x86/references.h \
	src/isa/x86/skip.c src/isa/x86/skip.h \
	src/isa/x86/stack.c src/isa/x86/stack.h \
	src/isa/x86/steps.c src/isa/x86/steps.h \
	src/isa/x86/switches.c src/isa/x86/switches.h \
	src/isa/x86/walk.c src/isa/x86/walk.h \
	src/isa/x86/width.c src/isa/x86/width.h \
	src/isa/x86/written.c src/isa/x86/written.h \
	src/isa/x86/x86.c \
	src/isa/xtensa/decode.c src/isa/xtensa/decode.h \
	src/isa/xtensa/fingerprint.c \
	src/isa/xtensa/instruction.c src/isa/xtensa/instruction.h \
	src/isa/xtensa/layout.c src/isa/xtensa/layout.h \
	src/isa/xtensa/listing.c src/isa/xtensa/listing.h \
	src/isa/xtensa/measure.c \
	src/isa/xtensa/references.c \
	src/isa/xtensa/steps.c \
	src/isa/xtensa/xtensa.c src/isa/xtensa/xtensa.h

AUTOMATON_MAKER = $(srcdir)/src/isa/x86/make_automaton.c $(srcdir)/src/isa/x86/decode.c
AUTOMATON_INCLUDED = $(addprefix $(srcdir)/src/,base/hash.h isa/audit.h \
	isa/x86/automaton.h isa/x86/decode.h isa/x86/encoding.h)
x86_automaton.c: $(AUTOMATON_MAKER) $(AUTOMATON_INCLUDED)
	$(AM_V_GEN)$(CC_FOR_BUILD) -std=c11 -D_GNU_SOURCE $(WARNINGS) -I$(srcdir)/src \
		$(AUTOMATON_MAKER) -o make_automaton && ./make_automaton >$@.tmp && mv $@.tmp $@

CLEANFILES += x86_automaton.c make_automaton
EXTRA_DIST += src/isa/x86/make_automaton.c
nodist_libcore_la_SOURCES += x86_automaton.c
