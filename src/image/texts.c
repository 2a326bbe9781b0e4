#include "image/texts.h"

#include "image/literals.h"

enum {
	LONGEST_STRING = 16 << 10
};

// Many edges lead to one name, or into one string. Each is copied once.
struct copies {
	const struct image *image;
	VECTOR(const char *) pointers;
	struct table names;	  // where a name is in the input leads to its copy in pointers
	struct table string_ends; // the address of a string's end leads to that of its copy
	uint64_t name_bytes;
};

static void copies_free(struct copies *copies)
{
	free(copies->pointers.items);
	table_free(&copies->names);
	table_free(&copies->string_ends);
}

static struct osd_error *keep_import_name(struct copies *copies, struct edge *edge)
{
	uint32_t *index = table_insert(&copies->names, (uintptr_t)edge->text);
	TRY_ALLOC(index);
	if (*index == NO_INDEX) {
		TRY(image_count_name(copies->image, edge->text, &copies->name_bytes));
		const char *copy = arena_strdup(&copies->image->draft->arena, edge->text);
		TRY_ALLOC(copy && VECTOR_PUSH(&copies->pointers, copy));
		*index = (uint32_t)copies->pointers.count - 1;
	}
	edge->text = copies->pointers.items[*index];
	return NULL;
}

static bool may_lead_to_string(const struct image *image, const struct edge *edge)
{
	if (edge->to == NO_INDEX || (edge->kind != EDGE_ADDRESS && edge->kind != EDGE_POINTER))
		return false;
	enum row_kind kind = kind_of_row(image, edge->to);
	return kind == ROW_REST || (kind == ROW_DATA && edge->is_to_start);
}

size_t count_text_bytes(const uint8_t *bytes, size_t size)
{
	size_t count = count_printable(bytes, size);
	while (count < size && is_text_byte(bytes[count])) {
		count++;
		count += count_printable(bytes + count, size - count);
	}
	return count;
}

// The length of the terminated text at an offset in a section, or 0.
static size_t string_length(const struct image_section *section, size_t offset)
{
	const uint8_t *start = section->bytes + offset;
	size_t room = (size_t)MIN(section->shown.size - offset, LONGEST_STRING);
	size_t length = count_text_bytes(start, room);
	return length < room && start[length] == '\0' ? length : 0;
}

struct span image_string_at(const struct image *image, uint64_t address)
{
	const struct image_section *section = image_section_at(image, address);
	if (!section || !section->bytes)
		return span_of("");
	size_t start = (size_t)(address - section->address);
	return (struct span){ (const char *)section->bytes + start, string_length(section, start) };
}

static struct osd_error *keep_string(struct copies *copies, struct edge *edge)
{
	const struct image_section *section = image_section_at(copies->image, edge->target);
	if (!section || !section->bytes)
		return NULL;
	size_t start = (size_t)(edge->target - section->address);
	size_t length = string_length(section, start), end = start + length;
	if (!length)
		return NULL;
	uint32_t *index = table_insert(&copies->string_ends, section->address + end);
	TRY_ALLOC(index);
	if (*index == NO_INDEX) {
		// Linkers let a string share the end of a longer one, so the longest is copied.
		while (start && end - start < LONGEST_STRING &&
		       is_text_byte(section->bytes[start - 1]))
			start--;
		const char *copy = arena_strndup(&copies->image->draft->arena,
						 (const char *)section->bytes + start, end - start);
		TRY_ALLOC(copy && VECTOR_PUSH(&copies->pointers, copy + (end - start)));
		*index = (uint32_t)copies->pointers.count - 1;
	}
	edge->text = copies->pointers.items[*index] - length;
	return NULL;
}

struct osd_error *image_keep_texts(const struct image *image, size_t first_edge)
{
	AUTO(copies_free) struct copies copies = { .image = image };
	const edge_list *edges = &image->draft->details.edges;
	// Shares hold the strings, so edges need them only to trace outlined rows.
	bool wants_strings = !image->options.details.owners || image->outlined_at.count;
	for (size_t i = first_edge; i < edges->count; i++) {
		struct edge *edge = &edges->items[i];
		if (edge->is_import)
			TRY(keep_import_name(&copies, edge));
		else if (wants_strings && may_lead_to_string(image, edge))
			TRY(keep_string(&copies, edge));
	}
	return NULL;
}

struct osd_error *image_keep_stack_texts(const struct image *image, size_t first_edge)
{
	AUTO(copies_free) struct copies copies = { .image = image };
	const stack_edge_list *edges = &image->draft->details.stack_edges;
	for (size_t i = first_edge; i < edges->count; i++)
		if (edges->items[i].edge.is_import)
			TRY(keep_import_name(&copies, &edges->items[i].edge));
	return NULL;
}
