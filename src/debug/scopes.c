#include "debug/scopes.h"

#include <dwarf.h>

#include "debug/lines.h"
#include "debug/scope_index.h"

struct osd_error *debug_scopes_open(scope_list *kept, struct debug_scopes *scopes)
{
	scopes->kept = kept;
	scopes->nameless = NO_INDEX;
	TRY_ALLOC(scopes->by_unit = new_array(scopes->info.units.count, sizeof(*scopes->by_unit)));
	return NULL;
}

void debug_scopes_close(struct debug_scopes *scopes)
{
	FOR_EACH_OF (index, scopes->by_unit, scopes->info.units.count)
		scope_index_free(index);
	free(scopes->by_unit);
	table_free(&scopes->first_calls);
	debug_info_close(&scopes->info);
}

static struct osd_error *index_of(struct debug_scopes *scopes, struct debug_unit *unit,
				  uint64_t address, struct scope_index **index)
{
	*index = &scopes->by_unit[unit - scopes->info.units.items];
	if (!(*index)->is_made)
		debug_note_work(&scopes->info, UNIT_WALKED);
	return scope_index_cover(&scopes->info, unit, address, scopes->asks_for_few, *index);
}

// After link-time optimisation or dwz, an attribute may count in the list of files of another unit,
// which may be in another file.
static struct osd_error *read_foreign_file(struct debug_info *info, struct debug_unit *unit,
					   Dwarf_CU *other, uint64_t number, const char **path)
{
	Dwarf_Die owner;
	Dwarf_Files *files;
	if (!dwarf_cu_die(other, &owner, NULL, NULL, NULL, NULL, NULL, NULL) ||
	    dwarf_getsrcfiles(&owner, &files, NULL))
		return NULL;
	return debug_keep_path(info, unit, dwarf_filesrc(files, (size_t)number, NULL, NULL), path);
}

// The place that two attributes give, or an unknown one. libdw's own dwarf_decl_file misses file 0
// of DWARF 5.
static struct osd_error *read_place(struct debug_info *info, struct debug_unit *unit,
				    Dwarf_Die *die, unsigned file_attribute,
				    unsigned line_attribute, struct source_place *place)
{
	Dwarf_Attribute attribute;
	Dwarf_Word line, file;
	*place = (struct source_place){ 0 };
	if (dwarf_formudata(dwarf_attr_integrate(die, line_attribute, &attribute), &line) ||
	    !line || line > INT32_MAX ||
	    dwarf_formudata(dwarf_attr_integrate(die, file_attribute, &attribute), &file))
		return NULL;
	if (attribute.cu == unit->entries.cu)
		TRY(debug_file_numbered(info, unit, file, &place->file));
	else
		TRY(read_foreign_file(info, unit, attribute.cu, file, &place->file));
	place->line = place->file ? (uint32_t)line : 0;
	return NULL;
}

static struct osd_error *keep(struct debug_scopes *scopes, struct source_scope scope,
			      uint32_t *index)
{
	if (scopes->kept->count == INT32_MAX)
		return failure(OSD_UNSUPPORTED, NULL,
			       "the debug information has more than %d functions and inlined calls",
			       INT32_MAX);
	TRY_ALLOC(VECTOR_PUSH(scopes->kept, scope));
	*index = (uint32_t)scopes->kept->count - 1;
	return NULL;
}

static struct osd_error *describe_function(struct debug_info *info, struct debug_unit *unit,
					   Dwarf_Die *die, struct source_scope *scope)
{
	const char *name = dwarf_diename(die), *symbol = debug_linkage_name(die);
	TRY(debug_keep_string(info, name, &scope->name));
	TRY(debug_keep_string(info, symbol ? symbol : name, &scope->symbol));
	return read_place(info, unit, die, DW_AT_decl_file, DW_AT_decl_line, &scope->declared);
}

// A few functions are inlined many times over, so each is looked up only for its first call.
static struct osd_error *keep_call(struct debug_scopes *scopes, struct debug_unit *unit,
				   struct scope_entry *call, uint32_t kept_caller)
{
	Dwarf_Attribute attribute;
	Dwarf_Die callee;
	if (!dwarf_formref_die(dwarf_attr(&call->die, DW_AT_abstract_origin, &attribute), &callee))
		callee = call->die;
	uint32_t *first_call = table_insert(&scopes->first_calls, (uintptr_t)callee.addr);
	TRY_ALLOC(first_call);
	struct source_scope scope = { 0 };
	if (*first_call == NO_INDEX)
		TRY(describe_function(&scopes->info, unit, &callee, &scope));
	else
		scope = scopes->kept->items[*first_call];
	scope.caller = kept_caller;
	if (scopes->wants_call_places)
		TRY(read_place(&scopes->info, unit, &call->die, DW_AT_call_file, DW_AT_call_line,
			       &scope.called_at));
	TRY(keep(scopes, scope, &call->kept));
	*first_call = MIN(*first_call, call->kept);
	return NULL;
}

