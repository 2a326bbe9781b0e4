#include "report/html/groupings.h"

#include "base/hash.h"
#include "names/scope.h"
#include "report/html/pieces.h"

// A namespace may hold most of a program, so the page divides it by the scope that comes next.
static void add_inner_scope(const char *name, struct text *label)
{
	struct span rest = qualified_name(span_of(name));
	if (!span_eat(&rest, text_string(label)) || !span_eat(&rest, "::"))
		return;
	struct span inner = outermost_scope(rest);
	if (inner.length)
		text_printf(label, "::%.*s", SPAN_ARGS(inner));
}

// The command line lists a share that is in no group as a row. The page has a group for each kind.
static void add_label(const struct pieces *pieces, const struct piece *piece, const char *row_name,
		      struct text *label)
{
	const struct item *group = pair_item(&pieces->grouped.pairs.items[piece->group]);
	const struct share *share = item_share(group);
	if (share) {
		text_printf(label, share->owner_count ? "[shared %s]" : "[%s]",
			    share_words[share->kind]);
		return;
	}
	text_add(label, item_raw_name(group));
	if (pieces->grouped.options.by == BY_NAMESPACE)
		add_inner_scope(row_name, label);
}

// A label is spelt out the first time, and after that given by its number.
static struct osd_error *put_label(struct page_writer *writer, const struct pieces *pieces,
				   const struct piece *piece, struct table *numbers)
{
	writer->label.length = 0;
	const struct diff *diff = &writer->page->diff;
	add_label(pieces, piece,
		  piece->row < diff->pairs.count ? diff->pairs.items[piece->row].name : "",
		  &writer->label);
	const char *label = text_string(&writer->label);
	uint32_t *number = table_insert(numbers, hash_string(0, label));
	TRY_ALLOC(number);
	if (*number == NO_INDEX) {
		*number = (uint32_t)numbers->count - 1;
		page_string(writer, label);
	} else {
		page_figure(writer, *number);
	}
	return NULL;
}

// A map divides a section's unnamed bytes among inputs with its shares included, so even the only
// piece of a row may differ from it.
static bool is_whole_row(const struct diff *diff, const struct piece *piece)
{
	if (piece->row == diff->pairs.count)
		return false;
	struct change bytes = pair_change(&diff->pairs.items[piece->row], METRIC_BYTES);
	return !bytes.is_known ||
	       (bytes.values[OLD] == piece->values[OLD] && bytes.values[NEW] == piece->values[NEW]);
}

static struct osd_error *put_grouping(struct page_writer *writer, enum grouping by)
{
	AUTO(pieces_free) struct pieces pieces = { 0 };
	TRY(find_pieces(writer->page, by, &pieces));
	AUTO(table_free) struct table numbers = { 0 };
	page_begin(writer, "[");
	page_string(writer, grouping_words[by]);
	page_begin(writer, "[");
	for (size_t row = 0, next = 0; row <= writer->page->diff.pairs.count; row++) {
		size_t first = next;
		while (next < pieces.list.count && pieces.list.items[next].row == row)
			next++;
		if (next == first + 1 &&
		    is_whole_row(&writer->page->diff, &pieces.list.items[first])) {
			TRY(put_label(writer, &pieces, &pieces.list.items[first], &numbers));
			continue;
		}
		page_begin(writer, "[");
		for (size_t i = first; i < next; i++) {
			page_begin(writer, "[");
			TRY(put_label(writer, &pieces, &pieces.list.items[i], &numbers));
			page_sides(writer, pieces.list.items[i].values);
			page_end(writer, "]");
		}
		page_end(writer, "]");
	}
	page_end(writer, "]]");
	return NULL;
}

// The first of file, member and namespace that most of the build has.
static enum grouping suitable_grouping(const struct build *build)
{
	size_t functions = 0, with_file = 0;
	for (size_t i = 0; i < build->rows.count; i++) {
		const struct row *row = &build->rows.items[i];
		functions += row->kind == ROW_FUNCTION;
		with_file += row->kind == ROW_FUNCTION && row->source_file;
	}
	return with_file > functions / 2 ? BY_FILE
	       : build->units.count > 1	 ? BY_MEMBER
					 : BY_NAMESPACE;
}

struct osd_error *put_groupings(struct page_writer *writer)
{
	enum grouping first = writer->page->by;
	const struct build *build = writer->page->diff.builds[NEW];
	if (first <= BY_FUNCTION)
		first = suitable_grouping(build);
	page_begin(writer, "\"opensBy\":");
	page_string(writer, grouping_words[writer->page->by == BY_FUNCTION ? BY_FUNCTION : first]);
	page_begin(writer, "\"groupings\":[");
	TRY(put_grouping(writer, first));
	for (enum grouping by = BY_SECTION; by <= BY_NAMESPACE; by++)
		if (by != first &&
		    (by != BY_MEMBER || build->units.count > 1 || build->portions.count))
			TRY(put_grouping(writer, by));
	if (first != BY_LIBRARY && build->portions.count)
		TRY(put_grouping(writer, BY_LIBRARY));
	page_end(writer, "]");
	return NULL;
}
