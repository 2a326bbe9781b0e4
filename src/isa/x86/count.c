// A step is one table look-up with no branch, whose only cost is the wait for the load. So several
// functions are run at once, in lanes.
#include "isa/x86/count.h"

#include "isa/x86/automaton.h"

enum {
	MAX_STEPS = (1 << COUNTER_BITS) - 1,
	LANES = 5,	    // as many as fit in the registers of an x86-64 host
	PREFETCH_AHEAD = 4, // functions
	PREFETCH_SIZE = 512,
	CACHE_LINE = 64,
};

struct lane {
	const uint8_t *next;
	size_t left, index;
	uint64_t progress;
	uint64_t instructions;
	uint64_t seen; // a counter here is not 0 once that of progress has been
};

static bool has_seen(const struct lane *lane, uint64_t event)
{
	return lane->seen & event * MAX_STEPS;
}

static struct x86_tally tally_of(const struct lane *lane)
{
	struct x86_suspicions suspicions = { .sets_stack = has_seen(lane, SETS_STACK),
					     .replaces_stack = has_seen(lane, REPLACES_STACK),
					     .realigns_stack = has_seen(lane, REALIGNS_STACK) };
	return (struct x86_tally){ lane->instructions, has_seen(lane, LOWERS_STACK), suspicions,
				   (uint8_t)(lane->progress / SKETCH) };
}

// Moves the first busy lanes on by length bytes. The others shadow lane 0, so the loop is fixed.
static void run_lanes(struct lane *lanes, size_t busy, size_t length)
{
	const uint8_t *ends[LANES];
	uint64_t progress[LANES];
#pragma GCC unroll 8
	for (size_t i = 0; i < LANES; i++) {
		ends[i] = lanes[i < busy ? i : 0].next + length;
		progress[i] = lanes[i < busy ? i : 0].progress;
	}
	// Counting up to 0 from the end saves a register.
	for (ptrdiff_t at = -(ptrdiff_t)length; at; at++) {
#pragma GCC unroll 8
		for (size_t i = 0; i < LANES; i++)
			progress[i] += x86_automaton[(progress[i] & ROW_MASK) + ends[i][at]];
	}
#pragma GCC unroll 8
	for (size_t i = 0; i < LANES; i++) {
		lanes[i].next = ends[i];
		lanes[i].left -= length;
		lanes[i].progress = progress[i] & (ROW_MASK | UINT8_MAX * SKETCH);
		lanes[i].instructions += progress[i] / COUNTED & MAX_STEPS;
		lanes[i].seen |= progress[i];
	}
}

// Lanes that come and go are too many streams for the processor to foresee.
ALWAYS_INLINE void prefetch(const struct code *function)
{
	for (size_t at = 0; at < MIN(function->size, (size_t)PREFETCH_SIZE); at += CACHE_LINE)
		__builtin_prefetch(function->section->bytes + function->offset + at);
}

void x86_count(const struct code *functions, size_t count, x86_tally_sink *sink, void *context)
{
	struct lane lanes[LANES] = { 0 };
	for (size_t started = 0, busy = 0; started < count || busy;) {
		for (; busy < LANES && started < count; started++) {
			const struct code *function = &functions[started];
			prefetch(&functions[MIN(started + PREFETCH_AHEAD, count - 1)]);
			lanes[busy++] =
				(struct lane){ .next = function->section->bytes + function->offset,
					       .left = function->size,
					       .index = started };
		}
		size_t length = MAX_STEPS;
		for (size_t i = 0; i < busy; i++)
			length = MIN(length, lanes[i].left);
		run_lanes(lanes, busy, length);
		for (size_t i = busy; i--;) {
			if (!lanes[i].left) {
				sink(context, lanes[i].index, tally_of(&lanes[i]));
				lanes[i] = lanes[--busy];
			}
		}
	}
}
