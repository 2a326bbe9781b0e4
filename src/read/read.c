#include "read/read.h"

#include <sys/stat.h>
#include <unistd.h>

#include "model/metric.h"
#include "names/paths.h"
#include "read/archive.h"
#include "read/directory.h"
#include "read/formats.h"

// Text has no NUL in it. Nearly every binary has one this early.
enum {
	BYTES_SAMPLED = 4096
};

bool is_directory(const char *path)
{
	struct stat status;
	return strcmp(path, "-") != 0 && stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool looks_like_binary(const struct input *input)
{
	return is_archive(input) || find_format(input, FAMILY_BINARY);
}

bool looks_like_build(const struct input *input)
{
	return is_archive(input) || find_any_format(input);
}

struct osd_error *holds_binary(const char *path, bool *is_binary)
{
	struct file_stamp file;
	*is_binary = false;
	if (strcmp(path, "-") == 0 || !stamp_file(path, &file) || access(path, R_OK))
		return NULL;
	AUTO(input_close) struct input input = { 0 };
	TRY(input_open(path, &input));
	*is_binary =
		looks_like_binary(&input) || memchr(input.bytes, 0, MIN(input.size, BYTES_SAMPLED));
	return NULL;
}

static struct osd_error *read_input(const struct input *input, const struct read_options *options,
				    struct drafts drafts)
{
	if (options->parser != PARSER_BY_CONTENT)
		return read_format(&remarks_format, input, options, drafts);
	if (is_archive(input))
		return read_archive(input, options, drafts);
	const struct format *format = find_any_format(input);
	if (!format)
		return refuse_unknown_format(input, options);
	return read_format(format, input, options, drafts);
}

// For an input that stays open for as long as the build lives.
static struct osd_error *read_lasting_input(const struct input *input,
					    const struct read_options *options,
					    struct drafts drafts)
{
	struct read_options lasting = *options;
	lasting.lasting_input = input;
	return read_input(input, &lasting, drafts);
}

static void release_input(void *input, size_t size)
{
	(void)size;
	input_close(input);
	free(input);
}

// Leaves the input open only if its reader may come back to it.
static struct osd_error *read_file(const char *path, const struct read_options *options,
				   struct drafts drafts)
{
	struct arena *arena = &drafts.primary->arena;
	const char *lasting_path = arena_strdup(arena, path);
	TRY_ALLOC(lasting_path);
	struct input *input = calloc(1, sizeof(*input));
	TRY_ALLOC(input && arena_adopt(arena, release_input, input, 0));
	TRY(input_open(lasting_path, input));
	TRY(read_lasting_input(input, options, drafts));
	if (!drafts.primary->trait_source)
		input_close(input);
	return NULL;
}

static struct osd_error *read_path(const char *path, const struct read_options *options,
				   struct drafts drafts)
{
	if (is_directory(path))
		return read_directory(path, options, drafts);
	return read_file(path, options, drafts);
}

// The last name that was looked at, and what became of it. Neighbouring rows mostly share theirs.
struct renaming {
	const char *from, *to;
};

static struct osd_error *drop_codegen_unit(struct draft *draft, struct renaming *last,
					   const char **file)
{
	if (!*file)
		return NULL;
	if (*file != last->from) {
		struct span kept = without_codegen_unit(span_of(*file));
		*last = (struct renaming){ *file, *file };
		if (kept.start[kept.length])
			TRY_ALLOC(last->to = arena_strndup(&draft->arena, kept.start, kept.length));
	}
	*file = last->to;
	return NULL;
}

static struct osd_error *drop_codegen_units(struct draft *draft)
{
	struct renaming file = { 0 }, source_file = { 0 };
	for (size_t i = draft->rows_with_plain_files; i < draft->rows.count; i++) {
		struct row *row = &draft->rows.items[i];
		TRY(drop_codegen_unit(draft, &file, &row->file));
		TRY(drop_codegen_unit(draft, &source_file, &row->source_file));
	}
	return NULL;
}

// Names a draft that has been read, and checks what only the whole of it can tell.
static struct osd_error *finish(const char *path, const struct read_options *options,
				struct draft *draft)
{
	TRY_ALLOC(draft->path = arena_strdup(&draft->arena, path));
	struct build so_far = draft_so_far(draft);
	if (options->device && !options->device_is_optional && !has_gpu_code(&so_far))
		return failure(OSD_UNSUPPORTED, path, "has no GPU machine code or PTX inside");
	uint64_t bytes = build_metric(&so_far, METRIC_BYTES, NULL);
	if (bytes != UNKNOWN && bytes > LARGEST_FIGURE)
		return failure(OSD_MALFORMED, path, "the sizes in it add up to more than 8 PiB");
	return drop_codegen_units(draft);
}

struct osd_error *read_build(const char *path, const struct read_options *options,
			     struct draft *draft)
{
	TRY(read_path(path, options, (struct drafts){ .primary = draft }));
	return finish(path, options, draft);
}

struct osd_error *read_build_and_device(const char *path, const struct read_options *options,
					struct draft *host, struct draft *device)
{
	TRY(read_path(path, options, (struct drafts){ .primary = host, .device = device }));
	TRY(finish(path, options, host));
	return finish(path, options, device);
}

struct osd_error *read_open_build(const char *path, const struct input *input,
				  const struct read_options *options, struct draft *draft)
{
	TRY(read_lasting_input(input, options, (struct drafts){ .primary = draft }));
	return finish(path, options, draft);
}
