#include "report/snapshot/snapshot.h"

#include <inttypes.h>

#include "base/sort.h"
#include "model/metric.h"
#include "model/saved_traits.h"
#include "model/snapshot_format.h"
#include "report/row_json.h"
#include "report/snapshot/details.h"

// What is unknown, absent or false is left out.
static void set_text(struct json_stream *stream, json_t *object, const char *key, const char *text)
{
	if (text)
		json_set(stream, object, key, json_text(stream, text));
}

static void set_figure(struct json_stream *stream, json_t *object, const char *key, uint64_t value)
{
	if (value != UNKNOWN)
		json_set(stream, object, key, json_figure(value));
}

static void set_flag(struct json_stream *stream, json_t *object, const char *key, bool value)
{
	if (value)
		json_set(stream, object, key, json_true());
}

// JSON's numbers do not hold 64 bits.
static void set_hexadecimal(struct json_stream *stream, json_t *object, const char *key,
			    uint64_t value)
{
	if (value)
		json_set(stream, object, key, json_sprintf("0x%" PRIx64, value));
}

static void set_origin(struct json_stream *stream, json_t *object, const struct origin *origin)
{
	set_text(stream, object, "Role", origin->role);
	if (origin->unlisted_parents)
		set_figure(stream, object, "UnlistedParents", origin->unlisted_parents);
	if (origin->parent_count) {
		json_t *parents = json_array();
		for (size_t i = 0; i < origin->parent_count; i++) {
			json_t *parent = json_object();
			set_text(stream, parent, "Symbol", origin->parents[i].symbol);
			set_text(stream, parent, "Name", origin->parents[i].name);
			json_add(stream, parents, parent);
		}
		json_set(stream, object, "Parents", parents);
		set_text(stream, object, "Evidence", evidence_words[origin->evidence]);
	}
	if (origin->place.line)
		json_set(stream, object, "Source", place_json(stream, origin->place));
}

static json_t *gpu_json(struct json_stream *stream, const struct gpu_figures *gpu)
{
	json_t *object = json_object();
	set_flag(stream, object, "Kernel", gpu->is_kernel);
	set_flag(stream, object, "FromLinker", gpu->is_from_linker);
	set_figure(stream, object, "Registers", gpu->registers);
	set_figure(stream, object, "SharedBytes", gpu->shared_bytes);
	set_flag(stream, object, "StackHasCallees", gpu->stack_has_callees);
	set_flag(stream, object, "OmitsRecursion", gpu->omits_recursion);
	set_figure(stream, object, "OwnFrame", gpu->own_frame);
	set_figure(stream, object, "Spills", gpu->spills);
	set_text(stream, object, "SpillUnit", spill_unit_words[gpu->spill_unit]);
	set_flag(stream, object, "SpillsOnlyToShared", gpu->spills_only_to_shared);
	set_figure(stream, object, "SpillStores", gpu->spill_stores);
	set_figure(stream, object, "SpillLoads", gpu->spill_loads);
	json_set(stream, object, "SpillSites", spill_sites_json(stream, gpu));
	return object;
}

static json_t *portions_json(struct json_stream *stream, struct portions portions)
{
	json_t *array = json_array();
	FOR_EACH (portion, &portions) {
		json_t *object = json_object();
		set_text(stream, object, "Library", portion->from.library);
		set_text(stream, object, "Member", portion->from.member);
		set_figure(stream, object, "ByteSize", portion->bytes);
		json_add(stream, array, object);
	}
	return array;
}

static json_t *content_json(struct json_stream *stream, const struct content *content)
{
	AUTO(text_free) struct text uses = { 0 };
	for (size_t i = 0; i < content->use_count; i++)
		text_printf(&uses, "%s%" PRIx64, i ? " " : "", content->uses[i]);
	json_t *object = json_object();
	json_set(stream, object, "Hash", json_sprintf("0x%" PRIx64, content->hash));
	json_set(stream, object, "Uses", uses.failed ? NULL : json_string(text_string(&uses)));
	set_flag(stream, object, "HasHandlers", content->has_handlers);
	return object;
}

