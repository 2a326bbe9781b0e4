#include "cli/causes.h"

#include "explain/listing.h"
#include "names/glob.h"

// With their rows, so many fill a screen.
enum {
	USUAL_CAUSES = 15,
	ROWS_FOR_TEXT = 4,
	MOST_CAUSES_IN_COMMENT = 80,
	CAUSES_IN_PAGE = 500,
};

static bool matches_any(const void *context, const struct ledger *ledger, const struct entry *entry)
{
	const word_list *globs = context;
	const struct pair *pairs = ledger->study.diff.pairs.items;
	FOR_EACH (glob, globs)
		if (item_matches(pair_item(&pairs[entry->pair]), *glob) ||
		    item_matches(pair_item(&pairs[entry->head]), *glob))
			return true;
	return false;
}

struct osd_error *choose_causes(const struct options *options, struct ledger *ledger,
				struct arena *arena, struct cause_list *causes)
{
	bool is_for_people = options->style == STYLE_HUMAN || options->style == STYLE_MARKDOWN;
	AUTO_FREE word_list globs = { 0 };
	FOR_EACH (pattern, &options->values[OPTION_ONLY]) {
		const char *glob = glob_prepare(*pattern, arena);
		TRY_ALLOC(glob && VECTOR_PUSH(&globs, glob));
	}
	struct cause_choice choice = {
		.metric = METRIC_BYTES,
		.most_causes = is_for_people && !has_option(options, OPTION_ROWS) ? USUAL_CAUSES
										  : options->rows,
		.most_rows = options->style == STYLE_JSON ? SIZE_MAX : ROWS_FOR_TEXT,
		.omits_substituted = is_for_people && !globs.count,
		.keeps = globs.count ? matches_any : NULL,
		.context = &globs,
	};
	if (options->style == STYLE_MARKDOWN)
		choice.most_causes = MIN(choice.most_causes, MOST_CAUSES_IN_COMMENT);
	if (options->style == STYLE_HTML) { // there -n counts the rows
		choice.most_causes = CAUSES_IN_PAGE;
		choice.most_rows = SIZE_MAX;
	}
	return list_causes(ledger, &choice, arena, causes);
}
