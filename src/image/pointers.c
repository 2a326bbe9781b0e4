#include "image/pointers.h"

#include "base/cursor.h"
#include "image/distances.h"
#include "image/numbers.h"
#include "image/ranges.h"
#include "image/short_pointers.h"
#include "image/spaces.h"
#include "image/targets.h"
#include "image/texts.h"

enum {
	RECORD_SIZE = 24,
	SMALL_NUMBERS = 256,
	NEIGHBOURS = 4,	      // words on each side
	RAREST_POINTERS = 16, // other words that are not 0, for each pointer in a variable
	LARGEST_PACKED_TABLE = 4096,
};

// A search through one range.
struct search {
	const struct image *image;
	const struct range *range;
	bool takes_all; // or else only pointers to outlined rows
	edge_list *pointers;
	const uint8_t *bytes; // the range's
};

// The entries of a jump table lead back into the function that uses it.
static bool leads_to_label(const struct image *image, const struct edge *pointer)
{
	return kind_of_row(image, pointer->to) == ROW_FUNCTION && !pointer->is_to_start &&
	       !starts_outlined_row(image, image_range_at(image, pointer->target)->address);
}

static struct osd_error *keep_pointer(const struct search *search, struct edge pointer)
{
	const struct image *image = search->image;
	if (!search->takes_all && !starts_outlined_row(image, pointer.target))
		return NULL;
	pointer.from = search->range->row;
	image_resolve_edge(image, &pointer);
	if (pointer.is_import || (pointer.to != NO_INDEX && !leads_to_label(image, &pointer)))
		TRY_ALLOC(VECTOR_PUSH(search->pointers, pointer));
	return NULL;
}

static struct osd_error *add_pointer(const struct search *search, uint64_t site)
{
	struct edge pointer;
	return image_pointer_at(search->image, site, &pointer) ? keep_pointer(search, pointer)
							       : NULL;
}

static struct osd_error *add_distances(const struct search *search, uint64_t base)
{
	const struct range *range = search->range;
	uint64_t distance;
	for (uint64_t site = range->address; site - range->address < range->size;
	     site += sizeof(uint32_t)) {
		if (!distance_at(search->image, site, &distance))
			continue;
		struct edge pointer =
			blank_edge(EDGE_POINTER, site, (base == UNKNOWN ? site : base) + distance);
		pointer.width = sizeof(uint32_t);
		if (likeness_of(search->image, pointer.target) == LIKE_START)
			TRY(keep_pointer(search, pointer));
	}
	return NULL;
}

static struct osd_error *add_relocated_words(const struct search *search)
{
	const struct image *image = search->image;
	const struct range *range = search->range;
	for (size_t i = image_links_before(image, range->address);
	     i < image->links.count && image->links.items[i].site - range->address < range->size;
	     i++) {
		const struct image_link *link = &image->links.items[i];
		if (link->kind == LINK_IMPORT_SLOT) // it serves the code that goes through it
			continue;
		// A link with no target may leave it to the word itself.
		if (search->takes_all || !link->target || starts_outlined_row(image, link->target))
			TRY(add_pointer(search, link->site));
	}
	return NULL;
}

// A file that is linked to a fixed place does not say which words are pointers.
static bool has_plain_pointers(const struct image *image)
{
	return !image->is_relocatable && !image->links_all_pointers;
}

// The word at an offset in the range, which has room for it.
static inline uint64_t word_at(const struct search *search, uint64_t offset)
{
	const struct image *image = search->image;
	return load_integer(search->bytes + offset, image->pointer_size,
			    image->code_defaults.big_endian_data);
}

// The last three characters of a string and its terminator make a small number.
static bool is_end_of_text(const struct search *search, uint64_t offset)
{
	enum {
		SHORTEST_TEXT = 2
	};
	const uint8_t *word = search->bytes + offset;
	size_t length = 0, width = search->image->pointer_size;
	while (length < width && word[length] < 0x80 && is_text_byte(word[length]))
		length++;
	bool follows_text = offset && word[-1] < 0x80 && is_text_byte(word[-1]);
	for (size_t i = length; i < width && !follows_text; i++)
		if (word[i])
			return false;
	return follows_text || length >= SHORTEST_TEXT;
}

// How many words in a stretch of the range are of each likeness.
struct tally {
	size_t of[LIKE_START + 1];
};

static struct tally tally_words(const struct search *search, uint64_t begin, uint64_t end)
{
	struct tally tally = { 0 };
	const struct image *image = search->image;
	bool is_constant = image->draft->rows.items[search->range->row].size_class == SIZE_TEXT;
	for (uint64_t offset = begin; offset + image->pointer_size <= end;
	     offset += image->pointer_size) {
		uint64_t word = word_at(search, offset);
		bool is_own = word - search->range->address < search->range->size &&
			      kind_of_row(image, search->range->row) != ROW_REST;
		// Beside its pointers, a variable that is written to has counts and flags.
		if (word >= (is_constant ? 1 : SMALL_NUMBERS))
			tally.of[is_own ? LIKE_START : likeness_of(image, word)]++;
	}
	return tally;
}

