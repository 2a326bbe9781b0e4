#include "attribute/inlining.h"

// A function's mentions, which stand together.
struct extent {
	uint32_t first, end;
	uint32_t regions;
};

static uint64_t pair_key(uint32_t a, uint32_t b)
{
	return (uint64_t)a << 32 | b;
}

struct osd_error *inlining_index(const struct build *build, struct inlining *inlining)
{
	inlining->build = build;
	TRY_ALLOC(inlining->extents = new_array(build->rows.count, sizeof(struct extent)));
	for (uint32_t i = 0; i < build->mentions.count; i++) {
		const struct mention *mention = &build->mentions.items[i];
		if (mention->kind != MENTION_ROW)
			continue;
		struct extent *extent = &inlining->extents[mention->from];
		uint32_t *entry =
			table_insert(&inlining->mentioned, pair_key(mention->from, mention->to));
		TRY_ALLOC(entry);
		extent->first = extent->regions ? extent->first : i;
		extent->end = i + 1;
		extent->regions += *entry == NO_INDEX;
		*entry = i;
	}
	return NULL;
}

void inlining_free(struct inlining *inlining)
{
	table_free(&inlining->mentioned);
	table_free(&inlining->verdicts);
	free(inlining->extents);
}

uint32_t regions_mentioned(const struct inlining *inlining, uint32_t row)
{
	return inlining->extents[row].regions;
}

static bool mentions_all(const struct inlining *inlining, uint32_t inner, uint32_t outer)
{
	for (uint32_t i = inlining->extents[inner].first; i < inlining->extents[inner].end; i++) {
		const struct mention *mention = &inlining->build->mentions.items[i];
		if (mention->kind == MENTION_ROW && mention->from == inner &&
		    table_get(&inlining->mentioned, pair_key(outer, mention->to)) == NO_INDEX)
			return false;
	}
	return true;
}

struct osd_error *looks_inlined_into(struct inlining *inlining, uint32_t inner, uint32_t outer,
				     bool *verdict)
{
	bool is_main = strcmp(inlining->build->rows.items[outer].symbol, "main") == 0;
	*verdict = false;
	if (inner == outer ||
	    (regions_mentioned(inlining, outer) <= regions_mentioned(inlining, inner) && !is_main))
		return NULL;
	uint32_t *known = table_insert(&inlining->verdicts, pair_key(inner, outer));
	TRY_ALLOC(known);
	if (*known == NO_INDEX)
		*known = mentions_all(inlining, inner, outer);
	*verdict = *known;
	return NULL;
}
