// The figures that can be asked of a row or of a whole build, and the words for them.
#pragma once

#include "model/build.h"

enum metric {
	METRIC_TEXT = SIZE_TEXT,
	METRIC_DATA = SIZE_DATA,
	METRIC_BSS = SIZE_BSS,
	METRIC_TEXT_DATA,
	METRIC_DATA_BSS,
	METRIC_BYTES,
	METRIC_INSTRUCTIONS,
	METRIC_STACK,
	METRIC_REGISTERS,
	METRIC_SPILLS,
	METRIC_SHARED,
	METRIC_COUNT,
};

// The words of rules, reports and snapshots, indexed by each enum.
extern const char *const metric_words[METRIC_COUNT];
extern const char *const kind_words[ROW_KINDS];
extern const char *const share_words[SHARE_KINDS];
extern const char *const evidence_words[EVIDENCE_NAME + 1];
extern const char *const spill_unit_words[SPILL_REGISTERS + 1];

// Whether reports list the metric among a build's totals. The others follow from those.
static inline bool is_listed_total(enum metric metric)
{
	return metric != METRIC_DATA_BSS && metric != METRIC_BYTES;
}

// Whether the figure of several rows is the largest of theirs. Each kernel has the registers and
// the shared memory to itself, so their sum would mean nothing.
static inline bool is_peak_metric(enum metric metric)
{
	return metric == METRIC_REGISTERS || metric == METRIC_SHARED;
}

// As metric_applies and row_metric, for the metrics after METRIC_STACK. gpu is NULL for host code.
bool gpu_metric_applies(const struct gpu_figures *gpu, enum metric metric);
uint64_t gpu_metric(const struct gpu_figures *gpu, enum metric metric);
// A metric up to METRIC_BYTES, from the three columns of GNU size.
uint64_t size_metric(const uint64_t sizes[SIZE_CLASSES], enum metric metric);
// The sum over the rows that have the figure; for a peak metric, the most. UNKNOWN if the build has
// no such figure. If missing is not NULL, it receives how many rows were left out.
uint64_t build_metric(const struct build *build, enum metric metric, size_t *missing);
// The enum spill_unit of a build; UNKNOWN unless every spill is counted in one unit.
uint64_t spill_unit_of(const struct build *build);

// Whether a row could have this metric at all: data has no instructions, host code no spills.
static inline bool metric_applies(const struct row *row, enum metric metric)
{
	if (metric <= METRIC_BYTES)
		return true;
	if (metric <= METRIC_STACK)
		return row->kind == ROW_FUNCTION;
	return gpu_metric_applies(row->gpu, metric);
}

// a + b, unknown if either is. It stops growing far beyond any real figure, and never wraps.
static inline uint64_t add_figures(uint64_t a, uint64_t b)
{
	return a == UNKNOWN || b == UNKNOWN ? UNKNOWN : MIN(a + b, (uint64_t)INT64_MAX);
}

// Takes one more figure into a total of the metric. UNKNOWN, the largest value, stays.
static inline uint64_t add_to_total(enum metric metric, uint64_t total, uint64_t figure)
{
	return is_peak_metric(metric) ? MAX(total, figure) : add_figures(total, figure);
}

// For a metric up to METRIC_BYTES.
static inline bool sums_class(enum metric metric, enum size_class size_class)
{
	if (metric == METRIC_TEXT_DATA)
		return size_class != SIZE_BSS;
	if (metric == METRIC_DATA_BSS)
		return size_class != SIZE_TEXT;
	return metric == METRIC_BYTES || size_class == (enum size_class)metric;
}

// The row's figure, which may be UNKNOWN.
static inline uint64_t row_metric(const struct row *row, enum metric metric)
{
	switch (metric) {
	case METRIC_BYTES:
		return row->bytes;
	case METRIC_INSTRUCTIONS:
		return row->instructions;
	case METRIC_STACK:
		return row->stack;
	case METRIC_REGISTERS:
	case METRIC_SPILLS:
	case METRIC_SHARED:
		return gpu_metric(row->gpu, metric);
	default:
		break;
	}
	return sums_class(metric, row->size_class) || row->bytes == UNKNOWN ? row->bytes : 0;
}