static json_t *saved_row(struct json_stream *stream, const struct row *row,
			 struct portions portions, const struct origin *origin,
			 const struct traits *traits)
{
	json_t *object = json_object();
	set_text(stream, object, "Symbol", row->symbol);
	set_text(stream, object, "Kind", kind_words[row->kind]);
	set_figure(stream, object, "ByteSize", row->bytes);
	set_figure(stream, object, "InstCount", row->instructions);
	set_figure(stream, object, "StackSize", row->stack);
	set_flag(stream, object, "DynamicStack", row->dynamic_stack);
	set_flag(stream, object, "SwitchesStack", row->switches_stack);
	set_text(stream, object, "Section", row->section);
	set_text(stream, object, "Class",
		 row->size_class == SIZE_TEXT ? NULL : metric_words[row->size_class]);
	set_text(stream, object, "File", row->file);
	set_text(stream, object, "SourceFile", row->source_file);
	set_flag(stream, object, "FileIsPartial", row->file_is_partial);
	if (portions.count)
		json_set(stream, object, "From", portions_json(stream, portions));
	if (row->aliases)
		json_set(stream, object, "Aliases", aliases_json(stream, row->aliases));
	if (row_defining_name(row) != row->symbol)
		set_text(stream, object, "DefinedAs", row_defining_name(row));
	set_hexadecimal(stream, object, "Fingerprint", row->fingerprint);
	if (traits->content) {
		char text[LONGEST_SAVED_TRAITS + 1];
		format_traits(traits, text);
		set_text(stream, object, "Traits", text);
	}
	if (row->content)
		json_set(stream, object, "Content", content_json(stream, row->content));
	if (origin)
		set_origin(stream, object, origin);
	if (origin && row->kind == ROW_DATA)
		set_text(stream, object, "NameOf", origin->source_name);
	if (row->gpu)
		json_set(stream, object, "Gpu", gpu_json(stream, row->gpu));
	return object;
}

static json_t *saved_section(struct json_stream *stream, const struct section *section)
{
	json_t *object = json_object();
	set_text(stream, object, "Name", section->name);
	set_figure(stream, object, "Size", section->size);
	set_text(stream, object, "Class",
		 section->size_class == SIZE_UNALLOCATED ? NULL
							 : metric_words[section->size_class]);
	if (section->size_class == SIZE_TEXT && section->text_kind != TEXT_UNSTATED)
		set_text(stream, object, "Holds", text_kind_words[section->text_kind]);
	set_hexadecimal(stream, object, "Address", section->address);
	if (section->load_address != section->address)
		json_set(stream, object, "LoadAddress",
			 json_sprintf("0x%" PRIx64, section->load_address));
	set_flag(stream, object, "TakesNoRoom", section->takes_no_room);
	return object;
}

static void put_unit_head(struct json_stream *stream, const struct unit *unit, size_t row_count)
{
	json_t *about = json_object();
	set_text(stream, about, "Path", unit->path);
	set_text(stream, about, "Member", unit->member);
	set_text(stream, about, "Processor", unit->processor);
	set_text(stream, about, "Input", snapshot_input_word(unit->input));
	set_flag(stream, about, "Relocatable", unit->is_relocatable);
	set_flag(stream, about, "TellsCalls", unit->tells_calls && unit->has_shares);
	set_flag(stream, about, "Gpu", unit->is_gpu);
	set_flag(stream, about, "Slice", unit->is_slice);
	set_figure(stream, about, "Text", unit->sizes[SIZE_TEXT]);
	set_figure(stream, about, "Data", unit->sizes[SIZE_DATA]);
	set_figure(stream, about, "Bss", unit->sizes[SIZE_BSS]);
	set_figure(stream, about, "Common", unit->common ? unit->common : UNKNOWN);
	set_figure(stream, about, "RowCount", row_count);
	json_put(stream, "Unit", about);
	json_open(stream, "Sections", '[');
	for (size_t i = 0; i < unit->section_count; i++)
		json_put(stream, NULL, saved_section(stream, &unit->sections[i]));
	json_close(stream, ']');
}

// Rows of one symbol keep their order, which decides how they are paired and numbered.
static int compare_rows(const void *first, const void *second)
{
	const struct row *a = *(const struct row *const *)first,
			 *b = *(const struct row *const *)second;
	int order = strcmp(row_raw_name(a), row_raw_name(b));
	return order ? order : COMPARE(a, b);
}

static void put_regions(struct json_stream *stream, const struct build *build)
{
	json_open(stream, "Regions", '[');
	for (size_t i = 0; i < build->memory_regions.count; i++) {
		json_t *object = json_object();
		set_text(stream, object, "Name", build->memory_regions.items[i].name);
		set_hexadecimal(stream, object, "Origin", build->memory_regions.items[i].origin);
		set_figure(stream, object, "Capacity", build->memory_regions.items[i].capacity);
		set_figure(stream, object, "Used", build->memory_regions.items[i].used);
		json_put(stream, NULL, object);
	}
	json_close(stream, ']');
}

