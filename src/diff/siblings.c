#include "diff/siblings.h"

#include "base/hash.h"
#include "base/sort.h"
#include "model/metric.h"
#include "names/key.h"

// Aligning costs the shorter side times the difference in length. Past this, order alone decides.
enum {
	WIDEST_ALIGNMENT = 256,
	FEW_SIBLINGS = 12, // are quicker to sort than to group
};

// What two rows must share to be paired in a pass.
enum {
	SYMBOL = 1 << 0,
	PLACE = 1 << 1, // the file and the member
	FIGURES = 1 << 2,
	CONTENT = FIGURES | 1 << 3, // and the fingerprint
	GAP = 1 << 4,		    // the nearest sibling before it that has a sure partner
	ONLY_UNIQUE = 1 << 5,	    // the pass takes only sure pairs, which then bound the gaps
};

static const unsigned passes[][8] = {
	[SIBLINGS_NAMED] = { SYMBOL | PLACE | FIGURES, SYMBOL | PLACE, PLACE | FIGURES,
			     SYMBOL | FIGURES, PLACE, SYMBOL, FIGURES, GAP },
	[SIBLINGS_NUMBERED] = { PLACE | CONTENT | ONLY_UNIQUE, PLACE | GAP | CONTENT,
				PLACE | CONTENT, PLACE | GAP, PLACE | FIGURES, CONTENT, GAP },
	[SIBLINGS_IDENTICAL] = { CONTENT },
};

// How large a sibling is, by the best figure that its input gives.
static uint64_t weight(const struct sibling *sibling)
{
	uint64_t bytes = item_metric(sibling->item, METRIC_BYTES);
	if (bytes != UNKNOWN)
		return bytes;
	uint64_t instructions = item_metric(sibling->item, METRIC_INSTRUCTIONS);
	if (instructions != UNKNOWN)
		return instructions;
	uint64_t stack = item_metric(sibling->item, METRIC_STACK);
	uint64_t spills = item_metric(sibling->item, METRIC_SPILLS);
	return (stack == UNKNOWN ? 0 : stack) + (spills == UNKNOWN ? 0 : spills);
}

// Ranks siblings by the first number in which their names differ, which settles most comparisons
// at once: ".omp_outlined..9" and ".omp_outlined..12" get 9 and 12.
static void rank_by_number(struct sibling *siblings, size_t count)
{
	const char *first = item_raw_name(siblings->item);
	size_t shared = strlen(first);
	FOR_EACH_OF (sibling, siblings, count) {
		const char *name = item_raw_name(sibling->item);
		if (strncmp(name, first, shared) == 0)
			continue;
		shared = 0;
		while (name[shared] == first[shared])
			shared++;
	}
	while (shared && is_digit(first[shared - 1]))
		shared--;
	FOR_EACH_OF (sibling, siblings, count) {
		const char *digit = item_raw_name(sibling->item) + shared;
		for (; is_digit(*digit); digit++)
			sibling->rank = sibling->rank * 10 + (uint64_t)(*digit - '0');
	}
}

static int compare_by_number(const void *first, const void *second)
{
	const struct sibling *a = first, *b = second;
	if (a->side != b->side)
		return COMPARE(a->side, b->side);
	if (a->place != b->place)
		return COMPARE(a->place, b->place);
	int order = a->rank != b->rank ? COMPARE(a->rank, b->rank)
				       : compare_raw_names(a->item, b->item);
	return order ? order : COMPARE(a->index, b->index);
}

// The order of hashes means nothing, so rows of like size, which is their rank, come together.
static int compare_by_weight(const void *first, const void *second)
{
	const struct sibling *a = first, *b = second;
	return a->side == b->side && a->rank != b->rank ? COMPARE(a->rank, b->rank)
							: compare_by_number(a, b);
}

// Fills in the hashes of what the passes compare.
static void describe(struct sibling *sibling, enum sibling_rule rule, bool compares_bytes)
{
	const struct item *item = sibling->item;
	sibling->symbol = rule == SIBLINGS_NAMED ? hash_string(0, item_raw_name(item)) : 0;
	uint64_t bytes = item_metric(item, METRIC_BYTES);
	sibling->figures = hash_mix(hash_mix(compares_bytes ? hash_mix(0, bytes) : 0,
					     item_metric(item, METRIC_INSTRUCTIONS)),
				    item_metric(item, METRIC_STACK));
	// Not shared memory, which the snapshots of 0.1.0 lack.
	for (enum metric metric = METRIC_REGISTERS; item_gpu(item) && metric <= METRIC_SPILLS;
	     metric++)
		if (item_metric(item, metric) != UNKNOWN)
			sibling->figures =
				hash_mix(sibling->figures + metric, item_metric(item, metric));
	// PTX has fingerprints but no bytes.
	bool is_ptx = item_gpu(item) && bytes == UNKNOWN;
	if (!compares_bytes && !is_ptx)
		sibling->fingerprint = 0;
}

