#include "read/elf_frames.h"

#include <dwarf.h>

#include "base/cursor.h"
#include "read/elf_debug.h"
#include "read/elf_relocations.h"

// libdw replays a function's rules from its start for each step, so their number is bounded.
enum {
	MOST_FRAME_STEPS = 1024
};

// Each entry is a function's address and its frame as a ULEB128.
static struct osd_error *read_stack_sizes(struct elf_file *file, size_t section)
{
	struct image *image = &file->image;
	const uint8_t *bytes;
	TRY(elf_relocated_contents(file, section, &bytes));
	TRY(image_index_rows(image));
	struct cursor cursor =
		cursor_over(bytes, bytes ? (size_t)file->headers[section].sh_size : 0);
	cursor.big_endian = image->code_defaults.big_endian_data;
	while (cursor_left(&cursor)) {
		uint32_t row =
			table_get(&image->row_at,
				  cursor_integer(&cursor, image->pointer_size) & ~image->mode_bits);
		uint64_t frame = cursor_uleb128(&cursor);
		if (!cursor.overrun && row != NO_INDEX && frame <= LARGEST_FIGURE &&
		    image->build->rows.items[row].kind == ROW_FUNCTION)
			image->build->rows.items[row].stack = frame;
	}
	return NULL;
}

// Gives the offset of the frame's base from the stack pointer, and moves on to where it changes.
static bool next_offset(Dwarf_CFI *frames, unsigned stack_register, Dwarf_Addr *address,
			uint64_t *offset)
{
	AUTO_FREE Dwarf_Frame *frame = NULL;
	Dwarf_Op *rule;
	size_t length;
	Dwarf_Addr end;
	if (dwarf_cfi_addrframe(frames, *address, &frame) ||
	    dwarf_frame_cfa(frame, &rule, &length) ||
	    dwarf_frame_info(frame, NULL, &end, NULL) < 0 || end <= *address || length != 1 ||
	    rule->atom != DW_OP_bregx || rule->number != stack_register)
		return false;
	*address = end;
	*offset = rule->number2;
	return true;
}

// The figure is exact only while the base stays on the stack pointer.
static uint64_t exact_frame(Dwarf_CFI *frames, unsigned stack_register, uint64_t start,
			    uint64_t size)
{
	Dwarf_Addr address = start;
	uint64_t at_entry = 0, deepest = 0, offset;
	for (unsigned step = 0; address - start < size; step++) {
		if (!frames || step == MOST_FRAME_STEPS ||
		    !next_offset(frames, stack_register, &address, &offset) ||
		    offset > LARGEST_FIGURE)
			return UNKNOWN;
		at_entry = step ? at_entry : offset;
		deepest = MAX(deepest, offset);
	}
	return deepest - at_entry;
}

static struct osd_error *read_call_frames(struct elf_file *file)
{
	struct image *image = &file->image;
	Dwarf_CFI *eh_frame;
	Dwarf *dwarf = NULL;
	TRY(elf_open_eh_frame(file, &eh_frame));
	if (elf_section_named(file, ".debug_frame"))
		TRY(elf_open_dwarf(image, &dwarf));
	Dwarf_CFI *tables[] = { eh_frame, dwarf_getcfi(dwarf) };
	for (size_t i = 0; i < image->pieces.count; i++) {
		const struct image_piece *piece = &image->pieces.items[i];
		struct row *row = &image->build->rows.items[piece->row];
		for (size_t table = 0; table < COUNT_OF(tables); table++)
			if (piece->is_first && piece->is_decodable && row->stack == UNKNOWN)
				row->stack =
					exact_frame(tables[table], file->machine.stack_register,
						    piece_address(image, piece), piece->size);
	}
	return NULL;
}

struct osd_error *elf_read_frames(struct elf_file *file)
{
	bool has_addresses = !file->image.is_relocatable || file->machine.relocations;
	for (size_t i = 1; i < file->header_count && has_addresses; i++)
		if (strcmp(file->image.sections.items[i].shown.name, ".stack_sizes") == 0)
			TRY(read_stack_sizes(file, i));
	return file->machine.stack_register ? read_call_frames(file) : NULL;
}
