// The wrappings in which GPU images travel: nvcc's fat binaries, and Clang's offload packages and
// bundles.
#pragma once

#include "base/span.h"
#include "base/vector.h"
#include "read/input.h"

// One image may unpack to this many bytes.
#define LARGEST_GPU_IMAGE (UINT64_C(1) << 30)

enum packing {
	PACKING_NONE,
	PACKING_LZ4,
	PACKING_ZSTD,
	PACKING_ZLIB
};

enum image_form {
	IMAGE_MACHINE_CODE,
	IMAGE_PTX,
	IMAGE_INTERMEDIATE, // LLVM bitcode or NVVM, for link-time optimisation
};

// It points into the input that it was found in.
struct packed_image {
	const uint8_t *bytes;
	size_t size;
	uint64_t unpacked_size;
	enum packing packing;
	enum image_form form;
	uint32_t container; // the images of one container are the same code, for different GPUs
	struct span source; // the source file's name; often empty
};

struct image_list {
	VECTOR(struct packed_image) images;
	uint32_t container_count;
};

bool is_gpu_container(const struct input *input);
// Lists the images of the containers that lie end to end in the input, or the one bare image that
// it is.
struct osd_error *list_gpu_images(const struct input *input, struct image_list *list);
// *bytes receives unpacked_size bytes, which the caller frees even on failure.
struct osd_error *unpack_gpu_image(const struct packed_image *image, const char *name,
				   uint8_t **bytes);
