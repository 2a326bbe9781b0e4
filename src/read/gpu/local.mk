libcore_la_SOURCES += \
	src/attribute/gpu_join.c src/attribute/gpu_join.h \
	src/diff/spill_ranking.c src/diff/spill_ranking.h \
	src/isa/sass.c src/isa/sass.h \
	src/model/gpu_links.h \
	src/model/origins.c src/model/origins.h \
	src/names/file_ids.c src/names/file_ids.h \
	src/names/terminal_codes.h \
	src/read/gpu/amdgpu_object.c src/read/gpu/amdgpu_object.h \
	src/read/gpu/amdgpu_remarks.c \
	src/read/gpu/containers.c src/read/gpu/containers.h \
	src/read/gpu/cubin.c src/read/gpu/cubin.h \
	src/read/gpu/cubin_info.c src/read/gpu/cubin_info.h \
	src/read/gpu/cubin_lines.c src/read/gpu/cubin_lines.h \
	src/read/gpu/embedded.c src/read/gpu/embedded.h \
	src/read/gpu/gpu_formats.c \
	src/read/gpu/gpu_rows.c src/read/gpu/gpu_rows.h \
	src/read/gpu/log_lines.c src/read/gpu/log_lines.h \
	src/read/gpu/logs.h \
	src/read/gpu/msgpack.c src/read/gpu/msgpack.h \
	src/read/gpu/ptx.c src/read/gpu/ptx.h \
	src/read/gpu/ptx_tokens.c src/read/gpu/ptx_tokens.h \
	src/read/gpu/ptxas_log.c \
	src/report/annotate.c src/report/annotate.h \
	src/report/spills_data.c \
	src/report/spills_notes.c src/report/spills_notes.h \
	src/report/spills_report.h \
	src/report/spills_table.c
objsizediff_SOURCES += \
	src/cli/annotate.c \
	src/cli/gpu_inputs.c src/cli/gpu_inputs.h \
	src/cli/spills.c