static void put_gaps(struct json_stream *stream, const struct build *build)
{
	json_t *gaps = json_object();
	for (enum gap gap = 0; gap < BUILD_GAPS; gap++)
		set_text(stream, gaps, snapshot_gap_keys[gap], build->gaps.reasons[gap]);
	json_put(stream, "Gaps", gaps);
	if (!build->passed_over.count)
		return;
	json_open(stream, "PassedOver", '[');
	FOR_EACH (file, &build->passed_over) {
		json_t *object = json_object();
		set_text(stream, object, "Path", file->path);
		set_text(stream, object, "Why", file->why);
		json_put(stream, NULL, object);
	}
	json_close(stream, ']');
}

// A rest row is saved whole, so that a reader may pass over the shares. A plain snapshot has its
// rows in the order of their names; in a full one, other tables refer to them by index.
static struct osd_error *put_unit(struct json_stream *stream, const struct attribution *source,
				  const struct unit *unit, size_t end, bool is_full)
{
	const struct row *first = source->build->rows.items + unit->first_row;
	size_t all = end - unit->first_row, count = 0;
	AUTO_FREE const struct row **rows = new_array(all, sizeof(*rows));
	AUTO_FREE uint64_t *shared_bytes = new_array(all, sizeof(*shared_bytes));
	TRY_ALLOC(rows && shared_bytes);
	FOR_EACH_OF (row, first, all) {
		if (row->share)
			shared_bytes[row->cut_from] += row->bytes;
		else
			rows[count++] = row;
	}
	if (!is_full)
		sort_array(rows, count, sizeof(*rows), compare_rows);
	json_open(stream, NULL, '{');
	put_unit_head(stream, unit, count);
	json_open(stream, "Rows", '[');
	for (size_t i = 0; i < count; i++) {
		AUTO(arena_free) struct arena arena = { 0 };
		uint32_t index = (uint32_t)(rows[i] - source->build->rows.items);
		struct traits traits = { 0 };
		if (rows[i]->symbol)
			TRY(ask_traits(source,
				       &(struct trait_query){ &index, 1, .wants_uses = true,
							      .threads = 1, &traits, &arena }));
		struct row whole = *rows[i];
		whole.content = is_full ? whole.content : NULL;
		whole.bytes += shared_bytes[rows[i] - first];
		json_put(stream, NULL,
			 saved_row(stream, &whole, portions_of(source->build, rows[i]),
				   origin_of(source, rows[i]), &traits));
	}
	json_close(stream, ']');
	if (is_full && unit->has_shares)
		put_shares(stream, first + count, all - count);
	json_close(stream, '}');
	return NULL;
}

static struct osd_error *put_units(struct json_stream *stream, const struct attribution *source,
				   bool is_full)
{
	const struct build *build = source->build;
	json_put(stream, "UnitCount", json_figure(build->units.count));
	json_open(stream, "Units", '[');
	for (size_t i = 0; i < build->units.count; i++) {
		const struct unit *unit = &build->units.items[i];
		size_t end = i + 1 < build->units.count ? unit[1].first_row : build->rows.count;
		TRY(put_unit(stream, source, unit, end, is_full));
	}
	json_close(stream, ']');
	return is_full ? put_details(stream, build) : NULL;
}

struct osd_error *write_snapshot(const struct attribution *source, const char *label, bool is_full,
				 const struct report *report)
{
	const struct build *build = source->build;
	AUTO_FREE name_list imports = { 0 };
	TRY(list_imports(build, &imports));

	struct json_stream stream = { .out = report->out,
				      .layout = LAYOUT_LINES,
				      .is_reversible = true };
	json_open(&stream, NULL, '{');
	json_put(&stream, "Format", json_string(SNAPSHOT_FORMAT));
	json_put(&stream, "Version", json_integer(SNAPSHOT_VERSION));
	json_put(&stream, "Label", json_text(&stream, label));
	json_put(&stream, "Compilers",
		 strings_json(&stream, build->compilers.items, build->compilers.count));
	json_put(&stream, "Stripped", json_boolean(build->gaps.reasons[GAP_SYMBOLS]));
	json_put(&stream, "Warnings",
		 strings_json(&stream, build->warnings.items, build->warnings.count));
	put_gaps(&stream, build);
	put_regions(&stream, build);
	json_open(&stream, "Imports", '[');
	FOR_EACH (symbol, &imports)
		json_put(&stream, NULL, json_text(&stream, *symbol));
	json_close(&stream, ']');
	struct osd_error *error = put_units(&stream, source, is_full);
	json_close(&stream, '}');
	struct osd_error *finishing = json_finish(&stream);
	if (error)
		error_free(finishing);
	return error ? error : finishing;
}