// A large number of 64 bits is not the start of something by chance, even if alignment has made it
// somewhat round.
static bool is_sure_start(const struct image *image, uint64_t word, enum likeness likeness)
{
	return likeness == LIKE_START && image->pointer_size == 8 && is_large_number(image, word) &&
	       word % 4096;
}

// A variable is judged as a whole: in a table of numbers, more words lead to impossible places than
// to the start of something.
static bool is_pointer_in_variable(const struct search *search, struct tally tally, uint64_t word,
				   enum likeness likeness)
{
	const size_t *of = tally.of;
	size_t others = of[LIKE_NOTHING] + of[LIKE_MISTAKE] + of[LIKE_INTERIOR];
	if (of[LIKE_MISTAKE] > of[LIKE_START] ||
	    (of[LIKE_START] + of[LIKE_INTERIOR]) * RAREST_POINTERS < others)
		return false;
	if (is_distinctive(search->image, word))
		return true;
	if (likeness == LIKE_START)
		return of[LIKE_START] * RAREST_POINTERS >= others &&
		       of[LIKE_START] * 4 >= of[LIKE_INTERIOR];
	return !of[LIKE_MISTAKE] &&
	       (of[LIKE_START] * 2 >= of[LIKE_INTERIOR] || !of[LIKE_NOTHING]) &&
	       (of[LIKE_START] || word % 256);
}

// Unnamed bytes are a mixture of strings, numbers and tables, so only a word's neighbours count.
static bool is_pointer_in_rest(const struct search *search, uint64_t offset, enum likeness likeness)
{
	const struct image *image = search->image;
	uint64_t word = word_at(search, offset), reach = (uint64_t)NEIGHBOURS * image->pointer_size;
	bool is_text = is_end_of_text(search, offset);
	if (is_distinctive(image, word) && !is_text)
		return true;
	struct tally tally =
		tally_words(search, offset < reach ? offset % image->pointer_size : offset - reach,
			    MIN(search->range->size, offset + reach + image->pointer_size));
	size_t other_starts = tally.of[LIKE_START] - (likeness == LIKE_START);
	if (is_text || likeness != LIKE_START)
		return other_starts >= 2;
	return other_starts || !(tally.of[LIKE_MISTAKE] + tally.of[LIKE_INTERIOR]);
}

static struct osd_error *add_aligned_words(const struct search *search, bool are_all_pointers)
{
	const struct image *image = search->image;
	const struct range *range = search->range;
	size_t width = image->pointer_size;
	uint64_t first = -range->address % width;
	bool is_variable = kind_of_row(image, range->row) != ROW_REST, is_tallied = false;
	struct tally tally = { 0 };
	for (uint64_t offset = first; offset + width <= range->size; offset += width) {
		uint64_t word = word_at(search, offset);
		if (!word || !is_within_bounds(image->range_bounds, word) ||
		    (!search->takes_all && !starts_outlined_row(image, word)))
			continue;
		enum likeness likeness = likeness_of(image, word);
		if (likeness < LIKE_INTERIOR)
			continue;
		bool is_sure = are_all_pointers || !search->takes_all ||
			       (is_variable && is_sure_start(image, word, likeness));
		if (!is_sure && is_variable && !is_tallied) {
			tally = tally_words(search, first, range->size);
			is_tallied = true;
		}
		if (is_sure || (is_variable ? is_pointer_in_variable(search, tally, word, likeness)
					    : is_pointer_in_rest(search, offset, likeness)))
			TRY(add_pointer(search, range->address + offset));
	}
	return NULL;
}

// The first offset from one on whose word may be an address, or the range's size. A search spends
// most of its time here, so the commonest kind of word has a loop with nothing to decide.
static uint64_t next_likely_word(const struct search *search, uint64_t offset)
{
	const struct image *image = search->image;
	struct range_bounds bounds = image->range_bounds;
	uint64_t size = search->range->size;
	const size_t wide = sizeof(uint64_t);
	if (image->pointer_size == wide && !image->code_defaults.big_endian_data)
		while (offset + wide <= size &&
		       load_integer(search->bytes + offset, wide, false) - bounds.first >
			       bounds.span)
			offset++;
	for (; offset + image->pointer_size <= size; offset++) {
		uint64_t word = word_at(search, offset);
		if (is_within_bounds(bounds, word) && is_large_number(image, word))
			return offset;
	}
	return size;
}

