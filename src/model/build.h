// What every input becomes: rows, and the units that they came in.
#pragma once

#include "base/arena.h"
#include "base/error.h"
#include "base/vector.h"
#include "model/edge.h"
#include "model/gaps.h"
#include "model/part.h"
#include "model/portion.h"
#include "model/range.h"
#include "model/row.h"
#include "model/stack_facts.h"
#include "model/traits.h"

// The two builds of a diff, as array indices.
enum side {
	OLD,
	NEW,
	SIDES
};

// What a section that counts as text holds.
enum text_kind {
	TEXT_UNSTATED,
	TEXT_CODE,
	TEXT_CONSTANTS,
	TEXT_RESERVED, // read-only, with no bytes in the file
	TEXT_KINDS
};

static inline enum text_kind text_kind_of(bool is_code, bool has_contents)
{
	if (is_code)
		return TEXT_CODE;
	return has_contents ? TEXT_CONSTANTS : TEXT_RESERVED;
}

// In a file with no table of sections, each segment stands in for one, under this and its number.
#define SEGMENT_PREFIX "LOAD"

struct section {
	const char *name;
	uint64_t size;
	uint64_t address, load_address;
	uint64_t alignment; // 0 if unknown
	enum size_class size_class : 8;
	enum text_kind text_kind : 8;
	bool takes_no_room; // like .tbss, which is counted but has no place of its own in memory
};

// What a unit was read from, which decides what figures its rows can have.
enum input_kind {
	INPUT_MACHINE_CODE,
	INPUT_REMARKS, // LLVM's, on instruction counts and stack sizes
	INPUT_GPU_LOG, // a GPU compiler's or linker's report on registers and spills
	INPUT_PTX,
};

// One object, program, GPU image or run of a compiler. A plain file has one; an archive or a
// directory has many.
struct unit {
	const char *path;      // relative to a directory; rows match only within one path; or NULL
	const char *member;    // within an archive or a host file, or NULL
	const char *processor; // "x86-64" or "sm_80"; NULL if unknown
	const struct section *sections;
	size_t section_count;
	uint64_t sizes[SIZE_CLASSES]; // UNKNOWN for inputs that have no bytes, such as logs
	uint64_t common;	      // the part of bss that is in COMMON symbols
	const struct traits *traits;  // by row from first_row; may be NULL. Read with ask_traits.
	uint32_t first_row;
	enum input_kind input;
	bool has_shares; // its rest rows have been cut up, as far as anything could be told
	// Its edges were gathered, and by a decoder that tells calls apart. Otherwise they come
	// from relocations alone: a call may be missing, or be given as an address.
	bool tells_calls;
	bool has_owners_from_map;
	bool is_relocatable;
	bool is_gpu;   // rows match only within one processor
	bool is_slice; // one of several in a universal file, and its rows match likewise
	// Its processor was picked to be set against another one, so rows match across the two.
	bool crosses_processors;
};

// A part of a device's memory.
struct memory_region {
	const char *name;
	uint64_t origin, capacity;
	uint64_t used; // may be UNKNOWN
};

// A path in a directory that gave no unit, and is what a failed build or copy leaves of a binary.
struct passed_over {
	const char *path; // as a unit would have it
	const char *why;  // such as "is empty"
};

// An array that cannot be changed.
#define LIST(type) \
	struct { \
		type const *items; \
		size_t count; \
	}

// The facts about one input. It never changes once it is loaded: later stages return tables of
// their own. A zeroed build is empty. The rows of a unit stand together, in the order of the units.
struct build {
	struct arena arena;
	const char *path; // as the user gave it
	LIST(struct row) rows;
	LIST(struct unit) units;
	// These hold only what a detail_request asked for. Each is in the order of the units.
	LIST(struct range) ranges; // then by address, with the unplaced ones last
	// Each function's in the order of its code, then pointers by site, then those with no site,
	// then those from unwind data.
	LIST(struct edge) edges;
	LIST(struct part) parts; // then by section and address
	LIST(struct source_scope) scopes;
	// Read these two through model/stack_use.h.
	LIST(struct stack_use) stack_uses; // by row
	LIST(struct stack_edge) stack_edges;
	LIST(struct portion) portions; // by row; empty unless a linker's map was used

