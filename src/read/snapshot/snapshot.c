// Reads what report/snapshot/snapshot.c writes.
#include "base/sort.h"
#include "image/row_names.h"
#include "model/metric.h"
#include "model/snapshot_format.h"
#include "read/format.h"
#include "read/snapshot/details.h"
#include "read/snapshot/old_gaps.h"
#include "read/snapshot/rows.h"
#include "read/snapshot/shares.h"

struct loading {
	struct fields fields;
	bool has_version, has_units, has_gaps;
	uint64_t unit_count, row_count; // as the file and the unit at hand state them, or UNKNOWN
	bool has_uncounted_rows;
	bool wants_details, has_details;
	struct saved_details details;
	struct share_reading shares;	 // of the unit at hand; its fields are set if it has any
	VECTOR(struct section) sections; // of the unit at hand
};

static void loading_free(struct loading *loading)
{
	fields_free(&loading->fields);
	saved_details_free(&loading->details);
	free(loading->sections.items);
}

static struct osd_error *read_section(struct json_walk *walk, const char *key, void *context)
{
	(void)key;
	struct loading *loading = context;
	AUTO(value_tree_free) struct value_tree tree = { 0 };
	TRY(walk_value(walk, &tree));
	const struct value *object = tree.values.items;
	uint64_t address = get_hexadecimal(&loading->fields, object, "Address", 0);
	struct section section = {
		.name = get_shared_text(&loading->fields, object, "Name"),
		.size = get_figure(&loading->fields, object, "Size", 0),
		.text_kind = (uint8_t)get_word(&loading->fields, object, "Holds", text_kind_words,
					       TEXT_KINDS, TEXT_UNSTATED),
		.address = address,
		.load_address = get_hexadecimal(&loading->fields, object, "LoadAddress", address),
		.size_class = (uint8_t)get_word(&loading->fields, object, "Class", metric_words,
						SIZE_CLASSES, SIZE_UNALLOCATED),
		.takes_no_room = get_flag(object, "TakesNoRoom"),
	};
	require_field(&loading->fields, "Name", section.name);
	TRY_ALLOC(VECTOR_PUSH(&loading->sections, section));
	return check_record(walk, &loading->fields);
}

// Machine code if the key is absent, or has a word from a later release.
static enum input_kind get_input_kind(struct loading *loading, const struct value *object)
{
	static const enum input_kind kinds[] = { INPUT_REMARKS, INPUT_GPU_LOG, INPUT_PTX };
	struct span word = value_text(get_member(&loading->fields, object, "Input", JSON_STRING));
	for (size_t i = 0; word.start && i < COUNT_OF(kinds); i++)
		if (span_is(word, snapshot_input_word(kinds[i])))
			return kinds[i];
	return INPUT_MACHINE_CODE;
}

static struct unit get_unit(struct loading *loading, const struct value *object)
{
	return (struct unit){
		.path = get_text(&loading->fields, object, "Path"),
		.member = get_text(&loading->fields, object, "Member"),
		.processor = get_shared_text(&loading->fields, object, "Processor"),
		.sizes = { get_figure(&loading->fields, object, "Text", UNKNOWN),
			   get_figure(&loading->fields, object, "Data", UNKNOWN),
			   get_figure(&loading->fields, object, "Bss", UNKNOWN) },
		.common = get_figure(&loading->fields, object, "Common", 0),
		.input = get_input_kind(loading, object),
		.is_relocatable = get_flag(object, "Relocatable"),
		.tells_calls = loading->wants_details && get_flag(object, "TellsCalls"),
		.is_gpu = get_flag(object, "Gpu"),
		.is_slice = get_flag(object, "Slice"),
	};
}

static struct osd_error *read_shares(struct json_walk *walk, struct loading *loading)
{
	struct share_reading *shares = &loading->shares;
	if (shares->fields)
		return walk_failure(walk, "a second list of ", "Shares");
	shares->fields = &loading->fields;
	shares->row_count = loading->fields.draft->rows.count - shares->first_row;
	return walk_array(walk, read_saved_share, shares);
}

