// Follows the stack pointer through an image's functions, and lists the ways out of each.
#include "base/hash.h"
#include "base/parallel.h"
#include "image/code_sections.h"
#include "image/constants.h"
#include "image/markers.h"
#include "image/nameless.h"
#include "image/ranges.h"
#include "image/stack_host.h"
#include "image/stack_jumps.h"
#include "image/steps.h"
#include "image/targets.h"
#include "image/texts.h"
#include "isa/addresses.h"
#include "names/parse.h"

enum {
	GRAIN = 256,
	LARGEST_ALIGNMENT = 64,	 // of a function that another runs on into
	MOST_NAMELESS = 32,	 // stretches that lead on, for one function
	MOST_ENCLOSED = 4096,	 // bytes of other symbols inside a function
	CALLEES_FOR_FREE = 4096, // a function may have these, and one for each of its bytes
};

// All of one row's code. It takes in any other symbols that lie inside it.
struct extent {
	const struct image_piece *first, *last; // NULL for a row that is not followed
	struct stack_summary summary;
};

struct following {
	struct image *image;
	struct extent *extents; // for each of the unit's rows
	size_t count;
	int32_t *left; // see struct stack_hosting
	stack_edge_list *batches;
	VECTOR(struct sort_entry) jumps_inside; // see share_frame
};

static void following_free(struct following *following)
{
	FOR_EACH_OF (batch, following->batches, following->count / GRAIN + 1)
		free(batch->items);
	free(following->batches);
	free(following->extents);
	free(following->left);
	free(following->jumps_inside.items);
}

// A thread's working space.
struct scan {
	stack_exit_list exits;
	edge_list callees;
	struct table seen; // the function's edges, by their kind and where they lead
	stack_edge_list *edges;
	uint64_t callees_left;
	unsigned nameless_left;
};

static void scan_free(struct scan *scan)
{
	free(scan->exits.items);
	free(scan->callees.items);
	table_free(&scan->seen);
}

static const struct row *row_of(const struct image *image, const struct extent *extent)
{
	return &image->draft->rows.items[extent->first->row];
}

static void find_extents(const struct following *following)
{
	const struct image *image = following->image;
	FOR_EACH (piece, &image->pieces) {
		struct extent *extent = &following->extents[piece->row - image->first_row];
		if (!piece->is_decodable ||
		    image->draft->rows.items[piece->row].kind != ROW_FUNCTION)
			continue;
		if (piece->is_first)
			extent->first = extent->last = piece;
		if (!extent->first)
			continue;
		uint64_t size = piece->offset + piece->size - extent->first->offset;
		if (piece->section == extent->first->section &&
		    size <= row_of(image, extent)->bytes + MOST_ENCLOSED)
			extent->last = piece;
		else
			extent->first = NULL;
	}
}

static struct code code_of(const struct code_section *section, const struct extent *extent)
{
	struct code code = piece_code(section, extent->first);
	code.size = (size_t)(extent->last->offset + extent->last->size - extent->first->offset);
	return code;
}

static struct osd_error *follow(const struct following *following, const int32_t *left,
				struct extent *extent, struct scan *scan)
{
	const struct image *image = following->image;
	struct code_section section = piece_section(image, extent->first);
	struct code code = code_of(&section, extent);
	struct stack_hosting hosting = { image, code.section->address, left };
	struct stack_host host = stack_host_of(&hosting, row_of(image, extent));
	TRY_ALLOC(follow_stack(image->processor.isa, &code, &host, &extent->summary, &scan->exits));
	return NULL;
}

// Outlined code may hold a part of its caller's prologue or epilogue, and an i386 function may take
// its arguments off the stack. Any other leaves the stack pointer as it found it.
static struct osd_error *find_what_is_left(void *context, size_t begin, size_t end, unsigned worker)
{
	(void)worker;
	const struct following *following = context;
	const struct image *image = following->image;
	AUTO(scan_free) struct scan scan = { 0 };
	for (size_t i = begin; i < end; i++) {
		struct extent *extent = &following->extents[i];
		if (!extent->first)
			continue;
		struct parsed_name name = NAME_OF(row_of(image, extent));
		if (!is_shared_code(&name) && image->processor.isa != &isa_i386)
			continue;
		TRY(follow(following, NULL, extent, &scan));
		const struct stack_summary *summary = &extent->summary;
		int64_t left = is_shared_code(&name) ? summary->left : -(int64_t)summary->popped;
		following->left[i] = (int32_t)MAX(MIN(left, INT32_MAX), INT32_MIN);
	}
	return NULL;
}

