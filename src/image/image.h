// A binary as every format describes it: sections, symbols and a processor. A format's reader
// fills one in, and the shared code here turns it into rows.
#pragma once

#include <elfutils/libdw.h>

#include "base/address_index.h"
#include "base/input.h"
#include "base/sort.h"
#include "base/table.h"
#include "isa/processors.h"
#include "model/draft.h"

// Sections may overlap in a file, and names may share their ends. Without a bound on that, the work
// could grow with the square of the file's size.
enum {
	LONGEST_NAME = 4 << 20,
	MOST_SHARING = 16
};

// Sections that are outside memory lie from here on.
#define FIRST_ADDRESS_OUTSIDE_MEMORY (UINT64_C(1) << 48)

// Sections that the dynamic linker gives a meaning.
enum section_role {
	SECTION_PLAIN,
	SECTION_STUBS,	       // the procedure linkage table
	SECTION_SLOTS,	       // the global offset table
	SECTION_STARTUP_TABLE, // pointers to constructors or destructors
};

struct image_section {
	struct section shown;
	// Where code and debug information see it. In an object, where every section starts at 0,
	// image_lay_out makes up addresses that keep them apart.
	uint64_t address;
	const uint8_t *bytes; // NULL if it has no contents
	uint32_t rest_row;    // owns the bytes that no symbol claims, if there are any
	enum section_role role : 8;
	bool is_listed : 1; // GNU size -A shows it
	bool is_code : 1;
	bool is_writable_code : 1; // it counts as text, but may hold variables too
	bool is_program_data : 1;  // may hold the program's own pointers, unlike a symbol table
	bool holds_constants : 1;  // although it counts as data
	// No pointer leads there, as to WebAssembly's code, so image_lay_out makes up its address.
	bool is_outside_memory : 1;
	bool has_import_slots : 1; // see LINK_IMPORT_SLOT
};

enum symbol_kind {
	SYMBOL_FUNCTION,
	SYMBOL_DATA,
	SYMBOL_UNTYPED,
	SYMBOL_BOUNDARY, // a linker's marker or stub: it has no row, but ends a symbol with no size
};
enum symbol_binding {
	BINDING_GLOBAL,
	BINDING_WEAK,
	BINDING_LOCAL
};

struct image_symbol {
	const char *name, *file; // in the draft's arena
	uint64_t offset;	 // in its section, and not past the end
	uint64_t size;		 // 0 if none is stated
	uint32_t section;	 // NO_INDEX for a COMMON symbol
	enum symbol_kind kind : 8;
	enum symbol_binding binding : 8;
	enum code_kind code_kind : 8;
	bool size_is_inferred : 1; // so it takes in the padding that follows
	bool is_undecodable : 1;   // in an instruction set that the processor's isa does not know
};

// A mapping symbol.
struct image_mark {
	uint32_t section;
	struct code_mark mark;
};

// A symbol with no size or type, such as a linker script defines.
struct image_marker {
	const char *name;
	uint64_t address;
	uint32_t previous; // of those at this address, or NO_INDEX
};

enum link_kind {
	LINK_PLAIN,
	LINK_FROM_FIELD_END, // target assumes that the field is the last of its x86 instruction
	LINK_THROUGH_SLOT,   // the field will refer to a GOT slot that holds the target
	LINK_TO_RESOLVER,    // target is a function that the loader asks for the real one
	LINK_DISTANCE,	     // the field gets target less its own address
	LINK_TO_HIGH_PART,   // target is the instruction whose link has the real one
	LINK_UNKNOWN_TARGET, // it leads into the image, but target does not say where
	LINK_COPY,	     // site gets the contents of the library's variable called name
	LINK_IMPORT_SLOT, // site is like a GOT slot, but may lie among other data and have a symbol
};

// A relocation: the bytes at site will refer to target, or to the symbol called name.
struct image_link {
	uint64_t site;
	uint64_t target;  // 0 if it is outside the image
	const char *name; // NULL if it has none
	enum link_kind kind;
	int32_t addend; // to a named symbol outside the image, where the format tells
};

struct image_root {
	enum edge_kind kind;
	uint64_t address;
};

// See image/veneers.h.
struct image_veneer {
	uint64_t address, target;
};

// See image/claims.h.
struct image_claim {
	uint64_t address, size;
	uint64_t owner;	    // UNKNOWN for an import
	const char *import; // or NULL
	enum share_kind kind;
};