// Passes over a value that may be too long to be parsed at once.
static struct osd_error *skip_value(struct json_walk *walk, const char *key, void *context)
{
	if (key && span_starts_with(span_trim(walk->rest), "["))
		return walk_array(walk, skip_value, context);
	AUTO(value_tree_free) struct value_tree tree = { 0 };
	return walk_value(walk, &tree);
}

static struct osd_error *read_unit_member(struct json_walk *walk, const char *key, void *context)
{
	struct loading *loading = context;
	struct draft *draft = loading->fields.draft;
	if (strcmp(key, "Shares") == 0)
		return loading->wants_details ? read_shares(walk, loading)
					      : skip_value(walk, key, NULL);
	if (strcmp(key, "Rows") == 0 && loading->shares.fields)
		return walk_failure(walk, "rows after the ", "Shares");
	if (strcmp(key, "Rows") == 0)
		return walk_array(walk, read_saved_row, &loading->fields);
	if (strcmp(key, "Sections") == 0)
		return walk_array(walk, read_section, loading);
	AUTO(value_tree_free) struct value_tree tree = { 0 };
	TRY(walk_value(walk, &tree));
	const struct value *object = tree.values.items;
	if (strcmp(key, "Unit") == 0) {
		draft->units.items[draft->units.count - 1] = get_unit(loading, object);
		loading->row_count = get_figure(&loading->fields, object, "RowCount", UNKNOWN);
	}
	return check_record(walk, &loading->fields);
}

// For a unit that does not state its input, as none from release 0.1.0 does. Only machine code has
// sizes. Of the GPU inputs without them, a log gives figures for its functions and PTX gives none.
static enum input_kind infer_input_kind(const struct draft *draft, size_t first_row,
					const struct unit *unit)
{
	if (unit->sizes[SIZE_TEXT] != UNKNOWN)
		return INPUT_MACHINE_CODE;
	if (!unit->is_gpu)
		return INPUT_REMARKS;
	for (size_t i = first_row; i < draft->rows.count; i++) {
		const struct row *row = &draft->rows.items[i];
		if (row->gpu && (row->stack != UNKNOWN || row->gpu->registers != UNKNOWN ||
				 row->gpu->spills != UNKNOWN))
			return INPUT_GPU_LOG;
	}
	return INPUT_PTX;
}

// A line that a merge lost or doubled must not become a saving or a growth.
static bool rows_add_up(const struct draft *draft, size_t first_row, const struct unit *unit)
{
	uint64_t sums[SIZE_CLASSES] = { 0 };
	bool has_sizes = unit->sizes[SIZE_TEXT] != UNKNOWN;
	for (size_t i = first_row; i < draft->rows.count; i++) {
		const struct row *row = &draft->rows.items[i];
		if (has_sizes != (row->bytes != UNKNOWN))
			return false;
		sums[row->size_class] = add_figures(sums[row->size_class], row->bytes);
	}
	for (size_t column = 0; column < SIZE_CLASSES; column++)
		if (unit->sizes[column] != (has_sizes ? sums[column] : UNKNOWN))
			return false;
	return true;
}

static struct osd_error *keep_sections(struct loading *loading, struct unit *unit)
{
	size_t count = loading->sections.count;
	struct section *sections =
		arena_array(&loading->fields.draft->arena, count, sizeof(*sections));
	TRY_ALLOC(sections);
	for (size_t i = 0; i < count; i++)
		sections[i] = loading->sections.items[i];
	unit->sections = sections;
	unit->section_count = count;
	return NULL;
}

static struct osd_error *keep_traits(struct fields *fields, struct unit *unit)
{
	size_t count = fields->traits.count;
	if (!count)
		return NULL;
	struct traits *traits = arena_array(&fields->draft->arena, count, sizeof(*traits));
	TRY_ALLOC(traits);
	unit->traits = memcpy(traits, fields->traits.items, count * sizeof(*traits));
	fields->traits.count = 0;
	return NULL;
}

