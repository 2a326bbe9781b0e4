#include "image/digest.h"

#include "base/hash.h"
#include "image/code_sections.h"
#include "image/distances.h"
#include "image/numbers.h"
#include "image/ranges.h"
#include "image/targets.h"

enum {
	DISTANCE_SIZE = 4,
	// These bound the unnamed data that is read for one reference, which may go round in
	// circles.
	LARGEST_CONSTANT = 16 << 10,
	DEEPEST_CONSTANT = 3,
};

// Keeps a number of one meaning from standing for another.
enum token {
	TOKEN_ADDRESS = 1,
	TOKEN_SYMBOL,
	TOKEN_LABEL,
	TOKEN_CONSTANT,
};

void digest_free(struct digest *digest)
{
	free(digest->uses.items);
	free(digest->code.items);
}

bool is_constant_section(const struct image_section *section)
{
	return section->bytes &&
	       (section->shown.size_class == SIZE_TEXT || section->holds_constants ||
		starts_with(section->shown.name, ".data.rel.ro"));
}

static void add_token(struct digest *digest, enum token token, uint64_t number)
{
	digest->hash = hash_mix(hash_mix(digest->hash, token), number);
}

// An object's addresses are made up, and say nothing of another's. So there the hash also takes in
// which object it is.
static void add_address(struct digest *digest, uint64_t address)
{
	add_token(digest, TOKEN_ADDRESS, address);
	if (digest->image->is_relocatable)
		digest->failed |= !VECTOR_PUSH(&digest->uses, USE_OF_UNIT);
}

static void add_use(struct digest *digest, uint64_t use, uint64_t offset)
{
	add_token(digest, TOKEN_SYMBOL, offset);
	digest->failed |= !VECTOR_PUSH(&digest->uses, use);
}

static void add_bytes(struct digest *digest, uint64_t begin, uint64_t end)
{
	const struct image_section *section = image_section_at(digest->image, begin);
	if (begin < end && section && section->bytes &&
	    fits_within(begin - section->address, end - begin, section->shown.size))
		digest->hash = hash_bytes(digest->hash, section->bytes + (begin - section->address),
					  (size_t)(end - begin));
}

static void add_target(struct digest *digest, struct edge edge, unsigned depth);

// What the relocations in some bytes lead to.
static void add_links(struct digest *digest, uint64_t begin, uint64_t end, unsigned depth)
{
	const struct image *image = digest->image;
	for (size_t i = image_links_before(image, begin);
	     i < image->links.count && image->links.items[i].site < end; i++) {
		const struct image_link *link = &image->links.items[i];
		digest->hash = hash_mix(hash_mix(digest->hash, link->site - begin), link->kind);
		if (link->addend && link->name)
			add_use(digest, use_of_name(link->name), (uint64_t)(int64_t)link->addend);
		else if (link->target || link->name)
			add_target(digest,
				   link->target ? blank_edge(EDGE_ADDRESS, link->site, link->target)
						: edge_of_link(EDGE_ADDRESS, link),
				   depth);
		else if (link->kind == LINK_UNKNOWN_TARGET)
			add_address(digest, link->site);
	}
}

// Data, of which the bytes before plain count only by the pointers in them.
static void add_data(struct digest *digest, uint64_t begin, uint64_t plain, uint64_t end,
		     unsigned depth)
{
	const edge_list *pointers = digest->pointers;
	size_t next =
		count_at_most(pointers->items, pointers->count, sizeof(struct edge), begin - 1);
	for (next = begin ? next : 0; next < pointers->count && pointers->items[next].site < end;
	     next++) {
		struct edge pointer = pointers->items[next];
		add_bytes(digest, plain, pointer.site);
		add_links(digest, plain, pointer.site, depth);
		unsigned narrowest = MIN(image_pointer_width(digest->image), DISTANCE_SIZE);
		plain = MAX(plain, pointer.site + MAX(pointer.width, narrowest));
		pointer.width = 0; // it is the pointer's own, and not its target's
		digest->hash = hash_mix(digest->hash, pointer.site - begin);
		add_target(digest, pointer, depth);
	}
	add_bytes(digest, plain, end);
	add_links(digest, plain, end, depth);
}

static bool is_in_piece(const struct digest *digest, uint64_t address)
{
	return address - piece_address(digest->image, digest->piece) < digest->piece->size;
}

// The place from which the entries of a switch's table count: the table's start, i386's GOT or, in
// a file with a fixed place, 0. UNKNOWN if there is no such table at the address. An entry of 64
// bits is taken for two, of which the other is the same for all.
static uint64_t base_of_switch(const struct digest *digest, uint64_t table, uint64_t end)
{
	const struct code_section *file = &digest->image->code_defaults;
	const uint64_t bases[] = { table,
				   file->global_offset_table ? file->global_offset_table : UNKNOWN,
				   file->image_end ? 0 : UNKNOWN };
	uint64_t distance;
	// The first cases may be in the function's cold part.
	for (uint64_t site = table; site + DISTANCE_SIZE <= end; site += DISTANCE_SIZE) {
		if (!distance_at(digest->image, site, &distance))
			break;
		FOR_EACH_OF (base, bases, COUNT_OF(bases))
			if (*base != UNKNOWN && is_in_piece(digest, *base + distance))
				return *base;
	}
	return UNKNOWN;
}

static void add_unnamed_constant(struct digest *digest, uint64_t begin, uint64_t end,
				 unsigned depth)
{
	uint64_t base = depth ? UNKNOWN : base_of_switch(digest, begin, end), site = begin,
		 distance;
	for (; base != UNKNOWN && site + DISTANCE_SIZE <= end; site += DISTANCE_SIZE) {
		if (distance_at(digest->image, site, &distance))
			add_target(digest, blank_edge(EDGE_TAIL_CALL, site, base + distance),
				   depth + 1);
		else
			add_data(digest, site, site, site + DISTANCE_SIZE, depth + 1);
	}
	add_data(digest, site, site, end, depth + 1);
}