// A packed struct may have a pointer anywhere, so only the surest are taken.
static struct osd_error *add_unaligned_words(const struct search *search)
{
	const struct image *image = search->image;
	const struct range *range = search->range;
	if (range->size > LARGEST_PACKED_TABLE)
		return NULL;
	for (uint64_t offset = 0; (offset = next_likely_word(search, offset)) < range->size;
	     offset++) {
		uint64_t word = word_at(search, offset);
		if ((range->address + offset) % image->pointer_size == 0 ||
		    !is_distinctive(image, word))
			continue;
		const struct range *target = image_range_at(image, word);
		if (target && kind_of_row(image, target->row) != ROW_REST &&
		    likeness_of(image, word) == LIKE_START)
			TRY(add_pointer(search, range->address + offset));
	}
	return NULL;
}

static struct osd_error *add_short_pointers(const struct search *search)
{
	AUTO_FREE edge_list found = { 0 };
	TRY(find_short_pointers(search->image, search->range, search->bytes, &found));
	FOR_EACH (pointer, &found)
		TRY(keep_pointer(search, *pointer));
	return NULL;
}

static struct osd_error *search_range(const struct search *search,
				      const struct image_section *section)
{
	const struct image *image = search->image;
	uint64_t base;
	if (has_separate_spaces(image))
		return add_short_pointers(search);
	if (search->takes_all && holds_distances(image, search->range, &base))
		TRY(add_distances(search, base));
	TRY(add_relocated_words(search));
	if (!has_plain_pointers(image))
		return NULL;
	TRY(add_aligned_words(search, section->role != SECTION_PLAIN));
	bool may_be_packed =
		search->takes_all && kind_of_row(image, search->range->row) == ROW_DATA;
	return may_be_packed ? add_unaligned_words(search) : NULL;
}

static int compare_sites(const void *a, const void *b)
{
	return COMPARE(((const struct edge *)a)->site, ((const struct edge *)b)->site);
}

// Most lists of pointers are found in order, and are long.
static void sort_by_site(struct edge *pointers, size_t count)
{
	size_t in_order = 1;
	while (in_order < count && pointers[in_order - 1].site <= pointers[in_order].site)
		in_order++;
	if (in_order < count)
		sort_array(pointers, count, sizeof(*pointers), compare_sites);
}

// Firmware often keeps its constants, and its vector table, in the section of its code. In a file
// that has lost its symbols, the unnamed bytes there are code.
static bool may_hold_pointers(const struct image *image, const struct image_section *section,
			      const struct row *owner)
{
	if (!section->is_code)
		return section->is_program_data || section->role == SECTION_STARTUP_TABLE;
	return owner->kind == ROW_DATA ||
	       (owner->kind == ROW_REST && section->role == SECTION_PLAIN && image->pieces.count);
}

struct osd_error *image_find_pointers(const struct image *image, edge_list *pointers)
{
	const struct detail_request *request = &image->options.details;
	const struct image_section *section = NULL;
	FOR_EACH_OF (range, image->ranges.items, image->placed_range_count) {
		const struct row *owner = &image->draft->rows.items[range->row];
		if (!section || range->address - section->address >= section->shown.size)
			section = image_section_at(image, range->address);
		if (!section || !section->bytes || !may_hold_pointers(image, section, owner))
			continue;
		struct search search = { image, range,
					 request->owners ||
						 (request->edges && request_picks(request, owner)),
					 pointers,
					 section->bytes + (range->address - section->address) };
		size_t first = pointers->count;
		TRY(search_range(&search, section));
		if (pointers->count > first)
			sort_by_site(pointers->items + first, pointers->count - first);
	}
	return NULL;
}

struct osd_error *image_find_pointers_in(const struct image *image, const struct image_piece *piece,
					 edge_list *pointers)
{
	const struct range *range = image_range_at(image, piece_address(image, piece));
	const struct image_section *section = &image->sections.items[piece->section];
	// A thread's variable in .tbss has the address of something else.
	if (!range || range->row != piece->row || !section->bytes ||
	    !may_hold_pointers(image, section, &image->draft->rows.items[range->row]))
		return NULL;
	struct search search = { image, range, true, pointers,
				 section->bytes + (range->address - section->address) };
	return search_range(&search, section);
}

struct osd_error *image_find_record_pointers(const struct image *image, uint64_t address,
					     edge_list *pointers)
{
	if (!has_plain_pointers(image) && !image_link_in(image, address, RECORD_SIZE))
		return NULL;
	const struct image_section *section = image_section_at(image, address);
	for (uint64_t offset = 0; section && offset < RECORD_SIZE; offset += image->pointer_size) {
		struct search search = { image, image_range_at(image, address + offset), true,
					 .pointers = pointers };
		if (search.range &&
		    may_hold_pointers(image, section, &image->draft->rows.items[search.range->row]))
			TRY(add_pointer(&search, address + offset));
	}
	return NULL;
}

void sort_pointers(edge_list *pointers)
{
	sort_by_site(pointers->items, pointers->count);
	size_t kept = 0;
	for (size_t i = 0; i < pointers->count; i++)
		if (!kept || pointers->items[kept - 1].site != pointers->items[i].site)
			pointers->items[kept++] = pointers->items[i];
	pointers->count = kept;
}
