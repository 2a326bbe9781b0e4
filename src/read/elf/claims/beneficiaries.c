#include "read/elf/claims/parts.h"

struct osd_error *claim_linkage(struct tables *tables, uint64_t address, uint64_t size,
				struct beneficiary beneficiary)
{
	struct image *image = tables->image;
	if (beneficiary.import && size)
		return claim_for_import(image, address, size, beneficiary.import);
	// The low bit of a Thumb function's address is not part of it, but that of a variable is.
	uint64_t owner = beneficiary.address, even = without_mode_bits(image, owner);
	if (even != owner && owner != UNKNOWN) {
		const struct range *range = symbol_range_at(tables, even);
		if (range && image->draft->rows.items[range->row].kind == ROW_FUNCTION)
			owner = even;
	}
	return claim_entry(tables, SHARE_LINKAGE, address, size, owner);
}

uint64_t thread_block_address(const struct elf_file *file)
{
	uint64_t lowest = UNKNOWN;
	for (size_t i = 0; i < file->header_count; i++)
		if (file->headers[i].sh_flags & SHF_TLS)
			lowest = MIN(lowest, elf_section(file, i)->address);
	return lowest;
}

struct beneficiary thread_variable(const struct image *image, uint64_t block, uint64_t offset)
{
	const struct elf_file *file = image->reader;
	// .tbss takes no room, so the address of a variable in it is also that of something else.
	const struct image_section *home = image_section_at(image, block + offset);
	if (block == UNKNOWN || !home ||
	    !(file->headers[home - image->sections.items].sh_flags & SHF_TLS))
		return NO_BENEFICIARY;
	return (struct beneficiary){ block + offset, NULL };
}
