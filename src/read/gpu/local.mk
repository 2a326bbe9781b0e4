libcore_la_SOURCES += \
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
	src/read/gpu/ptxas_log.c
