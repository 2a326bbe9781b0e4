#include "image/row_names.h"

#include "base/parallel.h"
#include "names/parse.h"

enum {
	GRAIN = 4096
};

struct parsing {
	struct row *rows;
	struct arena arenas[MAX_THREADS];
};

struct osd_error *parse_row_name(struct row *row, struct arena *arena)
{
	if (row->symbol && !row->parsed)
		TRY_ALLOC(row->parsed = parse_name(row->symbol, arena));
	return NULL;
}

static struct osd_error *parse_some(void *context, size_t begin, size_t end, unsigned worker)
{
	struct parsing *parsing = context;
	for (size_t i = begin; i < end; i++)
		TRY(parse_row_name(&parsing->rows[i], &parsing->arenas[worker]));
	return NULL;
}

struct osd_error *parse_row_names(struct draft *draft, size_t first_row, unsigned threads)
{
	if (first_row == draft->rows.count)
		return NULL;
	struct parsing parsing = { .rows = draft->rows.items + first_row };
	struct osd_error *error =
		parallel_for(threads, draft->rows.count - first_row, GRAIN, parse_some, &parsing);
	for (size_t i = 0; i < MAX_THREADS; i++)
		arena_absorb(&draft->arena, &parsing.arenas[i]);
	return error;
}
