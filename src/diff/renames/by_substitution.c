#include "diff/renames/by_substitution.h"

#include "base/hash.h"
#include "base/parallel.h"
#include "names/demangle.h"
#include "names/parse.h"
#include "names/scope.h"
#include "view/naming.h"

enum {
	// An edit is shared if so many pairs vote for it. Among many voters two may agree by
	// chance.
	FEWEST_VOTES = 2,
	FEWEST_VOTES_OF_MANY = 3,
	MANY_VOTERS = 100,
	// So many names that may differ only by shared edits are tried against each other.
	MOST_RIVALS = 8,
	MOST_LEFT_FOR_SECOND_VOTE = 4096, // beyond this it costs more time than it is worth
	LONGEST_PREFIX = 63,
	GRAIN = 256,
	SEVERAL = NO_INDEX - 1
};

struct ballot {
	struct edit edit;
	size_t votes;
	size_t pairs; // that differ only by shared edits, of which this is one
	size_t uses;  // those of them that the report gives as substitutions
};

struct trial {
	uint32_t against;    // for an old candidate: the new one that it votes with, or NO_INDEX
	uint64_t outline;    // a hash of its name without the words of shared edits
	struct edits *edits; // from its name to that of against; NULL if they are too many
};

void substituting_free(struct substituting *substituting)
{
	free(substituting->ballots.items);
	free(substituting->trials);
	table_free(&substituting->ballot_of);
	table_free(&substituting->voted);
	table_free(&substituting->words);
	table_free(&substituting->prefixes);
}

static const struct candidate *candidate_of(const struct substituting *substituting, size_t index)
{
	return &substituting->candidates->list.items[index];
}

static struct span name_of(const struct substituting *substituting, size_t index)
{
	const struct candidate *candidate = candidate_of(substituting, index);
	return span_of(substituting->candidates->renames->views[candidate->side]
			       ->bare_names[candidate->index]);
}

static struct osd_error *name_candidates(const struct candidates *candidates, enum side side)
{
	struct view *view = candidates->renames->views[side];
	AUTO_FREE bool *wanted = new_array(view->count, sizeof(*wanted));
	TRY_ALLOC(wanted);
	FOR_EACH (candidate, &candidates->list)
		if (candidate->side == side && !candidate->only_follows)
			wanted[candidate->index] = true;
	return make_bare_names(view, wanted, candidates->renames->threads);
}

static bool figures_key(void *context, const struct candidate *candidate, uint64_t *key)
{
	(void)context;
	const struct row *row = candidate->row;
	*key = hash_mix(hash_mix(hash_two(row->size_class, row->bytes), row->instructions),
			row->stack);
	return !candidate->only_follows;
}

// Equal figures make no pair, but names that differ alike in several such cases are no accident.
static struct osd_error *let_vote_if_unique(void *context, const struct sort_entry *entries,
					    size_t old_count, size_t count)
{
	(void)old_count;
	const struct substituting *substituting = context;
	if (count == 2)
		substituting->trials[entries[0].index].against = entries[1].index;
	return NULL;
}

struct editing {
	const struct substituting *substituting;
	struct arena arenas[MAX_THREADS];
};

static struct osd_error *edit_names(void *context, size_t begin, size_t end, unsigned worker)
{
	struct editing *editing = context;
	const struct substituting *substituting = editing->substituting;
	for (size_t i = begin; i < end; i++) {
		struct trial *trial = &substituting->trials[i];
		struct edits edits;
		if (trial->against == NO_INDEX || trial->edits ||
		    !find_edits(name_of(substituting, i), name_of(substituting, trial->against),
				&edits))
			continue;
		TRY_ALLOC(trial->edits = ARENA_NEW(&editing->arenas[worker], struct edits));
		*trial->edits = edits;
	}
	return NULL;
}

// Gives edits to the old candidates that are set against a new one.
static struct osd_error *find_all_edits(const struct substituting *substituting)
{
	struct candidates *candidates = substituting->candidates;
	struct editing editing = { .substituting = substituting };
	struct osd_error *error = parallel_for(candidates->renames->threads, candidates->first_new,
					       GRAIN, edit_names, &editing);
	for (size_t i = 0; i < MAX_THREADS; i++)
		arena_absorb(&candidates->arena, &editing.arenas[i]);
	return error;
}

