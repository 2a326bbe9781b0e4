#include "base/parallel.h"

struct outcome {
	struct osd_error *error;
	size_t failed_at; // the first item of the piece that gave the error
};

struct loop {
	struct job job;
	parallel_body *body;
	void *context;
	size_t count, grain;
	atomic_size_t next; // the first item that no worker has taken
	atomic_bool failed;
	struct outcome outcomes[MAX_THREADS]; // by worker
};

static void take_pieces(struct job *job, unsigned worker)
{
	struct loop *loop = (struct loop *)job;
	// Pieces are handed out in order, so all those before a failed one run to their end.
	while (!atomic_load(&loop->failed)) {
		size_t begin = atomic_fetch_add(&loop->next, loop->grain);
		if (begin >= loop->count)
			break;
		size_t end = MIN(begin + loop->grain, loop->count);
		struct osd_error *error = loop->body(loop->context, begin, end, worker);
		if (error) {
			loop->outcomes[worker] = (struct outcome){ error, begin };
			atomic_store(&loop->failed, true);
		}
	}
}

// Keeps the error of the earliest piece, which is the one that a single thread would give.
static struct osd_error *first_error(const struct loop *loop)
{
	struct outcome first = { NULL, SIZE_MAX };
	FOR_EACH_OF (outcome, loop->outcomes, MAX_THREADS) {
		if (outcome->error && outcome->failed_at < first.failed_at) {
			error_free(first.error);
			first = *outcome;
		} else {
			error_free(outcome->error);
		}
	}
	return first.error;
}

struct osd_error *parallel_for(unsigned threads, size_t count, size_t grain, parallel_body *body,
			       void *context)
{
	struct loop loop = { .job.work = take_pieces,
			     .body = body,
			     .context = context,
			     .count = count,
			     .grain = grain };
	size_t pieces = (count + grain - 1) / grain;
	if (threads > 1 && pieces > 1) {
		AUTO(crew_close) struct crew crew = { 0 };
		crew_open(&crew, threads);
		loop.job.wanted_helpers = (unsigned)MIN(threads, pieces) - 1;
		crew_run(&loop.job);
	} else {
		take_pieces(&loop.job, 0);
	}
	return loop.failed ? first_error(&loop) : NULL;
}

struct run_loop {
	const struct sort_entry *entries;
	size_t count;
	parallel_body *body;
	void *context;
};

// A run belongs to the piece in which it starts.
static struct osd_error *handle_runs(void *context, size_t begin, size_t end, unsigned worker)
{
	const struct run_loop *loop = context;
	const struct sort_entry *entries = loop->entries;
	for (size_t first = begin; first < end; first++) {
		if (first && entries[first - 1].key == entries[first].key)
			continue;
		size_t run_end = first + 1;
		while (run_end < loop->count && entries[run_end].key == entries[first].key)
			run_end++;
		TRY(loop->body(loop->context, first, run_end, worker));
	}
	return NULL;
}

struct osd_error *parallel_for_runs(unsigned threads, const struct sort_entry *entries,
				    size_t count, size_t grain, parallel_body *body, void *context)
{
	struct run_loop loop = { entries, count, body, context };
	return parallel_for(threads, count, grain, handle_runs, &loop);
}

unsigned available_threads(void)
{
	cpu_set_t allowed;
	if (sched_getaffinity(0, sizeof(allowed), &allowed))
		return 1;
	return (unsigned)MIN(CPU_COUNT(&allowed), MAX_THREADS);
}
