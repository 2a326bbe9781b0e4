#include "api/load.h"

#include "api/architectures.h"
#include "api/maps.h"
#include "attribute/attribute.h"
#include "base/parallel.h"
#include "gate/memory_regions.h"
#include "model/metric.h"

struct loading {
	struct text_list paths;
	const struct load_options *options;
	const struct map_files *maps;
	struct draft *drafts; // one for each build that is loaded
	struct loaded *loaded;
};

static void loading_free(struct loading *loading)
{
	for (size_t i = 0; loading->drafts && i < loading->loaded->count; i++)
		draft_free(&loading->drafts[i]);
	free(loading->drafts);
}

void loaded_free(struct loaded *loaded)
{
	for (size_t i = 0; i < loaded->count; i++) {
		attribution_free(&loaded->attributions[i]);
		build_free(&loaded->builds[i]);
	}
	free(loaded->attributions);
	free(loaded->builds);
}

static struct osd_error *read_one(void *context, size_t index, size_t end, unsigned worker)
{
	(void)end, (void)worker;
	const struct loading *loading = context;
	struct read_options reading = loading->options->reading;
	request_for_map(loading->options, loading->maps, index, loading->paths.count,
			&reading.details);
	// Given one for each input, debug files go with them in order.
	if (reading.debug_file_count == loading->paths.count)
		reading.preferred_debug_file = index;
	const char *path = loading->paths.items[index];
	struct draft *draft = &loading->drafts[index];
	const struct input *opened = loading->options->opened;
	if (opened && opened[index].name)
		return read_open_build(path, &opened[index], &reading, draft);
	if (loading->options->adds_embedded_code)
		return read_build_and_device(path, &reading, draft, draft + loading->paths.count);
	return read_build(path, &reading, draft);
}

static struct osd_error *share_memory_regions(struct draft drafts[SIDES])
{
	enum side from = drafts[OLD].memory_regions.count ? OLD : NEW, to = from == OLD ? NEW : OLD;
	if (!drafts[from].memory_regions.count || drafts[to].memory_regions.count)
		return NULL;
	return borrow_memory_regions(&drafts[to], &drafts[from]);
}

static void take_missing_figures_for_zero(struct draft *draft)
{
	struct build so_far = draft_so_far(draft);
	if (build_metric(&so_far, METRIC_INSTRUCTIONS, NULL) == UNKNOWN)
		return;
	FOR_EACH (row, &draft->rows) {
		row->instructions = row->instructions == UNKNOWN ? 0 : row->instructions;
		row->stack = row->stack == UNKNOWN ? 0 : row->stack;
	}
}

static struct osd_error *apply_options(const struct loading *loading)
{
	TRY(pick_architectures(loading->options, loading->drafts, loading->paths.count));
	TRY(apply_map_files(loading->options, loading->maps, loading->drafts,
			    loading->paths.count));
	for (size_t i = 0; i < loading->paths.count; i++)
		if (loading->options->takes_missing_figures_for_zero)
			take_missing_figures_for_zero(&loading->drafts[i]);
	if (loading->options->shares_memory_regions && loading->paths.count == SIDES)
		TRY(share_memory_regions(loading->drafts));
	return NULL;
}

static struct osd_error *finish_one(void *context, size_t index, size_t end, unsigned worker)
{
	(void)end, (void)worker;
	const struct loading *loading = context;
	struct build *build = &loading->loaded->builds[index];
	TRY(draft_finish(&loading->drafts[index], build));
	if (loading->options->skips_attribution)
		return NULL;
	return attribute_build(build, loading->options->reading.threads,
			       &loading->loaded->attributions[index]);
}

struct osd_error *check_standard_input(struct text_list paths)
{
	size_t uses = 0;
	FOR_EACH (path, &paths)
		uses += strcmp(*path, "-") == 0;
	if (uses > 1)
		return failure(OSD_MALFORMED, "-", "standard input can be only one of the inputs");
	return NULL;
}

struct osd_error *load_builds(struct text_list paths, const struct load_options *options,
			      struct loaded *loaded)
{
	TRY(check_standard_input(paths));
	unsigned threads = options->reading.threads;
	size_t count = paths.count, build_count = options->adds_embedded_code ? 2 * count : count;
	AUTO(loading_free)
	struct loading loading = {
		.paths = paths,
		.options = options,
		.drafts = new_array(build_count, sizeof(struct draft)),
		.loaded = loaded,
	};
	loaded->builds = new_array(build_count, sizeof(struct build));
	loaded->attributions = new_array(build_count, sizeof(struct attribution));
	TRY_ALLOC(loading.drafts && loaded->builds && loaded->attributions);
	loaded->count = build_count;

	AUTO(map_files_free) struct map_files maps = { 0 };
	if (!options->read_maps)
		TRY(read_map_files(options, count, &maps));
	loading.maps = options->read_maps ? options->read_maps : &maps;
	TRY(parallel_for(threads, count, 1, read_one, &loading));
	TRY(apply_options(&loading));
	return parallel_for(threads, build_count, 1, finish_one, &loading);
}