// Of the direct edges of one kind to one place, the first is kept, with the most that any holds.
static struct osd_error *add_edge(struct scan *scan, struct edge edge, uint64_t held)
{
	if (edge.kind == direct_kind(edge.kind)) {
		uint64_t place = edge.is_import ? hash_string(0, edge.text) : edge.target;
		uint32_t *index =
			table_insert(&scan->seen, hash_mix(edge.kind, place * HASH_MULTIPLIER));
		TRY_ALLOC(index && scan->edges->count < NO_INDEX);
		if (*index != NO_INDEX) {
			scan->edges->items[*index].held =
				MAX(scan->edges->items[*index].held, held);
			return NULL;
		}
		*index = (uint32_t)scan->edges->count;
	}
	TRY_ALLOC(VECTOR_PUSH(scan->edges, (struct stack_edge){ edge, held }));
	return NULL;
}

// The start of the function that follows, through the no-ops that align it; or UNKNOWN.
static uint64_t next_function(const struct image *image, const struct image_piece *piece)
{
	const struct image_piece *next = piece + 1;
	if (next == image->pieces.items + image->pieces.count || next->section != piece->section ||
	    image->draft->rows.items[next->row].kind != ROW_FUNCTION ||
	    next->offset - (piece->offset + piece->size) >= LARGEST_ALIGNMENT)
		return UNKNOWN;
	return piece_address(image, next);
}

static struct edge edge_of_exit(const struct image *image, const struct extent *extent,
				const struct stack_exit *exit)
{
	static const enum edge_kind kinds[] = {
		[REFERENCE_CALL] = EDGE_CALL,
		[REFERENCE_JUMP] = EDGE_TAIL_CALL,
		[REFERENCE_INDIRECT_CALL] = EDGE_INDIRECT_CALL,
		[REFERENCE_INDIRECT_JUMP] = EDGE_INDIRECT_JUMP,
		[REFERENCE_RUN_ON] = EDGE_TAIL_CALL,
	};
	uint64_t site = image->sections.items[extent->first->section].address + exit->offset;
	struct edge edge = blank_edge(kinds[exit->kind], site, exit->target);
	const struct image_link *link =
		exit->is_linked ? image_instruction_link(image, site, exit->length) : NULL;
	bool may_be_padded = !image->processor.has_nameless_code || image->is_relocatable;
	if (exit->kind == REFERENCE_RUN_ON)
		edge.target = may_be_padded ? next_function(image, extent->last) : exit->target;
	else if (link)
		edge = edge_of_link(edge.kind, link);
	else if (!exit->target && edge.kind != direct_kind(edge.kind))
		edge.target = UNKNOWN;
	edge.site = site;
	edge.from = extent->first->row;
	return edge;
}

static struct osd_error *add_exit(const struct image *image, struct extent *extent,
				  const struct stack_exit *exit, struct scan *scan);

// Nameless code counts as the function's own if it leads nowhere else. Where the processor's
// libraries are known to have more of it, its ways out become the function's too.
static struct osd_error *take_in_nameless(const struct image *image, struct extent *extent,
					  struct stack_edge way, struct scan *scan, bool *is_taken)
{
	struct code_section home, section = piece_section(image, extent->first);
	struct code code, own = code_of(&section, extent);
	if (!find_nameless_code(image, way.edge.target, own.kind, &home, &code))
		return NULL;
	struct stack_hosting hosting = { image, code.section->address, NULL };
	struct stack_host host = stack_host_of(&hosting, row_of(image, extent));
	struct stack_summary summary;
	AUTO_FREE stack_exit_list exits = { 0 };
	TRY_ALLOC(follow_stack(image->processor.isa, &code, &host, &summary, &exits));
	bool may_lead_on = image->processor.has_nameless_code && home.bytes == section.bytes &&
			   scan->nameless_left;
	*is_taken = (!exits.count || may_lead_on) && !summary.is_dynamic && !summary.is_unknown;
	if (!*is_taken)
		return NULL;
	extent->summary.most =
		MAX(extent->summary.most, way.held + summary.most + summary.reachable_red_zone);
	scan->nameless_left -= exits.count != 0;
	FOR_EACH (exit, &exits) {
		// A jump back goes on with what the function held before.
		if (exit->kind != REFERENCE_CALL && is_in_function(&own, exit->target) &&
		    way.edge.kind == EDGE_TAIL_CALL) {
			extent->summary.is_unknown |= exit->held != 0;
			continue;
		}
		exit->held += way.held;
		TRY(add_exit(image, extent, exit, scan));
	}
	return NULL;
}

