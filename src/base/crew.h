// Threads that stay between parallel loops, and lend a hand with whichever has work left.
#pragma once

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

#include "base/common.h"

enum {
	MAX_THREADS = 64
};

// The stack of each thread that a crew starts; the demanglers need a deep one.
enum {
	THREAD_STACK_SIZE = 8 << 20
};

struct job {
	// Returns once there is nothing left to take. Calls that run at once have different
	// workers.
	void (*work)(struct job *job, unsigned worker);
	unsigned wanted_helpers;

	// The crew's own:
	unsigned helpers; // at work on it now
	unsigned depth;	  // how many jobs it was started from
	struct job *next;
};

struct crew_member {
	pthread_t thread;
	struct crew *crew;
	unsigned number; // 0 for the thread that opened the crew
	unsigned depth;	 // for a job that this thread would start now
};

// All fields are private.
struct crew {
	unsigned most_members; // 0 if it was not opened
	pthread_mutex_t lock;  // guards the members' count, the jobs and is_closing
	pthread_cond_t news;
	atomic_uint news_count;
	struct crew_member members[MAX_THREADS];
	unsigned member_count;
	struct job *jobs;
	bool is_closing;
	cpu_set_t allowed; // the processors that the opening thread may use
};

// Makes a zeroed crew the calling thread's until crew_close, unless the thread is in one already.
// No thread is started before a job needs it.
void crew_open(struct crew *crew, unsigned threads);
void crew_close(struct crew *crew);

// Does a job together with the idle members of the calling thread's crew, and waits for them.
void crew_run(struct job *job);
