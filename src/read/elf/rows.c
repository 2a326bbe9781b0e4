#include "read/elf/rows.h"

#include "base/span.h"
#include "image/steps.h"
#include "read/elf/frames.h"
#include "read/elf/properties.h"
#include "read/elf/symbols.h"

enum {
	LONGEST_COMPILER_NAME = 200
};

// Each compiler, and some linkers, leave their name and version in .comment.
static struct osd_error *read_compilers(const struct elf_file *file)
{
	size_t index = elf_section_named(file, ".comment");
	if (!index || !file->image.sections.items[index].bytes)
		return NULL;
	const struct image_section *section = &file->image.sections.items[index];
	struct span rest = { (const char *)section->bytes, (size_t)section->shown.size };
	while (rest.length) {
		struct span name = span_trim(span_split(&rest, '\0'));
		if (name.length)
			TRY(draft_add_compiler(file->image.draft, name.start,
					       MIN(name.length, LONGEST_COMPILER_NAME)));
	}
	return NULL;
}

// A linked file names GCC for its start-up code, whatever compiled the rest.
static bool is_from_gcc(const struct draft *draft)
{
	bool has_gcc = false;
	for (size_t i = 0; i < draft->compilers.count; i++) {
		const char *name = draft->compilers.items[i];
		if (strstr(name, "clang") || starts_with(name, "rustc"))
			return false;
		has_gcc |= starts_with(name, "GCC:");
	}
	return has_gcc;
}

struct osd_error *elf_read_rows(struct elf_file *file)
{
	TRY(read_compilers(file));
	file->image.code_defaults.is_from_gcc = is_from_gcc(file->image.draft);
	TRY(elf_read_symbols(file));
	TRY(elf_read_properties(file));
	TRY(image_read(&file->image));
	struct draft *draft = file->image.draft;
	bool has_plain_files = !file->names_codegen_unit && !file->image.options.source_files;
	if (!file->image.first_row)
		draft->rows_with_plain_files = has_plain_files ? draft->rows.count : 0;
	return elf_read_frames(file);
}
