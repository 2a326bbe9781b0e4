#include "read/gpu/gpu_rows.h"

#include "image/row_names.h"
#include "names/demangle.h"
#include "names/key.h"
#include "names/paths.h"
#include "names/scope.h"

enum {
	LONGEST_UNIT_NAME = 60
};

struct osd_error *add_gpu_unit(struct draft *draft, enum input_kind input, const char *processor)
{
	struct unit *unit = draft_add_unit(draft);
	TRY_ALLOC(unit);
	unit->input = input;
	unit->is_gpu = true;
	unit->processor = processor;
	return NULL;
}

struct osd_error *add_gpu_figures(struct draft *draft, struct row *row)
{
	TRY_ALLOC(row->gpu = ARENA_NEW(&draft->arena, struct gpu_figures));
	*row->gpu = blank_gpu_figures();
	return NULL;
}

struct osd_error *add_gpu_function(struct draft *draft, struct span symbol, struct row **row)
{
	const char *kept = arena_strndup(&draft->arena, symbol.start, symbol.length);
	TRY_ALLOC(kept);
	TRY(draft_add_row(draft, blank_row(ROW_FUNCTION, kept)));
	*row = &draft->rows.items[draft->rows.count - 1];
	TRY(parse_row_name(*row, &draft->arena));
	return add_gpu_figures(draft, *row);
}

const char *keep_source_path(struct draft *draft, struct span path)
{
	AUTO(text_free) struct text tidy = { 0 };
	add_tidy_path(path, &tidy);
	return text_keep(&tidy, &draft->arena);
}

struct osd_error *name_after_kernel(struct draft *draft, size_t first, size_t end,
				    const char **name)
{
	AUTO(text_free) struct text text = { 0 };
	// The kernel with the least key, since that does not depend on the order of the rows.
	struct span chosen = { 0 };
	uint64_t least = UINT64_MAX;
	for (size_t i = first; i < end; i++) {
		const struct row *row = &draft->rows.items[i];
		if (!row->gpu || !row->gpu->is_kernel)
			continue;
		struct parsed_name parsed = NAME_OF(row);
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
	TRY_ALLOC(!text.failed);
	TRY_ALLOC(*name = arena_strndup(&draft->arena, bare.start,
					MIN(bare.length, LONGEST_UNIT_NAME)));
	return NULL;
}

void add_example_symbol(struct examples *examples, struct span symbol)
{
	if (start_example(examples))
		demangle(symbol, &examples->text);
}

struct osd_error *warn_of_examples(struct draft *draft, const char *warning,
				   struct examples *examples)
{
	if (!examples->count)
		return NULL;
	const char *names = examples_text(examples);
	TRY_ALLOC(!examples->text.failed);
	return draft_warn(draft, "%s" BEFORE_EXAMPLES "%s", warning, names);
}
