#include "read/elf/sections.h"

#include "base/span.h"

// A cubin has its own section types for uninitialised memory.
#define SHT_CUDA_GLOBAL (SHT_LOPROC + 7)
#define SHT_CUDA_LOCAL (SHT_LOPROC + 9)
#define SHT_CUDA_SHARED (SHT_LOPROC + 10)

// A PT_LOAD entry of the program header table.
struct segment {
	uint64_t offset; // in the file; it comes first, as the key for count_at_most
	GElf_Phdr header;
};

typedef VECTOR(struct segment) segment_list;

static struct osd_error *cut_short(const struct elf_file *file, const char *what, const char *name)
{
	const struct input *input = file->image.input;
	return failure(OSD_MALFORMED, input->name,
		       "cut short: %s%s reaches past the end of the file (%zu bytes)", what, name,
		       input->size);
}

static int compare_segments(const void *first, const void *second)
{
	const struct segment *a = first, *b = second;
	return a->offset != b->offset ? COMPARE(a->offset, b->offset)
				      : COMPARE(a->header.p_filesz, b->header.p_filesz);
}

static struct osd_error *list_segments(const struct elf_file *file, segment_list *segments)
{
	size_t count = 0, size = file->image.input->size;
	if (!file->header.e_phoff || !file->header.e_phnum)
		return NULL;
	if (!fits_within(file->header.e_phoff,
			 (uint64_t)file->header.e_phnum * file->header.e_phentsize, size) ||
	    elf_getphdrnum(file->elf, &count))
		return cut_short(file, "the program header table", "");
	for (int i = 0; i < (int)MIN(count, INT32_MAX); i++) {
		GElf_Phdr header;
		if (!gelf_getphdr(file->elf, i, &header))
			return failure(OSD_MALFORMED, file->image.input->name,
				       "damaged program header: %s", elf_errmsg(-1));
		struct segment segment = { header.p_offset, header };
		if (header.p_type == PT_LOAD)
			TRY_ALLOC(VECTOR_PUSH(segments, segment));
	}
	sort_array(segments->items, segments->count, sizeof(struct segment), compare_segments);
	return NULL;
}

// Lists a part of a segment as a section, unless it is empty.
static struct osd_error *add_segment_part(struct image *image, struct section part)
{
	struct image_section section = { .shown = part, .is_listed = true };
	TRY_ALLOC(part.name);
	if (part.size)
		TRY_ALLOC(VECTOR_PUSH(&image->sections, section));
	return NULL;
}

// A segment is p_filesz bytes from the file, and then zeros up to p_memsz (gABI, "Segment Types").
static struct osd_error *read_segment(struct elf_file *file, const GElf_Phdr *header, size_t number)
{
	struct image *image = &file->image;
	struct arena *arena = &image->draft->arena;
	if (header->p_filesz &&
	    !fits_within(header->p_offset, header->p_filesz, image->input->size))
		return cut_short(file, "a segment", "");
	bool is_text = (header->p_flags & PF_X) || !(header->p_flags & PF_W);
	struct section stored = {
		.name = arena_printf(arena, SEGMENT_PREFIX "%zu", number),
		.size = header->p_filesz,
		.address = header->p_vaddr,
		.load_address = header->p_paddr,
		.size_class = is_text ? SIZE_TEXT : SIZE_DATA,
		.text_kind = text_kind_of(header->p_flags & PF_X, true),
	};
	struct section zeroed = {
		.name = arena_printf(arena, SEGMENT_PREFIX "%zu.bss", number),
		.size = header->p_memsz - MIN(header->p_filesz, header->p_memsz),
		.address = stored.address + stored.size,
		.load_address = stored.address + stored.size,
		.size_class = SIZE_BSS,
	};
	TRY(add_segment_part(image, stored));
	return add_segment_part(image, zeroed);
}

// For a file with no section header table.
static struct osd_error *read_segments(struct elf_file *file, const segment_list *segments)
{
	if (!segments->count)
		return failure(OSD_MALFORMED, file->image.input->name,
			       "has neither sections nor segments");
	for (size_t i = 0; i < segments->count; i++)
		TRY(read_segment(file, &segments->items[i].header, i));
	return NULL;
}

