#include "image/veneers.h"

#include "image/claims.h"
#include "image/code_sections.h"
#include "image/ranges.h"
#include "image/runtime.h"
#include "image/targets.h"
#include "names/labels.h"

enum {
	LONGEST_VENEER = 32
};

struct search {
	const struct image *image;
	uint64_t start, size;
	uint64_t target;
};

// A veneer jumps, or forms its target's address, or loads that from a literal of its own.
static void note_target(void *context, const struct code_reference *reference)
{
	struct search *search = context;
	struct edge pointer;
	if (search->target != UNKNOWN || !reference->target || reference->kind == REFERENCE_RUN_ON)
		return;
	if (reference->target - search->start >= search->size)
		search->target = reference->target;
	else if (image_pointer_at(search->image, reference->target, &pointer))
		search->target = pointer.target;
}

// next_start is the address of the next stub.
static struct osd_error *add_veneer(struct image *image, const struct image_symbol *symbol,
				    uint64_t next_start)
{
	const struct image_section *section = &image->sections.items[symbol->section];
	struct search search = { image, section->address + symbol->offset, .target = UNKNOWN };
	const struct range *range = image_range_at(image, search.start);
	if (!range || range->row != section->rest_row)
		return NULL;
	uint64_t room = MIN(range->address + range->size, next_start) - search.start;
	search.size = MIN(room, symbol->size ? symbol->size : LONGEST_VENEER);
	struct code_section home = code_section_of(image, section);
	struct code code = { &home, (size_t)symbol->offset, (size_t)search.size,
			     symbol->code_kind };
	TRY_ALLOC(image->processor.isa->references(image->processor.isa, &code, note_target,
						   &search));
	if (search.target == UNKNOWN)
		return NULL;
	uint64_t target = without_mode_bits(image, search.target);
	TRY_ALLOC(VECTOR_PUSH(&image->veneers, (struct image_veneer){ search.start, target }));
	// What a veneer with no size leaves of a longer gap is not known to be its own.
	bool has_size = symbol->size || room <= LONGEST_VENEER;
	return has_size ? claim_for(image, SHARE_LINKAGE, search.start, search.size, target) : NULL;
}

static bool is_veneer_symbol(const struct image_symbol *symbol)
{
	return symbol->kind == SYMBOL_BOUNDARY && is_stub_name(symbol->name);
}

struct osd_error *image_find_veneers(struct image *image)
{
	const struct isa *isa = image->processor.isa;
	if (!isa || !isa->references || image->veneers_are_found)
		return NULL;
	image->veneers_are_found = true;
	if (image->processor.runtime)
		return image_find_trampolines(image);
	AUTO_FREE VECTOR(struct sort_entry) stubs = { 0 };
	for (uint32_t i = 0; i < image->symbols.count; i++) {
		const struct image_symbol *symbol = &image->symbols.items[i];
		if (!is_veneer_symbol(symbol))
			continue;
		const struct image_section *section = &image->sections.items[symbol->section];
		if (section->role == SECTION_PLAIN && section->bytes)
			TRY_ALLOC(VECTOR_PUSH(
				&stubs,
				(struct sort_entry){ section->address + symbol->offset, i }));
	}
	TRY_ALLOC(sort_entries(stubs.items, stubs.count));
	for (size_t i = 0; i < stubs.count; i++)
		TRY(add_veneer(image, &image->symbols.items[stubs.items[i].index],
			       i + 1 < stubs.count ? stubs.items[i + 1].key : UINT64_MAX));
	return NULL;
}

void image_keep_only_veneer_symbols(struct image *image)
{
	if (image->processor.runtime) // its trampolines are found by other symbols
		return;
	size_t kept = 0;
	FOR_EACH (symbol, &image->symbols)
		if (is_veneer_symbol(symbol))
			image->symbols.items[kept++] = *symbol;
	image->symbols.count = kept;
	struct image_symbol *smaller =
		reallocarray(image->symbols.items, kept + 1, sizeof(*smaller));
	if (smaller) {
		image->symbols.items = smaller;
		image->symbols.capacity = kept + 1;
	}
}
