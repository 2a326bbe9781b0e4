#include "diff/short_names.h"
#include "report/escape.h"
#include "report/explain/why_report.h"
#include "report/explain/words.h"
#include "report/markdown.h"

enum {
	FIGURE_WIDTH = 11,
	LONGEST_PATH = 12, // the middle of a longer one is left out, unless all items are asked for
	MOST_OTHER_MATCHES = 10,
};

struct writer {
	const struct survey *survey;
	size_t most_items;
	enum style style;
	bool has_two, has_short_names;
	struct text out;
};

static void writer_free(struct writer *writer)
{
	text_free(&writer->out);
}

static void say(struct writer *writer, const char *words)
{
	text_add(&writer->out, words);
}

static void say_name(struct writer *writer, const char *name)
{
	add_brief_name(&writer->out, name, writer->style);
}

static bool is_markdown(const struct writer *writer)
{
	return writer->style == STYLE_MARKDOWN;
}

static void start_item(struct writer *writer)
{
	say(writer, is_markdown(writer) ? "- " : "  ");
}

static void end_heading(struct writer *writer)
{
	say(writer, is_markdown(writer) ? "\n\n" : "\n");
}

// "80 B", or with two builds "80 B (+16)".
static void say_bytes(struct writer *writer, const uint64_t bytes[SIDES])
{
	add_count(&writer->out, bytes[NEW], 0);
	say(writer, " B");
	if (!writer->has_two || bytes[OLD] == UNKNOWN)
		return;
	say(writer, bytes[OLD] == bytes[NEW] ? " (unchanged" : " (");
	if (bytes[OLD] != bytes[NEW])
		add_change(&writer->out, (int64_t)bytes[NEW] - (int64_t)bytes[OLD], 0);
	say(writer, ")");
}

static void say_title(struct writer *writer, const struct portrait *portrait)
{
	AUTO(text_free) struct text printable = { 0 };
	add_printable(&printable, portrait->name);
	writer->out.failed |= printable.failed;
	say(writer, is_markdown(writer) ? "#### " : "");
	(is_markdown(writer) ? add_markdown : text_add_span)(&writer->out, text_span(&printable));
	say(writer, ": ");
	say_bytes(writer, pair_change(portrait->pair, METRIC_BYTES).values);
	if (writer->has_two && (!portrait->pair->items[OLD] || !portrait->pair->items[NEW]))
		say(writer, portrait->pair->items[NEW] ? ", added" : ", removed");
	if (portrait->pair->is_renamed) {
		say(writer, ", was ");
		say_name(writer, portrait->pair->items[OLD]->name);
	}
	if (portrait->place.line) {
		say(writer, ", ");
		add_place(&writer->out, portrait->place, writer->style);
	}
	say(writer, "\n");
}

static void say_step(struct writer *writer, const struct step *step, bool is_first)
{
	start_item(writer);
	say(writer, is_first ? "" : words_for_step(step->kind, false));
	say_name(writer, step->name);
	say(writer, is_first ? words_for_step(step->kind, true) : "");
	if (step->place.line) {
		say(writer, is_markdown(writer) ? ", " : "   ");
		add_place(&writer->out, step->place, writer->style);
	}
	say(writer, "\n");
}

static void say_path(struct writer *writer, const struct portrait *portrait, enum side side)
{
	size_t length = portrait->path_lengths[side];
	size_t skipped = length > LONGEST_PATH && writer->most_items != SIZE_MAX
				 ? length - LONGEST_PATH + 1
				 : 0;
	for (size_t i = 0; i < length; i++) {
		if (skipped && i == LONGEST_PATH / 3) {
			start_item(writer);
			text_printf(&writer->out, "... %zu more steps\n", skipped);
			i += skipped;
		}
		say_step(writer, &portrait->paths[side][i], i == 0);
	}
	if (length)
		return;
	start_item(writer);
	text_printf(&writer->out, "%s\n",
		    words_for_unreached(writer->survey->study.sides[side].build));
}