// Where a section's contents are stored on the device, which only its segment tells.
static uint64_t load_address(const GElf_Shdr *section, const segment_list *segments)
{
	if (!segments->items || section->sh_type == SHT_NOBITS || !(section->sh_flags & SHF_ALLOC))
		return section->sh_addr;
	size_t count = count_at_most(segments->items, segments->count, sizeof(struct segment),
				     section->sh_offset);
	// An empty segment may start inside the one that is wanted.
	while (count && !segments->items[count - 1].header.p_filesz)
		count--;
	if (!count)
		return section->sh_addr;
	const GElf_Phdr *segment = &segments->items[count - 1].header;
	uint64_t offset = section->sh_offset - segment->p_offset;
	bool is_inside = fits_within(offset, section->sh_size, segment->p_filesz) &&
			 segment->p_vaddr + offset == section->sh_addr;
	return is_inside ? segment->p_paddr + offset : section->sh_addr;
}

// As GNU size has it: constants count as text.
static enum size_class size_class_of(const GElf_Shdr *header)
{
	if (!(header->sh_flags & SHF_ALLOC) || header->sh_type == SHT_NULL)
		return SIZE_UNALLOCATED;
	if ((header->sh_flags & SHF_EXECINSTR) || !(header->sh_flags & SHF_WRITE))
		return SIZE_TEXT;
	return header->sh_type == SHT_NOBITS ? SIZE_BSS : SIZE_DATA;
}

// GNU size -A leaves out the tables that describe other sections. names is the index of the table
// of section names, and symbols that of .symtab or 0.
static bool is_listed(const struct elf_file *file, size_t index, size_t names, size_t symbols)
{
	const struct section_header *header = &file->headers[index];
	if (header->sh_flags & SHF_ALLOC)
		return header->sh_type != SHT_NULL;
	switch (header->sh_type) {
	case SHT_NULL:
	case SHT_SYMTAB:
	case SHT_SYMTAB_SHNDX:
		return false;
	case SHT_STRTAB:
		return index != names && index != file->headers[symbols].sh_link;
	case SHT_REL:
	case SHT_RELA:
		return !symbols || header->sh_link != symbols || !header->sh_info;
	case SHT_NOBITS:
		return !(header->sh_flags & SHF_WRITE);
	default:
		return true;
	}
}

static struct osd_error *read_header(const struct elf_file *file, size_t index, GElf_Shdr *header)
{
	if (!gelf_getshdr(elf_getscn(file->elf, index), header))
		return failure(OSD_MALFORMED, file->image.input->name, "damaged section header: %s",
			       elf_errmsg(-1));
	// The first entry is no section, but may hold counts that are too large for the ELF header
	// (gABI, "First Section Header Table Entry").
	if (!index)
		*header = (GElf_Shdr){ 0 };
	return NULL;
}

static size_t header_size(const struct elf_file *file)
{
	return gelf_fsize(file->elf, ELF_T_SHDR, 1, EV_CURRENT);
}

static struct osd_error *count_sections(const struct elf_file *file, size_t *count)
{
	// libelf takes a table that is cut short for no table.
	if (!fits_within(file->header.e_shoff, MAX(file->header.e_shnum, 1U) * header_size(file),
			 file->image.input->size) ||
	    elf_getshdrnum(file->elf, count) || !*count)
		return cut_short(file, "the section header table", "");
	return NULL;
}

// A copy of the table of section names.
struct section_names {
	size_t index; // of its section
	struct span text;
};

static struct osd_error *read_names(const struct elf_file *file, size_t count,
				    struct section_names *names)
{
	const struct input *input = file->image.input;
	if (elf_getshdrstrndx(file->elf, &names->index) || names->index >= count)
		return failure(OSD_MALFORMED, input->name, "the table of section names is missing");
	GElf_Shdr table;
	TRY(read_header(file, names->index, &table));
	if (!fits_within(table.sh_offset, table.sh_size, input->size))
		return cut_short(file, "the table of section names", "");
	const uint8_t *stored = input->bytes + table.sh_offset;
	names->text.length = (size_t)table.sh_size;
	TRY_ALLOC(names->text.start = arena_strndup(&file->image.draft->arena, (const char *)stored,
						    names->text.length));
	input_release(input, stored, names->text.length);
	return NULL;
}

static bool has_contents(const struct elf_file *file, const GElf_Shdr *header)
{
	uint32_t type = header->sh_type;
	if (file->header.e_machine == EM_CUDA &&
	    (type == SHT_CUDA_GLOBAL || type == SHT_CUDA_LOCAL || type == SHT_CUDA_SHARED))
		return false;
	return type != SHT_NOBITS && type != SHT_NULL;
}

// Whether a pointer in the section means that the program uses what it points to. That is not so
// in unwinding tables, PowerPC64's function descriptors or the lists of offloaded kernels.
static bool is_program_data(const GElf_Shdr *header, const char *name)
{
	return header->sh_type == SHT_PROGBITS &&
	       (header->sh_flags & (SHF_ALLOC | SHF_EXECINSTR)) == SHF_ALLOC &&
	       !starts_with(name, ".eh_frame") && !starts_with(name, ".gcc_except_table") &&
	       !starts_with(name, ".ARM.extab") && !strstr(name, "offload") &&
	       strcmp(name, ".opd") != 0;
}

