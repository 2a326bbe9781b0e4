#include "model/metric.h"

const char *const metric_words[] = { "text",	  "data",   "bss",    "text+data",
				     "data+bss",  "bytes",  "instrs", "stack",
				     "registers", "spills", "smem" };
const char *const kind_words[] = { "function", "data", "rest" };
const char *const share_words[] = { "", "string", "constant", "unwind", "linkage", "padding" };
const char *const evidence_words[] = { "none", "reference", "debug-info", "name" };
const char *const spill_unit_words[] = { "bytes", "instructions", "registers" };

uint64_t gpu_metric(const struct gpu_figures *gpu, enum metric metric)
{
	if (!gpu)
		return UNKNOWN;
	if (metric == METRIC_SHARED)
		return gpu->shared_bytes;
	return metric == METRIC_REGISTERS ? gpu->registers : gpu->spills;
}

bool gpu_metric_applies(const struct gpu_figures *gpu, enum metric metric)
{
	if (!gpu)
		return false;
	if (gpu_metric(gpu, metric) != UNKNOWN)
		return true;
	// A function that is not a kernel runs in its kernel's registers and shared memory, and
	// AMDGPU counts its spills there too.
	if (is_peak_metric(metric) || gpu->spill_unit == SPILL_REGISTERS)
		return gpu->is_kernel;
	return !gpu->is_from_linker;
}

uint64_t size_metric(const uint64_t sizes[SIZE_CLASSES], enum metric metric)
{
	uint64_t sum = 0;
	for (enum size_class size_class = 0; size_class < SIZE_CLASSES; size_class++)
		if (sums_class(metric, size_class))
			sum = add_figures(sum, sizes[size_class]);
	return sum;
}

static uint64_t total_size(const struct build *build, enum metric metric)
{
	uint64_t total = 0;
	FOR_EACH (unit, &build->units)
		total = add_figures(total, size_metric(unit->sizes, metric));
	return total;
}

uint64_t build_metric(const struct build *build, enum metric metric, size_t *missing)
{
	if (missing)
		*missing = 0;
	if (metric <= METRIC_BYTES)
		return total_size(build, metric);
	uint64_t total = 0;
	size_t known = 0, unknown = 0;
	for (size_t i = 0; i < build->rows.count; i++) {
		const struct row *row = &build->rows.items[i];
		uint64_t value = row_metric(row, metric);
		if (value == UNKNOWN) {
			unknown += metric_applies(row, metric);
			continue;
		}
		known++;
		total = add_to_total(metric, total, value);
	}
	if (missing)
		*missing = unknown;
	// With no function at all there are truly no instructions, unless symbols are missing.
	bool truly_none = !unknown && metric <= METRIC_STACK && !build->gaps.reasons[GAP_SYMBOLS];
	return known || truly_none ? total : UNKNOWN;
}

uint64_t spill_unit_of(const struct build *build)
{
	uint64_t unit = UNKNOWN;
	FOR_EACH (row, &build->rows) {
		if (!row->gpu)
			continue;
		if (unit != UNKNOWN && unit != row->gpu->spill_unit)
			return UNKNOWN;
		unit = row->gpu->spill_unit;
	}
	return unit;
}
