#include "read/gpu/cubin_info.h"

#include <stdio.h>

#include "base/cursor.h"
#include "base/span.h"
#include "isa/gpu/sass.h"
#include "names/parse.h"
#include "read/gpu/cubin_stack.h"
#include "read/gpu/gpu_rows.h"
#include "read/gpu/shared_memory.h"

enum {
	SECTION_INFO = SHT_LOPROC,
	KERNEL_MARK = 0x10, // in st_other

	FORMAT_PAYLOAD = 4,
	ATTRIBUTE_FRAME_SIZE = 0x11,
	ATTRIBUTE_WHOLE_STACK = 0x12, // EIATTR_MIN_STACK_SIZE
	ATTRIBUTE_REGISTERS = 0x2f,
	ATTRIBUTE_CUDA_VERSION = 0x37,
	ATTRIBUTE_ANNOTATIONS = 0x55,
	ANNOTATION_SPILL = 1,
	COMPATIBILITY_ACCELERATOR = 9,

	// ptxas 12.6 lists spill instructions, and 12.4 does not.
	FIRST_VERSION_WITH_SPILLS = 126,
};

struct attribute {
	unsigned id;
	uint64_t value;	       // for a short one
	struct cursor payload; // for a long one
};

struct cubin_info {
	struct elf_file *file;
	struct elf_symbols symbols;
	address_list *spills;
	struct stated_stack *stacks; // for each of the image's rows
	bool *lists_spills;	     // by section of code
};

static struct cursor contents_of(const struct elf_file *file, size_t index)
{
	const struct image_section *section = &file->image.sections.items[index];
	return cursor_over(section->bytes, section->bytes ? (size_t)section->shown.size : 0);
}

// False at the end, or with overrun set at a record that is cut short.
static bool next_attribute(struct cursor *records, struct attribute *attribute)
{
	if (!cursor_left(records))
		return false;
	uint64_t format = cursor_integer(records, 1);
	attribute->id = (unsigned)cursor_integer(records, 1);
	attribute->value = cursor_integer(records, 2);
	size_t size = format == FORMAT_PAYLOAD ? (size_t)attribute->value : 0;
	attribute->payload = cursor_over(cursor_take(records, size), size);
	return !records->overrun;
}

bool cubin_is_architecture_specific(const struct elf_file *file)
{
	struct cursor records = contents_of(file, elf_section_named(file, ".nv.compat"));
	for (struct attribute attribute; next_attribute(&records, &attribute);)
		if (attribute.id == COMPATIBILITY_ACCELERATOR)
			return attribute.value & 1;
	return false;
}

// Only the options of the tools that made the cubin tell, which they note as text.
bool cubin_is_family_specific(const struct elf_file *file, unsigned sm_number)
{
	struct cursor notes = contents_of(file, elf_section_named(file, ".note.nv.tkinfo"));
	size_t size = cursor_left(&notes);
	struct span text = { (const char *)cursor_take(&notes, size), size };
	char option[sizeof("-arch sm_255f ")];
	snprintf(option, sizeof(option), "-arch sm_%uf ", (uint8_t)sm_number);
	return span_find(text, option);
}

const struct image_piece *cubin_piece_at(const struct image *image, uint64_t address)
{
	const struct image_section *section = image_section_at(image, address);
	if (!section)
		return NULL;
	uint32_t index = (uint32_t)(section - image->sections.items);
	uint64_t offset = address - section->address;
	for (size_t low = 0, high = image->pieces.count; low < high;) {
		size_t middle = low + (high - low) / 2;
		const struct image_piece *piece = &image->pieces.items[middle];
		if (piece->section == index && offset - piece->offset < piece->size)
			return image->draft->rows.items[piece->row].gpu ? piece : NULL;
		if (piece->section < index || (piece->section == index && piece->offset < offset))
			low = middle + 1;
		else
			high = middle;
	}
	return NULL;
}

