#include "cli/html.h"

#include "api/studies.h"
#include "cli/causes.h"
#include "cli/messages.h"
#include "explain/explain.h"
#include "report/html/page.h"

struct osd_error *prepare_html_report(const struct options *options, struct open_inputs *inputs,
				      struct load_options *loading)
{
	if (goes_by_parts(options->by))
		return failure(OSD_MALFORMED, "--by",
			       "an HTML page does not divide functions; choose another style");
	*loading = with_graph(*loading);
	return open_inputs(operands_of(options), inputs, loading);
}

struct reasoning {
	const struct options *options;
	const struct load_options *loading;
	const struct diff *whole;
	const struct attribution *old, *new;
	struct loaded parts;
	const struct build *with_parts[SIDES];
};

static void reasoning_free(struct reasoning *reasoning)
{
	loaded_free(&reasoning->parts);
}

// One reading of the debug information serves both the study and the insides of the page's rows.
static struct osd_error *read_parts(struct reasoning *reasoning, struct study *study,
				    struct page *page)
{
	TRY(choose_opened_rows(page, &study->wishes));
	return load_parts(operands_of(reasoning->options), *reasoning->loading, study,
			  &reasoning->parts, reasoning->with_parts);
}

static struct osd_error *find_page_causes(struct reasoning *reasoning, struct page *page)
{
	AUTO(ledger_free) struct ledger ledger = { .study.lender = reasoning->whole };
	TRY(explain_start(reasoning->old, reasoning->new, reasoning->whole->options, &ledger));
	TRY(read_parts(reasoning, &ledger.study, page));
	TRY(explain_finish(&ledger, reasoning->with_parts));
	page->advice = advice_on(&ledger);
	return choose_causes(reasoning->options, &ledger, &page->arena, &page->causes);
}

static struct osd_error *find_reasons(struct reasoning *reasoning, struct page *page)
{
	if (reasoning->old)
		TRY(find_page_causes(reasoning, page));
	page->survey.study.lender = reasoning->whole;
	TRY(survey_start(reasoning->old, reasoning->new, reasoning->whole->options, &page->survey));
	if (!reasoning->old)
		TRY(read_parts(reasoning, &page->survey.study, page));
	return study_take_parts(&page->survey.study, reasoning->with_parts);
}

struct osd_error *run_html_report(const struct options *options, const struct load_options *loading,
				  const struct loaded *loaded, const struct report *report)
{
	const word_list *patterns = &options->values[OPTION_ONLY];
	progress("matching");
	AUTO(diff_free) struct diff whole = { 0 };
	struct diff_options diffing = diffing_for(options);
	diffing.by = BY_SYMBOL;
	AUTO(reasoning_free)
	struct reasoning reasoning = { options, loading, &whole,
				       .old = loaded->count > 1 ? loaded->attributions : NULL,
				       .new = &loaded->attributions[loaded->count - 1] };
	TRY(diff_builds(reasoning.old, reasoning.new, &diffing, &whole));
	TRY(diff_name_pairs(&whole));
	AUTO(page_free) struct page page = { .by = options->by };
	TRY(choose_page_rows(&page, &whole, patterns->items, patterns->count, options->rows));
	progress("explaining");
	if (whole.totals[METRIC_BYTES].is_known)
		TRY(find_reasons(&reasoning, &page));
	progress_end();
	if (!page.diff.pairs.count)
		warn_of_no_match(options, "nothing");
	return write_html(&page, report);
}
