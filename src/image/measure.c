// Runs the processor's decoder over an image's functions.
#include "image/measure.h"

#include "base/hash.h"
#include "base/parallel.h"
#include "image/code_sections.h"
#include "image/pools.h"
#include "image/row_names.h"
#include "model/metric.h"
#include "names/key.h"

// Enough functions for a decoder to interleave, and enough bytes to be worth releasing.
enum {
	BATCH = 2048
};

struct measuring {
	struct image *image;
	struct arena arenas[MAX_THREADS];
	bool has_outlined[MAX_THREADS];
	uint64_t *later; // by piece, the instructions of those that resume a function
};

static bool can_measure(const struct image *image)
{
	return image->processor.isa && image->processor.isa->measure;
}

ALWAYS_INLINE struct code code_without_padding(const struct image *image,
					       const struct code_section *section,
					       const struct image_piece *piece)
{
	struct code code = piece_code(section, piece);
	const uint8_t *bytes = code.section->bytes + code.offset;
	if (piece->ends_in_padding)
		code.size = MAX(size_without_filler(image, bytes, code.size), 1);
	return code;
}

// Such as a table of vectors, or a marker before padding.
static bool is_really_data(const struct image_piece *piece, const struct row *row,
			   const struct code_figures *figures)
{
	return piece->is_untyped && !figures->instructions && piece->size == row->bytes;
}

static void record_figures(struct measuring *measuring, size_t index,
			   const struct code_figures *figures)
{
	const struct image_piece *piece = &measuring->image->pieces.items[index];
	struct row *row = &measuring->image->draft->rows.items[piece->row];
	if (is_really_data(piece, row, figures)) {
		row->kind = ROW_DATA;
	} else if (piece->is_first) {
		bool has_frame = figures->has_frame && figures->frame <= LARGEST_FIGURE;
		row->instructions = figures->instructions;
		row->stack = has_frame ? figures->frame : UNKNOWN;
		row->dynamic_stack = figures->dynamic_frame;
		row->switches_stack = figures->switches_stack;
		row->sketch = figures->sketch;
	} else {
		// The row's first piece may be with another thread.
		measuring->later[index] = figures->instructions;
	}
}

static struct osd_error *measure_batch(struct measuring *measuring, size_t begin, size_t end)
{
	const struct image *image = measuring->image;
	const struct isa *isa = image->processor.isa;
	struct code functions[BATCH];
	struct code_figures figures[BATCH];
	size_t count = 0;
	const struct image_piece *pieces = image->pieces.items;
	size_t most_sections =
		MIN(end - begin, pieces[end - 1].section - pieces[begin].section + 1);
	AUTO_FREE struct code_section *sections = new_array(most_sections, sizeof(*sections));
	TRY_ALLOC(sections);
	for (size_t i = begin, described = 0; i < end; i++) {
		if (i == begin || pieces[i].section != pieces[i - 1].section)
			sections[described++] = piece_section(image, &pieces[i]);
		if (pieces[i].is_decodable)
			functions[count++] =
				code_without_padding(image, &sections[described - 1], &pieces[i]);
	}
	if (!count)
		return NULL;
	isa->measure(isa, functions, count, figures);
	const struct code_figures *next = figures;
	for (size_t i = begin; i < end; i++)
		if (pieces[i].is_decodable)
			record_figures(measuring, i, next++);
	return NULL;
}

// NULL if its section has no contents.
static const uint8_t *bytes_of(const struct image *image, const struct image_piece *piece)
{
	const uint8_t *section = image->sections.items[piece->section].bytes;
	return section ? section + piece->offset : NULL;
}

// The low bit is set because 0 stands for no fingerprint.
uint64_t piece_fingerprint(const struct image *image, const struct image_piece *piece)
{
	const struct isa *isa = image->processor.isa;
	if (piece->is_decodable && isa && isa->fingerprint) {
		struct code_section section = piece_section(image, piece);
		struct code code = piece_code(&section, piece);
		return isa->fingerprint(isa, &code) | 1;
	}
	// Failing that, raw bytes: they differ when an address in them moves, but never mislead.
	const uint8_t *bytes = bytes_of(image, piece);
	return bytes ? hash_bytes(0, bytes, (size_t)piece->size) | 1 : 0;
}

