#include "diff/totals.h"

#include "base/parallel.h"

// One metric over some of the pairs.
struct tally {
	uint64_t sums[SIDES];
	size_t counted[SIDES], left_out;
	unsigned spill_units; // a bit for each that was met
};

struct adding {
	const struct pair *pairs;
	enum metric last;
	struct tally tallies[MAX_THREADS][METRIC_COUNT];
};

// A pair that lacks a figure on one side is left out of both, or the change would be false.
ALWAYS_INLINE void add_pair(struct tally *tally, const struct pair *pair, enum metric metric)
{
	if (!item_has_metric(pair_item(pair), metric))
		return;
	struct change change = pair_change(pair, metric);
	tally->left_out += !change.is_known;
	for (enum side side = OLD; side < SIDES && change.is_known; side++) {
		tally->sums[side] = add_to_total(metric, tally->sums[side], change.values[side]);
		tally->counted[side] += pair->items[side] != NULL;
	}
	if (metric == METRIC_SPILLS)
		tally->spill_units |= 1U << item_gpu(pair_item(pair))->spill_unit;
}

static struct osd_error *add_pairs(void *context, size_t begin, size_t end, unsigned worker)
{
	struct adding *adding = context;
	struct tally *tallies = adding->tallies[worker];
	FOR_EACH_OF (pair, adding->pairs + begin, end - begin) {
		prefetch_pair_before(adding->pairs + end, pair);
		if (item_is(pair_item(pair), ROW_DATA))
			continue;
		add_pair(&tallies[METRIC_INSTRUCTIONS], pair, METRIC_INSTRUCTIONS);
		add_pair(&tallies[METRIC_STACK], pair, METRIC_STACK);
		for (enum metric metric = METRIC_REGISTERS; metric <= adding->last; metric++)
			add_pair(&tallies[metric], pair, metric);
	}
	return NULL;
}

static struct tally whole_tally(const struct adding *adding, enum metric metric)
{
	struct tally whole = { 0 };
	for (size_t worker = 0; worker < MAX_THREADS; worker++) {
		const struct tally *part = &adding->tallies[worker][metric];
		for (enum side side = OLD; side < SIDES; side++) {
			whole.sums[side] = add_to_total(metric, whole.sums[side], part->sums[side]);
			whole.counted[side] += part->counted[side];
		}
		whole.left_out += part->left_out;
		whole.spill_units |= part->spill_units;
	}
	return whole;
}

static bool is_total_known(const struct build *const builds[SIDES], enum metric metric,
			   const struct tally *tally)
{
	if (__builtin_popcount(tally->spill_units) > 1)
		return false;
	// A side that added nothing has a total of 0 only if its input could have given the figure.
	for (enum side side = OLD; side < SIDES; side++) {
		const struct build *build = builds[side];
		if (tally->counted[side] || !build->units.count)
			continue;
		if (tally->left_out || build_metric(build, metric, NULL) == UNKNOWN)
			return false;
	}
	return true;
}

struct osd_error *add_up_functions(const struct build *const builds[SIDES],
				   const struct pair *pairs, size_t count, unsigned threads,
				   struct change totals[METRIC_COUNT],
				   size_t left_out[METRIC_COUNT])
{
	struct adding adding = { pairs,
				 .last = has_gpu_code(builds[NEW]) ? METRIC_SHARED : METRIC_STACK };
	TRY(parallel_for(threads, count, PAIRS_IN_PIECE, add_pairs, &adding));
	for (enum metric metric = METRIC_INSTRUCTIONS; metric <= adding.last; metric++) {
		struct tally tally = whole_tally(&adding, metric);
		totals[metric] = (struct change){ { tally.sums[OLD], tally.sums[NEW] },
						  is_total_known(builds, metric, &tally) };
		left_out[metric] = tally.left_out;
	}
	return NULL;
}
