#include "read/elf/debug.h"

#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <fcntl.h>
#include <unistd.h>

#include "debug/guard.h"
#include "read/elf/debug_search.h"
#include "read/elf/debug_sections.h"
#include "read/elf/dwarf_copy.h"
#include "read/elf/mini_debug.h"
#include "read/elf/relocations.h"
#include "read/input.h"

struct elf_debug {
	int descriptor; // from which libdw learns where to look for split units; or -1
	Elf *handle;	// on that descriptor, unless libdw reads the copy
	struct dwarf_container copy;
	Dwarf *dwarf;	 // on the handle, or the copy's
	Elf_Data frames; // see elf_debug_frame
	bool dwarf_was_opened, search_was_made;
	struct debug_file separate, mini;
};

void elf_debug_free(struct elf_debug *debug)
{
	if (!debug)
		return;
	if (debug->handle)
		dwarf_end(debug->dwarf);
	elf_end(debug->handle);
	dwarf_container_free(&debug->copy);
	if (debug->descriptor >= 0)
		close(debug->descriptor);
	elf_debug_free(debug->separate.file.debug);
	debug_file_close(&debug->separate);
	debug_file_close(&debug->mini);
}

struct osd_error *elf_confirm_debug_file(const struct elf_file *file, struct osd_error *outcome)
{
	if (!file->debug || memory_ran_out())
		return outcome;
	return input_confirm(&file->debug->separate.input, outcome);
}

static struct osd_error *ensure_debug(struct elf_file *file)
{
	if (file->debug)
		return NULL;
	TRY_ALLOC(file->debug = ARENA_NEW(&file->image.arena, struct elf_debug));
	file->debug->descriptor = -1;
	return NULL;
}

struct osd_error *elf_separate_file(struct elf_file *file, struct elf_file **separate)
{
	TRY(ensure_debug(file));
	struct elf_debug *debug = file->debug;
	if (!debug->search_was_made && !file->image.is_relocatable && !file->image.processor.is_gpu)
		TRY(find_debug_file(file, &debug->separate));
	debug->search_was_made = true;
	*separate = debug->separate.file.image.input ? &debug->separate.file : NULL;
	return NULL;
}

struct osd_error *elf_mini_debug_file(struct elf_file *file, struct elf_file **mini)
{
	TRY(ensure_debug(file));
	TRY(open_mini_debug_file(file, &file->debug->mini));
	*mini = file->debug->mini.file.image.input ? &file->debug->mini.file : NULL;
	return NULL;
}

static struct osd_error *open_own_dwarf(struct elf_file *file)
{
	struct elf_debug *debug = file->debug;
	const struct input *input = file->image.input;
	debug->dwarf_was_opened = true;
	if (input->path) {
		debug->descriptor = open(input->path, O_RDONLY | O_CLOEXEC);
		if (debug->descriptor < 0)
			return failure_from_errno(input->name);
	}
	if (needs_dwarf_copy(file)) {
		TRY(dwarf_copy_open(file, debug->descriptor, &debug->copy));
		debug->dwarf = debug->copy.dwarf;
		return NULL;
	}
	debug->handle =
		elf_begin(debug->descriptor, input->mapping ? ELF_C_READ_MMAP : ELF_C_READ, NULL);
	if (!debug->handle)
		return failure(OSD_IO, input->name, "%s", elf_errmsg(-1));
	return debug_begin(debug->handle, &debug->dwarf);
}

// Whether libdw has found the split unit of each skeleton.
static struct osd_error *find_split_units(Dwarf *dwarf, bool *found_all)
{
	Dwarf_CU *unit = NULL;
	uint8_t type;
	Dwarf_Die split;
	*found_all = true;
	while (*found_all && dwarf_get_units(dwarf, unit, &unit, NULL, &type, NULL, &split) == 0) {
		TRY_ALLOC(!memory_ran_out());
		debug_keep_from_exiting(dwarf_cu_getdwarf(split.cu));
		*found_all = type != DW_UT_skeleton || split.addr;
	}
	return NULL;
}

// libdw itself opens the package FILE.dwp, where FILE has the skeletons, and says nothing if it
// fails.
static struct osd_error *warn_of_unread_package(struct elf_file *file,
						const struct elf_file *source)
{
	const char *path = file->image.input->path;
	if (!path || !source->debug->dwarf)
		return NULL;
	const char *package = arena_printf(&file->image.arena, "%s.dwp", path);
	TRY_ALLOC(package);
	bool found_all = true;
	if (access(package, F_OK) == 0)
		TRY(find_split_units(source->debug->dwarf, &found_all));
	if (found_all)
		return NULL;
	const char *reason = "it is damaged, or from another build";
	if (strverscmp(dwfl_version(NULL), "0.191") < 0)
		reason = "libdw reads such packages only from elfutils 0.191 on";
	else if (source != file)
		reason = "it must lie beside the debug file, under that file's name and .dwp";
	return draft_warn(file->image.draft,
			  "%s is not used, so inlining and the files of variables are unknown: %s",
			  base_name(package), reason);
}

static bool has_dwarf(const struct elf_file *file)
{
	return find_debug_section(file, ".debug_line") != 0;
}

struct osd_error *elf_open_dwarf(struct image *image, Dwarf **dwarf)
{
	struct elf_file *file = image->reader, *source = file;
	*dwarf = NULL;
	if (!has_dwarf(file))
		TRY(elf_separate_file(file, &source));
	if (!source || !has_dwarf(source))
		return NULL;
	TRY(ensure_debug(source));
	if (!source->debug->dwarf_was_opened) {
		TRY(open_own_dwarf(source));
		TRY(warn_of_unread_package(file, source));
	}
	*dwarf = source->debug->dwarf;
	return NULL;
}

void elf_release_dwarf(void *image)
{
	struct elf_file *file = ((struct image *)image)->reader;
	if (file->debug && !has_dwarf(file))
		file = &file->debug->separate.file;
	if (!file->debug || !file->debug->handle || !file->image.input->mapping)
		return;
	// libelf has a mapping of its own, unless that failed. Once it may not use the descriptor,
	// that mapping is the only way in which it can give the whole file.
	struct input mapped = { 0 };
	elf_cntl(file->debug->handle, ELF_C_FDDONE);
	mapped.bytes = mapped.mapping = (uint8_t *)elf_rawfile(file->debug->handle, &mapped.size);
	input_release(&mapped, mapped.bytes, mapped.size);
}

static struct osd_error *read_debug_frame(struct elf_file *file, size_t index, Elf_Data *frames)
{
	struct debug_section section;
	TRY(debug_section_open(file, index, &section));
	uint8_t *bytes = malloc(section.size + 1);
	TRY_ALLOC(bytes && arena_adopt_memory(&file->image.arena, bytes));
	TRY(debug_section_unpack(file, &section, bytes));
	*frames = (Elf_Data){ .d_buf = bytes, .d_size = section.size };
	return elf_relocate(file, index, bytes, section.size, NULL);
}

struct osd_error *elf_debug_frame(struct elf_file *file, const Elf_Data **data)
{
	size_t index = find_debug_section(file, ".debug_frame");
	*data = NULL;
	if (!index || !elf_can_relocate(file))
		return NULL;
	TRY(ensure_debug(file));
	if (!file->debug->frames.d_buf)
		TRY(read_debug_frame(file, index, &file->debug->frames));
	*data = &file->debug->frames;
	return NULL;
}
