#include "view/shown_name.h"

#include "names/demangle.h"
#include "names/openmp.h"
#include "names/parse.h"

// Further parents are only counted.
enum {
	MOST_PARENTS_SHOWN = 3
};

void add_parent_name(const struct parent *parent, struct text *out)
{
	if (parent->name) {
		text_add(out, parent->name);
		return;
	}
	struct parsed_name name = NAME_OF(parent);
	demangle(name.base, out);
}

static void add_source(const struct item *item, const struct parsed_name *name, struct text *out)
{
	const struct row *row = item->row;
	size_t count = item->origin ? item->origin->parent_count : 0;
	for (size_t i = 0; i < MIN(count, MOST_PARENTS_SHOWN); i++) {
		text_add(out, i ? ", " : "");
		add_parent_name(&item->origin->parents[i], out);
	}
	if (count > MOST_PARENTS_SHOWN)
		text_printf(out, " and %zu more",
			    count - MOST_PARENTS_SHOWN + item->origin->unlisted_parents);
	if (count)
		return;
	// A name with tags and no role only looks like a scheme's.
	if (!name->base.length || (name->tag_count && !has_role(item->origin))) {
		text_add(out, row->symbol);
		return;
	}
	if (row->kind == ROW_DATA && item->origin && item->origin->source_name) {
		text_printf(out, "%.*s (%s)", SPAN_ARGS(name->base), item->origin->source_name);
		return;
	}
	// A plain counter is all that tells one "buffer.0" from the next, so it stays.
	if (!demangle(name->base, out))
		text_add_span(out, span_after(name->stem, name->base.length));
	text_add_span(out, name->version);
}

void add_source_name(const struct item *item, struct text *out)
{
	struct parsed_name name = NAME_OF(item->row);
	add_source(item, &name, out);
}

static void add_label(const struct name_tag *tag, struct text *out)
{
	if (tag->scheme->label) {
		text_add(out, tag->scheme->label);
	} else if (tag->scheme->form == FORM_NVCC) {
		text_add(out, tag->detail.length ? "in " : "support");
		demangle(tag->detail, out);
	} else if (tag->scheme->form == FORM_VARIANT) {
		text_add(out, "omp variant");
		add_omp_variant_properties(tag->detail, out);
	} else {
		text_add(out, tag->scheme->form == FORM_SIMD ? "simd " : "");
		text_add_span(out, tag->detail);
	}
}

static void add_construct(const struct origin *origin, const struct name_tag *tag, unsigned ordinal,
			  struct text *out)
{
	// The runtime call may have shown the region to be another construct than its name says.
	struct span construct = span_of(origin->role), model = span_split(&construct, '-');
	if (tag->scheme->kind == SCHEME_REGION && (span_is(model, "omp") || span_is(model, "acc")))
		text_printf(out, "%.*s %.*s", SPAN_ARGS(model), SPAN_ARGS(construct));
	else
		add_label(tag, out);
	if (origin->place.file && origin->place.line)
		text_printf(out, " %s:%u", base_name(origin->place.file), origin->place.line);
	else if (origin->place.line)
		text_printf(out, " line %u", origin->place.line);
	else if (ordinal)
		text_printf(out, " #%u", ordinal);
}

static void add_tags(const struct item *item, const struct parsed_name *name, unsigned ordinal,
		     struct text *out)
{
	const struct name_tag *own = has_role(item->origin) ? main_tag(name) : NULL;
	for (const struct name_tag *tag = own; own && tag < name->tags + name->tag_count; tag++) {
		text_add(out, " [");
		if (tag->scheme->kind >= SCHEME_REGION)
			add_construct(item->origin, tag, ordinal, out);
		else
			add_label(tag, out);
		text_add(out, "]");
	}
}

void add_shown_name(const struct item *item, unsigned ordinal, struct text *out)
{
	const struct row *row = item->row;
	if (!row->symbol) {
		text_printf(out, "[section %s]", row->section);
		return;
	}
	struct parsed_name name = NAME_OF(row);
	add_source(item, &name, out);
	add_tags(item, &name, ordinal, out);
}

// Whether add_source would show the base of its symbol, and nothing else.
static bool is_named_by_base(const struct item *item, const struct parsed_name *name)
{
	if (!item->origin)
		return !name->tag_count && !name->version.length;
	return item->origin->evidence == EVIDENCE_NAME && item->origin->parent_count == 1 &&
	       !item->origin->parents->name && !is_outlined(name);
}

// False if the name cannot be demangled, or memory ran out.
static bool remember(struct name_memory *memory, uint64_t look, struct span base)
{
	if (memory->source.length && memory->look == look)
		return true;
	memory->look = look;
	memory->source.length = 0;
	if (!demangle(base, &memory->source) || memory->source.failed)
		memory->source.length = 0;
	return memory->source.length > 0;
}

void add_next_shown_name(struct name_memory *memory, const struct item *item, unsigned ordinal,
			 struct text *out)
{
	if (item->key->look_tells_text) {
		struct parsed_name name = NAME_OF(item->row);
		if (is_named_by_base(item, &name) && remember(memory, item->key->look, name.base)) {
			text_add_span(out, text_span(&memory->source));
			add_tags(item, &name, ordinal, out);
			return;
		}
	}
	add_shown_name(item, ordinal, out);
}