	LIST(const char *) undefined; // the symbols that each unit needs from elsewhere
	LIST(struct memory_region) memory_regions;
	LIST(struct passed_over) passed_over; // by path
	LIST(const char *) compilers;	      // each once
	LIST(const char *) warnings;	      // each once; the caller shows them with the path
	const char *label;		      // from a snapshot
	struct trait_source *trait_source;    // may be NULL
	struct gaps gaps;
	bool is_from_snapshot;
};

void build_free(struct build *build);

// Makes a build of one unit of whole, whose rows start at first_row. It borrows from whole, which
// must outlive it, and has no ranges, edges or parts. The caller frees it even on failure.
struct osd_error *build_of_unit(const struct build *whole, size_t unit, size_t first_row,
				struct build *single);

// The range that holds an address of a unit, or NULL.
const struct range *range_at(const struct build *build, uint32_t unit, uint64_t address);

struct portions {
	const struct portion *items;
	size_t count;
};

// In the order of their first bytes.
struct portions portions_of(const struct build *build, const struct row *row);
// The object in which a row with a symbol starts, by the linker's map; or NULL.
const struct link_input *object_of_row(const struct build *build, const struct row *row);
// Whether it is one linked program or shared library, and not an archive, a directory or an object.
bool is_one_program(const struct build *build);
// Whether its rows can be grouped by library, for which one program needs the linker's map.
bool has_libraries(const struct build *build);
// The path of the binary itself; NULL for a snapshot or a pipe.
const char *own_file_name(const struct build *build);

// Asks for a row's symbol. It reads no other field, which another thread may be writing.
ALWAYS_INLINE void prefetch_name(const struct row *row)
{
	const size_t cache_line = 64; // mangled names take several
	if (!row->symbol)
		return;
	__builtin_prefetch(row->symbol);
	__builtin_prefetch(row->symbol + cache_line);
	__builtin_prefetch(row->symbol + 2 * cache_line);
}

// Names lie in the symbol table's order and rows in that of addresses, so a loop over rows waits
// for memory at each name unless it asks ahead.
ALWAYS_INLINE void prefetch_name_after(const struct row *rows, size_t count, size_t row)
{
	const size_t distance = 8;
	if (row + distance < count)
		prefetch_name(&rows[row + distance]);
}

// Asks for all of a row, which spans several lines of the cache. Accepts NULL.
ALWAYS_INLINE void prefetch_row(const struct row *row)
{
	if (!row)
		return;
	__builtin_prefetch(&row->symbol);
	__builtin_prefetch(&row->gpu);
	__builtin_prefetch(&row->unit);
}

static inline const struct unit *unit_of(const struct build *build, const struct row *row)
{
	return &build->units.items[row->unit];
}

// An input that stays open makes some fingerprints only on demand.
static inline uint64_t fingerprint_of(const struct build *build, const struct row *row)
{
	if (!row->defers_fingerprint)
		return row->fingerprint;
	return build->trait_source ? build->trait_source->fingerprint(build->trait_source, row) : 0;
}

// Fails if the build's input is still open, and has changed since it was opened.
static inline struct osd_error *confirm_input(const struct build *build)
{
	return build->trait_source ? build->trait_source->confirm(build->trait_source) : NULL;
}

// One of the owners of a row's share.
static inline const struct row *owner_of(const struct build *build, const struct row *row,
					 size_t index)
{
	return &build->rows.items[unit_of(build, row)->first_row + row->share->owners[index]];
}

// For a rest row: the one from which it was cut, or else itself.
static inline const struct row *rest_row_of(const struct build *build, const struct row *row)
{
	return row->share ? &build->rows.items[unit_of(build, row)->first_row + row->cut_from]
			  : row;
}

// The unit's processor, if its build may have the same code for others too; or else NULL.
static inline const char *own_architecture(const struct unit *unit)
{
	return unit->is_gpu || unit->is_slice ? unit->processor : NULL;
}

// Whether all its machine code has shares.
bool has_owners(const struct build *build);
// A hash of what keeps rows of one name apart for good: the path and own_architecture.
uint64_t unit_scope(const struct unit *unit);
// False if some unit of machine code is known only by its segments.
bool has_section_headers(const struct build *build);
// Given the path of a unit of another build, tells why this build has only remains there, in words
// that follow the path: "is empty". NULL if it has a binary there, or nothing, or path is NULL.
const char *why_path_is_lost(const struct build *build, const char *path);
typedef VECTOR(const char *) name_list;
// Fills an empty list with the symbols that some unit needs and none has, once each and in order.
struct osd_error *list_imports(const struct build *build, name_list *imports);
bool has_gpu_code(const struct build *build);