// How many bytes of unnamed constants an edge stands for. 0 if it leads to none.
static uint64_t constant_size(const struct digest *digest, const struct edge *edge)
{
	const struct image_section *section = image_section_at(digest->image, edge->target);
	if (edge->kind == EDGE_CALL || edge->kind == EDGE_TAIL_CALL || !section ||
	    !is_constant_section(section))
		return 0;
	if (edge->width)
		return edge->width;
	uint32_t index = stretch_at(digest->stretches, edge->target);
	if (index == NO_INDEX)
		return 0;
	const struct stretch *stretch = &digest->stretches->items[index];
	// What is unnamed among code may be more code, whose bytes depend on where it lies.
	bool is_data = stretch->kind == SHARE_STRING ||
		       (stretch->kind == SHARE_CONSTANT && !section->is_code);
	return is_data ? stretch->address + stretch->size - edge->target : 0;
}

static void add_target(struct digest *digest, struct edge edge, unsigned depth)
{
	const struct image *image = digest->image;
	if (!depth)
		digest->allowance = LARGEST_CONSTANT;
	image_resolve_edge(image, &edge);
	const struct range *range = edge.to == NO_INDEX ? NULL : image_range_at(image, edge.target);
	if (edge.is_import) {
		add_use(digest, use_of_name(edge.text), 0);
	} else if (range && range->starts_row && image->draft->rows.items[edge.to].symbol) {
		if (edge.to == digest->piece->row && edge.target != range->address)
			add_token(digest, TOKEN_LABEL, edge.target - range->address);
		else
			add_use(digest, edge.to - image->first_row, edge.target - range->address);
	} else {
		uint64_t size =
			range && depth < DEEPEST_CONSTANT ? constant_size(digest, &edge) : 0;
		if (!size || size > digest->allowance) {
			add_address(digest, edge.target == UNKNOWN ? edge.site : edge.target);
			return;
		}
		digest->allowance -= size;
		add_token(digest, TOKEN_CONSTANT, size);
		add_unnamed_constant(digest, edge.target, edge.target + size, depth);
	}
}

// An instruction's own relocation tells only where its literal lies, and is passed over. Gives
// whether the literal's target is still to be added.
static bool add_pooled(struct digest *digest, const struct code_reference *reference)
{
	const struct image *image = digest->image;
	uint64_t site = image->sections.items[digest->piece->section].address + reference->offset;
	add_links(digest, digest->links_from, site, 0);
	digest->links_from = site + 1;
	struct edge pointer;
	if (image_pointer_at(image, reference->literal, &pointer) && pointer.is_import)
		add_target(digest, pointer, 0);
	return reference->target != 0;
}

static void add_reference(void *context, const struct code_reference *reference)
{
	struct digest *digest = context;
	digest->hash = hash_mix(digest->hash, reference->offset - digest->piece->offset);
	if (reference->literal && !add_pooled(digest, reference))
		return;
	if (reference->is_number &&
	    !is_address_in_code(digest->image, reference->target,
				reference->width || reference->is_indexed)) {
		add_address(digest, reference->target);
		return;
	}
	struct edge edge =
		blank_edge(reference->kind == REFERENCE_ADDRESS ? EDGE_ADDRESS : EDGE_CALL, UNKNOWN,
			   reference->target);
	edge.width = reference->width;
	add_target(digest, edge, 0);
}

static void add_code(struct digest *digest)
{
	const struct image *image = digest->image;
	const struct isa *isa = image->processor.isa;
	struct code_section section = piece_section(image, digest->piece);
	struct code code = piece_code(&section, digest->piece);
	section.is_relocated = image->is_relocatable ? image_is_relocated : NULL;
	if (!VECTOR_RESERVE(&digest->code, code.size)) {
		digest->failed = true;
		return;
	}
	memcpy(digest->code.items, section.bytes + code.offset, code.size);
	struct blanked_code blanked = { digest->code.items, .sink = add_reference,
					.context = digest };
	if (isa && isa->blank_addresses && digest->piece->is_decodable)
		digest->failed |= !isa->blank_addresses(isa, &code, &blanked);
	digest->hash = hash_bytes(hash_mix(digest->hash, blanked.hash), blanked.bytes, code.size);
}

void digest_piece(struct digest *digest, const struct image_piece *piece)
{
	const struct image *image = digest->image;
	const struct row *row = &image->draft->rows.items[piece->row];
	uint64_t begin = piece_address(image, piece), end = begin + piece->size;
	digest->piece = piece;
	digest->hash = hash_mix(hash_mix(row->kind, piece->code_kind), piece->size);
	if (row->kind == ROW_DATA) {
		add_data(digest, begin, begin, end, 0);
		return;
	}
	digest->links_from = begin;
	add_code(digest);
	// A GPU's code has tables of its own that no reference leads to, so only its name tells
	// that those are the same.
	if (image->processor.is_gpu)
		digest->hash = hash_string(digest->hash, row->symbol);
	else
		add_links(digest, digest->links_from, end, 0);
}

void digest_unwinding(struct digest *digest, const struct image_unwinding *entry)
{
	// Zeros pad an entry, by an amount that depends on where it lies.
	const struct image_section *section = image_section_at(digest->image, entry->address);
	uint64_t end = entry->end;
	if (!section || !section->bytes || end - section->address > section->shown.size)
		return;
	while (!entry->has_handlers && end > entry->plain &&
	       !section->bytes[end - 1 - section->address])
		end--;
	add_data(digest, entry->address, entry->plain, end, 0);
}
