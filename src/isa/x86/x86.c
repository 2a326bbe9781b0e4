// x86-64 and i386.
#include "isa/x86/content.h"
#include "isa/x86/count.h"
#include "isa/x86/fingerprint.h"
#include "isa/x86/frame.h"
#include "isa/x86/references.h"
#include "isa/x86/steps.h"
#include "isa/x86/switches.h"
#include "isa/x86/walk.h"

struct batch {
	const struct code *functions;
	struct code_figures *figures;
};

static void finish_function(void *context, size_t index, struct x86_tally tally)
{
	const struct batch *batch = context;
	struct code_figures *figures = &batch->figures[index];
	*figures = (struct code_figures){ .instructions = tally.instructions,
					  .has_frame = true,
					  .sketch = tally.sketch };
	if (tally.lowers_stack || tally.suspicions.sets_stack || tally.suspicions.realigns_stack)
		x86_read_frame(&batch->functions[index], true, tally.suspicions, figures);
}

static void measure_by_walking(const struct isa *isa, const struct code *function,
			       struct code_figures *figures)
{
	*figures = (struct code_figures){ 0 };
	struct x86_walk walk = x86_walk_over(isa, function);
	bool sets_stack = false;
	for (const struct x86_instruction *in = &walk.instruction; x86_walk_on(&walk);) {
		figures->instructions++;
		sets_stack |= x86_may_set_stack(in);
	}
	struct x86_suspicions suspicions = { .sets_stack = sets_stack,
					     .replaces_stack = sets_stack };
	x86_read_frame(&walk.code, x86_is_64(isa), suspicions, figures);
}

// The automaton counts runs of functions that hold nothing but x86-64 code. The rest are decoded.
static void measure(const struct isa *isa, const struct code *functions, size_t count,
		    struct code_figures *figures)
{
	for (size_t first = 0; first < count;) {
		size_t end = first;
		while (end < count && !x86_may_hold_tables(isa, functions[end].section))
			end++;
		if (end > first) {
			struct batch batch = { functions + first, figures + first };
			x86_count(batch.functions, end - first, finish_function, &batch);
			first = end;
		} else {
			measure_by_walking(isa, &functions[first], &figures[first]);
			first++;
		}
	}
}

const struct isa isa_x86_64 = {
	.measure = measure,
	.fingerprint = x86_fingerprint,
	.references = x86_references,
	.list_steps = x86_list_steps,
	.blank_addresses = x86_blank_addresses,
	.address_bits = 64,
};

const struct isa isa_i386 = {
	.measure = measure,
	.fingerprint = x86_fingerprint,
	.references = x86_references,
	.list_steps = x86_list_steps,
	.blank_addresses = x86_blank_addresses,
	.address_bits = 32,
};