static bool have_one_path(const struct portrait *portrait)
{
	if (portrait->path_lengths[OLD] != portrait->path_lengths[NEW])
		return false;
	for (size_t i = 0; i < portrait->path_lengths[OLD]; i++)
		if (strcmp(portrait->paths[OLD][i].name, portrait->paths[NEW][i].name) != 0)
			return false;
	return true;
}

// Lists those that are on one side, or with only_there those that are on no other.
static void say_names(struct writer *writer, const char *title, const struct tallies *tallies,
		      enum side side, bool only_there)
{
	size_t count = 0;
	FOR_EACH (tally, tallies) {
		if (!tally->is_there[side] || (only_there && tally->is_there[!side]) ||
		    count++ >= writer->most_items)
			continue;
		if (count == 1)
			start_item(writer);
		say(writer, count == 1 ? title : ", ");
		say_name(writer, tally->name);
	}
	if (count > writer->most_items)
		text_printf(&writer->out, " and %zu more", count - writer->most_items);
	say(writer, count ? "\n" : "");
}

static bool is_compared(const struct writer *writer, const struct portrait *portrait)
{
	return portrait->pair->items[OLD] && portrait->pair->items[NEW] &&
	       writer->survey->study.sides[OLD].has_edges;
}

static void say_why(struct writer *writer, const struct portrait *portrait, enum side side)
{
	say(writer, side == NEW ? "\nWhy it is here:" : "\nWhy it was there:");
	end_heading(writer);
	say_path(writer, portrait, side);
	say_names(writer, "Used by: ", &portrait->users, side, false);
	if (!is_compared(writer, portrait))
		return;
	say_names(writer, "Newly used by: ", &portrait->users, NEW, true);
	say_names(writer, "No longer used by: ", &portrait->users, OLD, true);
	say_names(writer, "Newly uses: ", &portrait->uses, NEW, true);
	say_names(writer, "No longer uses: ", &portrait->uses, OLD, true);
	if (have_one_path(portrait))
		return;
	say(writer, "\nBefore:");
	end_heading(writer);
	say_path(writer, portrait, OLD);
}

// With changes, only what changed is listed.
static void say_tallies(struct writer *writer, const struct tallies *tallies, enum side side,
			bool shows_changes)
{
	int width = is_markdown(writer) ? 0 : FIGURE_WIDTH - 2;
	size_t count = 0;
	int64_t rest = 0;
	FOR_EACH (tally, tallies) {
		int64_t figure = (int64_t)tally->bytes[side] -
				 (shows_changes ? (int64_t)tally->bytes[OLD] : 0);
		if (!figure)
			continue;
		if (count++ >= writer->most_items) {
			rest += figure;
			continue;
		}
		start_item(writer);
		if (shows_changes)
			add_change(&writer->out, figure, width);
		else
			add_count(&writer->out, (uint64_t)figure, width);
		say(writer, "  ");
		say_name(writer, tally->name);
		say(writer, "\n");
	}
	if (count <= writer->most_items)
		return;
	start_item(writer);
	if (shows_changes)
		add_change(&writer->out, rest, width);
	else
		add_count(&writer->out, (uint64_t)rest, width);
	text_printf(&writer->out, "  in %zu more\n", count - writer->most_items);
}

static void say_saving(struct writer *writer, const struct portrait *portrait, enum side side)
{
	size_t symbols = 0;
	FOR_EACH (tally, &portrait->kept)
		symbols += tally->is_there[side];
	say(writer, side == NEW ? "\nRemoving it would save " : "\nIt kept ");
	uint64_t bytes[] = { is_compared(writer, portrait) ? portrait->retained[OLD] : UNKNOWN,
			     portrait->retained[side] };
	say_bytes(writer, bytes);
	if (symbols)
		text_printf(&writer->out, ", with %zu more symbol%s", symbols,
			    symbols == 1 ? "" : "s");
	bool shows_changes = is_compared(writer, portrait);
	bool has_list = portrait->holds.count &&
			(!shows_changes ||
			 portrait->holds.items->bytes[OLD] != portrait->holds.items->bytes[NEW]);
	say(writer, has_list ? ":" : ".");
	end_heading(writer);
	say_tallies(writer, &portrait->holds, side, shows_changes);
}

