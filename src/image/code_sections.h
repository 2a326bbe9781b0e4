// An image's sections as decoders see them. An object may have a section for each function, and a
// description is large, so each is made when it is needed.
#pragma once

#include "image/image.h"

// Turns the marks into sorted_marks, and loads the links if the decoder needs them. It is called
// once, before any code is decoded.
struct osd_error *image_prepare_decoding(struct image *image);

static inline bool is_prepared_for_decoding(const struct image *image)
{
	return image->first_marks != NULL;
}

struct code_section code_section_of(const struct image *image, const struct image_section *section);

static inline struct code_section piece_section(const struct image *image,
						const struct image_piece *piece)
{
	return code_section_of(image, &image->sections.items[piece->section]);
}

// section is the piece's, and must outlive the code.
static inline struct code piece_code(const struct code_section *section,
				     const struct image_piece *piece)
{
	return (struct code){ section, (size_t)piece->offset, (size_t)piece->size,
			      piece->code_kind };
}
