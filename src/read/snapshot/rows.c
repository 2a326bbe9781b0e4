#include "read/snapshot/rows.h"

#include "model/metric.h"
#include "model/saved_traits.h"
#include "names/parse.h"

static const struct parsed_name *parsed_symbol(struct fields *fields, const char *symbol)
{
	const struct parsed_name *parsed = parse_name(symbol ? symbol : "", &fields->draft->arena);
	fields->out_of_memory |= !parsed;
	return parsed;
}

static struct origin *get_origin(struct fields *fields, const struct value *object)
{
	const struct value *parents = get_member(fields, object, "Parents", JSON_ARRAY);
	const struct value *source = get_member(fields, object, "Source", JSON_OBJECT);
	const char *role = get_shared_text(fields, object, "Role");
	if (!role && !source)
		return NULL;
	struct origin *origin = fields_allocate(fields, 1, sizeof(*origin));
	struct parent *list = fields_allocate(fields, element_count(parents), sizeof(*list));
	if (!origin || !list)
		return NULL;
	*origin = (struct origin){
		.role = role,
		.parents = list,
		.parent_count = (uint32_t)element_count(parents),
		.unlisted_parents = (uint32_t)get_figure(fields, object, "UnlistedParents", 0),
		.evidence = get_word(fields, object, "Evidence", evidence_words,
				     COUNT_OF(evidence_words), EVIDENCE_NONE),
		.place = get_place(fields, source),
	};
	FOR_EACH_ELEMENT (element, parents) {
		struct parent *parent = list++;
		parent->symbol = get_text(fields, element, "Symbol");
		parent->name = get_text(fields, element, "Name");
		parent->parsed = parsed_symbol(fields, parent->symbol);
		require_field(fields, "Parents", parent->symbol);
	}
	return origin;
}

static struct spill_site get_spill_site(struct fields *fields, const struct value *object)
{
	const struct value *calls = get_member(fields, object, "InlinedAt", JSON_ARRAY);
	struct source_place *chain = fields_allocate(fields, element_count(calls), sizeof(*chain));
	struct spill_site site = { get_place(fields, object),
				   get_figure(fields, object, "Count", 0), chain,
				   chain ? element_count(calls) : 0 };
	FOR_EACH_ELEMENT (call, calls)
		if (chain)
			*chain++ = get_place(fields, call);
	return site;
}

static struct gpu_figures *get_gpu(struct fields *fields, const struct value *object)
{
	if (!object)
		return NULL;
	const struct value *sites = get_member(fields, object, "SpillSites", JSON_ARRAY);
	struct gpu_figures *gpu = fields_allocate(fields, 1, sizeof(*gpu));
	struct spill_site *list = fields_allocate(fields, element_count(sites), sizeof(*list));
	if (!gpu || !list)
		return NULL;
	*gpu = (struct gpu_figures){
		.registers = get_figure(fields, object, "Registers", UNKNOWN),
		.shared_bytes = get_figure(fields, object, "SharedBytes", UNKNOWN),
		.own_frame = get_figure(fields, object, "OwnFrame", UNKNOWN),
		.spills = get_figure(fields, object, "Spills", UNKNOWN),
		.spill_unit = get_word(fields, object, "SpillUnit", spill_unit_words,
				       COUNT_OF(spill_unit_words), SPILL_BYTES),
		.spill_stores = get_figure(fields, object, "SpillStores", UNKNOWN),
		.spill_loads = get_figure(fields, object, "SpillLoads", UNKNOWN),
		.sites = list,
		.site_count = element_count(sites),
		.is_kernel = get_flag(object, "Kernel"),
		.spills_only_to_shared = get_flag(object, "SpillsOnlyToShared"),
		.stack_has_callees = get_flag(object, "StackHasCallees"),
		.omits_recursion = get_flag(object, "OmitsRecursion"),
		.is_from_linker = get_flag(object, "FromLinker"),
	};
	FOR_EACH_ELEMENT (site, sites)
		*list++ = get_spill_site(fields, site);
	return gpu;
}

static const struct alias *get_aliases(struct fields *fields, const struct value *object)
{
	const struct value *array = get_member(fields, object, "Aliases", JSON_ARRAY);
	size_t count = element_count(array);
	if (!count)
		return NULL;
	struct alias *aliases = fields_allocate(fields, count + 1, sizeof(*aliases));
	if (!aliases)
		return NULL;
	struct span defined_as = value_text(member_named(object, "DefinedAs"));
	struct alias *alias = aliases;
	FOR_EACH_ELEMENT (element, array) {
		struct span saved = value_text(element);
		alias->symbol = restore_text(fields, element);
		alias->parsed = parsed_symbol(fields, alias->symbol);
		alias->is_defining = saved.start && defined_as.start &&
				     saved.length == defined_as.length &&
				     memcmp(saved.start, defined_as.start, saved.length) == 0;
		require_field(fields, "Aliases", alias->symbol);
		alias++;
	}
	return aliases;
}

