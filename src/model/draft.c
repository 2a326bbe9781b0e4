#include "model/draft.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/examples.h"

// Keeps the lists short enough to search and to read.
enum {
	MOST_NOTES = 32
};

void draft_free(struct draft *draft)
{
	free(draft->rows.items);
	free(draft->units.items);
	details_free(&draft->details);
	free(draft->portions.items);
	free(draft->undefined.items);
	free(draft->memory_regions.items);
	free(draft->passed_over.items);
	free(draft->compilers.items);
	free(draft->warnings.items);
	arena_free(&draft->arena);
	*draft = (struct draft){ 0 };
}

struct unit *draft_add_unit(struct draft *draft)
{
	if (!VECTOR_PUSH(&draft->units, (struct unit){ .sizes = { UNKNOWN, UNKNOWN, UNKNOWN } }))
		return NULL;
	return &draft->units.items[draft->units.count - 1];
}

struct osd_error *draft_reserve_rows(struct draft *draft, size_t more)
{
	if (more > MOST_ROWS - draft->rows.count)
		return failure(OSD_UNSUPPORTED, draft->path, "a build may have at most %d rows",
			       MOST_ROWS);
	TRY_ALLOC(VECTOR_RESERVE(&draft->rows, more));
	return NULL;
}

struct osd_error *draft_add_row(struct draft *draft, struct row row)
{
	struct row *added;
	return draft_add_copy(draft, &row, &added);
}

struct origin *draft_origin_of(struct draft *draft, struct row *row)
{
	if (!row->origin)
		row->origin = ARENA_NEW(&draft->arena, struct origin);
	return row->origin;
}

static bool has_note(const char *const *notes, size_t count, const char *text, size_t length)
{
	for (size_t i = 0; i < count; i++)
		if (strlen(notes[i]) == length && memcmp(notes[i], text, length) == 0)
			return true;
	return false;
}

static bool wants_note(const char *const *notes, size_t count, const char *text, size_t length)
{
	return count < MOST_NOTES && !has_note(notes, count, text, length);
}

struct osd_error *draft_add_compiler(struct draft *draft, const char *compiler, size_t length)
{
	if (!wants_note(draft->compilers.items, draft->compilers.count, compiler, length))
		return NULL;
	const char *kept = arena_strndup(&draft->arena, compiler, length);
	TRY_ALLOC(kept && VECTOR_PUSH(&draft->compilers, kept));
	return NULL;
}

// Warnings that differ only in their examples count as one.
static bool has_warning(const struct draft *draft, const char *text)
{
	const char *examples = strstr(text, BEFORE_EXAMPLES);
	FOR_EACH (warning, &draft->warnings)
		if (strcmp(*warning, text) == 0 ||
		    (examples && strncmp(*warning, text, (size_t)(examples - text)) == 0))
			return true;
	return false;
}

// Sets *kept to the warning's text.
PRINTF_LIKE(3, 0)
static struct osd_error *add_warning(struct draft *draft, const char **kept, const char *format,
				     va_list arguments)
{
	char *text;
	int length = vasprintf(&text, format, arguments);
	TRY_ALLOC(length >= 0 && arena_adopt_memory(&draft->arena, text));
	if (draft->warnings.count <= MOST_NOTES && !has_warning(draft, text)) {
		bool is_full = draft->warnings.count == MOST_NOTES;
		const char *added = is_full ? "has further warnings, which are left out" : text;
		TRY_ALLOC(VECTOR_PUSH(&draft->warnings, added));
	}
	*kept = text;
	return NULL;
}

struct osd_error *draft_warn(struct draft *draft, const char *format, ...)
{
	const char *text;
	va_list arguments;
	va_start(arguments, format);
	struct osd_error *error = add_warning(draft, &text, format, arguments);
	va_end(arguments);
	return error;
}

struct osd_error *draft_add_gap(struct draft *draft, enum gap gap, const char *format, ...)
{
	const char *text = NULL;
	va_list arguments;
	va_start(arguments, format);
	struct osd_error *error = add_warning(draft, &text, format, arguments);
	va_end(arguments);
	if (!draft->gaps.reasons[gap])
		draft->gaps.reasons[gap] = text;
	return error;
}