// An entry that tells how to unwind a function. Its bytes from plain on are the same wherever it
// lies, except where claimed_uses has a site.
struct image_unwinding {
	uint64_t function; // it comes first, as the key for count_at_most
	uint64_t address, plain, end;
	bool has_handlers; // it is the table that an entry of .eh_frame leads to
};

// A run of bytes that one row owns.
struct image_piece {
	uint64_t offset, size;
	uint32_t section;
	uint32_t row; // index into the draft's rows
	enum code_kind code_kind : 8;
	bool is_first : 1; // starts where the row's symbol does
	bool is_decodable : 1;
	bool ends_in_padding : 1;
	bool is_untyped : 1;  // it is taken for a function only because it lies among code
	bool is_outlined : 1; // it starts an outlined row
};

typedef VECTOR(uint64_t) site_list;

struct image_options {
	unsigned threads;
	bool sizes_only;	    // code need not be decoded, nor outlined regions traced
	bool skips_object_sections; // see struct read_options
	bool source_files;	    // look up each row's source_file in the debug information
	bool split_part_lines;	    // look up the lines of cold parts and the like there
	enum trait_need traits;
	struct detail_request details;
};

// The addresses from first to first + span, less the widest gap among them, as between flash and
// RAM.
struct range_bounds {
	uint64_t first, span, gap, gap_size;
};

// The addresses for which image_section_at gives one section.
struct section_span {
	uint64_t address, size;
	uint32_t section;
};

struct image {
	const struct input *input;
	struct image_options options;
	struct draft *draft;
	struct arena arena; // for what is not needed once the rows are made

	// A copy of its descriptor, in which the reader may put what only the file tells.
	struct processor processor;
	struct code_section code_defaults; // the fields that are the same for all sections
	const char *only_file;	  // the source of an object that was compiled from one, or NULL
	uint64_t debug_code_base; // the address from which debug information counts those of code
	unsigned pointer_size;	  // in the tables of the format; see image_pointer_width
	bool is_relocatable;
	bool has_own_layout; // an object whose sections have addresses, and keep their distances

	VECTOR(struct image_section) sections;
	VECTOR(struct image_symbol) symbols;
	VECTOR(struct image_mark) marks;
	VECTOR(struct image_marker) listed_markers;
	struct table markers; // the last of those at each address; see image/markers.h

	// What a format supplies only on demand, since it costs time. Each may be NULL.
	struct osd_error *(*add_links)(struct image *);
	struct osd_error *(*add_roots)(struct image *); // those that no symbol or table shows
	struct osd_error *(*add_claims)(struct image *);
	struct osd_error *(*open_dwarf)(struct image *, Dwarf **dwarf); // may give NULL
	void (*release_dwarf)(void *image); // gives back the pages that libdw has read so far
	VECTOR(struct image_link) links;    // by site, after image_load_links
	struct address_index link_index;
	bool links_are_loaded;
	bool links_all_pointers; // a word of a linked file with no link is only a number
	VECTOR(struct image_root) roots;
	VECTOR(struct image_claim) claims;
	edge_list claimed_uses;
	VECTOR(struct image_unwinding) unwindings; // only if contents are asked for
	void *reader;				   // for those functions

	// Filled in by the shared code.
	VECTOR(struct sort_entry) by_address; // the allocated sections
	struct section_span largest[6];	      // of those, which most addresses are in
	VECTOR(struct image_piece) pieces;    // by section and offset
	struct table row_at;		      // see image_index_rows
	uint32_t first_row;		      // of the unit, in the draft
	range_list ranges;		      // see image/ranges.h
	size_t placed_range_count;	      // these come first, by address
	struct address_index range_index;     // of those
	struct range_bounds range_bounds;     // of those
	VECTOR(uint8_t) row_kinds;	      // see kind_of_row
	VECTOR(struct image_veneer) veneers;  // by address
	// These two are for a file with separate address spaces; see image/runtime.h.
	struct {
		uint64_t start, size;
	} jump_vectors;
	const struct image_section *mapped_constants; // flash that shows in data memory, or NULL
	bool ranges_are_listed, veneers_are_found;
	struct table outlined_at; // the outlined rows, by the address at which each starts
	// Of the edges whose source function may be the parent of an outlined row; as the pieces.
	site_list parent_sites;
	const struct code_mark *sorted_marks; // by section and offset
	const uint32_t
		*first_marks; // by section, where its marks start among those; then their count
};

void image_free(struct image *image);