// Sets each old candidate against its partner, or against none.
static void set_against_partners(const struct substituting *substituting)
{
	for (size_t i = 0; i < substituting->candidates->first_new; i++) {
		const struct candidate *old = candidate_of(substituting, i);
		struct trial *trial = &substituting->trials[i];
		bool takes_part = old->partner != NO_INDEX && !old->only_follows &&
				  !candidate_of(substituting, old->partner)->only_follows;
		if (!takes_part || trial->against != old->partner)
			*trial = (struct trial){ .against = takes_part ? old->partner : NO_INDEX };
	}
}

static struct osd_error *add_to_set(struct table *set, struct span text)
{
	uint32_t *entry = table_insert(set, hash_bytes(0, text.start, text.length));
	TRY_ALLOC(entry);
	*entry = 0;
	return NULL;
}

static bool is_in_set(const struct table *set, struct span text)
{
	return table_get(set, hash_bytes(0, text.start, text.length)) != NO_INDEX;
}

static struct osd_error *accept_edit(struct substituting *substituting, const struct edit *edit)
{
	FOR_EACH_OF (text, edit->texts, SIDES) {
		struct span rest = *text;
		if (edit->is_prefix && rest.length && rest.length <= LONGEST_PREFIX) {
			uint8_t first = (uint8_t)*rest.start;
			substituting->prefix_lengths[first] |= UINT64_C(1) << rest.length;
			TRY(add_to_set(&substituting->prefixes, rest));
			continue;
		}
		for (struct span word; (word = next_word(&rest)).length;)
			TRY(add_to_set(&substituting->words, word));
	}
	return NULL;
}

// A function and its clones have one vote between them.
static struct osd_error *vote(struct substituting *substituting, size_t voter,
			      const struct edit *edit)
{
	uint32_t *has_voted =
		table_insert(&substituting->voted,
			     hash_mix(edit->identity, candidate_of(substituting, voter)->family));
	uint32_t *index = table_insert(&substituting->ballot_of, edit->identity);
	TRY_ALLOC(has_voted && index);
	if (*has_voted != NO_INDEX)
		return NULL;
	*has_voted = 0;
	if (*index == NO_INDEX) {
		TRY_ALLOC(VECTOR_PUSH(&substituting->ballots, (struct ballot){ .edit = *edit }));
		*index = (uint32_t)substituting->ballots.count - 1;
	}
	return ++substituting->ballots.items[*index].votes == substituting->quorum
		       ? accept_edit(substituting, edit)
		       : NULL;
}

static struct osd_error *count_votes(struct substituting *substituting)
{
	for (size_t i = 0; i < substituting->candidates->first_new; i++) {
		const struct edits *edits = substituting->trials[i].edits;
		for (size_t k = 0; edits && k < edits->count; k++)
			TRY(vote(substituting, i, &edits->items[k]));
	}
	return NULL;
}

static struct osd_error *hold_vote(struct substituting *substituting)
{
	struct candidates *candidates = substituting->candidates;
	set_against_partners(substituting);
	TRY(for_each_group(candidates, figures_key, let_vote_if_unique, substituting));
	size_t voters = 0;
	FOR_EACH_OF (trial, substituting->trials, candidates->first_new)
		voters += trial->against != NO_INDEX;
	substituting->quorum = voters < MANY_VOTERS ? FEWEST_VOTES : FEWEST_VOTES_OF_MANY;
	if (voters < substituting->quorum)
		return NULL;
	TRY(name_candidates(candidates, OLD));
	TRY(name_candidates(candidates, NEW));
	TRY(find_all_edits(substituting));
	return count_votes(substituting);
}

// NULL unless enough pairs share the edit.
static struct ballot *shared_edit(const struct substituting *substituting, const struct edit *edit)
{
	uint32_t index = table_get(&substituting->ballot_of, edit->identity);
	struct ballot *ballot = index == NO_INDEX ? NULL : &substituting->ballots.items[index];
	return ballot && ballot->votes >= substituting->quorum ? ballot : NULL;
}

static bool are_all_shared(const struct substituting *substituting, const struct edits *edits)
{
	FOR_EACH (edit, edits)
		if (!shared_edit(substituting, edit))
			return false;
	return edits->count > 0;
}

static struct span without_prefix(const struct substituting *substituting, struct span word)
{
	for (uint64_t lengths = substituting->prefix_lengths[(uint8_t)*word.start]; lengths;
	     lengths &= lengths - 1) {
		size_t length = (size_t)__builtin_ctzll(lengths);
		if (length + SHORTEST_STEM > word.length)
			break;
		if (is_in_set(&substituting->prefixes, (struct span){ word.start, length }))
			return span_after(word, length);
	}
	return word;
}

