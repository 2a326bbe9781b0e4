#include "report/html/families.h"

#include "base/hash.h"
#include "view/shown_name.h"
#include "view/source_functions.h"

struct families {
	struct source_functions functions[SIDES];
	struct table pair_of; // a source function on one side leads to the pair that stands for it
};

static void families_free(struct families *families)
{
	source_functions_free(&families->functions[OLD]);
	source_functions_free(&families->functions[NEW]);
	table_free(&families->pair_of);
}

static bool is_part(const struct item *item)
{
	return has_role(item->origin) && item->origin->parent_count == 1;
}

// *entry is where the index of the function's pair is kept.
static struct osd_error *find_family(struct families *families, const struct pair *pair,
				     enum side side, uint32_t **entry)
{
	uint64_t identity =
		source_function_identity(&families->functions[side], pair->items[side]->row);
	TRY_ALLOC(*entry = table_insert(&families->pair_of, hash_mix(identity, side)));
	return NULL;
}

static struct osd_error *index_families(const struct diff *diff, struct families *families)
{
	for (enum side side = OLD; side < SIDES; side++) {
		TRY(source_functions_index(diff->views[side]->source, &families->functions[side]));
		for (uint32_t i = 0; i < diff->pairs.count; i++) {
			const struct item *item = diff->pairs.items[i].items[side];
			uint32_t *entry;
			if (!item || !item_is(item, ROW_FUNCTION) || is_part(item))
				continue;
			TRY(find_family(families, &diff->pairs.items[i], side, &entry));
			*entry = i;
		}
	}
	return NULL;
}

// The row of a part's function, or the row itself if it is no part or its function has none.
static struct osd_error *find_head(const struct page *page, struct families *families, uint32_t row,
				   uint32_t *head)
{
	const struct pair *pair = &page->diff.pairs.items[row];
	uint32_t *function = NULL;
	if (is_part(pair_item(pair)))
		TRY(find_family(families, pair, pair_side(pair), &function));
	*head = function && *function != NO_INDEX ? *function : row;
	return NULL;
}

// The head that all owners of a share have, or else the share's own row.
static struct osd_error *find_head_of_share(const struct page *page, struct families *families,
					    uint32_t row, uint32_t *head)
{
	const struct pair *pair = &page->diff.pairs.items[row];
	const struct build *build = page->diff.builds[pair_side(pair)];
	const struct row *own = pair_item(pair)->row;
	*head = row;
	if (own->share->has_more_owners || is_import_share(own->share))
		return NULL;
	uint32_t common = row;
	for (size_t i = 0; i < own->share->owner_count; i++) {
		uint32_t owner =
			page->row_of[pair_side(pair)][owner_of(build, own, i) - build->rows.items];
		if (owner >= page->unfolded_count)
			return NULL;
		TRY(find_head(page, families, owner, &owner));
		if (i && owner != common)
			return NULL;
		common = owner;
	}
	*head = common;
	return NULL;
}

static void put_name_of_function(struct page_writer *writer, const struct item *part)
{
	writer->label.length = 0;
	if (writer->page->diff.options.naming.raw)
		text_add(&writer->label, part->origin->parents->symbol);
	else
		add_source_name(part, &writer->label);
	page_string(writer, text_string(&writer->label));
}

struct osd_error *put_owners(struct page_writer *writer)
{
	const struct page *page = writer->page;
	AUTO(families_free) struct families families = { 0 };
	TRY(index_families(&page->diff, &families));
	page_begin(writer, "\"owners\":[");
	for (uint32_t row = 0; row < page->diff.pairs.count; row++) {
		const struct item *item = pair_item(&page->diff.pairs.items[row]);
		uint32_t head = row;
		TRY((item_share(item) ? find_head_of_share : find_head)(page, &families, row,
									&head));
		if (head == row && is_part(item))
			put_name_of_function(writer, item);
		else
			page_change(writer, (int64_t)head - row);
	}
	page_end(writer, "]");
	return NULL;
}