// Keeps a function with all the calls that were inlined into it.
static struct osd_error *keep_function(struct debug_scopes *scopes, struct debug_unit *unit,
				       struct scope_entry *entries, uint32_t function)
{
	struct source_scope scope = { .caller = NO_INDEX };
	TRY(describe_function(&scopes->info, unit, &entries[function].die, &scope));
	TRY(keep(scopes, scope, &entries[function].kept));
	for (uint32_t i = function + 1; i < entries[function].end; i++)
		if (entries[i].function == function) // and not one that is only nested in it
			TRY(keep_call(scopes, unit, &entries[i], entries[entries[i].caller].kept));
	return NULL;
}

// With line tables only, Clang describes just the functions that have inlined calls. So where a
// unit has no entry, nothing was inlined, unless its entries are in a file that was not found.
static struct osd_error *keep_undescribed(struct debug_scopes *scopes, struct debug_unit *unit,
					  uint32_t *scope)
{
	if (dwarf_tag(&unit->entries) != DW_TAG_compile_unit ||
	    dwarf_hasattr(&unit->entries, DW_AT_GNU_dwo_name))
		return NULL;
	if (scopes->nameless == NO_INDEX)
		TRY(keep(scopes, (struct source_scope){ .caller = NO_INDEX }, &scopes->nameless));
	*scope = scopes->nameless;
	return NULL;
}

struct osd_error *debug_stretch_at(struct debug_scopes *scopes, uint64_t address,
				   struct debug_stretch *stretch)
{
	*stretch = (struct debug_stretch){ .end = debug_next_boundary(&scopes->info, address),
					   .scope = NO_INDEX };
	struct debug_unit *unit = debug_unit_at(&scopes->info, address);
	if (!unit)
		return NULL;
	struct scope_index *index;
	TRY(index_of(scopes, unit, address, &index));
	TRY(debug_line_at(&scopes->info, unit, address, &stretch->place, &stretch->end));

	struct scope_entry *entry = scope_index_find(index, address, &stretch->end);
	if (!entry)
		return keep_undescribed(scopes, unit, &stretch->scope);
	if (entry->kept == NO_INDEX)
		TRY(keep_function(scopes, unit, index->entries.items, entry->function));
	stretch->scope = entry->kept;
	return NULL;
}

struct osd_error *debug_function_start(struct debug_scopes *scopes, uint64_t address,
				       struct source_place *place, const char **host)
{
	*host = NULL;
	struct debug_unit *unit = debug_unit_at(&scopes->info, address);
	if (!unit)
		return NULL;
	struct scope_index *index;
	TRY(index_of(scopes, unit, address, &index));
	uint64_t end = UINT64_MAX;
	const struct scope_entry *innermost = scope_index_find(index, address, &end);
	struct source_place declared = { 0 };
	if (innermost) {
		struct scope_entry *function = &index->entries.items[innermost->function];
		*host = function->fortran_host;
		// A declaration that is only inherited is that of the function this was made from.
		if (dwarf_hasattr(&function->die, DW_AT_decl_line))
			TRY(read_place(&scopes->info, unit, &function->die, DW_AT_decl_file,
				       DW_AT_decl_line, &declared));
	}
	if (!declared.line)
		return debug_first_line(&scopes->info, address, place);
	*place = declared;
	return NULL;
}

// The inlined call that stands in the function's own text and leads to an entry.
static struct scope_entry *outermost_call(const struct scope_index *index, struct scope_entry *call)
{
	while (call->caller != call->function)
		call = &index->entries.items[call->caller];
	return call;
}

// The line of a function's opening, which GCC also gives to code that only makes room on the stack.
static struct osd_error *read_opening(struct debug_info *info, Dwarf_Die *function,
				      struct source_place *place)
{
	Dwarf_Addr base, low, high;
	if (dwarf_ranges(function, 0, &base, &low, &high) <= 0)
		return NULL;
	return debug_first_line(info, low, place);
}

struct osd_error *debug_split_part_start(struct debug_scopes *scopes, uint64_t address,
					 uint64_t size, struct source_place *place)
{
	struct debug_info *info = &scopes->info;
	struct debug_unit *unit = debug_unit_at(info, address);
	*place = (struct source_place){ 0 };
	if (!unit)
		return NULL;
	struct scope_index *index;
	TRY(index_of(scopes, unit, address, &index));
	uint64_t end = address + size;
	struct scope_entry *first = scope_index_find(index, address, &end);
	struct source_place opening = { 0 };
	if (first)
		TRY(read_opening(info, &index->entries.items[first->function].die, &opening));
	for (uint64_t at = address; at < address + size && !place->line; at = end) {
		end = address + size;
		struct scope_entry *entry = scope_index_find(index, at, &end);
		if (entry && entry->caller != NO_INDEX)
			TRY(read_place(info, unit, &outermost_call(index, entry)->die,
				       DW_AT_call_file, DW_AT_call_line, place));
		else
			TRY(debug_first_line_in(info, unit, at, end, opening.line, place));
	}
	if (!place->line)
		*place = opening;
	return NULL;
}