static uint64_t add_to_outline(const struct substituting *substituting, uint64_t outline,
			       struct span word)
{
	struct span stem = without_prefix(substituting, word);
	uint64_t hash = hash_bytes(0, stem.start, stem.length);
	bool is_edited = table_get(&substituting->words, hash) != NO_INDEX ||
			 (stem.length < word.length && is_in_set(&substituting->words, word));
	return is_edited ? outline : outline * HASH_MULTIPLIER + hash;
}

// Names that differ only by shared edits get the same outline.
static struct osd_error *make_outlines(void *context, size_t begin, size_t end, unsigned worker)
{
	(void)worker;
	const struct substituting *substituting = context;
	for (size_t i = begin; i < end; i++) {
		const struct candidate *candidate = candidate_of(substituting, i);
		if (candidate->partner != NO_INDEX || candidate->only_follows)
			continue;
		uint64_t outline =
			hash_string(0, structor_variant(NAME_OF(candidate->item->row).base));
		struct span rest = name_of(substituting, i);
		for (struct span word; (word = next_word(&rest)).length;)
			outline = add_to_outline(substituting, outline, word);
		substituting->trials[i].outline = outline;
	}
	return NULL;
}

static bool outline_key(void *context, const struct candidate *candidate, uint64_t *key)
{
	const struct substituting *substituting = context;
	*key = substituting->trials[candidate - candidate_of(substituting, 0)].outline;
	return !candidate->only_follows;
}

// Candidates of one side that have the same name.
struct rival {
	const struct sort_entry *entries;
	size_t count;
	uint32_t match; // the rival on the other side that is the fewest edits away, or SEVERAL
	size_t distance;
};

// Sorts one side of a group by name. Gives the number of rivals, or 0 if there are too many.
static size_t list_rivals(const struct substituting *substituting, struct sort_entry *entries,
			  size_t count, struct rival rivals[MOST_RIVALS], bool *has_failed)
{
	FOR_EACH_OF (entry, entries, count) {
		struct span name = name_of(substituting, entry->index);
		entry->key = count > 1 ? hash_bytes(0, name.start, name.length) : 0;
	}
	*has_failed |= !sort_entries(entries, count);
	size_t listed = 0;
	FOR_EACH_OF (entry, entries, count) {
		if (entry == entries || entry->key != entry[-1].key) {
			if (listed == MOST_RIVALS)
				return 0;
			rivals[listed++] = (struct rival){ entry, 0, NO_INDEX, SIZE_MAX };
		}
		rivals[listed - 1].count++;
	}
	return listed;
}

static void offer(struct rival *rival, uint32_t match, size_t distance)
{
	if (distance <= rival->distance)
		rival->match = distance == rival->distance ? SEVERAL : match;
	rival->distance = MIN(rival->distance, distance);
}

static struct osd_error *pair_rivals(struct candidates *candidates, const struct rival *old,
				     const struct rival *new)
{
	AUTO_FREE struct sort_entry *both = new_array(old->count + new->count, sizeof(*both));
	TRY_ALLOC(both);
	memcpy(both, old->entries, old->count * sizeof(*both));
	memcpy(both + old->count, new->entries, new->count * sizeof(*both));
	return pair_namesakes(candidates, both, old->count + new->count, RENAMED_ALONE);
}

static struct osd_error *pair_group(void *context, const struct sort_entry *entries,
				    size_t old_count, size_t count)
{
	struct substituting *substituting = context;
	AUTO_FREE struct sort_entry *sorted = new_unzeroed_array(count, sizeof(*sorted));
	TRY_ALLOC(sorted);
	memcpy(sorted, entries, count * sizeof(*sorted));
	struct rival old[MOST_RIVALS], new[MOST_RIVALS];
	bool has_failed = false;
	size_t olds = list_rivals(substituting, sorted, old_count, old, &has_failed);
	size_t news =
		list_rivals(substituting, sorted + old_count, count - old_count, new, &has_failed);
	TRY_ALLOC(!has_failed);
	for (uint32_t i = 0; i < olds; i++) {
		for (uint32_t k = 0; k < news; k++) {
			struct edits edits;
			if (!find_edits(name_of(substituting, old[i].entries->index),
					name_of(substituting, new[k].entries->index), &edits) ||
			    !are_all_shared(substituting, &edits))
				continue;
			offer(&old[i], k, edits.count);
			offer(&new[k], i, edits.count);
		}
	}
	for (uint32_t i = 0; i < olds; i++)
		if (old[i].match < SEVERAL && new[old[i].match].match == i)
			TRY(pair_rivals(substituting->candidates, &old[i], &new[old[i].match]));
	return NULL;
}

