// How the reader of a binary format starts its image.
#pragma once

#include "image/image.h"
#include "read/options.h"

// An image with no processor, sections or symbols yet.
static inline struct image empty_image(const struct input *input,
				       const struct read_options *options, struct draft *draft)
{
	return (struct image){ .input = input,
			       .draft = draft,
			       .options = { .threads = options->threads,
					    .sizes_only = options->sizes_only,
					    .skips_object_sections = options->skips_object_sections,
					    .traits = options->traits == TRAITS_NONE
							      ? TRAITS_NONE
							      : TRAITS_AT_ONCE,
					    .details = options->details,
					    .split_part_lines = options->split_part_lines,
					    .source_files = options->source_files } };
}