static struct osd_error *add_exit(const struct image *image, struct extent *extent,
				  const struct stack_exit *exit, struct scan *scan)
{
	struct edge edge = edge_of_exit(image, extent, exit);
	if (exit->kind == REFERENCE_RUN_ON && edge.target == UNKNOWN)
		return NULL;
	// A call is charged the whole frame, as compilers do, so that a chain adds up from frames.
	bool is_call = direct_kind(edge.kind) == EDGE_CALL;
	uint64_t held = is_call ? MAX(exit->held, extent->summary.frame) : exit->held;
	if (!exit->is_indexed)
		image_resolve_edge(image, &edge);
	name_call_into_rom(image, &edge);
	// In a static link, the call of a weak function that is absent goes to 0, and is never
	// made. Nor does a jump to the vectors there, which starts the program anew, add anything.
	bool is_taken = edge.kind == direct_kind(edge.kind) && !edge.target &&
			(edge.to == NO_INDEX || kind_of_row(image, edge.to) == ROW_DATA);
	if (edge.kind == direct_kind(edge.kind) && edge.to != NO_INDEX)
		TRY(take_in_nameless(image, extent, (struct stack_edge){ edge, held }, scan,
				     &is_taken));
	if (is_taken)
		return NULL;
	scan->callees.count = 0;
	if (edge.kind != direct_kind(edge.kind) && edge.target != UNKNOWN && scan->callees_left)
		TRY(image_list_callees(image, edge, exit->is_indexed, &scan->callees));
	scan->callees_left -= MIN(scan->callees_left, scan->callees.count);
	FOR_EACH (callee, &scan->callees)
		TRY(add_edge(scan, *callee, held));
	if (scan->callees.count)
		return NULL;
	edge.unit = row_of(image, extent)->unit;
	return add_edge(scan, edge, held);
}

// The prologue's reader knows some ways to allocate that only a callee's name tells.
static void raise_to_prologue(const struct row *row, struct stack_summary *summary)
{
	if (row->stack != UNKNOWN && !is_split_row(row))
		summary->frame = MAX(summary->frame, row->stack + summary->return_address);
	summary->most = MAX(summary->most, summary->frame);
}

static struct osd_error *follow_rows(void *context, size_t begin, size_t end, unsigned worker)
{
	(void)worker;
	const struct following *following = context;
	const struct image *image = following->image;
	AUTO(scan_free) struct scan scan = { .edges = &following->batches[begin / GRAIN] };
	FOR_EACH_OF (extent, following->extents + begin, end - begin) {
		if (!extent->first)
			continue;
		TRY(follow(following, following->left, extent, &scan));
		raise_to_prologue(row_of(image, extent), &extent->summary);
		table_free(&scan.seen);
		scan.nameless_left = MOST_NAMELESS;
		scan.callees_left = CALLEES_FOR_FREE + row_of(image, extent)->bytes;
		FOR_EACH (exit, &scan.exits)
			TRY(add_exit(image, extent, exit, &scan));
	}
	return NULL;
}

// Code that jumps into the middle of a function has built that function's frame, as libgcc's
// routines do for each other. The target's figure has that frame, so the jump need not hold it too.
// The entries are the indices of the jumps into one row.
static struct osd_error *share_frame(void *context, size_t begin, size_t end, unsigned worker)
{
	(void)worker;
	const struct following *following = context;
	const struct image *image = following->image;
	struct stack_edge *edges = image->draft->details.stack_edges.items;
	const struct sort_entry *jumps = following->jumps_inside.items + begin;
	const struct extent *extent = &following->extents[jumps->key];
	AUTO_FREE struct stack_entry *entries = new_array(end - begin, sizeof(*entries));
	TRY_ALLOC(entries);
	for (size_t i = 0; i < end - begin; i++)
		entries[i].address = edges[jumps[i].index].edge.target;
	struct code_section section = piece_section(image, extent->first);
	struct code code = code_of(&section, extent);
	struct stack_hosting hosting = { image, code.section->address, following->left };
	struct stack_host host = stack_host_of(&hosting, row_of(image, extent));
	TRY_ALLOC(follow_stack_to(image->processor.isa, &code, &host, entries, end - begin));
	for (size_t i = 0; i < end - begin; i++)
		edges[jumps[i].index].held -= MIN(edges[jumps[i].index].held, entries[i].held);
	return NULL;
}

