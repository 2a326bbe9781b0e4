// No flag says that a symbol table has been thinned, so the loss must show in what is left.
#include "read/elf/lost_symbols.h"

#include "names/sections.h"

// Constants and tables of pointers often have no names. Variables have.
static bool holds_only_variables(const struct image *image, const struct image_section *section)
{
	static const char *const names[] = {
		".bss", ".sbss", ".tbss", ".data", ".sdata", ".tdata"
	};
	const char *name = section->shown.name;
	if (section->shown.size_class == SIZE_UNALLOCATED || strstr(name, ".rel.ro"))
		return false;
	for (size_t i = 0; i < COUNT_OF(names); i++)
		if (strcmp(image->is_relocatable ? pooled_section_name(name) : name, names[i]) == 0)
			return true;
	return false;
}

// Other languages and assembly keep nameless constants among an object's initialised variables, and
// so does GCC with those that hold pointers.
static bool may_hold_constants(const struct elf_file *file, const struct census *census,
			       uint32_t index)
{
	if (!file->image.is_relocatable || !file->image.sections.items[index].bytes)
		return false;
	const struct image_section *section = &file->image.sections.items[index];
	return !census->is_from_c ||
	       image_link_in(&file->image, section->address, section->shown.size);
}

// Sets *is_lost if alignment, a label or a sanitizer cannot explain the bytes from start to end.
static struct osd_error *check_unclaimed_data(struct elf_file *file, struct census *census,
					      uint32_t index, uint64_t start, uint64_t end,
					      bool *is_lost)
{
	const struct image *image = &file->image;
	const struct image_section *section = &image->sections.items[index];
	uint64_t first = section->address + start, last = section->address + end;
	uint64_t alignment = last & -last;
	if (image->is_relocatable)
		alignment = MIN(end & -end, MAX(elf_section(file, index)->alignment, 1));
	else // start-up files leave a few words with no size
		alignment = MAX(alignment, 4 * (uint64_t)image->pointer_size);
	if (start == end || end - start < alignment)
		return NULL;
	TRY(elf_take_census(file, census));
	// A linker script puts labels around every section, so there only a spacer's count.
	*is_lost =
		!census->is_instrumented && !has_label(census, first, last, !image->is_relocatable);
	return NULL;
}

static struct osd_error *find_lost_variable(struct elf_file *file, struct census *census,
					    const char **name)
{
	const struct image *image = &file->image;
	const struct image_piece *pieces = image->pieces.items;
	size_t next = 0;
	if (image->is_relocatable && census->is_from_c)
		TRY(image_load_links(&file->image));
	for (uint32_t i = 0; i < file->header_count && !*name; i++) {
		const struct image_section *section = &image->sections.items[i];
		if (section->shown.size_class == SIZE_TEXT || !holds_only_variables(image, section))
			continue;
		if (may_hold_constants(file, census, i))
			continue;
		bool is_lost = false;
		uint64_t position = 0;
		for (; next < image->pieces.count && pieces[next].section <= i && !is_lost;
		     next++) {
			if (pieces[next].section < i)
				continue;
			TRY(check_unclaimed_data(file, census, i, position, pieces[next].offset,
						 &is_lost));
			position = pieces[next].offset + pieces[next].size;
		}
		if (!is_lost)
			TRY(check_unclaimed_data(file, census, i, position, section->shown.size,
						 &is_lost));
		*name = is_lost ? section->shown.name : NULL;
	}
	return NULL;
}

struct osd_error *elf_find_lost_symbols(struct elf_file *file, const char **section)
{
	*section = NULL;
	const struct gaps *stated = &file->image.draft->gaps;
	if (stated->reasons[GAP_SYMBOLS] || stated->reasons[GAP_LOCAL_SYMBOLS])
		return NULL;
	AUTO(census_free) struct census census = { 0 };
	TRY(elf_start_census(file, &census));
	TRY(elf_find_lost_function(file, &census, section));
	return *section || census.has_locals ? NULL : find_lost_variable(file, &census, section);
}