static struct section shown_section(const GElf_Shdr *header, const char *name,
				    const segment_list *segments)
{
	return (struct section){
		.name = name,
		.size = header->sh_size,
		.address = header->sh_addr,
		.load_address = load_address(header, segments),
		.alignment = header->sh_addralign,
		.size_class = size_class_of(header),
		.text_kind = text_kind_of(header->sh_flags & SHF_EXECINSTR,
					  header->sh_type != SHT_NOBITS),
		// .tbss is only a pattern for each thread's copy (gABI, "Thread-Local Storage").
		.takes_no_room = header->sh_type == SHT_NOBITS && (header->sh_flags & SHF_TLS),
	};
}

static enum section_role role_of(const GElf_Shdr *header, const char *name)
{
	uint32_t type = header->sh_type;
	if (!(header->sh_flags & SHF_ALLOC))
		return SECTION_PLAIN;
	if (type == SHT_INIT_ARRAY || type == SHT_FINI_ARRAY || type == SHT_PREINIT_ARRAY ||
	    starts_with(name, ".ctors") || starts_with(name, ".dtors"))
		return SECTION_STARTUP_TABLE;
	if (starts_with(name, ".plt") || starts_with(name, ".iplt"))
		return SECTION_STUBS;
	bool is_got = strcmp(name, ".got") == 0 || strcmp(name, ".got.plt") == 0;
	return is_got ? SECTION_SLOTS : SECTION_PLAIN;
}

// Adds the next section, for which there is room.
static struct osd_error *add_section(struct elf_file *file, struct span names,
				     const segment_list *segments)
{
	struct image *image = &file->image;
	GElf_Shdr header;
	TRY(read_header(file, file->header_count, &header));
	const char *name = names.start + MIN(header.sh_name, names.length);
	struct image_section section = {
		.shown = shown_section(&header, name, segments),
		.role = role_of(&header, name),
		.is_code = header.sh_flags & SHF_EXECINSTR,
		.is_writable_code = header.sh_flags & SHF_EXECINSTR && header.sh_flags & SHF_WRITE,
		.is_program_data = is_program_data(&header, name),
	};
	if (has_contents(file, &header)) {
		// An empty section may have any offset.
		uint64_t offset = header.sh_size ? header.sh_offset : 0;
		if (!fits_within(offset, header.sh_size, image->input->size))
			return cut_short(file, "section ", name);
		section.bytes = image->input->bytes + offset;
	}
	image->sections.items[image->sections.count++] = section;
	file->headers[file->header_count++] =
		(struct section_header){ header.sh_type, header.sh_link, header.sh_info,
					 (uint32_t)header.sh_flags, (uint32_t)header.sh_entsize };
	return NULL;
}

static void release_section_table(struct elf_file *file)
{
	const struct input *input = file->image.input;
	input_release(
		input, input->bytes + file->header.e_shoff,
		MIN(file->header_count * header_size(file), input->size - file->header.e_shoff));
	// libelf keeps some 200 bytes for each section, and an object may have one for each
	// function.
	if (file->image.is_relocatable && !file->image.processor.is_gpu) {
		elf_end(file->elf);
		file->elf = NULL;
	}
}

static struct osd_error *read_section_table(struct elf_file *file, const segment_list *segments)
{
	struct image *image = &file->image;
	size_t count = 0;
	struct section_names names = { 0 };
	TRY(count_sections(file, &count));
	TRY(read_names(file, count, &names));
	TRY_ALLOC(file->headers = arena_array(&image->arena, count, sizeof(*file->headers)));
	TRY_ALLOC(VECTOR_RESERVE(&image->sections, count));
	while (file->header_count < count)
		TRY(add_section(file, names.text, segments));
	release_section_table(file);

	file->extended_indices = elf_section_of_type(file, SHT_SYMTAB_SHNDX);
	size_t symbols = elf_section_of_type(file, SHT_SYMTAB);
	for (size_t i = 0; i < count; i++)
		image->sections.items[i].is_listed = is_listed(file, i, names.index, symbols);
	return NULL;
}

struct osd_error *elf_read_sections(struct elf_file *file)
{
	AUTO_FREE segment_list segments = { 0 };
	TRY(list_segments(file, &segments));
	return file->header.e_shoff ? read_section_table(file, &segments)
				    : read_segments(file, &segments);
}
