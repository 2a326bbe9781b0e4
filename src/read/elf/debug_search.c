// The places are those of the GDB manual's "Debugging Information in Separate Files".
#include "read/elf/debug_search.h"

#include <elfutils/libdwelf.h>
#include <errno.h>
#include <sys/stat.h>
#include <zlib.h>

#include "base/text.h"
#include "read/elf/headers.h"
#include "read/input.h"

#define SYSTEM_DEBUG_DIRECTORY "/usr/lib/debug"

struct search {
	struct elf_file *stripped;
	struct debug_file *found;
	struct span build_id;
	const char *link;	 // the file name in .gnu_debuglink, or NULL
	GElf_Word link_checksum; // the CRC-32 of that file
};

void debug_file_close(struct debug_file *debug_file)
{
	elf_free_headers(&debug_file->file);
	input_close(&debug_file->input);
	*debug_file = (struct debug_file){ 0 };
}

static struct span build_id_of(const struct elf_file *file)
{
	const void *bytes = NULL;
	ssize_t length = dwelf_elf_gnu_build_id(file->elf, &bytes);
	return (struct span){ bytes, length > 0 ? (size_t)length : 0 };
}

static bool same_layout(const struct image *a, const struct image *b)
{
	if (a->by_address.count != b->by_address.count)
		return false;
	for (size_t i = 0; i < a->by_address.count; i++) {
		const struct section *mine = &a->sections.items[a->by_address.items[i].index].shown;
		const struct section *theirs =
			&b->sections.items[b->by_address.items[i].index].shown;
		if (mine->address != theirs->address || mine->size != theirs->size)
			return false;
	}
	return true;
}

static bool same_id(struct span a, struct span b)
{
	return a.length == b.length && memcmp(a.start, b.start, a.length) == 0;
}

bool is_from_same_build(const struct elf_file *stripped, const struct elf_file *candidate)
{
	struct span mine = build_id_of(stripped), theirs = build_id_of(candidate);
	return mine.length && theirs.length ? same_id(mine, theirs)
					    : same_layout(&stripped->image, &candidate->image);
}

// Symbols from another build would give wrong numbers, so the candidate must give the best proof at
// hand. A file that the user named need not be the one in the link, so its layout must do.
static bool belongs(const struct search *search, bool was_named)
{
	const struct debug_file *candidate = search->found;
	struct span id = build_id_of(&candidate->file);
	if (!elf_section_of_type(&candidate->file, SHT_SYMTAB))
		return false;
	if (search->build_id.length)
		return same_id(id, search->build_id);
	if (was_named)
		return same_layout(&search->stripped->image, &candidate->file.image);
	return crc32_z(0, candidate->input.bytes, candidate->input.size) == search->link_checksum;
}

static struct osd_error *open_candidate(struct search *search, const char *path)
{
	const struct elf_file *stripped = search->stripped;
	TRY(input_open(path, &search->found->input));
	TRY(admit_input(stripped->options, &search->found->input));
	if (!is_elf(&search->found->input))
		return failure(OSD_UNSUPPORTED, path, "a debug file must be an ELF file");
	return elf_read_headers(&search->found->input, stripped->options, stripped->image.draft,
				&search->found->file);
}

// Keeps the file open if it is the one. A guess that is not there, or is damaged, is passed over.
static struct osd_error *try_path(struct search *search, const char *path, bool was_named)
{
	TRY_ALLOC(path && !memory_ran_out());
	struct stat status;
	if (search->found->file.image.input ||
	    (!was_named && (stat(path, &status) || !S_ISREG(status.st_mode))))
		return NULL;
	struct osd_error *error = open_candidate(search, path);
	if (error || !belongs(search, was_named))
		debug_file_close(search->found);
	if (error && (was_named || error->cause == OSD_NO_MEMORY))
		return error;
	error_free(error);
	return NULL;
}

// The ID abcdef leads to DIRECTORY/.build-id/ab/cdef.debug.
static struct osd_error *try_build_id(struct search *search, const char *directory)
{
	if (search->build_id.length < 2)
		return NULL;
	AUTO(text_free) struct text path = { 0 };
	const uint8_t *id = (const uint8_t *)search->build_id.start;
	text_printf(&path, "%s/.build-id/%02x/", directory, id[0]);
	for (size_t i = 1; i < search->build_id.length; i++)
		text_printf(&path, "%02x", id[i]);
	text_add(&path, ".debug");
	return try_path(search, text_keep(&path, &search->stripped->image.arena), false);
}

static struct osd_error *try_link_in(struct search *search, const char *prefix,
				     const char *directory, const char *suffix)
{
	struct arena *arena = &search->stripped->image.arena;
	const char *path =
		arena_printf(arena, "%s%s%s/%s", prefix, directory, suffix, search->link);
	return try_path(search, path, false);
}

// Beside the stripped file, in .debug there, and under the system's directory.
static struct osd_error *try_link(struct search *search)
{
	struct image *image = &search->stripped->image;
	if (!search->link || !image->input->path)
		return NULL;
	AUTO_FREE char *directory = realpath(image->input->path, NULL);
	if (!directory)
		return errno == ENOMEM ? no_memory() : NULL;
	*strrchr(directory, '/') = '\0'; // the path is absolute, so it has a slash
	TRY(try_link_in(search, "", directory, ""));
	TRY(try_link_in(search, "", directory, "/.debug"));
	return try_link_in(search, SYSTEM_DEBUG_DIRECTORY, directory, "");
}

// Tries the files and directories that the user named. *first_file is the first that is a file.
static struct osd_error *try_named(struct search *search, const char **first_file)
{
	const struct read_options *options = search->stripped->options;
	for (size_t i = 0; i < options->debug_file_count; i++) {
		size_t index = (options->preferred_debug_file + i) % options->debug_file_count;
		const char *path = options->debug_files[index];
		struct stat status;
		if (stat(path, &status) == 0 && S_ISDIR(status.st_mode)) {
			TRY(try_build_id(search, path));
			if (search->link)
				TRY(try_link_in(search, "", path, ""));
			continue;
		}
		TRY(try_path(search, path, true));
		if (!*first_file)
			*first_file = path;
	}
	return NULL;
}

struct osd_error *find_debug_file(struct elf_file *stripped, struct debug_file *found)
{
	struct search search = { stripped, found, .build_id = build_id_of(stripped) };
	search.link = dwelf_elf_gnu_debuglink(stripped->elf, &search.link_checksum);
	TRY_ALLOC(!memory_ran_out());
	const char *named = NULL;
	TRY(try_named(&search, &named));
	TRY(try_build_id(&search, SYSTEM_DEBUG_DIRECTORY));
	TRY(try_link(&search));
	if (named && !found->file.image.input && !elf_section_of_type(stripped, SHT_SYMTAB))
		return failure(OSD_MALFORMED, stripped->image.input->name,
			       "the debug file %s is not from this build, or has no symbols",
			       named);
	return NULL;
}
