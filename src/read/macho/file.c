#include "read/macho/file.h"

void macho_file_free(struct macho_file *file)
{
	dwarf_container_free(&file->dwarf);
	table_free(&file->exports_by_name);
	free(file->segments.items);
	free(file->sections.items);
	image_free(&file->image);
}

bool macho_symbol_at(const struct macho_file *file, uint64_t index, struct macho_symbol *symbol)
{
	const size_t before_value = 8;
	struct cursor entry = file->tables.symbols;
	cursor_seek(&entry, index * (before_value + file->image.pointer_size));
	uint64_t name = cursor_integer(&entry, 4);
	const struct cursor *strings = &file->tables.strings;
	symbol->raw_name = name && name < strings->size ? (const char *)strings->bytes + name : "";
	symbol->type = (uint8_t)cursor_integer(&entry, 1);
	symbol->section = (uint8_t)cursor_integer(&entry, 1);
	symbol->description = (uint16_t)cursor_integer(&entry, 2);
	symbol->value = cursor_integer(&entry, file->image.pointer_size);
	return !entry.overrun;
}

const struct image_section *macho_section_named(const struct macho_file *file, const char *name)
{
	FOR_EACH (section, &file->image.sections)
		if (strcmp(section->shown.name, name) == 0)
			return section;
	return NULL;
}
