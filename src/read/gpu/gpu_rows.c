#include "read/gpu/gpu_rows.h"

#include "names/demangle.h"
#include "names/key.h"
#include "names/scope.h"

enum {
	LONGEST_UNIT_NAME = 60
};

struct osd_error *add_gpu_unit(struct build *build, const char *processor)
{
	struct unit *unit = build_add_unit(build);
	TRY_ALLOC(unit);
	unit->is_gpu = true;
	unit->processor = processor;
	return NULL;
}

struct osd_error *add_gpu_figures(struct build *build, struct row *row)
{
	TRY_ALLOC(row->gpu = ARENA_NEW(&build->arena, struct gpu_figures));
	*row->gpu = blank_gpu_figures();
	return NULL;
}

struct osd_error *add_gpu_function(struct build *build, struct span symbol, struct row **row)
{
	const char *kept = arena_strndup(&build->arena, symbol.start, symbol.length);
	TRY_ALLOC(kept);
	TRY(build_add_row(build, blank_row(ROW_FUNCTION, kept)));
	*row = &build->rows.items[build->rows.count - 1];
	return add_gpu_figures(build, *row);
}

const char *keep_source_path(struct build *build, struct span path)
{
	while (span_eat(&path, "./"))
		continue;
	return arena_strndup(&build->arena, path.start, path.length);
}

struct osd_error *name_after_kernel(struct build *build, size_t first, size_t end,
				    const char **name)
{
	AUTO(text_free) struct text text = { 0 };
	struct span chosen = { 0 };
	uint64_t least = UINT64_MAX;
	for (size_t i = first; i < end; i++) {
		const struct row *row = &build->rows.items[i];
		if (!row->gpu || !row->gpu->is_kernel)
			continue;
		struct parsed_name parsed;
		parse_name(row->symbol, &parsed);
		uint64_t key = base_key(parsed.base, &text).exact;
		if (key < least) {
			least = key;
			chosen = parsed.base;
		}
	}
	*name = NULL;
	if (!chosen.length)
		return NULL;
	text.length = 0;
	demangle(chosen, &text);
	struct span qualified = qualified_name(text_span(&text));
	struct span bare = span_split(&qualified, '<');
	TRY_ALLOC(!text.failed && (*name = arena_strndup(&build->arena, bare.start,
							 MIN(bare.length, LONGEST_UNIT_NAME))));
	return NULL;
}
