libcore_la_SOURCES += \
	src/read/archive.c src/read/archive.h \
	src/read/bfd/formats.c \
	src/read/bfd/reader.c src/read/bfd/reader.h \
	src/read/bitcode.c \
	src/read/coff/base_relocations.c \
	src/read/coff/claims.c \
	src/read/coff/dwarf.c \
	src/read/coff/exports.c \
	src/read/coff/file.c src/read/coff/file.h \
	src/read/coff/imports.c \
	src/read/coff/links.c \
	src/read/coff/lost_symbols.c src/read/coff/lost_symbols.h \
	src/read/coff/open.c src/read/coff/open.h \
	src/read/coff/parts.h \
	src/read/coff/relocations.c src/read/coff/relocations.h \
	src/read/coff/roots.c \
	src/read/coff/symbols.c src/read/coff/symbols.h \
	src/read/directory.c src/read/directory.h \
	src/read/elf/android_relocations.c src/read/elf/android_relocations.h \
	src/read/elf/census.c src/read/elf/census.h \
	src/read/elf/claims/arm_index.c \
	src/read/elf/claims/beneficiaries.c \
	src/read/elf/claims/claims.c src/read/elf/claims/claims.h \
	src/read/elf/claims/dynamic_symbols.c \
	src/read/elf/claims/kernel_exports.c \
	src/read/elf/claims/parts.h \
	src/read/elf/claims/site_tables.c \
	src/read/elf/claims/slots.c \
	src/read/elf/claims/stubs.c \
	src/read/elf/crel.c src/read/elf/crel.h \
	src/read/elf/debug.c src/read/elf/debug.h \
	src/read/elf/debug_search.c src/read/elf/debug_search.h \
	src/read/elf/debug_sections.c src/read/elf/debug_sections.h \
	src/read/elf/dwarf_copy.c src/read/elf/dwarf_copy.h \
	src/read/elf/file.c src/read/elf/file.h \
	src/read/elf/format.c \
	src/read/elf/frames.c src/read/elf/frames.h \
	src/read/elf/headers.c src/read/elf/headers.h \
	src/read/elf/kept_file.c src/read/elf/kept_file.h \
	src/read/elf/lost_functions.c \
	src/read/elf/lost_symbols.c src/read/elf/lost_symbols.h \
	src/read/elf/machines.c src/read/elf/machines.h \
	src/read/elf/mini_debug.c src/read/elf/mini_debug.h \
	src/read/elf/open.c src/read/elf/open.h \
	src/read/elf/properties.c src/read/elf/properties.h \
	src/read/elf/relocations.c src/read/elf/relocations.h \
	src/read/elf/roots.c src/read/elf/roots.h \
	src/read/elf/rows.c src/read/elf/rows.h \
	src/read/elf/sections.c src/read/elf/sections.h \
	src/read/elf/symbols.c src/read/elf/symbols.h \
	src/read/empty_image.h \
	src/read/format.h \
	src/read/formats.c src/read/formats.h \
	src/read/gpu/amdgpu_object.c src/read/gpu/amdgpu_object.h \
	src/read/gpu/amdgpu_remarks.c \
	src/read/gpu/containers.c src/read/gpu/containers.h \
	src/read/gpu/cubin.c src/read/gpu/cubin.h \
	src/read/gpu/cubin_calls.c src/read/gpu/cubin_calls.h \
	src/read/gpu/cubin_info.c src/read/gpu/cubin_info.h \
	src/read/gpu/cubin_lines.c src/read/gpu/cubin_lines.h \
	src/read/gpu/cubin_stack.c src/read/gpu/cubin_stack.h \
	src/read/gpu/embedded.c src/read/gpu/embedded.h \
	src/read/gpu/gpu_formats.c \
	src/read/gpu/gpu_rows.c src/read/gpu/gpu_rows.h \
	src/read/gpu/log_failures.c \
	src/read/gpu/log_jobs.c src/read/gpu/log_jobs.h \
	src/read/gpu/log_lines.c src/read/gpu/log_lines.h \
	src/read/gpu/logs.h \
	src/read/gpu/msgpack.c src/read/gpu/msgpack.h \
	src/read/gpu/ptx.c src/read/gpu/ptx.h \
	src/read/gpu/ptx_edges.c src/read/gpu/ptx_edges.h \
	src/read/gpu/ptx_tokens.c src/read/gpu/ptx_tokens.h \
	src/read/gpu/ptxas_lines.c src/read/gpu/ptxas_lines.h \
	src/read/gpu/ptxas_log.c \
	src/read/gpu/ptxas_pairing.c src/read/gpu/ptxas_pairing.h \
	src/read/gpu/shared_memory.c src/read/gpu/shared_memory.h \
	src/read/input.c src/read/input.h \
	src/read/macho/bindings.c src/read/macho/bindings.h \
	src/read/macho/chained_fixups.c src/read/macho/chained_fixups.h \
	src/read/macho/debug.c src/read/macho/debug.h \
	src/read/macho/dsym.c src/read/macho/dsym.h \
	src/read/macho/dyld_opcodes.c src/read/macho/dyld_opcodes.h \
	src/read/macho/file.c src/read/macho/file.h \
	src/read/macho/format.c \
	src/read/macho/headers.c src/read/macho/headers.h \
	src/read/macho/linkage.c src/read/macho/linkage.h \
	src/read/macho/numbers.h \
	src/read/macho/padding.c src/read/macho/padding.h \
	src/read/macho/reader.c src/read/macho/reader.h \
	src/read/macho/relocations.c src/read/macho/relocations.h \
	src/read/macho/roots.c src/read/macho/roots.h \
	src/read/macho/sections.c src/read/macho/sections.h \
	src/read/macho/slices.c src/read/macho/slices.h \
	src/read/macho/symbols.c src/read/macho/symbols.h \
	src/read/macho/unwind.c src/read/macho/unwind.h \
	src/read/maps/column_map.c src/read/maps/column_map.h \
	src/read/maps/gnu_map.c src/read/maps/gnu_map.h \
	src/read/maps/map_file.c src/read/maps/map_file.h \
	src/read/maps/map_fit.c src/read/maps/map_fit.h \
	src/read/maps/map_inputs.c src/read/maps/map_inputs.h \
	src/read/maps/memory_map.c src/read/maps/memory_map.h \
	src/read/maps/portions.c src/read/maps/portions.h \
	src/read/maps/script.c src/read/maps/script.h \
	src/read/maps/script_tokens.c src/read/maps/script_tokens.h \
	src/read/maps/script_values.c src/read/maps/script_values.h \
	src/read/members.c src/read/members.h \
	src/read/options.h \
	src/read/read.c src/read/read.h \
	src/read/remarks/bitstream.c src/read/remarks/bitstream.h \
	src/read/remarks/container.c src/read/remarks/container.h \
	src/read/remarks/remarks.c src/read/remarks/remarks.h \
	src/read/remarks/separate.c src/read/remarks/separate.h \
	src/read/remarks/tally.c src/read/remarks/tally.h \
	src/read/remarks/yaml_feed.c src/read/remarks/yaml_feed.h \
	src/read/remarks/yaml_stream.c src/read/remarks/yaml_stream.h \
	src/read/snapshot/details.c src/read/snapshot/details.h \
	src/read/snapshot/fields.c src/read/snapshot/fields.h \
	src/read/snapshot/json_value.c src/read/snapshot/json_value.h \
	src/read/snapshot/json_walk.c src/read/snapshot/json_walk.h \
	src/read/snapshot/old_gaps.c src/read/snapshot/old_gaps.h \
	src/read/snapshot/rows.c src/read/snapshot/rows.h \
	src/read/snapshot/shares.c src/read/snapshot/shares.h \
	src/read/snapshot/snapshot.c \
	src/read/unread.c src/read/unread.h \
	src/read/wasm/custom.c src/read/wasm/custom.h \
	src/read/wasm/debug.c src/read/wasm/debug.h \
	src/read/wasm/declarations.c src/read/wasm/declarations.h \
	src/read/wasm/facts.c src/read/wasm/facts.h \
	src/read/wasm/format.c \
	src/read/wasm/layout.c src/read/wasm/layout.h \
	src/read/wasm/links.c src/read/wasm/links.h \
	src/read/wasm/module.c src/read/wasm/module.h \
	src/read/wasm/relocations.c src/read/wasm/relocations.h \
	src/read/wasm/sections.c src/read/wasm/sections.h \
	src/read/wasm/segments.c src/read/wasm/segments.h \
	src/read/wasm/symbols.c src/read/wasm/symbols.h