// A clone such as "f.isra.0" seldom has a sibling, while lambdas and static variables mostly do.
// Outlined rows need their fingerprints to find their parents.
static void give_fingerprint(const struct image *image, const struct image_piece *piece,
			     const struct parsed_name *name, struct row *row)
{
	bool has_numbered_base = may_be_numbered(name->base);
	if (!has_numbered_base && !name->numbered)
		return;
	row->defers_fingerprint = image->options.traits == TRAITS_ON_DEMAND && name->tag_count &&
				  name->base.length && !has_numbered_base && !piece->is_outlined;
	if (row->defers_fingerprint)
		row->deferred_at = (uint32_t)(piece - image->pieces.items);
	else
		row->fingerprint = piece_fingerprint(image, piece);
}

// The symbol "__func__.3" does not tell whose name it is, but its bytes do.
static struct osd_error *read_function_name(const struct image *image,
					    const struct image_piece *piece, struct row *row,
					    struct arena *arena)
{
	const char *text = (const char *)bytes_of(image, piece);
	size_t length = text ? strnlen(text, (size_t)piece->size) : 0;
	if (!length || length != piece->size - 1)
		return NULL;
	TRY_ALLOC(row->origin = ARENA_NEW(arena, struct origin));
	TRY_ALLOC(row->origin->source_name = arena_strndup(arena, text, length));
	return NULL;
}

static struct osd_error *measure_pieces(void *context, size_t begin, size_t end, unsigned worker)
{
	struct measuring *measuring = context;
	const struct image *image = measuring->image;
	struct image_piece *pieces = image->pieces.items;
	if (can_measure(image))
		TRY(measure_batch(measuring, begin, end));

	for (size_t i = begin; i < end; i++) {
		if (!pieces[i].is_first)
			continue;
		struct row *row = &image->draft->rows.items[pieces[i].row];
		prefetch_name_after(image->draft->rows.items, image->draft->rows.count,
				    pieces[i].row);
		TRY(parse_row_name(row, &measuring->arenas[worker]));
		if (is_simple_name(row->parsed))
			continue;
		struct parsed_name name = NAME_OF(row);
		if (row->kind == ROW_FUNCTION && is_outlined(&name)) {
			pieces[i].is_outlined = true;
			measuring->has_outlined[worker] = true;
		}
		give_fingerprint(image, &pieces[i], &name, row);
		if (row->kind == ROW_DATA && is_function_name_array(&name))
			TRY(read_function_name(image, &pieces[i], row, &measuring->arenas[worker]));
	}
	image_release_pieces(image, &pieces[begin], &pieces[end - 1]);
	return NULL;
}

// A function that has another symbol inside it goes on after that one.
static void add_later_pieces(const struct measuring *measuring)
{
	const struct image *image = measuring->image;
	for (size_t i = 0; i < image->pieces.count; i++) {
		const struct image_piece *piece = &image->pieces.items[i];
		if (piece->is_first || !piece->is_decodable)
			continue;
		struct row *row = &image->draft->rows.items[piece->row];
		row->instructions = add_figures(
			row->instructions == UNKNOWN ? 0 : row->instructions, measuring->later[i]);
	}
}

static struct osd_error *prepare_decoding(struct image *image)
{
	if (image->processor.has_literal_pools) {
		image->code_defaults.find_link = image_find_link;
		image->code_defaults.read_word = image_read_word;
	}
	return image_prepare_decoding(image);
}

struct osd_error *image_tell_data_from_code(struct image *image)
{
	TRY(prepare_decoding(image));
	const struct isa *isa = image->processor.isa;
	FOR_EACH (piece, &image->pieces) {
		if (!piece->is_untyped || !piece->is_decodable || !can_measure(image))
			continue;
		struct code_section section = piece_section(image, piece);
		struct code code = code_without_padding(image, &section, piece);
		struct code_figures figures;
		isa->measure(isa, &code, 1, &figures);
		struct row *row = &image->draft->rows.items[piece->row];
		if (is_really_data(piece, row, &figures))
			row->kind = ROW_DATA;
	}
	return NULL;
}

struct osd_error *image_measure(struct image *image, bool *has_outlined)
{
	TRY(prepare_decoding(image));
	AUTO_FREE uint64_t *later = new_array(image->pieces.count, sizeof(*later));
	TRY_ALLOC(later);
	struct measuring measuring = { .image = image, .later = later };
	struct osd_error *error = parallel_for(image->options.threads, image->pieces.count, BATCH,
					       measure_pieces, &measuring);
	for (size_t i = 0; i < MAX_THREADS; i++) {
		arena_absorb(&image->draft->arena, &measuring.arenas[i]);
		*has_outlined |= measuring.has_outlined[i];
	}
	TRY(error);
	if (can_measure(image))
		add_later_pieces(&measuring);
	return NULL;
}
