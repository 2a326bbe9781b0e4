#include "model/build.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/hash.h"

// Keeps the lists short enough to search and to read.
enum {
	MOST_NOTES = 32
};

void build_free(struct build *build)
{
	if (!build->is_view) {
		free(build->rows.items);
		free(build->units.items);
		free(build->mentions.items);
		free(build->regions.items);
		free(build->compilers.items);
		free(build->warnings.items);
	}
	arena_free(&build->arena);
	*build = (struct build){ 0 };
}

struct unit *build_add_unit(struct build *build)
{
	if (!VECTOR_PUSH(&build->units, (struct unit){ .sizes = { UNKNOWN, UNKNOWN, UNKNOWN } }))
		return NULL;
	return &build->units.items[build->units.count - 1];
}

struct osd_error *build_add_row(struct build *build, struct row row)
{
	row.unit = (uint32_t)build->units.count - 1;
	TRY_ALLOC(build->rows.count < INT32_MAX && VECTOR_PUSH(&build->rows, row));
	return NULL;
}

struct origin *build_origin_of(struct build *build, struct row *row)
{
	if (!row->origin)
		row->origin = ARENA_NEW(&build->arena, struct origin);
	return row->origin;
}

static bool wants_note(const char *const *notes, size_t count, const char *text, size_t length)
{
	for (size_t i = 0; i < count; i++)
		if (strlen(notes[i]) == length && memcmp(notes[i], text, length) == 0)
			return false;
	return count < MOST_NOTES;
}

struct osd_error *build_add_compiler(struct build *build, const char *compiler, size_t length)
{
	if (!wants_note(build->compilers.items, build->compilers.count, compiler, length))
		return NULL;
	const char *kept = arena_strndup(&build->arena, compiler, length);
	TRY_ALLOC(kept && VECTOR_PUSH(&build->compilers, kept));
	return NULL;
}

struct osd_error *build_warn(struct build *build, const char *format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	char *text;
	int length = vasprintf(&text, format, arguments);
	va_end(arguments);
	TRY_ALLOC(length >= 0 && arena_adopt_memory(&build->arena, text));
	if (wants_note(build->warnings.items, build->warnings.count, text, (size_t)length))
		TRY_ALLOC(VECTOR_PUSH(&build->warnings, text));
	return NULL;
}

static struct osd_error *append_contents(struct build *build, const struct build *part)
{
	uint32_t first_row = (uint32_t)build->rows.count, first_unit = (uint32_t)build->units.count;
	TRY_ALLOC(part->rows.count < INT32_MAX - first_row);
	for (size_t i = 0; i < part->units.count; i++)
		TRY_ALLOC(VECTOR_PUSH(&build->units, part->units.items[i]));
	for (size_t i = 0; i < part->rows.count; i++) {
		struct row row = part->rows.items[i];
		row.unit += first_unit;
		TRY_ALLOC(VECTOR_PUSH(&build->rows, row));
	}
	for (size_t i = 0; i < part->mentions.count; i++) {
		struct mention mention = part->mentions.items[i];
		mention.from += first_row;
		mention.to += first_row;
		TRY_ALLOC(VECTOR_PUSH(&build->mentions, mention));
	}
	for (size_t i = 0; i < part->compilers.count; i++)
		TRY(build_add_compiler(build, part->compilers.items[i],
				       strlen(part->compilers.items[i])));
	for (size_t i = 0; i < part->warnings.count; i++)
		TRY(build_warn(build, "%s", part->warnings.items[i]));
	build->stripped |= part->stripped;
	return NULL;
}

struct osd_error *build_absorb(struct build *build, struct build *part)
{
	arena_absorb(&build->arena, &part->arena);
	struct osd_error *error = append_contents(build, part);
	build_free(part);
	return error;
}

struct build build_view(const struct build *source)
{
	struct build view = *source;
	view.arena = (struct arena){ 0 };
	view.is_view = true;
	return view;
}

struct osd_error *build_view_unit(const struct build *source, size_t unit, size_t *next_row,
				  struct build *view)
{
	size_t first = *next_row;
	while (*next_row < source->rows.count && source->rows.items[*next_row].unit == unit)
		++*next_row;
	*view = build_view(source);
	view->units.items += unit;
	view->units.count = 1;
	view->mentions.count = 0;
	view->rows.count = *next_row - first;
	view->rows.items = arena_array(&view->arena, view->rows.count, sizeof(struct row));
	TRY_ALLOC(view->rows.items);
	for (size_t i = 0; i < view->rows.count; i++) {
		view->rows.items[i] = source->rows.items[first + i];
		view->rows.items[i].unit = 0;
	}
	return NULL;
}

uint64_t unit_scope(const struct unit *unit)
{
	return hash_string(hash_string(0, unit->path), unit->is_gpu ? unit->processor : NULL);
}

bool has_gpu_code(const struct build *build)
{
	for (size_t i = 0; i < build->units.count; i++)
		if (build->units.items[i].is_gpu)
			return true;
	return false;
}