// A hash of all that two siblings must share to be paired in this pass.
static uint64_t signature_of(const struct sibling *sibling, unsigned pass)
{
	uint64_t hash =
		hash_mix(pass & SYMBOL ? sibling->symbol : 0, pass & GAP ? sibling->gap : 0);
	hash = hash_mix(hash + (pass & PLACE ? sibling->place : 0),
			pass & FIGURES ? sibling->figures : 0);
	return (pass & CONTENT) == CONTENT ? hash_mix(hash, sibling->fingerprint) : hash;
}

// The siblings of one signature, on each side.
struct run {
	struct matching *matching;
	const struct sibling *siblings;
	const struct sort_entry *sides[SIDES];
	size_t counts[SIDES];
};

static const struct sibling *member(const struct run *run, enum side side, size_t at)
{
	return &run->siblings[run->sides[side][at].index];
}

static void pair_members(const struct run *run, enum side side, size_t at, size_t other_at)
{
	uint32_t one = member(run, side, at)->index, other = member(run, !side, other_at)->index;
	pair_up(run->matching, side == OLD ? one : other, side == OLD ? other : one);
}

// Pairs all of the shorter side, keeping the order, and skips those of the longer side whose
// absence leaves the least difference in size.
static struct osd_error *align(const struct run *run, bool any_order_will_do)
{
	enum side shorter = run->counts[OLD] <= run->counts[NEW] ? OLD : NEW;
	size_t count = run->counts[shorter], width = run->counts[!shorter] - count + 1;
	if (any_order_will_do || width <= 1 || MIN(count, width) > WIDEST_ALIGNMENT) {
		for (size_t i = 0; i < count; i++)
			pair_members(run, shorter, i, i);
		return NULL;
	}
	// costs[k] is the least difference so far with k of the longer side skipped. skips records
	// each choice, so that the second loop can walk back along the best ones.
	AUTO_FREE uint64_t *costs = new_array(width, sizeof(*costs));
	AUTO_FREE bool *skips = new_array(count, width);
	TRY_ALLOC(costs && skips);
	for (size_t i = 0; i < count; i++) {
		for (size_t skipped = 0; skipped < width; skipped++) {
			uint64_t a = weight(member(run, shorter, i)),
				 b = weight(member(run, !shorter, i + skipped));
			uint64_t paired = add_figures(costs[skipped], MAX(a, b) - MIN(a, b));
			skips[i * width + skipped] = skipped && costs[skipped - 1] <= paired;
			costs[skipped] = skips[i * width + skipped] ? costs[skipped - 1] : paired;
		}
	}
	for (size_t i = count, skipped = width - 1; i-- > 0;) {
		while (skips[i * width + skipped])
			skipped--;
		pair_members(run, shorter, i, i + skipped);
	}
	return NULL;
}

// Gives the siblings that follow a sure pair a number that is the same on both sides.
static void mark_gaps(const struct matching *matching, struct sibling *siblings, size_t count)
{
	uint64_t gap = 0;
	FOR_EACH_OF (sibling, siblings, count) {
		if (sibling > siblings &&
		    (sibling[-1].side != sibling->side || sibling[-1].place != sibling->place))
			gap = 0;
		uint32_t partner = matching->partners[sibling->side][sibling->index];
		if (partner != NO_INDEX)
			gap = 1 + (uint64_t)(sibling->side == OLD ? sibling->index : partner);
		sibling->gap = gap;
	}
}

// Sets *is_done once a side has no sibling left.
static struct osd_error *run_pass(struct matching *matching, struct sibling *siblings, size_t count,
				  unsigned pass, struct sort_entry *order, bool *is_done)
{
	size_t left[SIDES] = { 0 }, total = 0;
	for (uint32_t i = 0; i < count; i++) {
		if (matching->partners[siblings[i].side][siblings[i].index] == NO_INDEX) {
			order[total++] = (struct sort_entry){ signature_of(&siblings[i], pass), i };
			left[siblings[i].side]++;
		}
	}
	*is_done = !left[OLD] || !left[NEW];
	if (*is_done)
		return NULL;
	TRY_ALLOC(total > FEW_SIBLINGS ? group_entries(order, total) : sort_entries(order, total));
	for (size_t first = 0, end = 0; first < total; first = end) {
		struct run run = { matching, siblings, { 0 }, { 0 } };
		for (; end < total && order[end].key == order[first].key; end++)
			run.counts[siblings[order[end].index].side]++;
		run.sides[OLD] = order + first;
		run.sides[NEW] = order + first + run.counts[OLD];
		if (run.counts[OLD] && run.counts[NEW] &&
		    (!(pass & ONLY_UNIQUE) || end - first == 2))
			TRY(align(&run, pass & FIGURES));
	}
	if (pass & ONLY_UNIQUE)
		mark_gaps(matching, siblings, count);
	return NULL;
}

