#include "image/references.h"

#include "image/code_sections.h"
#include "image/distances.h"
#include "image/markers.h"
#include "image/nameless.h"
#include "image/neighbours.h"
#include "image/numbers.h"
#include "image/ranges.h"
#include "image/spaces.h"
#include "image/targets.h"

// The width of the field that a LINK_FROM_FIELD_END relocates.
enum {
	RELATIVE_FIELD_SIZE = 4
};

// In an object, the decoder tells what an instruction does and a relocation where it leads. Both
// come in the order of the code.
struct collector {
	const struct image *image;
	const struct image_piece *piece;
	uint64_t start; // the piece's address
	size_t first_link, next_link, links_end;
	bool *is_taken; // by the decoder, for each link from first_link on
	uint64_t
		relocated_end; // of the last instruction with a link; its other addresses are false
	edge_list *edges;
	marker_uses markers;
	struct osd_error *error;
};

static void collector_free(struct collector *collector)
{
	free(collector->is_taken);
	free(collector->markers.items);
}

static const enum edge_kind edge_kinds[] = {
	[REFERENCE_CALL] = EDGE_CALL,
	[REFERENCE_JUMP] = EDGE_TAIL_CALL,
	[REFERENCE_ADDRESS] = EDGE_ADDRESS,
	[REFERENCE_INDIRECT_CALL] = EDGE_INDIRECT_CALL,
	[REFERENCE_INDIRECT_JUMP] = EDGE_INDIRECT_JUMP,
	[REFERENCE_RUN_ON] = EDGE_TAIL_CALL,
};

static inline struct osd_error *add(struct collector *collector, struct edge edge)
{
	edge.from = collector->piece->row;
	TRY_ALLOC(VECTOR_PUSH(collector->edges, edge));
	return NULL;
}

static uint64_t address_of(const struct collector *collector, uint64_t offset_in_section)
{
	return collector->start - collector->piece->offset + offset_in_section;
}

// Relocations also lead from a function to its own labels: RISC-V has one on every branch, and
// CUDA on every return address. Only a call of its start is a reference.
static bool is_internal(const struct collector *collector, struct edge edge)
{
	uint64_t offset = without_mode_bits(collector->image, edge.target) - collector->start;
	bool is_recursion = edge.kind == EDGE_CALL && offset == 0;
	return edge.target != UNKNOWN && offset < collector->piece->size && !is_recursion;
}

// Others are only hints for the linker, such as R_RISCV_RELAX.
static bool leads_anywhere(const struct image_link *link)
{
	return link->target || link->name || link->kind == LINK_UNKNOWN_TARGET;
}

// The function's link at an address, or NULL.
static const struct image_link *link_at(const struct collector *collector, uint64_t site)
{
	const struct image_link *links = collector->image->links.items + collector->first_link;
	size_t count = collector->links_end - collector->first_link;
	size_t before = count_at_most(links, count, sizeof(*links), site - 1);
	bool is_there = before < count && links[before].site == site;
	return is_there && leads_anywhere(&links[before]) ? &links[before] : NULL;
}

static bool peek_link(void *context, uint64_t offset, uint64_t *target)
{
	const struct image_link *link = link_at(context, address_of(context, offset));
	*target = link ? link->target : 0;
	return *target && link->kind != LINK_THROUGH_SLOT;
}

static enum code_link hand_over_link(void *context, uint64_t offset, uint64_t *target)
{
	struct collector *collector = context;
	const struct image_link *own = link_at(collector, address_of(collector, offset));
	if (!own)
		return CODE_NOT_LINKED;
	// The low part of a RISC-V address is relocated by the label of its high part.
	const struct image_link *link =
		own->kind == LINK_TO_HIGH_PART ? link_at(collector, own->target) : own;
	if (!link || !link->target || (link->kind != LINK_PLAIN && link->kind != LINK_DISTANCE))
		return CODE_LINKED_ELSEWHERE;
	collector->is_taken[(size_t)(own - collector->image->links.items) - collector->first_link] =
		true;
	*target = link->target;
	return link->kind == LINK_DISTANCE ? CODE_LINKED_BY_DISTANCE : CODE_LINKED;
}

// The next link before end that the decoder has not taken, or NULL.
static const struct image_link *next_link(struct collector *collector, uint64_t end)
{
	const struct image_link *links = collector->image->links.items;
	while (collector->next_link < collector->links_end &&
	       links[collector->next_link].site < end) {
		size_t index = collector->next_link++;
		if (leads_anywhere(&links[index]) &&
		    !collector->is_taken[index - collector->first_link])
			return &links[index];
	}
	return NULL;
}

// For fields that are in no instruction that the decoder reported, such as a literal pool's.
static struct osd_error *add_links_before(struct collector *collector, uint64_t end)
{
	for (const struct image_link *link; (link = next_link(collector, end));) {
		struct edge edge = edge_of_link(EDGE_ADDRESS, link);
		if (!is_internal(collector, edge))
			TRY(add(collector, edge));
	}
	return NULL;
}

