// objsizediff size FILE...
#include "cli/command.h"
#include "cli/html.h"
#include "cli/listing.h"
#include "cli/load.h"
#include "cli/messages.h"
#include "cli/size_options.h"
#include "diff/narrow.h"
#include "report/size/size_report.h"

// One GPU image from inside a host file, as a build of its own.
struct gpu_image {
	struct build build;
	struct attribution attribution;
};

struct sizing {
	struct loaded loaded;
	struct gpu_image *images;
	size_t image_count;
	VECTOR(const struct attribution *) listed;
	struct diff *listings; // one for each that is listed
};

static void sizing_free(struct sizing *sizing)
{
	for (size_t i = 0; sizing->listings && i < sizing->listed.count; i++)
		diff_free(&sizing->listings[i]);
	free(sizing->listings);
	free(sizing->listed.items);
	FOR_EACH_OF (image, sizing->images, sizing->image_count)
		build_free(&image->build);
	free(sizing->images);
	loaded_free(&sizing->loaded);
}

static struct osd_error *list_images(struct sizing *sizing, const struct attribution *embedded)
{
	for (size_t unit = 0, first_row = 0; unit < embedded->build->units.count; unit++) {
		struct gpu_image *image = &sizing->images[sizing->image_count++];
		TRY(build_of_unit(embedded->build, unit, first_row, &image->build));
		image->attribution = (struct attribution){ .build = &image->build,
							   .origins = embedded->origins + first_row,
							   .keys = embedded->keys + first_row };
		first_row += image->build.rows.count;
		// PTX has no machine code yet, and so no size.
		if (image->build.units.items->input != INPUT_PTX)
			TRY_ALLOC(VECTOR_PUSH(&sizing->listed, &image->attribution));
	}
	return NULL;
}

// Each input, and after it each GPU image that is inside it.
static struct osd_error *list_builds(struct sizing *sizing, size_t input_count)
{
	const struct loaded *loaded = &sizing->loaded;
	size_t image_count = 0;
	for (size_t i = input_count; i < loaded->count; i++)
		image_count += loaded->builds[i].units.count;
	TRY_ALLOC(sizing->images = new_array(image_count, sizeof(*sizing->images)));
	for (size_t i = 0; i < input_count; i++) {
		TRY_ALLOC(VECTOR_PUSH(&sizing->listed, &loaded->attributions[i]));
		if (image_count)
			TRY(list_images(sizing, &loaded->attributions[input_count + i]));
	}
	return NULL;
}

static struct osd_error *make_listings(const struct options *options, struct sizing *sizing)
{
	const word_list *patterns = &options->values[OPTION_ONLY];
	TRY_ALLOC(sizing->listings = new_array(sizing->listed.count, sizeof(struct diff)));
	progress("listing");
	bool lists_any = false;
	for (size_t i = 0; i < sizing->listed.count; i++) {
		struct diff *listing = &sizing->listings[i];
		TRY(pair_listed_rows(options, NULL, sizing->listed.items[i], diffing_for(options),
				     listing));
		TRY(diff_name_pairs(listing));
		TRY(diff_keep_matching(listing, patterns->items, patterns->count));
		TRY(diff_fold_tail(listing, options->rows, false));
		TRY(apply_name_length(options, listing));
		lists_any |= listing->pairs.count > 0;
	}
	progress_end();
	if (!lists_any)
		warn_of_no_match(options, "nothing");
	return NULL;
}

static bool asks_for_rows(const struct options *options)
{
	return options->style == STYLE_JSON || has_option(options, OPTION_BY) ||
	       has_option(options, OPTION_ROWS) || has_option(options, OPTION_ONLY) ||
	       has_option(options, OPTION_OWNERS) || has_option(options, OPTION_NAMES) ||
	       asks_for_table(options);
}

// Remarks and logs have nothing for GNU's tables.
static bool wants_rows(const struct options *options, const struct sizing *sizing)
{
	for (size_t i = 0; i < sizing->listed.count; i++)
		if (build_metric(sizing->listed.items[i]->build, METRIC_BYTES, NULL) == UNKNOWN)
			return true;
	return asks_for_rows(options);
}

