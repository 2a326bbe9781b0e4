// The public interface: thin handles over the layers below.
#include "objsizediff.h"

#include "attribute/attribute.h"
#include "base/parallel.h"
#include "diff/narrow.h"
#include "read/read.h"

_Static_assert(OSD_TEXT == (int)METRIC_TEXT && OSD_SPILLS == (int)METRIC_SPILLS &&
		       OSD_KIND_REST == (int)ROW_REST && OSD_NEW == (int)NEW,
	       "the public enums mirror the model's");

struct osd_build {
	struct build read, view;
	struct build *rows; // one of the two, named
};

struct osd_diff {
	struct diff diff;
};

enum osd_cause osd_error_cause(const struct osd_error *error)
{
	return error->cause;
}

const char *osd_error_file(const struct osd_error *error)
{
	return error->file;
}

const char *osd_error_detail(const struct osd_error *error)
{
	return error->detail;
}

void osd_error_free(struct osd_error *error)
{
	error_free(error);
}

static struct osd_error *load(const char *path, const struct osd_load_options *options,
			      struct osd_build *build)
{
	unsigned threads = options->threads ? options->threads : available_threads();
	struct read_options reading = { .threads = threads,
					.device = options->device,
					.debug_files = &options->debug_file,
					.debug_file_count = options->debug_file != NULL };
	TRY(read_build(path, &reading, &build->read));
	TRY(attribute_build(&build->read, threads));
	TRY(group_if_needed(&build->read, BY_SYMBOL, threads, &build->view, &build->rows));
	return name_rows(build->rows, NULL, &(struct naming_options){ .threads = threads });
}

struct osd_error *osd_build_load(const char *path, const struct osd_load_options *options,
				 struct osd_build **build)
{
	struct osd_load_options known = { 0 };
	if (options)
		memcpy(&known, options, MIN(options->struct_size, sizeof(known)));
	struct osd_build *loaded = calloc(1, sizeof(*loaded));
	TRY_ALLOC(loaded);
	struct osd_error *error = load(path, &known, loaded);
	if (error)
		osd_build_free(loaded);
	else
		*build = loaded;
	return error;
}

void osd_build_free(struct osd_build *build)
{
	if (!build)
		return;
	build_free(&build->view);
	build_free(&build->read);
	free(build);
}

static bool is_metric(enum osd_metric metric)
{
	return (unsigned)metric < METRIC_COUNT;
}

static bool give(uint64_t figure, uint64_t *value)
{
	if (figure != UNKNOWN)
		*value = figure;
	return figure != UNKNOWN;
}

bool osd_build_metric(const struct osd_build *build, enum osd_metric metric, uint64_t *value)
{
	return is_metric(metric) &&
	       give(build_metric(build->rows, (enum metric)metric, NULL), value);
}

const char *osd_build_warning(const struct osd_build *build, size_t index)
{
	return index < build->read.warnings.count ? build->read.warnings.items[index] : NULL;
}

size_t osd_build_row_count(const struct osd_build *build)
{
	return build->rows->rows.count;
}

const struct osd_row *osd_build_row(const struct osd_build *build, size_t index)
{
	return index < build->rows->rows.count
		       ? (const struct osd_row *)&build->rows->rows.items[index]
		       : NULL;
}

static const struct row *row_of(const struct osd_row *row)
{
	return (const struct row *)row;
}

const char *osd_row_name(const struct osd_row *row)
{
	return row_of(row)->name;
}

const char *osd_row_symbol(const struct osd_row *row)
{
	return row_of(row)->symbol;
}

const char *osd_row_section(const struct osd_row *row)
{
	return row_of(row)->section;
}

enum osd_kind osd_row_kind(const struct osd_row *row)
{
	return (enum osd_kind)row_of(row)->kind;
}

bool osd_row_metric(const struct osd_row *row, enum osd_metric metric, uint64_t *value)
{
	return is_metric(metric) && give(row_metric(row_of(row), (enum metric)metric), value);
}

static struct osd_error *pair_builds(struct osd_build *old_build, struct osd_build *new_build,
				     struct diff *diff)
{
	struct diff_options options = { .by = BY_SYMBOL, .naming.threads = 1 };
	TRY(diff_builds(old_build->rows, new_build->rows, &options, diff));
	diff_drop_unchanged(diff);
	diff_sort_by_change(diff);
	return NULL;
}

struct osd_error *osd_diff_new(struct osd_build *old_build, struct osd_build *new_build,
			       struct osd_diff **diff)
{
	struct osd_diff *made = calloc(1, sizeof(*made));
	TRY_ALLOC(made);
	struct osd_error *error = pair_builds(old_build, new_build, &made->diff);
	if (error)
		osd_diff_free(made);
	else
		*diff = made;
	return error;
}

void osd_diff_free(struct osd_diff *diff)
{
	if (diff)
		diff_free(&diff->diff);
	free(diff);
}

size_t osd_diff_pair_count(const struct osd_diff *diff)
{
	return diff->diff.pairs.count;
}

const struct osd_row *osd_diff_row(const struct osd_diff *diff, size_t pair, enum osd_side side)
{
	if (pair >= diff->diff.pairs.count || (unsigned)side >= SIDES)
		return NULL;
	return (const struct osd_row *)diff->diff.pairs.items[pair].rows[side];
}

static bool give_change(struct change known, int64_t *change)
{
	if (known.is_known)
		*change = change_delta(known);
	return known.is_known;
}

bool osd_diff_change(const struct osd_diff *diff, size_t pair, enum osd_metric metric,
		     int64_t *change)
{
	return pair < diff->diff.pairs.count && is_metric(metric) &&
	       give_change(pair_change(&diff->diff.pairs.items[pair], (enum metric)metric), change);
}

bool osd_diff_total_change(const struct osd_diff *diff, enum osd_metric metric, int64_t *change)
{
	return is_metric(metric) && give_change(diff->diff.totals[metric], change);
}
