// The waste report for people.
#include <inttypes.h>

#include "report/markdown.h"
#include "report/waste/waste_report.h"

static const char *const titles[WASTE_KINDS] = { "Twins", "Unreached" };

static const struct {
	const char *word; // in a table
	const char *advice;
} remedies[REMEDIES] = {
	[REMEDY_SAFE_FOLDING] = { "icf=safe", "-ffunction-sections, and -Wl,--icf=safe (lld for "
					      "Clang, else gold)" },
	[REMEDY_FOLDING] = { "icf=all", "-ffunction-sections, and -Wl,--icf=all, which makes "
					"addresses equal that are taken" },
	[REMEDY_FOLDING_HANDLERS] = { "gold icf=all", "gold's --icf=all; lld folds nothing that "
						      "has exception tables" },
	[REMEDY_FOLDING_DATA] = { "icf data", "-fdata-sections, and lld's --icf=all "
					      "--ignore-data-address-equality" },
	[REMEDY_BUILD_ONCE] = { "build once", "no flag; instantiate each in one source file" },
	[REMEDY_WASM_OPT] = { "wasm-opt", "Binaryen's wasm-opt --duplicate-function-elimination" },
	[REMEDY_FUNCTION_SECTIONS] = { "gc-sections",
				       "-ffunction-sections, and -Wl,--gc-sections" },
	[REMEDY_DATA_SECTIONS] = { "gc data", "-fdata-sections, and -Wl,--gc-sections" },
};

// A set of twins may go in part with a weaker remedy than it takes for all of it.
static void add_savings(const struct waste_finding *finding, uint64_t *savings)
{
	savings[REMEDY_SAFE_FOLDING] += finding->safe_saving;
	savings[REMEDY_FOLDING] += finding->lld_saving - finding->safe_saving;
	savings[finding->remedy] += finding->saving - finding->lld_saving;
}

static void fill_remedies(const struct waste_list *list, struct grid *grid)
{
	uint64_t savings[REMEDIES] = { 0 };
	FOR_EACH (finding, &list->findings)
		add_savings(finding, savings);
	grid_column(grid, "saving", COLUMN_NUMBER);
	grid_column(grid, "remedy", COLUMN_WORD);
	grid_column(grid, "takes", COLUMN_PROSE);
	for (enum remedy remedy = 0; remedy < REMEDIES; remedy++) {
		if (!savings[remedy])
			continue;
		grid_figure(grid, savings[remedy]);
		grid_text(grid, remedies[remedy].word);
		grid_text(grid, remedies[remedy].advice);
	}
}

static void add_group_name(struct grid *grid, const struct waste *waste, enum waste_kind kind,
			   const struct waste_group *group)
{
	const struct waste_finding *finding = group->largest;
	const struct item *first = waste_item(waste, finding, 0);
	const struct unit *unit = unit_of(waste->build, first->row);
	if (group->finding_count > 1 && kind == WASTE_TWINS)
		grid_printf(grid, "%s, in %zu sets", finding->group, group->finding_count);
	else if (finding->group)
		grid_text(grid, finding->group);
	else if (kind == WASTE_TWINS && !unit->is_gpu)
		grid_printf(grid, "%s = %s%s", first->name, waste_item(waste, finding, 1)->name,
			    finding->row_count > 2 ? " = ..." : "");
	else
		grid_text(grid, first->name);
}

static void fill_groups(const struct waste *waste, enum waste_kind kind, size_t most,
			struct grid *grid)
{
	const struct waste_list *list = &waste->lists[kind];
	struct waste_group rest = { 0 };
	grid_column(grid, "saving", COLUMN_NUMBER);
	grid_column(grid, "rows", COLUMN_NUMBER);
	grid_column(grid, "remedy", COLUMN_WORD);
	grid_column(grid, "name", COLUMN_NAME);
	FOR_EACH (group, &list->groups) {
		if ((size_t)(group - list->groups.items) >= most) {
			rest.saving += group->saving;
			rest.row_count += group->row_count;
			continue;
		}
		grid_figure(grid, group->saving);
		grid_figure(grid, group->row_count);
		grid_text(grid, remedies[group->largest->remedy].word);
		add_group_name(grid, waste, kind, group);
	}
	if (!rest.row_count)
		return;
	grid_figure(grid, rest.saving);
	grid_figure(grid, rest.row_count);
	grid_text(grid, "");
	grid_printf(grid, "[%zu more]", list->groups.count - most);
}

static void add_heading(const struct waste_list *list, enum waste_kind kind, struct text *out)
{
	size_t count = list->findings.count;
	text_printf(out, "%s: ", titles[kind]);
	if (list->why_unknown) {
		text_printf(out, "unknown, since %s\n", list->why_unknown);
	} else if (!count) {
		text_add(out, "none\n");
	} else {
		text_printf(out, "%" PRIu64 " B in %zu %s%s\n", list->saving, count,
			    kind == WASTE_TWINS ? "set" : "row", count == 1 ? "" : "s");
	}
}

// A Markdown table is added to out, which may then be this long. Any other is written after out.
static struct osd_error *put_grid(struct grid *grid, size_t limit, struct text *out,
				  const struct report *report)
{
	text_add(out, "\n");
	if (report->style == STYLE_MARKDOWN) {
		grid_add_markdown(grid, out, limit);
		return NULL;
	}
	TRY(flush_text(out, report->out));
	return grid_write(grid, report);
}

struct osd_error *write_waste_table(const struct waste *waste, size_t most,
				    const struct report *report)
{
	AUTO(text_free) struct text out = { 0 };
	if (report->style == STYLE_MARKDOWN) {
		text_add(&out, "### Waste\n");
		add_warnings(&out, report);
	}
	for (enum waste_kind kind = 0; kind < WASTE_KINDS; kind++) {
		const struct waste_list *list = &waste->lists[kind];
		text_add(&out, kind || out.length ? "\n" : "");
		add_heading(list, kind, &out);
		if (!list->findings.count)
			continue;
		AUTO(grid_free) struct grid summary = { .style = report->style };
		AUTO(grid_free) struct grid groups = { .style = report->style };
		fill_remedies(list, &summary);
		fill_groups(waste, kind, most, &groups);
		size_t limit = (size_t)LONGEST_COMMENT * (kind + 1) / WASTE_KINDS;
		TRY(put_grid(&summary, limit, &out, report));
		TRY(put_grid(&groups, limit, &out, report));
	}
	return flush_text(&out, report->out);
}
