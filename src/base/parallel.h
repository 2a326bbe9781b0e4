// A loop spread over threads.
#pragma once

#include "base/crew.h"
#include "base/error.h"
#include "base/sort.h"

// Handles items [begin, end). No two calls that run at once have the same worker, which is below
// MAX_THREADS and so can index scratch space.
typedef struct osd_error *parallel_body(void *context, size_t begin, size_t end, unsigned worker);

// Runs body over [0, count) in pieces of at most grain items, on the calling thread and up to
// threads - 1 others. Gives the error of the first piece that fails, whatever the thread count.
// A body may run loops of its own. They share the threads of the outermost loop, or of an open
// crew.
struct osd_error *parallel_for(unsigned threads, size_t count, size_t grain, parallel_body *body,
			       void *context);

// The same loop over sorted entries, with one call of body for each run of equal keys.
struct osd_error *parallel_for_runs(unsigned threads, const struct sort_entry *entries,
				    size_t count, size_t grain, parallel_body *body, void *context);

// How many processors this process may use.
unsigned available_threads(void);
