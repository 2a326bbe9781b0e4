#include "read/elf/kept_file.h"

#include "image/measure.h"
#include "image/traits.h"
#include "image/veneers.h"
#include "read/elf/debug.h"
#include "read/elf/open.h"
#include "read/input.h"

// Gives back the memory of all but the names, which are still in use.
static void release_pages(const struct elf_file *file)
{
	const struct input *input = file->image.input;
	size_t names_start = 0, names_end = 0;
	if (file->borrowed_strings) {
		const struct image_section *names =
			&file->image.sections.items[file->borrowed_strings];
		names_start = (size_t)(names->bytes - input->bytes);
		names_end = names_start + (size_t)names->shown.size;
	}
	input_release(input, input->bytes, names_start);
	input_release(input, input->bytes + names_end, input->size - names_end);
}

static struct osd_error *confirm(const struct trait_source *source)
{
	return input_confirm(((const struct kept_file *)source)->file.image.input, NULL);
}

static struct osd_error *answer(struct trait_source *source, const struct trait_query *query)
{
	struct kept_file *kept = (struct kept_file *)source;
	struct image *image = &kept->file.image;
	pthread_mutex_lock(&kept->lock);
	struct osd_error *outcome = image_answer(image, query);
	if (query->wants_uses) // seldom is anything asked after that
		image_forget_addresses(image);
	release_pages(&kept->file);
	pthread_mutex_unlock(&kept->lock);
	return input_confirm(image->input, outcome);
}

static uint64_t fingerprint(const struct trait_source *source, const struct row *row)
{
	const struct image *image = &((const struct kept_file *)source)->file.image;
	return piece_fingerprint(image, &image->pieces.items[row->deferred_at]);
}

struct osd_error *kept_file_open(const struct input *input, const struct read_options *options,
				 struct draft *draft, struct kept_file **kept)
{
	TRY_ALLOC(*kept = malloc(sizeof(**kept)));
	struct elf_file *file = &(*kept)->file;
	**kept = (struct kept_file){ { answer, fingerprint, confirm, &file->image.draft },
				     .lock = PTHREAD_MUTEX_INITIALIZER };
	TRY(elf_file_open(input, options, draft, file));
	if (options->traits == TRAITS_ON_DEMAND && input == options->lasting_input)
		file->image.options.traits = TRAITS_ON_DEMAND;
	return NULL;
}

static void release_file(void *resource, size_t size)
{
	(void)size;
	struct kept_file *kept = resource;
	elf_file_close(&kept->file);
	pthread_mutex_destroy(&kept->lock);
	free(kept);
}

void kept_file_free(struct kept_file **kept)
{
	if (*kept)
		release_file(*kept, 0);
}

struct osd_error *kept_file_hand_over(struct kept_file **kept)
{
	struct kept_file *taken = *kept;
	struct elf_file *file = &taken->file;
	if (file->image.options.traits != TRAITS_ON_DEMAND)
		return NULL;
	*kept = NULL;
	// Traits need none of these, which are large or will soon be gone.
	elf_debug_free(file->debug);
	file->debug = NULL;
	file->symbol_source = NULL;
	file->options = NULL;
	file->image.options.details = (struct detail_request){ 0 };
	image_keep_only_veneer_symbols(&file->image);
	release_pages(file);

	struct draft *draft = file->image.draft;
	TRY_ALLOC(arena_adopt(&draft->arena, release_file, taken, 0));
	draft->trait_source = &taken->source;
	return NULL;
}