// The row of the function that a symbol defines, or NULL.
static struct row *function_of(const struct cubin_info *info, uint64_t index, GElf_Sym *symbol)
{
	const struct image *image = &info->file->image;
	size_t section;
	if (!elf_symbol(info->file, &info->symbols, (size_t)index, symbol, &section) || !section ||
	    GELF_ST_TYPE(symbol->st_info) != STT_FUNC)
		return NULL;
	const struct image_piece *piece =
		cubin_piece_at(image, image->sections.items[section].address + symbol->st_value);
	return piece && piece->section == section ? &image->draft->rows.items[piece->row] : NULL;
}

static struct osd_error *read_annotations(struct cubin_info *info, size_t code, struct cursor list)
{
	const struct image_section *section = &info->file->image.sections.items[code];
	info->lists_spills[code] = true;
	while (cursor_left(&list)) {
		uint64_t kind = cursor_integer(&list, 4), offset = cursor_integer(&list, 4);
		// The length of any other kind is not known, so nothing after it can be read.
		if (kind != ANNOTATION_SPILL || list.overrun || offset >= section->shown.size) {
			info->lists_spills[code] = false;
			break;
		}
		TRY_ALLOC(VECTOR_PUSH(info->spills, section->address + offset));
	}
	return NULL;
}

static void read_function_figure(const struct cubin_info *info, struct attribute attribute)
{
	GElf_Sym symbol;
	struct row *row = function_of(info, cursor_integer(&attribute.payload, 4), &symbol);
	uint64_t figure = cursor_integer(&attribute.payload, 4);
	if (!row || attribute.payload.overrun)
		return;
	const struct image *image = &info->file->image;
	struct stated_stack *stated =
		&info->stacks[(size_t)(row - image->draft->rows.items) - image->first_row];
	if (attribute.id == ATTRIBUTE_REGISTERS) {
		row->gpu->registers = figure;
	} else if (attribute.id == ATTRIBUTE_FRAME_SIZE) {
		stated->has_frame = true;
		stated->frame = figure;
	} else {
		stated->has_whole = true;
		stated->whole = figure == UINT32_MAX ? UNKNOWN : figure;
	}
}

static struct osd_error *read_attributes(struct cubin_info *info, size_t index)
{
	const struct elf_file *file = info->file;
	size_t code = file->headers[index].sh_info;
	if (code >= file->header_count)
		code = 0;
	struct cursor records = contents_of(file, index);
	bool is_recent = false, has_annotations = false;
	for (struct attribute attribute; next_attribute(&records, &attribute);) {
		if (attribute.id == ATTRIBUTE_REGISTERS || attribute.id == ATTRIBUTE_FRAME_SIZE ||
		    attribute.id == ATTRIBUTE_WHOLE_STACK) {
			read_function_figure(info, attribute);
		} else if (attribute.id == ATTRIBUTE_CUDA_VERSION) {
			is_recent =
				cursor_integer(&attribute.payload, 4) >= FIRST_VERSION_WITH_SPILLS;
		} else if (attribute.id == ATTRIBUTE_ANNOTATIONS &&
			   (!has_annotations || info->lists_spills[code])) {
			has_annotations = true;
			TRY(read_annotations(info, code, attribute.payload));
		}
	}
	if (records.overrun)
		return failure(OSD_MALFORMED, file->image.input->name,
			       "a record in .nv.info is cut short");
	info->lists_spills[code] |= is_recent && !has_annotations;
	return NULL;
}

static void mark_kernels(const struct cubin_info *info)
{
	for (size_t i = 1; i < info->symbols.entries.count; i++) {
		GElf_Sym symbol;
		struct row *row = function_of(info, i, &symbol);
		if (row && (symbol.st_other & KERNEL_MARK)) {
			row->gpu->is_kernel = true;
			row->gpu->shared_bytes = 0;
		}
	}
}