static struct osd_error *append_contents(struct draft *draft, const struct draft *part)
{
	uint32_t first_row = (uint32_t)draft->rows.count, first_unit = (uint32_t)draft->units.count;
	TRY(draft_reserve_rows(draft, part->rows.count));
	for (size_t i = 0; i < part->units.count; i++)
		TRY_ALLOC(VECTOR_PUSH(&draft->units, part->units.items[i]));
	for (size_t i = 0; i < part->rows.count; i++) {
		struct row row = part->rows.items[i];
		row.unit += first_unit;
		TRY_ALLOC(VECTOR_PUSH(&draft->rows, row));
	}
	TRY(details_append(&draft->details, &part->details, first_row, first_unit));
	FOR_EACH (symbol, &part->undefined)
		TRY_ALLOC(VECTOR_PUSH(&draft->undefined, *symbol));
	FOR_EACH (file, &part->passed_over)
		TRY_ALLOC(VECTOR_PUSH(&draft->passed_over, *file));
	for (size_t i = 0; i < part->compilers.count; i++)
		TRY(draft_add_compiler(draft, part->compilers.items[i],
				       strlen(part->compilers.items[i])));
	for (size_t i = 0; i < part->warnings.count; i++)
		TRY(draft_warn(draft, "%s", part->warnings.items[i]));
	for (enum gap gap = 0; gap < BUILD_GAPS; gap++)
		if (!draft->gaps.reasons[gap])
			draft->gaps.reasons[gap] = part->gaps.reasons[gap];
	return NULL;
}

struct osd_error *draft_absorb(struct draft *draft, struct draft *part)
{
	arena_absorb(&draft->arena, &part->arena);
	struct osd_error *error = append_contents(draft, part);
	draft_free(part);
	return error;
}

#define AS_LIST(vector) \
	{ \
		(vector).items, (vector).count \
	}

struct build draft_so_far(const struct draft *draft)
{
	return (struct build){ .path = draft->path,
			       .rows = AS_LIST(draft->rows),
			       .units = AS_LIST(draft->units),
			       .ranges = AS_LIST(draft->details.ranges),
			       .edges = AS_LIST(draft->details.edges),
			       .parts = AS_LIST(draft->details.parts),
			       .scopes = AS_LIST(draft->details.scopes),
			       .stack_uses = AS_LIST(draft->details.stack_uses),
			       .stack_edges = AS_LIST(draft->details.stack_edges),
			       .portions = AS_LIST(draft->portions),
			       .undefined = AS_LIST(draft->undefined),
			       .memory_regions = AS_LIST(draft->memory_regions),
			       .passed_over = AS_LIST(draft->passed_over),
			       .compilers = AS_LIST(draft->compilers),
			       .warnings = AS_LIST(draft->warnings),
			       .label = draft->label,
			       .trait_source = draft->trait_source,
			       .is_from_snapshot = draft->is_from_snapshot,
			       .gaps = draft->gaps };
}

static void release_draft(void *draft, size_t size)
{
	(void)size;
	draft_free(draft);
	free(draft);
}

static void find_first_rows(struct draft *draft)
{
	uint32_t row = 0;
	for (uint32_t i = 0; i < draft->units.count; i++) {
		draft->units.items[i].first_row = row;
		while (i + 1 < draft->units.count && row < draft->rows.count &&
		       draft->rows.items[row].unit == i)
			row++;
	}
}

struct osd_error *draft_finish(struct draft *draft, struct build *build)
{
	find_first_rows(draft);
	// The build's arena keeps the draft itself, out of anyone's reach.
	struct draft *kept = malloc(sizeof(*kept));
	TRY_ALLOC(kept);
	*kept = *draft;
	if (kept->trait_source)
		*kept->trait_source->draft = kept;
	*draft = (struct draft){ 0 };
	struct arena arena = { 0 };
	TRY_ALLOC(arena_adopt(&arena, release_draft, kept, 0));
	*build = draft_so_far(kept);
	build->arena = arena;
	return NULL;
}
