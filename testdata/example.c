// Prints what changed between two builds, through libobjsizediff.
// Build it with: cc example.c $(pkg-config --cflags --libs objsizediff)
#include <inttypes.h>
#include <objsizediff.h>
#include <stdio.h>

static void print_changes(const struct osd_diff *diff)
{
	int64_t change;
	for (size_t pair = 0; pair < osd_diff_pair_count(diff); pair++) {
		const struct osd_row *row = osd_diff_row(diff, pair, OSD_NEW);
		if (!row)
			row = osd_diff_row(diff, pair, OSD_OLD);
		if (osd_diff_change(diff, pair, OSD_BYTES, &change))
			printf("%+" PRId64 " %s\n", change, osd_row_name(row));
	}
	if (osd_diff_total_change(diff, OSD_TEXT_DATA, &change))
		printf("%+" PRId64 " in all\n", change);
}

int main(int argc, char **argv)
{
	if (argc != 3)
		return 2;
	struct osd_build *old_build = NULL, *new_build = NULL;
	struct osd_diff *diff = NULL;
	struct osd_error *error = osd_build_load(argv[1], NULL, &old_build);
	if (!error)
		error = osd_build_load(argv[2], NULL, &new_build);
	if (!error)
		error = osd_diff_new(old_build, new_build, &diff);
	if (error)
		fprintf(stderr, "%s: %s\n", osd_error_file(error) ? osd_error_file(error) : argv[0],
			osd_error_detail(error));
	else
		print_changes(diff);
	int status = error ? 2 : 0;
	osd_error_free(error);
	osd_diff_free(diff);
	osd_build_free(new_build);
	osd_build_free(old_build);
	return status;
}