// For the row that is about to be added.
static struct osd_error *add_saved_portions(struct fields *fields, const struct value *object,
					    uint64_t bytes)
{
	struct draft *draft = fields->draft;
	const struct value *array = get_member(fields, object, "From", JSON_ARRAY);
	uint64_t sum = 0;
	FOR_EACH_ELEMENT (item, array) {
		struct portion portion = { draft->rows.count,
					   get_figure(fields, item, "ByteSize", 0),
					   { get_shared_text(fields, item, "Library"),
					     get_shared_text(fields, item, "Member") } };
		require_field(fields, "Library", portion.from.library);
		TRY_ALLOC(VECTOR_PUSH(&draft->portions, portion));
		sum = add_figures(sum, portion.bytes);
	}
	require_field(fields, "From", !array || (sum == bytes && bytes != UNKNOWN));
	return NULL;
}

static struct osd_error *add_saved_traits(struct fields *fields, const struct value *object)
{
	struct span text = value_text(get_member(fields, object, "Traits", JSON_STRING));
	uint32_t uses[MOST_USES];
	struct traits traits = { 0 };
	require_field(fields, "Traits", !text.start || parse_traits(text, uses, &traits));
	uint32_t *kept =
		traits.use_count ? fields_allocate(fields, traits.use_count, sizeof(*kept)) : NULL;
	traits.uses = kept ? memcpy(kept, uses, traits.use_count * sizeof(*kept)) : NULL;
	TRY_ALLOC(VECTOR_PUSH(&fields->traits, traits));
	return NULL;
}

static const struct content *get_content(struct fields *fields, const struct value *object)
{
	if (!object)
		return NULL;
	struct span rest = value_text(get_member(fields, object, "Uses", JSON_STRING));
	require_field(fields, "Uses", rest.start);
	size_t count = rest.length != 0;
	for (size_t i = 0; i < rest.length; i++)
		count += rest.start[i] == ' ';
	struct content *content = fields_allocate(fields, 1, sizeof(*content));
	uint64_t *uses = fields_allocate(fields, count + 1, sizeof(*uses));
	if (!content || !uses)
		return NULL;
	*content = (struct content){ get_hexadecimal(fields, object, "Hash", 0), uses, count,
				     get_flag(object, "HasHandlers") };
	require_field(fields, "Hash", member_named(object, "Hash"));
	for (size_t i = 0; i < count; i++) {
		struct span word = span_split(&rest, ' ');
		require_field(fields, "Uses", span_eat_number(&word, 16, &uses[i]) && !word.length);
	}
	return content;
}

struct osd_error *read_saved_row(struct json_walk *walk, const char *key, void *context)
{
	(void)key;
	struct fields *fields = context;
	AUTO(value_tree_free) struct value_tree tree = { 0 };
	TRY(walk_value(walk, &tree));
	const struct value *object = tree.values.items;
	struct row row = {
		.symbol = get_text(fields, object, "Symbol"),
		.aliases = get_aliases(fields, object),
		.section = get_shared_text(fields, object, "Section"),
		.file = get_shared_text(fields, object, "File"),
		.source_file = get_shared_text(fields, object, "SourceFile"),
		.origin = get_origin(fields, object),
		.gpu = get_gpu(fields, get_member(fields, object, "Gpu", JSON_OBJECT)),
		.content = get_content(fields, get_member(fields, object, "Content", JSON_OBJECT)),
		.bytes = get_figure(fields, object, "ByteSize", UNKNOWN),
		.instructions = get_figure(fields, object, "InstCount", UNKNOWN),
		.stack = get_figure(fields, object, "StackSize", UNKNOWN),
		.fingerprint = get_hexadecimal(fields, object, "Fingerprint", 0),
		.kind = get_word(fields, object, "Kind", kind_words, ROW_KINDS, ROW_KINDS) & 3,
		.size_class =
			get_word(fields, object, "Class", metric_words, SIZE_CLASSES, SIZE_TEXT) &
			3,
		.dynamic_stack = get_flag(object, "DynamicStack"),
		.switches_stack = get_flag(object, "SwitchesStack"),
		.file_is_partial = get_flag(object, "FileIsPartial"),
	};
	require_field(fields, "Kind",
		      row.kind != ROW_KINDS &&
			      (row.kind == ROW_FUNCTION || (!row.origin && !row.gpu)));
	const char *name_of = row.kind == ROW_DATA ? get_text(fields, object, "NameOf") : NULL;
	if (name_of && (row.origin = fields_allocate(fields, 1, sizeof(*row.origin))))
		row.origin->source_name = name_of;
	require_field(fields, "Symbol",
		      row.kind == ROW_REST ? row.section && !row.symbol : row.symbol != NULL);
	TRY(add_saved_portions(fields, object, row.bytes));
	if (fields->wants_traits)
		TRY(add_saved_traits(fields, object));
	TRY(check_record(walk, fields));
	return draft_add_row(fields->draft, row);
}