static uint64_t place_of(const struct matching *matching, const struct sibling *sibling)
{
	const struct row *row = sibling->item->row;
	if (!row)
		return 0;
	const struct unit *unit = unit_of(matching->views[sibling->side]->source->build, row);
	return hash_string(hash_string(0, unit->member), row->file ? base_name(row->file) : NULL);
}

// A quick test that saves hashing the same names again.
static bool are_in_one_place(const struct sibling *a, const struct sibling *b)
{
	const struct row *first = a->item->row, *second = b->item->row;
	return a->side == b->side && first && second && first->unit == second->unit &&
	       first->file == second->file;
}

// Whether two rows are equal in all that any pass looks at.
static bool are_alike(const struct sibling *old, const struct sibling *new)
{
	if (old->item->group || new->item->group)
		return false;
	const struct row *a = old->item->row, *b = new->item->row;
	return old->place == new->place && old->fingerprint == new->fingerprint && !a->gpu &&
	       !b->gpu && a->bytes == b->bytes && a->instructions == b->instructions &&
	       a->stack == b->stack &&compare_strings(row_raw_name(a), row_raw_name(b)) == 0;
}

// Most sets of siblings are the same on both sides, and the passes would pair them as they come.
static bool pair_if_unchanged(struct matching *matching, const struct sibling *siblings,
			      size_t count)
{
	size_t half = count / 2;
	if (count % 2 || siblings[half - 1].side != OLD || siblings[half].side != NEW)
		return false;
	for (size_t i = 0; i < half; i++)
		if (!are_alike(&siblings[i], &siblings[half + i]))
			return false;
	for (size_t i = 0; i < half; i++)
		pair_up(matching, siblings[i].index, siblings[half + i].index);
	return true;
}

// Gives how many are left.
static size_t drop_paired(const struct matching *matching, struct sibling *siblings, size_t count)
{
	size_t left = 0;
	FOR_EACH_OF (sibling, siblings, count)
		if (matching->partners[sibling->side][sibling->index] == NO_INDEX)
			siblings[left++] = *sibling;
	return left;
}

struct osd_error *pair_siblings(struct matching *matching, struct sibling *siblings, size_t count,
				enum sibling_rule rule)
{
	// Siblings are scattered. Asked for together, they come sooner than one by one.
	FOR_EACH_OF (sibling, siblings, count) {
		prefetch_row(sibling->item->row);
		__builtin_prefetch(&matching->partners[sibling->side][sibling->index]);
	}
	FOR_EACH_OF (sibling, siblings, count) {
		bool is_neighbour = sibling > siblings && are_in_one_place(sibling - 1, sibling);
		sibling->place = is_neighbour ? sibling[-1].place : place_of(matching, sibling);
		sibling->gap = 0;
		sibling->rank = rule == SIBLINGS_NAMED ? weight(sibling) : 0;
		if (rule != SIBLINGS_NAMED && item_symbol(sibling->item))
			sibling->fingerprint = fingerprint_of(
				matching->views[sibling->side]->source->build, sibling->item->row);
	}
	if (pair_if_unchanged(matching, siblings, count))
		return NULL;
	bool compares_bytes = item_metric(siblings[0].item, METRIC_BYTES) != UNKNOWN &&
			      item_metric(siblings[count - 1].item, METRIC_BYTES) != UNKNOWN;
	FOR_EACH_OF (sibling, siblings, count)
		describe(sibling, rule, compares_bytes);
	AUTO_FREE struct sort_entry *order = new_unzeroed_array(count, sizeof(*order));
	TRY_ALLOC(order);
	bool is_done = false;
	size_t pass = 0;
	if (rule == SIBLINGS_NAMED) {
		// The first pass pairs rows that no sorting could tell apart, and leaves few to
		// sort.
		TRY(run_pass(matching, siblings, count, passes[rule][pass++], order, &is_done));
		count = drop_paired(matching, siblings, count);
	} else {
		rank_by_number(siblings, count);
	}
	sort_array(siblings, count, sizeof(*siblings),
		   rule == SIBLINGS_NAMED ? compare_by_weight : compare_by_number);
	for (; pass < COUNT_OF(passes[rule]) && passes[rule][pass] && !is_done; pass++)
		TRY(run_pass(matching, siblings, count, passes[rule][pass], order, &is_done));
	return NULL;
}