static bool has_shared_edit(const struct substituting *substituting)
{
	FOR_EACH (ballot, &substituting->ballots)
		if (ballot->votes >= substituting->quorum)
			return true;
	return false;
}

static struct osd_error *pair_by_shared_edits(struct substituting *substituting)
{
	struct candidates *candidates = substituting->candidates;
	TRY(parallel_for(candidates->renames->threads, candidates->list.count, GRAIN, make_outlines,
			 substituting));
	return for_each_group(candidates, outline_key, pair_group, substituting);
}

// The outline of the qualified name, without template arguments.
static bool template_key(void *context, const struct candidate *candidate, uint64_t *key)
{
	const struct substituting *substituting = context;
	if (candidate->only_follows)
		return false;
	struct span rest = qualified_name(
		name_of(substituting, (size_t)(candidate - candidate_of(substituting, 0))));
	const char *seen = rest.start;
	int depth = 0;
	*key = 0;
	for (struct span word; (word = next_word(&rest)).length;) {
		for (; seen < word.start; seen++)
			depth += (*seen == '<') - (*seen == '>');
		if (depth <= 0)
			*key = add_to_outline(substituting, *key, word);
	}
	return true;
}

static bool is_any_shared(const struct substituting *substituting, const struct edits *edits)
{
	FOR_EACH (edit, edits)
		if (shared_edit(substituting, edit))
			return true;
	return false;
}

// Where a namespace has changed, types often have too. Functions that are alone under a name which
// the shared edits account for vote on the edits in their parameters and template arguments.
static struct osd_error *hold_second_vote(struct substituting *substituting)
{
	struct candidates *candidates = substituting->candidates;
	set_against_partners(substituting);
	TRY(for_each_group(candidates, template_key, let_vote_if_unique, substituting));
	TRY(find_all_edits(substituting));
	FOR_EACH_OF (trial, substituting->trials, candidates->first_new)
		if (trial->edits && !is_any_shared(substituting, trial->edits))
			trial->edits = NULL;
	return count_votes(substituting);
}

struct osd_error *pair_by_substitution(struct substituting *substituting)
{
	struct candidates *candidates = substituting->candidates;
	TRY_ALLOC(substituting->trials = new_array(candidates->list.count, sizeof(struct trial)));
	TRY(hold_vote(substituting));
	if (!has_shared_edit(substituting))
		return NULL;
	TRY(pair_by_shared_edits(substituting));
	if (candidates->list.count - SIDES * candidates->pair_count > MOST_LEFT_FOR_SECOND_VOTE)
		return NULL;
	TRY(hold_second_vote(substituting));
	return pair_by_shared_edits(substituting);
}

static struct osd_error *add_substitution(struct renames *renames, const struct ballot *ballot)
{
	const struct span *texts = ballot->edit.texts;
	struct substitution substitution = {
		.old_text = arena_strndup(renames->arena, texts[OLD].start, texts[OLD].length),
		.new_text = arena_strndup(renames->arena, texts[NEW].start, texts[NEW].length),
		.count = ballot->uses,
	};
	TRY_ALLOC(substitution.old_text && substitution.new_text &&
		  VECTOR_PUSH(&renames->substitutions, substitution));
	return NULL;
}

// A substitution is no shorter than the one pair that it stands for.
static bool are_all_repeated(const struct substituting *substituting, const struct edits *edits)
{
	FOR_EACH (edit, edits)
		if (shared_edit(substituting, edit)->pairs < 2)
			return false;
	return true;
}

struct osd_error *count_substitutions(struct substituting *substituting)
{
	struct candidates *candidates = substituting->candidates;
	if (!has_shared_edit(substituting))
		return NULL;
	set_against_partners(substituting);
	TRY(find_all_edits(substituting));
	FOR_EACH_OF (trial, substituting->trials, candidates->first_new) {
		if (trial->edits && !are_all_shared(substituting, trial->edits))
			trial->edits = NULL;
		for (size_t i = 0; trial->edits && i < trial->edits->count; i++)
			shared_edit(substituting, &trial->edits->items[i])->pairs++;
	}
	FOR_EACH_OF (trial, substituting->trials, candidates->first_new) {
		if (!trial->edits || !are_all_repeated(substituting, trial->edits))
			continue;
		FOR_EACH (edit, trial->edits)
			shared_edit(substituting, edit)->uses++;
		TRY(note_rename(candidates->renames,
				candidate_of(substituting, trial->against)->index,
				RENAMED_BY_SUBSTITUTION));
	}
	FOR_EACH (ballot, &substituting->ballots)
		if (ballot->uses)
			TRY(add_substitution(candidates->renames, ballot));
	return NULL;
}