static void say_inside(struct writer *writer, const struct portrait *portrait, enum side side)
{
	const struct pair *pair = portrait->pair;
	if (!item_is(pair_item(pair), ROW_FUNCTION))
		return;
	if (!portrait->lines.count) {
		say(writer,
		    "\nFor lines and inlined code, compile with -g; a snapshot needs --full.\n");
		return;
	}
	bool shows_changes = pair->items[OLD] && pair->items[NEW] &&
			     writer->survey->study.sides[OLD].sources.with_parts->scopes.count &&
			     change_delta(pair_change(pair, METRIC_BYTES));
	say(writer, shows_changes ? "\nWhat changed inside it:" : "\nInside it:");
	end_heading(writer);
	say_tallies(writer, &portrait->inside, side, shows_changes);
	// Lines move with every edit above them, so they are never compared.
	say(writer, "\nIts largest lines:");
	end_heading(writer);
	say_tallies(writer, &portrait->lines, side, false);
}

static struct osd_error *shorten_portrait(struct portrait *portrait, struct shown_names *names)
{
	struct tallies *lists[] = { &portrait->users, &portrait->uses, &portrait->holds,
				    &portrait->inside };
	list_name(names, &portrait->name);
	for (size_t i = 0; i < COUNT_OF(lists); i++)
		FOR_EACH (tally, lists[i])
			list_name(names, &tally->name);
	for (enum side side = OLD; side < SIDES; side++)
		FOR_EACH_OF (step, portrait->paths[side], portrait->path_lengths[side])
			list_name(names, &step->name);
	return shorten_names(names);
}

static struct osd_error *say_portrait(struct writer *writer, struct survey *survey, uint32_t pair)
{
	AUTO(arena_free) struct arena arena = { 0 };
	struct portrait portrait;
	TRY(draw_portrait(survey, pair, &arena, &portrait));
	AUTO(shown_names_free)
	struct shown_names names = { .longest_telling_name = LONGEST_IN_SENTENCE };
	if (writer->has_short_names)
		TRY(shorten_portrait(&portrait, &names));
	enum side side = pair_side(portrait.pair);
	say_title(writer, &portrait);
	if (survey->study.sides[side].has_edges) {
		say_why(writer, &portrait, side);
		say_saving(writer, &portrait, side);
	}
	say_inside(writer, &portrait, side);
	return NULL;
}

static void say_other_matches(struct writer *writer, size_t first)
{
	const struct survey *survey = writer->survey;
	size_t count = survey->matches.count - first;
	text_printf(&writer->out,
		    "\n%zu more match%s; -n 0 shows all. Removing each would save:", count,
		    count == 1 ? "es" : "");
	end_heading(writer);
	FOR_EACH_OF (pair, survey->matches.items + first, MIN(count, MOST_OTHER_MATCHES)) {
		enum side side = pair_side(&survey->study.diff.pairs.items[*pair]);
		start_item(writer);
		add_count(&writer->out,
			  survey->sides[side].retained[row_of_pair(&survey->study, *pair, side)],
			  is_markdown(writer) ? 0 : FIGURE_WIDTH - 2);
		say(writer, "  ");
		say_name(writer, pair_item(&survey->study.diff.pairs.items[*pair])->name);
		say(writer, "\n");
	}
}

struct osd_error *write_why_text(struct survey *survey, struct why_layout layout,
				 const struct report *report)
{
	AUTO(writer_free)
	struct writer writer = { survey, layout.most_items, report->style,
				 .has_two = has_two_builds(survey),
				 .has_short_names = layout.has_short_names };
	for (size_t i = 0; i < layout.portraits; i++) {
		say(&writer, i ? "\n" : "");
		TRY(say_portrait(&writer, survey, survey->matches.items[i]));
		TRY(flush_if_full(&writer.out, report->out));
	}
	if (layout.portraits < survey->matches.count && survey->study.sides[NEW].has_edges)
		say_other_matches(&writer, layout.portraits);
	TRY(flush_text(&writer.out, report->out));
	return write_warnings(report);
}
