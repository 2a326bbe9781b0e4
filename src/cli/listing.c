#include "cli/listing.h"

#include "diff/short_names.h"
#include "gate/memory_regions.h"

struct osd_error *check_listing_options(const struct options *options)
{
	static const enum option_id not_in_pages[] = { OPTION_SORT, OPTION_IN_REGION };
	for (size_t i = 0; i < COUNT_OF(not_in_pages); i++)
		if (options->style == STYLE_HTML && has_option(options, not_in_pages[i]))
			return failure(OSD_MALFORMED, option_name(not_in_pages[i]),
				       "does not apply to an html report");
	return NULL;
}

bool asks_for_table(const struct options *options)
{
	return options->style_word == STYLE_TABLE || has_option(options, OPTION_SORT) ||
	       has_option(options, OPTION_IN_REGION);
}

static struct osd_error *check_memory_region(const struct build *build, const char *name)
{
	const struct memory_region *region = find_memory_region(build, name);
	if (!build->memory_regions.count)
		return failure(OSD_UNSUPPORTED, build->path,
			       "has no memory regions; give them with --map or --region");
	if (!region)
		return failure(OSD_MALFORMED, build->path, "has no memory region '%s'", name);
	if (region->used == UNKNOWN)
		return failure(OSD_UNSUPPORTED, build->path, "what lies in %s is unknown",
			       region->name);
	return NULL;
}

// A build that has memory regions is one linked program, and so has one unit.
static bool is_in_memory_region(const void *name, const struct build *build, const struct row *row)
{
	const struct memory_region *region = find_memory_region(build, name);
	const struct unit *unit = build->units.items;
	FOR_EACH_OF (section, unit->sections, unit->section_count)
		if (region_holds(region, section) &&
		    strcmp(section->name, section_label(build, row)) == 0)
			return true;
	return false;
}

static struct osd_error *pair_rows_in_memory_region(const char *name, const struct attribution *old,
						    const struct attribution *new,
						    struct diff_options diffing, struct diff *diff)
{
	if (old)
		TRY(check_memory_region(old->build, name));
	TRY(check_memory_region(new->build, name));
	AUTO(diff_free) struct diff whole = { 0 };
	TRY(diff_builds(old, new, &diffing, &whole));
	const struct row_filter filter = { is_in_memory_region, name };
	diffing.filter = &filter;
	struct osd_error *error = diff_builds(old, new, &diffing, diff);
	diff->options.filter = NULL; // it ends with this call
	memcpy(diff->totals, whole.totals, sizeof(diff->totals));
	return error;
}

struct osd_error *pair_listed_rows(const struct options *options, const struct attribution *old,
				   const struct attribution *new, struct diff_options diffing,
				   struct diff *diff)
{
	const char *region = option_value(options, OPTION_IN_REGION);
	TRY(region ? pair_rows_in_memory_region(region, old, new, diffing, diff)
		   : diff_builds(old, new, &diffing, diff));
	if (has_option(options, OPTION_SORT) && !diff->totals[options->sort].is_known)
		return failure(OSD_UNSUPPORTED, new->build->path, "has no figures for --sort=%s",
			       metric_words[options->sort]);
	return NULL;
}

// The brackets in other labels, as in "libc.a(printf.o)", hold no lists.
bool lists_source_names(const struct options *options)
{
	return options->by <= BY_FUNCTION || options->by == BY_INLINED;
}

struct osd_error *apply_name_length(const struct options *options, struct diff *diff)
{
	return options->has_short_names && lists_source_names(options) ? diff_shorten_names(diff)
								       : NULL;
}