static struct osd_error *read_unit(struct json_walk *walk, const char *key, void *context)
{
	(void)key;
	struct loading *loading = context;
	struct draft *draft = loading->fields.draft;
	size_t first_row = draft->rows.count;
	struct unit *unit = draft_add_unit(draft);
	TRY_ALLOC(unit);
	loading->sections.count = 0;
	loading->row_count = UNKNOWN;
	loading->shares = (struct share_reading){ .first_row = first_row };
	TRY(walk_object(walk, read_unit_member, loading));
	unit->has_shares = loading->shares.fields != NULL;
	size_t row_count =
		unit->has_shares ? loading->shares.row_count : draft->rows.count - first_row;
	TRY(keep_sections(loading, unit));
	TRY(keep_traits(&loading->fields, unit));
	if (!rows_add_up(draft, first_row, unit))
		return walk_failure(walk, "the rows do not add up to the sizes; make it anew", "");
	if (loading->row_count == UNKNOWN)
		loading->has_uncounted_rows = true;
	else if (loading->row_count != row_count)
		return walk_failure(walk, "a row is lost or doubled; make it anew", "");
	// The other kinds have no sizes, so a unit with sizes is machine code whatever it says.
	if (unit->input == INPUT_MACHINE_CODE || unit->sizes[SIZE_TEXT] != UNKNOWN)
		unit->input = infer_input_kind(draft, first_row, unit);
	return NULL;
}

// Reads the file's lists other than its units; a key that is not known is ignored.
static struct osd_error *read_list(struct loading *loading, const char *key,
				   const struct value *array)
{
	struct draft *draft = loading->fields.draft;
	FOR_EACH_ELEMENT (item, array) {
		const char *text = restore_text(&loading->fields, item);
		if (text && strcmp(key, "Compilers") == 0) {
			TRY(draft_add_compiler(draft, text, strlen(text)));
		} else if (text && strcmp(key, "Warnings") == 0) {
			TRY(draft_warn(draft, "%s", text));
		} else if (text && strcmp(key, "Imports") == 0) {
			TRY_ALLOC(VECTOR_PUSH(&draft->undefined, text));
		} else if (strcmp(key, "PassedOver") == 0) {
			struct passed_over file = { get_text(&loading->fields, item, "Path"),
						    get_shared_text(&loading->fields, item,
								    "Why") };
			require_field(&loading->fields, "PassedOver", file.path && file.why);
			TRY_ALLOC(VECTOR_PUSH(&draft->passed_over, file));
		} else if (strcmp(key, "Regions") == 0) {
			struct memory_region region = {
				get_text(&loading->fields, item, "Name"),
				get_hexadecimal(&loading->fields, item, "Origin", 0),
				get_figure(&loading->fields, item, "Capacity", 0),
				get_figure(&loading->fields, item, "Used", UNKNOWN)
			};
			require_field(&loading->fields, "Regions", region.name);
			TRY_ALLOC(VECTOR_PUSH(&draft->memory_regions, region));
		}
	}
	return NULL;
}

static void read_gaps(struct loading *loading, const struct value *object)
{
	loading->has_gaps = true;
	require_field(&loading->fields, "Gaps", value_is(object, JSON_OBJECT));
	for (enum gap gap = 0; gap < BUILD_GAPS; gap++) {
		const char *reason = get_text(&loading->fields, object, snapshot_gap_keys[gap]);
		if (reason)
			loading->fields.draft->gaps.reasons[gap] = reason;
	}
}

static struct osd_error *read_top_member(struct json_walk *walk, const char *key, void *context)
{
	struct loading *loading = context;
	if (strcmp(key, "Units") == 0) {
		loading->has_units = true;
		return walk_array(walk, read_unit, loading);
	}
	if (strcmp(key, "Details") == 0) {
		loading->has_details = true;
		return walk_object(walk, loading->wants_details ? read_details_member : skip_value,
				   &loading->details);
	}
	AUTO(value_tree_free) struct value_tree tree = { 0 };
	TRY(walk_value(walk, &tree));
	const struct value *value = tree.values.items;
	if (strcmp(key, "Version") == 0) {
		if (value_integer(value) > SNAPSHOT_VERSION)
			return failure(OSD_UNSUPPORTED, walk->input->name,
				       "snapshot format version %" JSON_INTEGER_FORMAT
				       " is newer than this objsizediff reads (%d); upgrade, or "
				       "make the snapshot anew",
				       value_integer(value), SNAPSHOT_VERSION);
		loading->has_version = value_integer(value) > 0;
	} else if (strcmp(key, "Label") == 0) {
		loading->fields.draft->label = restore_text(&loading->fields, value);
	} else if (strcmp(key, "Gaps") == 0) {
		read_gaps(loading, value);
	} else if (strcmp(key, "UnitCount") == 0) {
		loading->unit_count = (uint64_t)value_integer(value);
	} else if (strcmp(key, "Stripped") == 0) {
		if (value_is(value, JSON_TRUE) && !loading->fields.draft->gaps.reasons[GAP_SYMBOLS])
			loading->fields.draft->gaps.reasons[GAP_SYMBOLS] =
				"made from a stripped file";
	} else {
		TRY(read_list(loading, key, value));
	}
	return check_record(walk, &loading->fields);
}