static struct osd_error *write_gnu_table(const struct gnu_table *table, const struct sizing *sizing,
					 const struct report *report)
{
	size_t count = sizing->listed.count;
	AUTO_FREE const struct build **builds = new_array(count, sizeof(const struct build *));
	TRY_ALLOC(builds);
	for (size_t i = 0; i < count; i++)
		builds[i] = sizing->listed.items[i]->build;
	if (table->format == GNU_FORMAT_SYSV)
		return write_section_sizes(builds, count, table->radix, report);
	return write_unit_sizes(builds, count, table, report);
}

// Refuses what would otherwise be passed over without a word.
static struct osd_error *check_gnu_table(const struct gnu_table *table, enum style style,
					 bool lists_rows)
{
	if (table->radix != 10 && (lists_rows || style != STYLE_HUMAN))
		return failure(OSD_MALFORMED, "--radix",
			       "only the plain tables of GNU size come in %s",
			       table->radix == 8 ? "octal, which -o means unless a report's name "
						   "and an input follow"
						 : "hexadecimal");
	if (table->format == GNU_FORMAT_GNU && (lists_rows || style == STYLE_HTML))
		return failure(OSD_MALFORMED, "--format", "gnu is a table of files, not of rows");
	return NULL;
}

static struct osd_error *run_html_size(const struct options *options, const struct report *report)
{
	if (options->operands.count > 1)
		return failure(OSD_MALFORMED, "--report-style=html",
			       "shows one build; give one file or directory");
	struct load_options loading = loading_for(options);
	AUTO(open_inputs_free) struct open_inputs inputs = { 0 };
	TRY(prepare_html_report(options, &inputs, &loading));
	AUTO(loaded_free) struct loaded loaded = { 0 };
	TRY(load_operands(options, &loading, &loaded));
	show_warnings(&loaded);
	return run_html_report(options, &loading, &loaded, report);
}

static struct osd_error *run_size(const struct options *options, const struct report *report,
				  enum exit_status *status)
{
	(void)status;
	TRY(check_listing_options(options));
	struct gnu_table table;
	TRY(choose_gnu_table(options, &table));
	TRY(check_gnu_table(&table, options->style, asks_for_rows(options)));
	if (options->style == STYLE_HTML)
		return run_html_size(options, report);
	// Here --device shows the GPU code beside the host's, and not in its place.
	struct load_options loading = loading_for(options);
	loading.adds_embedded_code = loading.reading.device;
	loading.reading.device = false;
	loading.reading.sizes_only = !asks_for_rows(options) && !loading.adds_embedded_code;
	AUTO(sizing_free) struct sizing sizing = { 0 };
	TRY(load_operands(options, &loading, &sizing.loaded));
	TRY(list_builds(&sizing, options->operands.count));
	progress_end();
	show_warnings(&sizing.loaded);

	if (!wants_rows(options, &sizing))
		return write_gnu_table(&table, &sizing, report);
	TRY(check_gnu_table(&table, options->style, true));
	size_t count = sizing.listed.count;
	TRY(make_listings(options, &sizing));
	return options->style == STYLE_JSON ? write_size_json(sizing.listings, count, report)
					    : write_size_rows(sizing.listings, count, report);
}

const struct command size_command = {
	"size",
	"FILE...",
	1,
	SIZE_MAX,
	READING_OPTIONS | REPORT_OPTIONS | ROW_OPTIONS | LISTING_OPTIONS | REGION_OPTIONS |
		BIT(OPTION_FORMAT) | BIT(OPTION_RADIX) | BIT(OPTION_TARGET) | BIT(OPTION_TOTALS) |
		BIT(OPTION_GNU_DEFAULT),
	TABLE_STYLES | BIT(STYLE_TABLE) | BIT(STYLE_HTML),
	.run = run_size,
	.purpose = "how big",
	.example = "--sort=stack -n 10 firmware.elf",
};
