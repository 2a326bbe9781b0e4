#include "read/gpu/ptxas_pairing.h"

#include "base/hash.h"
#include "base/table.h"
#include "read/gpu/gpu_rows.h"
#include "read/gpu/logs.h"

// Lines of one stream between which nothing is known to have been left out.
struct piece {
	struct ptxas_line *lines;
	size_t count;
	struct draft *draft;
	bool is_mixed;
};

// The entries of one kernel that await their LINE_NAME, the oldest first.
struct entry_queue {
	uint32_t first, last;
	bool processors_differ;
};

static bool breaks_order(const struct ptxas_line *before, const struct ptxas_line *line)
{
	if (before->kind == LINE_ENTRY && line->kind == LINE_NAME)
		return strcmp(before->symbol, line->symbol) != 0;
	if (line->kind == LINE_FRAME)
		return before->kind != LINE_NAME && before->kind != LINE_ENTRY;
	if (line->kind == LINE_USAGE)
		return before->kind == LINE_USAGE || before->kind == LINE_RUN;
	return before->kind == LINE_ENTRY && line->kind == LINE_RUN;
}

static void check_order(struct piece *piece)
{
	const char *processor = NULL; // of the present run
	bool has_runs = false;
	FOR_EACH_OF (line, piece->lines, piece->count) {
		piece->is_mixed |= line > piece->lines && breaks_order(line - 1, line);
		has_runs |= line->kind == LINE_RUN;
		if (line->kind == LINE_ENTRY && has_runs && processor && line->processor)
			piece->is_mixed |= !is_same_processor(processor, line->processor);
		if (line->kind == LINE_ENTRY || line->kind == LINE_RUN)
			processor = line->processor;
	}
}

// A kernel's name takes the place of its entry as the report. An entry that no name follows stays
// one, as in the logs of the oldest versions.
static struct osd_error *pair_entries(struct piece *piece)
{
	AUTO(table_free) struct table queue_of_name = { 0 };
	AUTO_FREE struct entry_queue *queues = new_array(piece->count, sizeof(*queues));
	AUTO_FREE uint32_t *next = new_array(piece->count, sizeof(*next));
	TRY_ALLOC(queues && next);
	struct ptxas_line *lines = piece->lines;
	for (uint32_t i = 0; i < piece->count; i++) {
		struct ptxas_line *line = &lines[i];
		line->is_report = line->kind == LINE_ENTRY || line->kind == LINE_NAME;
		if (!line->is_report)
			continue;
		uint32_t *index = table_insert(&queue_of_name, hash_string(0, line->symbol));
		TRY_ALLOC(index);
		struct entry_queue *queue = *index == NO_INDEX ? NULL : &queues[*index];
		next[i] = NO_INDEX;
		if (line->kind == LINE_ENTRY && !queue) {
			*index = i;
			queues[i] = (struct entry_queue){ i, i, false };
		} else if (line->kind == LINE_ENTRY) {
			queue->processors_differ |=
				!is_same_processor(lines[queue->last].processor, line->processor);
			next[queue->last] = i;
			queue->last = i;
		} else if (queue) {
			lines[queue->first].is_report = false;
			line->is_kernel = true;
			line->processor = lines[queue->first].processor;
			line->is_in_doubt = queue->processors_differ;
			piece->is_mixed |= queue->processors_differ;
			queue->first = next[queue->first];
			if (queue->first == NO_INDEX)
				*index = NO_INDEX;
		}
	}
	return NULL;
}

// An excerpt may lack a kernel's entry. The function is then known for one by the usage that
// directly follows its report, and that no other kernel awaits.
static void find_unannounced_kernels(const struct piece *piece)
{
	struct ptxas_line *last_name = NULL;
	size_t waiting = 0;
	FOR_EACH_OF (line, piece->lines, piece->count) {
		if (line->is_report) {
			waiting += line->is_kernel;
			last_name = line;
		} else if (line->kind == LINE_USAGE) {
			if (waiting)
				waiting--;
			else if (last_name)
				last_name->is_kernel = true;
			last_name = NULL;
		}
	}
}

static bool awaits(const struct ptxas_line *line, enum ptxas_line_kind kind)
{
	if (kind == LINE_USAGE)
		return line->is_report && line->is_kernel;
	return line->kind == LINE_NAME && !line->is_from_linker;
}