static bool is_snapshot(const struct input *input)
{
	const size_t head_size = 4096;
	struct span head = json_walk_over(input).rest;
	head.length = MIN(head.length, head_size);
	return span_starts_with(span_trim(head), "{") && span_find(head, "\"" SNAPSHOT_FORMAT "\"");
}

// A snapshot that counts its units also counts their rows and states its gaps.
static struct osd_error *check_counts(struct json_walk *walk, struct loading *loading)
{
	if (loading->unit_count == UNKNOWN)
		return NULL;
	if (loading->unit_count != loading->fields.draft->units.count)
		return walk_failure(walk, "a unit is lost or doubled; make it anew", "");
	require_field(&loading->fields, "RowCount", !loading->has_uncounted_rows);
	require_field(&loading->fields, "Gaps", loading->has_gaps);
	return check_record(walk, &loading->fields);
}

static struct osd_error *finish_details(struct json_walk *walk, struct loading *loading)
{
	if (!loading->has_details)
		return draft_add_gap(loading->fields.draft, GAP_DETAILS,
				     "is a plain snapshot, with no owners, references or lines; "
				     "give the binary, or make it with snapshot --full");
	TRY(restore_details(&loading->details));
	return check_record(walk, &loading->fields);
}

static bool all_or_no_rows_have_portions(const struct draft *draft)
{
	struct build so_far = draft_so_far(draft);
	for (size_t i = 0; i < so_far.rows.count && so_far.portions.count; i++)
		if (so_far.rows.items[i].bytes && !so_far.rows.items[i].share &&
		    !portions_of(&so_far, &so_far.rows.items[i]).count)
			return false;
	return true;
}

static int compare_paths(const void *a, const void *b)
{
	return strcmp(((const struct passed_over *)a)->path, ((const struct passed_over *)b)->path);
}

static struct osd_error *read_snapshot(const struct input *input,
				       const struct read_options *options, struct draft *draft)
{
	AUTO(loading_free)
	struct loading loading = { .fields.draft = draft, .unit_count = UNKNOWN };
	struct detail_request needed = options->details;
	needed.ranges &= !needed.ranges_are_optional;
	loading.wants_details = asks_for_details(&needed);
	loading.fields.wants_traits = options->traits != TRAITS_NONE;
	loading.details.fields = &loading.fields;
	struct json_walk walk = json_walk_over(input);
	TRY(walk_object(&walk, read_top_member, &loading));
	require_field(&loading.fields, "Version", loading.has_version);
	require_field(&loading.fields, "Units", loading.has_units);
	require_field(&loading.fields, "From", all_or_no_rows_have_portions(draft));
	TRY(check_record(&walk, &loading.fields));
	TRY(check_counts(&walk, &loading));
	TRY(walk_end(&walk));
	if (loading.wants_details)
		TRY(finish_details(&walk, &loading));
	draft->is_from_snapshot = true;
	if (!loading.has_gaps)
		infer_gaps(draft);
	sort_array(draft->passed_over.items, draft->passed_over.count, sizeof(struct passed_over),
		   compare_paths);
	return parse_row_names(draft, 0, options->threads);
}

const struct format snapshot_format = {
	.family = FAMILY_ALONE,
	.recognises = is_snapshot,
	.read = read_snapshot,
};