// What the GOT slot at an address holds, or else that address.
static uint64_t through_slot(const struct image *image, uint64_t address)
{
	const struct image_section *section = image_section_at(image, address);
	struct edge pointer;
	bool is_slot = section && section->role == SECTION_SLOTS;
	return is_slot && image_pointer_at(image, address, &pointer) ? pointer.target : address;
}

// A PE file's base relocations list the addresses in its code too.
static bool is_address(const struct image *image, const struct code_reference *reference,
		       const struct edge *edge)
{
	if (image->code_defaults.is_windows && image->links_all_pointers)
		return image_link_in(image, edge->site, reference->length);
	return is_address_in_code(image, edge->target, reference->width || reference->is_indexed);
}

static struct osd_error *add_address(struct collector *collector,
				     const struct code_reference *reference)
{
	const struct image *image = collector->image;
	struct edge edge = blank_edge(EDGE_ADDRESS, address_of(collector, reference->offset), 0);
	uint64_t base = reference->base ? reference->base : reference->target;
	if (reference->width && !image->links_all_pointers)
		base = through_slot(image, base);
	if (is_marker(image, base))
		TRY_ALLOC(VECTOR_PUSH(
			&collector->markers,
			(struct marker_use){ base, collector->edges->count, reference->is_bound }));
	edge.target = meant_address(image, reference, collector->edges);
	edge.width = edge.target == reference->target ? reference->width : 0;
	if (reference->is_number && !is_address(image, reference, &edge))
		edge.target = UNKNOWN; // it stays for now, since a marker's use has its index
	TRY(add(collector, edge));
	edge.from = collector->piece->row;
	edge.target = reference->target;
	return reference->holds_distances
		       ? add_table_targets(image, collector->piece, edge, collector->edges)
		       : NULL;
}

// Start-up code, which is assembly with no type, runs from one of the linker's markers to another.
static struct osd_error *add_in_spaces(struct collector *collector, struct code_reference reference)
{
	const struct image *image = collector->image;
	uint64_t addresses[POINTER_SPACES], site = address_of(collector, reference.offset);
	size_t count = addresses_meant_by(image, &reference, addresses);
	FOR_EACH_OF (address, addresses, count) {
		if (collector->piece->is_untyped && is_marker(image, *address))
			continue;
		reference.target = *address;
		bool may_be_biased = reference.is_indexed && reference.spaces != SPACE_CODE;
		struct edge edge = blank_edge(
			EDGE_ADDRESS, site,
			may_be_biased ? meant_address(image, &reference, collector->edges)
				      : *address);
		edge.width = reference.width;
		TRY(add(collector, edge));
	}
	return NULL;
}

// decoded is what the instruction, which ends at end, would be if it had no relocation.
static struct osd_error *add_relocated(struct collector *collector, struct code_reference reference,
				       struct edge decoded, const struct image_link *link)
{
	struct edge edge = edge_of_link(decoded.kind, link);
	edge.site = decoded.site;
	// x86 counts from the end of the instruction, and an immediate may follow the field.
	if (link->kind == LINK_FROM_FIELD_END)
		edge.target += decoded.site + reference.length - link->site - RELATIVE_FIELD_SIZE;
	bool is_table = link->kind != LINK_THROUGH_SLOT && direct_kind(edge.kind) != edge.kind &&
			decoded.target == UNKNOWN;
	if (link->kind == LINK_THROUGH_SLOT)
		edge.kind = direct_kind(edge.kind);
	else if (is_table) // any slot of it may be used
		edge.kind = EDGE_ADDRESS;
	if (is_internal(collector, edge)) {
		// Nothing to add.
	} else if (edge.kind == EDGE_ADDRESS && edge.target != UNKNOWN &&
		   link->kind != LINK_THROUGH_SLOT) {
		reference.target = edge.target;
		reference.is_number = false;
		reference.is_indexed |= is_table;
		TRY(add_address(collector, &reference));
	} else {
		TRY(add(collector, edge));
	}
	return is_table ? add(collector, decoded) : NULL;
}

// The function uses the literal itself, unless that lies in some function's code, and also what the
// literal points to.
static struct osd_error *add_pooled(struct collector *collector, struct code_reference reference,
				    struct edge edge)
{
	const struct image *image = collector->image;
	const struct range *pool = image_range_at(image, reference.literal);
	struct edge load = blank_edge(EDGE_ADDRESS, edge.site, reference.literal), pointer;
	load.width = (uint8_t)image->pointer_size;
	if (pool && kind_of_row(image, pool->row) != ROW_FUNCTION)
		TRY(add(collector, load));
	if (image_pointer_at(image, reference.literal, &pointer) && pointer.is_import) {
		edge.is_import = true;
		edge.text = pointer.text;
		return add(collector, edge);
	}
	if (!reference.target || is_internal(collector, edge))
		return NULL;
	return edge.kind == EDGE_ADDRESS ? add_address(collector, &reference)
					 : add(collector, edge);
}