// How many reports still await a line of this kind at the end. A line that none awaits is for a
// function whose name came before the piece began.
static struct osd_error *count_unanswered(const struct piece *piece, enum ptxas_line_kind kind,
					  size_t *waiting)
{
	bool has_nameless = false;
	const struct ptxas_line *last = NULL;
	FOR_EACH_OF (line, piece->lines, piece->count) {
		if (awaits(line, kind)) {
			++*waiting;
			last = line;
		} else if (line->kind == kind) {
			has_nameless |= !*waiting;
			*waiting -= *waiting > 0;
		}
	}
	if (has_nameless)
		TRY(note_nameless_figures(piece->draft));
	if (*waiting && last->kind == LINE_ENTRY)
		return draft_add_gap(piece->draft, GAP_CONTENTS,
				     "the log announces %.200s, but has no report on it",
				     last->symbol);
	return *waiting ? note_broken_report(piece->draft) : NULL;
}

// Keeps the figures on which both agree. False if that loses any.
static bool keep_agreed(uint64_t agreed[LOGGED_FIGURES], const uint64_t other[LOGGED_FIGURES])
{
	bool are_equal = true;
	for (size_t i = 0; i < LOGGED_FIGURES; i++) {
		if (agreed[i] != other[i]) {
			agreed[i] = UNKNOWN;
			are_equal = false;
		}
	}
	return are_equal;
}

static void take_known(struct ptxas_line *report, const uint64_t figures[LOGGED_FIGURES])
{
	for (size_t i = 0; i < LOGGED_FIGURES; i++)
		if (figures[i] != UNKNOWN && !report->is_in_doubt)
			report->figures[i] = figures[i];
}

// A report could have any later line of this kind, up to the next point at which no report waits.
// Going backwards, "agreed" holds what all those lines have in common. Where the piece ends before
// such a point, a report's own line may be missing, and nothing is agreed.
static struct osd_error *pair_figures(struct piece *piece, enum ptxas_line_kind kind)
{
	size_t waiting = 0;
	TRY(count_unanswered(piece, kind, &waiting));
	uint64_t agreed[LOGGED_FIGURES];
	for (size_t i = 0; i < LOGGED_FIGURES; i++)
		agreed[i] = UNKNOWN;
	bool is_certain = true;
	for (size_t i = piece->count; i-- > 0;) {
		struct ptxas_line *line = &piece->lines[i];
		if (line->kind == kind) {
			if (!waiting)
				memcpy(agreed, line->figures, sizeof(agreed));
			is_certain = keep_agreed(agreed, line->figures) && (is_certain || !waiting);
			waiting++;
		} else if (awaits(line, kind)) {
			take_known(line, agreed);
			// Its own frame could pass for all that it takes.
			if (kind == LINE_USAGE && !is_certain &&
			    agreed[LOGGED_WHOLE_STACK] == UNKNOWN)
				line->figures[LOGGED_STACK] = UNKNOWN;
			line->lacks_figures |= !is_certain || line->is_in_doubt;
			waiting--;
		}
	}
	return NULL;
}

static struct osd_error *pair_piece(struct piece *piece)
{
	check_order(piece);
	TRY(pair_entries(piece));
	if (!piece->is_mixed)
		find_unannounced_kernels(piece);
	TRY(pair_figures(piece, LINE_FRAME));
	TRY(pair_figures(piece, LINE_USAGE));
	AUTO(examples_free) struct examples lacking = { 0 };
	FOR_EACH_OF (line, piece->lines, piece->count)
		if (line->lacks_figures)
			add_example_symbol(&lacking, span_of(line->symbol));
	return warn_of_examples(piece->draft,
				"the lines of several jobs are mixed, or some are missing, so some "
				"figures are unknown; build with make -O, Ninja or one job",
				&lacking);
}

struct osd_error *pair_ptxas_lines(struct ptxas_line *lines, size_t count, struct draft *draft,
				   bool *is_mixed)
{
	for (size_t first = 0, end = 0; first < count; first = end) {
		while (end < count && lines[end].piece == lines[first].piece)
			end++;
		struct piece piece = { lines + first, end - first, draft, false };
		TRY(pair_piece(&piece));
		*is_mixed |= piece.is_mixed;
	}
	return NULL;
}
