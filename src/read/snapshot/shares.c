#include "read/snapshot/shares.h"

#include "model/metric.h"

// The unit's row with this index, or NULL.
static struct row *row_numbered(const struct share_reading *reading, const struct value *number)
{
	uint64_t index = (uint64_t)value_integer(number);
	if (!value_is(number, JSON_INTEGER) || index >= reading->row_count)
		return NULL;
	return &reading->fields->draft->rows.items[reading->first_row + index];
}

static void get_owners(const struct share_reading *reading, const struct value *object,
		       struct share *share)
{
	const struct value *array = get_member(reading->fields, object, "Owners", JSON_ARRAY);
	uint32_t *owners = fields_allocate(reading->fields, element_count(array), sizeof(*owners));
	share->owners = owners;
	FOR_EACH_ELEMENT (number, array) {
		const struct row *row = row_numbered(reading, number);
		require_field(reading->fields, "Owners", row && row->symbol);
		if (owners)
			*owners++ = (uint32_t)value_integer(number);
	}
	share->owner_count = (uint32_t)element_count(array);
	share->has_more_owners = get_flag(object, "HasMoreOwners");
}

// Its name is made from its text, its section or its owners.
static bool can_be_named(const struct share *share)
{
	if (share->kind == SHARE_STRING || share->text)
		return share->text && (share->kind == SHARE_STRING || share->kind == SHARE_LINKAGE);
	return share->kind == SHARE_PADDING || (share->kind != SHARE_NONE && share->owner_count);
}

static struct osd_error *cut_row(const struct share_reading *reading, const struct share *share,
				 const struct value *cut)
{
	struct row *rest = row_numbered(reading, element_at(cut, 0));
	uint64_t bytes = (uint64_t)value_integer(element_at(cut, 1));
	bool fits =
		rest && rest->kind == ROW_REST && rest->bytes != UNKNOWN && bytes <= rest->bytes;
	require_field(reading->fields, "From", fits);
	if (!fits)
		return NULL;
	rest->bytes -= bytes;
	struct row row = *rest;
	row.share = share;
	row.cut_from = (uint32_t)value_integer(element_at(cut, 0));
	row.bytes = bytes;
	return draft_add_row(reading->fields->draft, row);
}

struct osd_error *read_saved_share(struct json_walk *walk, const char *key, void *context)
{
	(void)key;
	const struct share_reading *reading = context;
	struct fields *fields = reading->fields;
	AUTO(value_tree_free) struct value_tree tree = { 0 };
	TRY(walk_value(walk, &tree));
	const struct value *object = tree.values.items;
	struct share *share = ARENA_NEW(&fields->draft->arena, struct share);
	TRY_ALLOC(share);
	share->kind = get_word(fields, object, "Role", share_words, SHARE_KINDS, SHARE_NONE) & 7;
	share->text = get_text(fields, object, "Text");
	share->character_size =
		(uint8_t)get_figure(fields, object, "CharacterSize", share->kind == SHARE_STRING);
	get_owners(reading, object, share);
	require_field(fields, "Role", can_be_named(share));
	const struct value *cuts = get_member(fields, object, "From", JSON_ARRAY);
	FOR_EACH_ELEMENT (cut, cuts)
		TRY(cut_row(reading, share, cut));
	return check_record(walk, fields);
}
