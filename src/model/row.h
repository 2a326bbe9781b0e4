// One function, one piece of data, or the bytes of a section that no symbol claims.
#pragma once

#include "base/source.h"
#include "model/content.h"
#include "model/share.h"

// A figure that the input cannot give. It is never added, subtracted or shown as a number.
#define UNKNOWN UINT64_MAX
// Readers refuse figures, and totals of bytes, beyond this, so that sums cannot overflow.
#define LARGEST_FIGURE (UINT64_C(1) << 53)

enum row_kind {
	ROW_FUNCTION,
	ROW_DATA,
	ROW_REST,
	ROW_KINDS
};

// The three columns of GNU size.
enum size_class {
	SIZE_TEXT,
	SIZE_DATA,
	SIZE_BSS,
	SIZE_CLASSES,
	SIZE_UNALLOCATED = SIZE_CLASSES
};

// How a row's parents are known, from the weakest to the strongest.
enum evidence {
	EVIDENCE_NONE,
	EVIDENCE_REFERENCE,
	EVIDENCE_DEBUG_INFO,
	EVIDENCE_NAME
};

// A symbol taken apart, as names/parse.h defines it.
struct parsed_name;

// Another raw name of a row.
struct alias {
	const char *symbol;
	const struct parsed_name *parsed;
	bool is_defining; // the compiler made the code under this name, and not under the row's
};

// A source function.
struct parent {
	const char *symbol; // its raw name; it need not have a row
	const char *name;   // its source name where symbol does not hold it, else NULL
	const struct parsed_name *parsed;
};

// Where a row came from in the source. Readers state place and source_name, and attribute/
// concludes the rest. A snapshot states all that was concluded when it was made.
struct origin {
	const char *role; // such as "omp-parallel"; NULL for a function that the programmer wrote
	const struct parent *parents;
	uint32_t parent_count;
	uint32_t unlisted_parents; // how many more there are; see MOST_INHERITED_PARENTS
	enum evidence evidence;
	bool is_at_lambda; // place is in the lambda that a kernel was made from
	struct source_place place;
	// The parent of a region whose symbol gives only part of that name, or of a __func__.
	const char *source_name;
};

// Spills in different units are never compared.
enum spill_unit {
	SPILL_BYTES,	    // stored plus loaded, from a ptxas log
	SPILL_INSTRUCTIONS, // from a cubin
	SPILL_REGISTERS,    // on AMDGPU
};

struct spill_site {
	struct source_place place;
	uint64_t count;			       // of spill instructions
	const struct source_place *inlined_at; // the calls that lead to place, innermost first
	size_t inlined_count;
};

// What only GPU code has. Each figure may be UNKNOWN.
struct gpu_figures {
	uint64_t registers;
	// A kernel's static shared memory as ptxas counts it, without what the system reserves.
	uint64_t shared_bytes;
	uint64_t own_frame; // if stack_has_callees
	uint64_t spills;
	enum spill_unit spill_unit;
	uint64_t spill_stores, spill_loads; // in bytes
	const struct spill_site *sites;
	size_t site_count;
	bool is_kernel;
	bool spills_only_to_shared; // memory, which the log of ptxas does not count as spills
	bool stack_has_callees;	    // as that of a kernel in a linked cubin has
	bool omits_recursion;	    // that stack leaves out a recursive callee
	bool is_from_linker;	    // nvlink's line on a kernel, whose spills are in ptxas's rows
};

struct row {
	const char *symbol;		  // the raw name; NULL for a rest row
	const struct parsed_name *parsed; // of symbol; in a draft, NULL until a reader needs it
	const struct alias *aliases;	  // ending in one with no symbol; NULL if there are none
	const char *section;		  // NULL if unknown
	const char *file;	   // for a local symbol, the symbol table's file entry; else NULL
	const char *source_file;   // the translation unit by debug information, if asked for
	struct origin *origin;	   // as far as the input states it; may be NULL
	struct gpu_figures *gpu;   // NULL for host code
	const struct share *share; // NULL unless this is a part of a rest row
	const struct content *content; // if asked for, and if the row may have a twin; else NULL
	uint64_t bytes, instructions, stack;
	union {
		// Of the content of a numbered sibling, less addresses; else 0. See fingerprint_of.
		uint64_t fingerprint;
		uint32_t deferred_at; // if defers_fingerprint: where its reader finds the content
		uint32_t cut_from; // with a share: its rest row, counted from the unit's first row
	};
	uint32_t unit;	// index into the build's units
	uint8_t sketch; // see struct code_figures; no snapshot holds it
	enum row_kind kind : 8;
	enum size_class size_class : 8;
	bool dynamic_stack : 1;	 // takes more than stack at run time
	bool switches_stack : 1; // it sets the stack pointer anew; stack is what it takes before
				 // that
	bool defers_fingerprint : 1;
	bool file_is_partial : 1; // the debug information of source_file does not list its
				  // variables
};

// A row with no figure yet.
static inline struct row blank_row(enum row_kind kind, const char *symbol)
{
	return (struct row){ .kind = kind,
			     .symbol = symbol,
			     .bytes = UNKNOWN,
			     .instructions = UNKNOWN,
			     .stack = UNKNOWN };
}

static inline struct gpu_figures blank_gpu_figures(void)
{
	return (struct gpu_figures){ .registers = UNKNOWN,
				     .shared_bytes = UNKNOWN,
				     .own_frame = UNKNOWN,
				     .spills = UNKNOWN,
				     .spill_stores = UNKNOWN,
				     .spill_loads = UNKNOWN };
}

// Whether a run may take more than the row's stack.
static inline bool row_stack_may_grow(const struct row *row)
{
	return row->dynamic_stack || (row->gpu && row->gpu->omits_recursion);
}

// The frame that a function takes itself, as ptxas reports it.
static inline uint64_t row_own_frame(const struct row *row)
{
	return row->gpu && row->gpu->stack_has_callees ? row->gpu->own_frame : row->stack;
}

// The name that orders rows: the symbol, or for a rest row its section.
static inline const char *row_raw_name(const struct row *row)
{
	return row->symbol ? row->symbol : row->section;
}

// The name that a compiler's remarks have for a row with a symbol.
static inline const char *row_defining_name(const struct row *row)
{
	for (const struct alias *alias = row->aliases; alias && alias->symbol; alias++)
		if (alias->is_defining)
			return alias->symbol;
	return row->symbol;
}
