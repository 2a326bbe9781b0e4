#include "image/padding.h"

#include "image/code_sections.h"

enum {
	WORD = 4,
	USUAL_ALIGNMENT = 16,
	LONGEST_RUN_OF_NO_OPS = 4096,
};

static enum code_kind kind_at(const struct image *image, const struct image_section *section,
			      uint64_t address)
{
	struct code_section code = code_section_of(image, section);
	size_t marks = count_at_most(code.marks, code.mark_count, sizeof(struct code_mark),
				     address - section->address);
	return marks ? code.marks[marks - 1].kind : image->processor.second_set;
}

bool is_marked_as_data(const struct image *image, const struct image_section *section,
		       uint64_t address)
{
	return kind_at(image, section, address) == CODE_DATA;
}

// Padding is shorter than the alignment that it gives. A script may also align a section's end.
static bool aligns_its_end(const struct image_section *section, uint64_t offset, uint64_t size)
{
	uint64_t end = section->shown.address + offset + size, alignment = end & -end;
	if (section->shown.alignment)
		alignment = MIN(alignment, MAX(section->shown.alignment, USUAL_ALIGNMENT));
	return size < alignment;
}

static bool repeats_a_word(const uint8_t *bytes, size_t size)
{
	return size > WORD && memcmp(bytes, bytes + WORD, size - WORD) == 0;
}

static bool are_no_ops(const struct image *image, const struct image_section *section,
		       uint64_t address, size_t size)
{
	const struct isa *isa = image->processor.isa;
	size_t offset = (size_t)(address - section->address);
	const uint8_t *bytes = section->bytes + offset;
	enum code_kind kind = kind_at(image, section, address);
	if (!isa || !isa->measure)
		return repeats_a_word(bytes, size);
	// The mark of a literal pool at a function's end holds on over the padding.
	if (kind == CODE_DATA)
		return size < WORD;
	struct code_section home = code_section_of(image, section);
	struct code code = { &home, offset, size_without_filler(image, bytes, size), kind };
	struct code_figures figures = { 0 };
	isa->measure(isa, &code, 1, &figures);
	return !figures.instructions;
}

bool is_padding(const struct image *image, const struct image_section *section, uint64_t address,
		uint64_t size)
{
	// A pointer is zeros until its relocation is applied.
	if (!section->is_code && image_link_in(image, address, size))
		return false;
	uint64_t offset = address - section->address;
	bool aligns = aligns_its_end(section, offset, size);
	if (!section->bytes)
		return aligns || strcmp(section->shown.name, ".relro_padding") == 0;
	if (image_link_in(image, address, size)) // a pointer may be zero until it is relocated
		return false;
	const uint8_t *bytes = section->bytes + offset;
	if (image_is_fill(image, bytes, (size_t)size))
		return aligns || (section->is_code && !is_marked_as_data(image, section, address));
	if (!section->is_code)
		return false;
	if (size <= LONGEST_RUN_OF_NO_OPS)
		return aligns && are_no_ops(image, section, address, (size_t)size);
	return repeats_a_word(bytes, (size_t)size) &&
	       are_no_ops(image, section, address, USUAL_ALIGNMENT);
}
