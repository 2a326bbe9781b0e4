#include "report/html/page_data.h"

#include "report/escape.h"
#include "report/html/families.h"
#include "report/html/groupings.h"
#include "report/html/packing.h"
#include "report/html/reasons.h"

static void put_builds(struct page_writer *writer)
{
	page_begin(writer, "\"builds\":[");
	for (enum side side = first_side_of(writer->page); side < SIDES; side++) {
		const struct build *build = writer->page->diff.builds[side];
		page_begin(writer, "{\"path\":");
		page_string(writer, build->path);
		page_begin(writer, "\"regions\":[");
		for (size_t i = 0; i < build->memory_regions.count; i++) {
			page_begin(writer, "[");
			page_string(writer, build->memory_regions.items[i].name);
			page_figure(writer, build->memory_regions.items[i].used);
			page_figure(writer, build->memory_regions.items[i].capacity);
			page_end(writer, "]");
		}
		page_end(writer, "]}");
	}
	page_end(writer, "]");
}

static void put_warning_texts(struct page_writer *writer, const struct warnings *warnings)
{
	page_begin(writer, "\"warnings\":[");
	FOR_EACH (warning, &warnings->list)
		page_string(writer, warning->text);
	page_end(writer, "]");
	writer->text.failed |= warnings->failed;
}

static void put_totals(struct page_writer *writer)
{
	page_begin(writer, "\"totals\":[");
	for (enum metric metric = 0; metric <= METRIC_STACK; metric++) {
		const struct change *total = &writer->page->diff.totals[metric];
		if (!total->is_known || !is_listed_total(metric))
			continue;
		page_begin(writer, "[");
		page_string(writer, metric_words[metric]);
		page_sides(writer, total->values);
		page_end(writer, "]");
	}
	page_end(writer, "]");
}

// How much two texts start with in common. It stops before anything but ASCII, so that a script,
// which counts in UTF-16, comes to the same place.
static size_t common_start(const char *first, const char *second)
{
	size_t length = 0;
	while (first[length] && first[length] == second[length] && (uint8_t)first[length] < 0x80)
		length++;
	return length;
}

// Most of a C++ name is that of the row before. Leaving that out makes the text a fifth as long.
static struct osd_error *put_names(struct page_writer *writer)
{
	AUTO_FREE VECTOR(int64_t) starts = { 0 };
	AUTO(text_free) struct text even = { 0 }, odd = { 0 };
	page_begin(writer, "\"nameEnds\":[");
	FOR_EACH (pair, &writer->page->diff.pairs) {
		struct text *name = starts.count % 2 ? &odd : &even;
		struct text *previous = starts.count % 2 ? &even : &odd;
		name->length = 0;
		add_printable(name, pair->name);
		size_t common = common_start(text_string(name), text_string(previous));
		page_printable(writer, text_string(name) + common);
		bool is_ascii = common_start(text_string(previous), text_string(previous)) ==
				previous->length;
		size_t dropped = previous->length - common;
		TRY_ALLOC(VECTOR_PUSH(&starts, is_ascii && dropped < common ? -1 - (int64_t)dropped
									    : (int64_t)common));
	}
	page_end(writer, "]");
	page_begin(writer, "\"nameStarts\":[");
	FOR_EACH (start, &starts)
		page_change(writer, *start);
	page_end(writer, "]");
	TRY_ALLOC(!even.failed && !odd.failed);
	return NULL;
}

static const char *kind_letter(const struct item *item)
{
	if (item_has_metric(item, METRIC_INSTRUCTIONS))
		return item->row ? "f" : "m";
	return item_symbol(item) ? "d" : "u";
}

static void put_fates(struct page_writer *writer)
{
	const struct diff *diff = &writer->page->diff;
	page_begin(writer, "\"oldNames\":[");
	FOR_EACH (pair, &diff->pairs) {
		if (pair->is_renamed) {
			page_change(writer, pair - diff->pairs.items);
			page_string(writer, pair->items[OLD]->name);
		}
	}
	page_end(writer, "]");
	page_begin(writer, "\"presence\":\"");
	FOR_EACH_OF (pair, diff->pairs.items, diff->builds[OLD]->path ? diff->pairs.count : 0)
		text_add(&writer->text, !pair->items[OLD] ? "+" : !pair->items[NEW] ? "-" : "=");
	page_end(writer, "\"");
	page_begin(writer, "\"kinds\":\"");
	FOR_EACH (pair, &diff->pairs)
		text_add(&writer->text, kind_letter(pair_item(pair)));
	page_end(writer, "\"");
}

// Most rows did not change, so the old side is given as its difference from the new one.
static void put_metric(struct page_writer *writer, enum metric metric)
{
	page_begin(writer, "[");
	page_string(writer, metric_words[metric]);
	for (int side = NEW; side >= (int)first_side_of(writer->page); side--) {
		page_begin(writer, "[");
		FOR_EACH (pair, &writer->page->diff.pairs) {
			struct change change = pair_change(pair, metric);
			if (side == OLD)
				page_change(writer, change_delta(change));
			else
				page_figure(writer, change.is_known ? change.values[NEW] : UNKNOWN);
		}
		page_end(writer, "]");
	}
	page_end(writer, "]");
}

static struct osd_error *add_packed_rows(const struct page *page, struct text *out)
{
	AUTO(page_writer_free) struct page_writer writer = { .page = page };
	page_begin(&writer, "{");
	TRY(put_names(&writer));
	put_fates(&writer);
	page_begin(&writer, "\"figures\":[");
	for (enum metric metric = METRIC_BYTES; metric <= METRIC_STACK; metric++)
		if (metric != METRIC_BYTES || page->diff.totals[metric].is_known)
			put_metric(&writer, metric);
	page_end(&writer, "]");
	TRY(put_groupings(&writer));
	TRY(put_owners(&writer));
	TRY(put_reasons(&writer));
	page_end(&writer, "}");
	TRY(page_writer_check(&writer));
	return add_packed(text_span(&writer.text), out);
}

struct osd_error *write_page_data(const struct page *page, const struct report *report)
{
	AUTO(page_writer_free) struct page_writer writer = { page, .is_in_markup = true };
	page_begin(&writer, "{");
	put_builds(&writer);
	put_warning_texts(&writer, warnings_of(report));
	put_totals(&writer);
	page_begin(&writer, "\"packed\":\"");
	TRY(add_packed_rows(page, &writer.text));
	page_end(&writer, "\"}");
	TRY(page_writer_check(&writer));
	return flush_text(&writer.text, report->out);
}
