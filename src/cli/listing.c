#include "cli/listing.h"

#include "diff/short_names.h"
#include "gate/memory_regions.h"
#include "gate/subject.h"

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

static struct osd_error *describe_named_region(const struct build *build, const char *name,
					       struct subject *subject)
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
	subject->selector = SELECT_REGION;
	return describe_memory_region(build, region, subject);
}

// A section may lie in the region in only one of the builds.
struct region_contents {
	const struct build *new_build;
	struct subject sides[SIDES];
};

static void region_contents_free(struct region_contents *contents)
{
	subject_free(&contents->sides[OLD]);
	subject_free(&contents->sides[NEW]);
}

static bool is_in_region(const void *context, const struct build *build, const struct row *row)
{
	const struct region_contents *contents = context;
	return is_in_subject(&contents->sides[build == contents->new_build ? NEW : OLD], build,
			     row);
}

static struct osd_error *pair_rows_in_memory_region(const char *name, const struct attribution *old,
						    const struct attribution *new,
						    struct diff_options diffing, struct diff *diff)
{
	AUTO(region_contents_free) struct region_contents contents = { .new_build = new->build };
	if (old)
		TRY(describe_named_region(old->build, name, &contents.sides[OLD]));
	TRY(describe_named_region(new->build, name, &contents.sides[NEW]));
	// The totals are of the whole build, and those of instructions and stack need all its
	// pairs.
	AUTO(diff_free) struct diff whole = { 0 };
	TRY(diff_builds(old, new, &diffing, &whole));
	const struct row_filter filter = { is_in_region, &contents };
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