// Assembly may run on into the next function, through the no-ops that align that.
static struct osd_error *add_run_on(struct collector *collector, struct edge edge)
{
	enum {
		LARGEST_ALIGNMENT = 64
	};
	const struct image *image = collector->image;
	const struct image_piece *piece = collector->piece, *next = piece + 1;
	if (image->processor.has_nameless_code && !image->is_relocatable)
		return add(collector, edge);
	if (next == image->pieces.items + image->pieces.count || next->section != piece->section ||
	    image->draft->rows.items[next->row].kind != ROW_FUNCTION ||
	    next->offset - (piece->offset + piece->size) >= LARGEST_ALIGNMENT)
		return NULL;
	edge.target = piece_address(image, next);
	return add(collector, edge);
}

static struct osd_error *add_reference(struct collector *collector,
				       const struct code_reference *reference)
{
	uint64_t site = address_of(collector, reference->offset), end = site + reference->length;
	struct edge decoded = blank_edge(edge_kinds[reference->kind], site,
					 reference->target ? reference->target : UNKNOWN);
	if (reference->kind == REFERENCE_RUN_ON)
		return add_run_on(collector, decoded);
	if (reference->spaces)
		return add_in_spaces(collector, *reference);
	TRY(add_links_before(collector, site));
	if (reference->literal)
		return add_pooled(collector, *reference, decoded);
	const struct image_link *link = next_link(collector, end);
	if (link) {
		collector->relocated_end = end;
		return add_relocated(collector, *reference, decoded, link);
	}
	if (reference->kind != REFERENCE_ADDRESS)
		return add(collector, decoded);
	return reference->target && site >= collector->relocated_end
		       ? add_address(collector, reference)
		       : NULL;
}

static void collect(void *context, const struct code_reference *reference)
{
	struct collector *collector = context;
	if (!collector->error)
		collector->error = add_reference(collector, reference);
}

static struct osd_error *decode(struct collector *collector, struct code code)
{
	const struct image *image = collector->image;
	struct code_section section = *code.section;
	// A call that is not yet relocated seems to stay inside its function, so every decoder must
	// be told of relocations here, even one that measures without them.
	section.is_relocated = image->is_relocatable ? image_is_relocated : NULL;
	section.take_link = image->is_relocatable ? hand_over_link : NULL;
	section.peek_link = image->is_relocatable ? peek_link : NULL;
	section.link_context = collector;
	code.section = &section;
	bool is_done =
		image->processor.isa->references(image->processor.isa, &code, collect, collector);
	TRY(collector->error);
	TRY_ALLOC(is_done);
	return NULL;
}

// Puts what nameless code refers to in the place of the jumps to it.
static struct osd_error *take_in_nameless(struct collector *collector)
{
	enum {
		MOST_STRETCHES = 16
	};
	const struct image *image = collector->image;
	const struct image_piece *piece = collector->piece;
	struct code_section home;
	struct code code;
	edge_list *edges = collector->edges;
	size_t own_count = edges->count, kept = 0;
	for (size_t i = 0, taken = 0; i < edges->count; i++) {
		struct edge edge = edges->items[i];
		bool is_transfer = edge.kind == EDGE_CALL || edge.kind == EDGE_TAIL_CALL;
		bool leads_back = i >= own_count && is_internal(collector, edge);
		if (is_transfer && taken < MOST_STRETCHES &&
		    find_nameless_code(image, edge.target, piece->code_kind, &home, &code) &&
		    home.bytes == image->sections.items[piece->section].bytes) {
			taken++;
			TRY(decode(collector, code));
		} else if (!leads_back) {
			edges->items[kept++] = edge;
		}
	}
	edges->count = kept;
	return NULL;
}

struct osd_error *image_references(const struct image *image, const struct image_piece *piece,
				   edge_list *edges)
{
	AUTO(collector_free)
	struct collector collector = { image, piece, piece_address(image, piece), .edges = edges };
	uint64_t end = collector.start + piece->size;
	if (image->is_relocatable) {
		collector.next_link = collector.first_link =
			image_links_before(image, collector.start);
		collector.links_end = MAX(image_links_before(image, end), collector.first_link);
		TRY_ALLOC(collector.is_taken = new_array(collector.links_end - collector.first_link,
							 sizeof(bool)));
	}
	edges->count = 0;
	if (piece->is_decodable && image->processor.isa && image->processor.isa->references) {
		struct code_section section = piece_section(image, piece);
		TRY(decode(&collector, piece_code(&section, piece)));
	}
	if (image->processor.has_nameless_code && !image->is_relocatable)
		TRY(take_in_nameless(&collector));
	TRY(add_links_before(&collector, end));
	return settle_markers(image, &collector.markers, edges);
}
