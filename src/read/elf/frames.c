#include "read/elf/frames.h"

#include <dwarf.h>

#include "base/cursor.h"
#include "debug/call_frames.h"
#include "debug/units.h"
#include "read/elf/debug.h"
#include "read/elf/relocations.h"

// The function that starts at an address, or NULL. The image's rows must be indexed.
static struct row *function_at(const struct image *image, uint64_t address)
{
	uint32_t index = table_get(&image->row_at, without_mode_bits(image, address));
	if (index == NO_INDEX)
		return NULL;
	struct row *row = &image->draft->rows.items[index];
	return row->kind == ROW_FUNCTION ? row : NULL;
}

// LLVM writes this section for -fstack-size-section. Each entry is a function's address, and then
// its frame as a ULEB128 number.
static struct osd_error *read_stack_sizes(struct elf_file *file, size_t section)
{
	struct image *image = &file->image;
	const uint8_t *bytes;
	TRY(elf_relocated_contents(file, section, &bytes));
	if (!bytes)
		return NULL;
	TRY(image_index_rows(image));
	struct cursor entries = cursor_over(bytes, (size_t)elf_section(file, section)->size);
	entries.big_endian = image->code_defaults.big_endian_data;
	while (cursor_left(&entries)) {
		struct row *row = function_at(image, cursor_integer(&entries, image->pointer_size));
		uint64_t frame = cursor_uleb128(&entries);
		if (row && !entries.overrun && frame <= LARGEST_FIGURE)
			row->stack = frame;
	}
	return NULL;
}

static void take_call_frame(void *image, struct call_frame frame)
{
	struct row *row = function_at(image, frame.code_address);
	if (!row || !frame.is_exact || row->stack != UNKNOWN || frame.frame_size > LARGEST_FIGURE)
		return;
	// A symbol's size may take in a table or padding after the code, but is never less than it.
	// The entries of dropped functions start at address 0, so there only an equal size will do.
	bool fits = may_be_dropped(frame.code_address) ? frame.code_size == row->bytes
						       : frame.code_size <= row->bytes;
	if (frame.code_size && fits)
		row->stack = frame.frame_size;
}

// A table of the file's, less its contents.
static struct frame_table table_of(const struct elf_file *file)
{
	return (struct frame_table){ .elf_identity = file->header.e_ident,
				     .stack_pointer = file->image.processor.dwarf_stack_pointer };
}

static struct osd_error *read_debug_frame(struct elf_file *file, call_frame_sink *sink,
					  void *context)
{
	const Elf_Data *data;
	TRY(elf_debug_frame(file, &data));
	if (!data)
		return NULL;
	struct frame_table table = table_of(file);
	table.bytes = data->d_buf;
	table.size = data->d_size;
	read_call_frames(&table, sink, context);
	return NULL;
}

static struct osd_error *read_eh_frame(struct elf_file *file, call_frame_sink *sink, void *context)
{
	size_t section = elf_section_named(file, ".eh_frame");
	struct frame_table table = table_of(file);
	if (section)
		TRY(elf_relocated_contents(file, section, &table.bytes));
	if (!table.bytes)
		return NULL;
	table.size = (size_t)elf_section(file, section)->size;
	table.address = file->image.is_relocatable ? 0 : elf_section(file, section)->address;
	table.is_eh_frame = true;
	read_call_frames(&table, sink, context);
	return NULL;
}

struct osd_error *elf_read_frames(struct elf_file *file)
{
	if (!elf_can_relocate(file))
		return NULL;
	for (size_t i = 1; i < file->header_count; i++)
		if (strcmp(file->image.sections.items[i].shown.name, ".stack_sizes") == 0)
			TRY(read_stack_sizes(file, i));
	if (!file->image.processor.frames_are_from_dwarf)
		return NULL;
	TRY(image_index_rows(&file->image));
	TRY(read_debug_frame(file, take_call_frame, &file->image));
	return read_eh_frame(file, take_call_frame, &file->image);
}

struct code_visit {
	unwound_code_sink *sink;
	void *context;
};

static void take_unwound_code(void *context, struct call_frame frame)
{
	const struct code_visit *visit = context;
	if (!may_be_dropped(frame.code_address))
		visit->sink(visit->context, frame.code_address, frame.code_size);
}

struct osd_error *elf_visit_unwound_code(struct elf_file *file, unwound_code_sink *sink,
					 void *context)
{
	if (!elf_can_relocate(file))
		return NULL;
	struct code_visit visit = { sink, context };
	TRY(read_eh_frame(file, take_unwound_code, &visit));
	// Opening the debug information of a kernel or the like would take too long.
	const size_t largest_file = 16 << 20;
	if (file->image.input->size > largest_file)
		return NULL;
	return read_debug_frame(file, take_unwound_code, &visit);
}

// The index is a version, three encodings, the address of .eh_frame, a count, and then sorted pairs
// of a function's address and its entry's (Linux Standard Base Core, "The .eh_frame_hdr section").
bool elf_may_unwind_in(const struct elf_file *file, size_t index_section, uint64_t address,
		       uint64_t size)
{
	static const uint8_t usual_start[] = { 1, DW_EH_PE_pcrel | DW_EH_PE_sdata4, DW_EH_PE_udata4,
					       DW_EH_PE_datarel | DW_EH_PE_sdata4 };
	const size_t header_size = 12, pair_size = 8;
	const struct image_section *index = &file->image.sections.items[index_section];
	if (!index_section || !index->bytes || index->shown.size < header_size ||
	    memcmp(index->bytes, usual_start, sizeof(usual_start)) != 0)
		return true;
	for (size_t low = 0, high = (size_t)(index->shown.size - header_size) / pair_size;
	     low < high;) {
		size_t middle = low + (high - low) / 2;
		uint64_t distance = load_integer(index->bytes + header_size + middle * pair_size, 4,
						 file->image.code_defaults.big_endian_data);
		uint64_t start = index->address + (uint64_t)sign_extend(distance, 32);
		if (start < address)
			low = middle + 1;
		else if (start - address >= size)
			high = middle;
		else
			return true;
	}
	return false;
}