// For image_count_name.
struct osd_error *image_refuse_name(const struct image *image, const char *name, size_t length);
// Gives the sections their addresses. To be called once they are all there.
struct osd_error *image_lay_out(struct image *image);
// For each section and one more, where it would start if all lay end to end with a byte between.
// Their addresses may overlap, so this is what places in them are sorted by. The caller frees it.
// NULL if memory ran out.
uint64_t *image_sorting_starts(const struct image *image);
bool image_has_code(const struct image *image);
// Whether the bytes are all one value that linkers fill with.
bool image_is_fill(const struct image *image, const uint8_t *bytes, size_t size);
// The allocated section that holds an address, or NULL.
const struct image_section *image_section_at(const struct image *image, uint64_t address);
// The piece that starts at an address, or NULL.
const struct image_piece *image_piece_at(const struct image *image, uint64_t address);
struct osd_error *image_load_links(struct image *image);
// How many of the loaded links have a site below this one.
size_t image_links_before(const struct image *image, uint64_t site);
// The first loaded link whose site is in [site, site + size), or NULL.
const struct image_link *image_link_in(const struct image *image, uint64_t site, uint64_t size);
// The is_relocated of a code section whose context is the image.
bool image_is_relocated(const struct code_section *section, uint64_t offset);
// Gives back the memory of the pieces from first up to last, so that a large file is never all
// resident.
void image_release_pieces(const struct image *image, const struct image_piece *first,
			  const struct image_piece *last);
// Fills row_at, which leads from the address at which a row starts to its index.
struct osd_error *image_index_rows(struct image *image);

// Adds a name's length to a total, and refuses the image if either is past its limit.
static inline struct osd_error *image_count_name(const struct image *image, const char *name,
						 uint64_t *total)
{
	size_t length = strnlen(name, LONGEST_NAME + 1);
	*total += length;
	bool is_within_limits = length <= LONGEST_NAME &&
				*total / MOST_SHARING <= image->input->size + LONGEST_NAME;
	return is_within_limits ? NULL : image_refuse_name(image, name, length);
}

// For the unit's rows. Rows are large and edges lead all over them, so their kinds may also be kept
// close together.
static inline enum row_kind kind_of_row(const struct image *image, uint32_t row)
{
	size_t index = row - image->first_row;
	if (index < image->row_kinds.count)
		return (enum row_kind)image->row_kinds.items[index];
	bool is_row = !image->row_kinds.count && row < image->draft->rows.count;
	return is_row ? image->draft->rows.items[row].kind : ROW_REST; // shares are added later
}

// The size of a pointer in the program's own data.
static inline unsigned image_pointer_width(const struct image *image)
{
	const struct address_spaces *spaces = image->processor.spaces;
	return spaces ? spaces->pointer_size : image->pointer_size;
}

// A function's address as pointers hold it, less the bits that select an instruction set.
static inline uint64_t without_mode_bits(const struct image *image, uint64_t address)
{
	return address & ~(uint64_t)image->processor.mode_bits;
}

// Where the veneer that starts at an address leads, or UNKNOWN.
static inline uint64_t image_veneer_target(const struct image *image, uint64_t address)
{
	size_t count = count_at_most(image->veneers.items, image->veneers.count,
				     sizeof(struct image_veneer), address);
	const struct image_veneer *veneer = count ? &image->veneers.items[count - 1] : NULL;
	return veneer && veneer->address == address ? veneer->target : UNKNOWN;
}

static inline bool starts_outlined_row(const struct image *image, uint64_t address)
{
	return table_get(&image->outlined_at, without_mode_bits(image, address)) != NO_INDEX;
}

static inline size_t size_without_filler(const struct image *image, const uint8_t *code,
					 size_t size)
{
	uint8_t filler = image->processor.filler;
	if (!filler)
		return size;
	// A kernel has megabytes of it, so whole words go first.
	const uint64_t word = filler * UINT64_C(0x0101010101010101);
	while (size >= sizeof(word) && memcmp(code + size - sizeof(word), &word, sizeof(word)) == 0)
		size -= sizeof(word);
	while (size && code[size - 1] == filler)
		size--;
	return size;
}

// The edges from an index on. An empty list has no array to point into.
static inline struct edge *edges_from(const edge_list *edges, size_t first)
{
	return edges->items ? edges->items + first : NULL;
}

static inline uint64_t piece_address(const struct image *image, const struct image_piece *piece)
{
	return image->sections.items[piece->section].address + piece->offset;
}