// A kernel that has shared memory has a section for it, whose sh_info is the kernel's code.
static void read_shared_memory(const struct elf_file *file)
{
	const struct image *image = &file->image;
	for (size_t i = 1; i < file->header_count; i++) {
		size_t code = file->headers[i].sh_info;
		if (strcmp(image->sections.items[i].shown.name, ".nv.shared") != 0 || !code ||
		    code >= file->header_count)
			continue;
		const struct image_piece *piece =
			cubin_piece_at(image, image->sections.items[code].address);
		struct gpu_figures *gpu = piece ? image->draft->rows.items[piece->row].gpu : NULL;
		if (gpu && gpu->is_kernel && piece->section == code)
			gpu->shared_bytes = cubin_shared_bytes(elf_section(file, i)->size,
							       file->header.e_type == ET_EXEC,
							       image->processor.name);
	}
}

static void count_spill(const struct image *image, const struct image_piece *piece,
			uint64_t address)
{
	const struct image_section *section = &image->sections.items[piece->section];
	size_t offset = (size_t)(address - section->address);
	bool is_to_shared = section->bytes && sass_accesses_shared_memory(
						      image->processor.isa, section->bytes + offset,
						      (size_t)section->shown.size - offset);
	struct gpu_figures *gpu = image->draft->rows.items[piece->row].gpu;
	gpu->spills_only_to_shared = is_to_shared && (!gpu->spills || gpu->spills_only_to_shared);
	gpu->spills++;
}

static struct osd_error *count_spills(const struct cubin_info *info)
{
	const struct image *image = &info->file->image;
	struct row *rows = image->draft->rows.items;
	uint64_t outer_frame = UNKNOWN;
	AUTO(examples_free) struct examples unknown = { 0 };
	for (size_t i = 0; i < image->pieces.count; i++) {
		const struct image_piece *piece = &image->pieces.items[i];
		struct row *row = &rows[piece->row];
		if (!i || piece->section != piece[-1].section)
			outer_frame = row_own_frame(row);
		if (!row->gpu)
			continue;
		row->gpu->spill_unit = SPILL_INSTRUCTIONS;
		// A function inside a kernel spills to its own frame or to the kernel's.
		if (info->lists_spills[piece->section] || (!row_own_frame(row) && !outer_frame))
			row->gpu->spills = 0;
		else
			add_example_symbol(&unknown, NAME_OF(row).base);
	}
	TRY(warn_of_examples(image->draft,
			     "some spills are not listed in the cubin, as before CUDA 12.6; "
			     "the log of ptxas -v has their sizes",
			     &unknown));
	size_t kept = 0;
	for (size_t i = 0; i < info->spills->count; i++) {
		const struct image_piece *piece = cubin_piece_at(image, info->spills->items[i]);
		if (!piece || !info->lists_spills[piece->section])
			continue;
		count_spill(image, piece, info->spills->items[i]);
		info->spills->items[kept++] = info->spills->items[i];
	}
	info->spills->count = kept;
	return NULL;
}

struct osd_error *cubin_read_info(struct elf_file *file, size_t first_row, address_list *spills)
{
	struct draft *draft = file->image.draft;
	for (size_t i = first_row; i < draft->rows.count; i++)
		if (draft->rows.items[i].kind == ROW_FUNCTION)
			TRY(add_gpu_figures(draft, &draft->rows.items[i]));
	struct cubin_info info = { .file = file, .spills = spills };
	TRY_ALLOC(info.lists_spills = arena_array(&file->image.arena, file->image.sections.count,
						  sizeof(bool)));
	TRY_ALLOC(info.stacks = arena_array(&file->image.arena, draft->rows.count - first_row,
					    sizeof(*info.stacks)));
	TRY(elf_symbols_open(file, elf_section_of_type(file, SHT_SYMTAB), &info.symbols));
	mark_kernels(&info);
	read_shared_memory(file);
	for (size_t i = 1; i < file->header_count; i++)
		if (file->headers[i].sh_type == SECTION_INFO)
			TRY(read_attributes(&info, i));
	TRY(cubin_settle_stacks(file, info.stacks));
	return count_spills(&info);
}
