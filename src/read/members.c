#include "read/members.h"

#include "base/parallel.h"

// Parts are merged a batch at a time, so that their rows are not all held twice.
enum {
	BATCH = 256
};

struct member_result {
	struct draft primary, device;
};

struct batch {
	part_reader *read;
	const void *context;
	const struct read_options *options;
	bool wants_device;
	size_t first; // the index that parts[0] has among all parts
	struct member_result *parts;
};

static struct osd_error *read_part(void *context, size_t index, size_t end, unsigned worker)
{
	(void)end, (void)worker;
	struct batch *batch = context;
	struct member_result *part = &batch->parts[index];
	struct drafts drafts = { &part->primary, batch->wants_device ? &part->device : NULL };
	return batch->read(batch->context, batch->first + index, batch->options, drafts);
}

static struct osd_error *read_batch(struct batch *batch, size_t size, struct drafts whole)
{
	TRY(parallel_for(batch->options->threads, size, 1, read_part, batch));
	for (size_t i = 0; i < size; i++) {
		TRY(draft_absorb(whole.primary, &batch->parts[i].primary));
		if (whole.device)
			TRY(draft_absorb(whole.device, &batch->parts[i].device));
	}
	return NULL;
}

struct osd_error *read_parts(part_reader *read, const void *context, size_t count,
			     const struct read_options *options, struct drafts whole)
{
	AUTO_FREE struct member_result *parts = new_array(MIN(count, BATCH), sizeof(*parts));
	TRY_ALLOC(parts);
	struct batch batch = { .read = read,
			       .context = context,
			       .options = options,
			       .wants_device = whole.device != NULL,
			       .parts = parts };

	struct osd_error *error = NULL;
	for (; batch.first < count && !error; batch.first += BATCH)
		error = read_batch(&batch, MIN(count - batch.first, BATCH), whole);
	// Absorbing a part empties it, so only a failure leaves anything here.
	FOR_EACH_OF (part, parts, MIN(count, BATCH)) {
		draft_free(&part->primary);
		draft_free(&part->device);
	}
	return error;
}