static struct osd_error *share_frames(struct following *following, size_t first_edge)
{
	const struct image *image = following->image;
	const stack_edge_list *edges = &image->draft->details.stack_edges;
	for (size_t i = first_edge; i < edges->count; i++) {
		const struct edge *edge = &edges->items[i].edge;
		if (edge->kind != EDGE_TAIL_CALL || edge->to == NO_INDEX || edge->is_to_start ||
		    !edges->items[i].held || is_split_row(&image->draft->rows.items[edge->to]))
			continue;
		struct sort_entry jump = { edge->to - image->first_row, (uint32_t)i };
		if (following->extents[jump.key].first)
			TRY_ALLOC(VECTOR_PUSH(&following->jumps_inside, jump));
	}
	TRY_ALLOC(sort_entries(following->jumps_inside.items, following->jumps_inside.count));
	return parallel_for_runs(image->options.threads, following->jumps_inside.items,
				 following->jumps_inside.count, GRAIN, share_frame, following);
}

// Nothing in a function says that it was compiled without a red zone. It shows only when several
// could have used one, and none in the file is seen to.
static bool may_have_red_zone(const struct following *following)
{
	enum {
		FEWEST_TO_TELL = 3
	};
	size_t could_have = 0;
	FOR_EACH_OF (extent, following->extents, following->count) {
		if (extent->summary.uses_red_zone)
			return true;
		could_have += extent->summary.reachable_red_zone != 0;
	}
	return could_have < FEWEST_TO_TELL;
}

static struct osd_error *keep_uses(const struct following *following)
{
	const struct image *image = following->image;
	bool has_red_zone = may_have_red_zone(following);
	FOR_EACH_OF (extent, following->extents, following->count) {
		const struct stack_summary *summary = &extent->summary;
		if (!extent->first)
			continue;
		uint64_t reach = summary->frame + (has_red_zone ? summary->reachable_red_zone : 0);
		struct stack_use use = { MIN(MAX(summary->most, reach), LARGEST_FIGURE),
					 extent->first->row,
					 summary->is_dynamic ||
						 row_of(image, extent)->dynamic_stack,
					 summary->is_unknown, summary->switches_stack };
		TRY_ALLOC(VECTOR_PUSH(&image->draft->details.stack_uses, use));
	}
	return NULL;
}

struct osd_error *image_add_stack_uses(struct image *image)
{
	const struct isa *isa = image->processor.isa;
	if (!isa || !(isa->list_steps || isa->follow_stack))
		return NULL;
	size_t count = image->draft->rows.count - image->first_row;
	AUTO(following_free) struct following following = { .image = image, .count = count };
	TRY_ALLOC(following.extents = new_array(count, sizeof(*following.extents)));
	TRY_ALLOC(following.left = new_array(count, sizeof(*following.left)));
	TRY_ALLOC(following.batches = new_array(count / GRAIN + 1, sizeof(*following.batches)));
	find_extents(&following);
	TRY(parallel_for(image->options.threads, count, GRAIN, find_what_is_left, &following));
	TRY(parallel_for(image->options.threads, count, GRAIN, follow_rows, &following));
	TRY(keep_uses(&following));

	stack_edge_list *edges = &image->draft->details.stack_edges;
	size_t first_edge = edges->count;
	FOR_EACH_OF (batch, following.batches, count / GRAIN + 1)
		FOR_EACH (edge, batch)
			TRY_ALLOC(VECTOR_PUSH(edges, *edge));
	TRY(image_drop_jumps_back(image, first_edge));
	TRY(share_frames(&following, first_edge));
	return image_keep_stack_texts(image, first_edge);
}
