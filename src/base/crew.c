#include "base/crew.h"

#include <errno.h>
#include <time.h>

// Waking a processor takes longer than many of the steps between two loops, so an idle member stays
// awake for a while.
enum {
	WAKEFUL_NANOSECONDS = 1000000,
	MOST_TRIES = 100,
};

// A loop is started from deep inside other work, which would otherwise have to pass this on.
static _Thread_local struct crew_member *self;

static int64_t nanoseconds_now(void)
{
	struct timespec now;
	clock_gettime(CLOCK_MONOTONIC, &now);
	return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

// It is held only briefly, which is not worth going to sleep for.
static void take_lock(struct crew *crew)
{
	for (int i = 0; i < MOST_TRIES; i++) {
		if (pthread_mutex_trylock(&crew->lock) == 0)
			return;
		sched_yield();
	}
	pthread_mutex_lock(&crew->lock);
}

// This and the next four are called with the lock held.
static void announce(struct crew *crew)
{
	atomic_fetch_add(&crew->news_count, 1);
	pthread_cond_broadcast(&crew->news);
}

static void await_news(struct crew *crew)
{
	unsigned heard = atomic_load(&crew->news_count);
	pthread_mutex_unlock(&crew->lock);
	int64_t bedtime = nanoseconds_now() + WAKEFUL_NANOSECONDS;
	while (atomic_load(&crew->news_count) == heard && nanoseconds_now() < bedtime)
		sched_yield();
	take_lock(crew);
	while (atomic_load(&crew->news_count) == heard)
		pthread_cond_wait(&crew->news, &crew->lock);
}

// Works on a job until nothing is left of it to take. The lock is let go meanwhile.
static void work_on(struct job *job)
{
	unsigned depth_before = self->depth;
	self->depth = job->depth + 1;
	pthread_mutex_unlock(&self->crew->lock);
	job->work(job, self->number);
	take_lock(self->crew);
	self->depth = depth_before;
	job->wanted_helpers = 0;
}

// A shallower job may be one that this thread is in the middle of, and must not enter twice.
static void help_or_wait(unsigned least_depth)
{
	struct job *job = self->crew->jobs;
	while (job && (!job->wanted_helpers || job->depth < least_depth))
		job = job->next;
	if (!job) {
		await_news(self->crew);
		return;
	}
	job->wanted_helpers--;
	job->helpers++;
	work_on(job);
	if (!--job->helpers)
		announce(self->crew);
}

static void withdraw(struct crew *crew, const struct job *job)
{
	struct job **link = &crew->jobs;
	while (*link != job)
		link = &(*link)->next;
	*link = job->next;
}

static void *serve(void *member)
{
	self = member;
	struct crew *crew = self->crew;
	if (CPU_COUNT(&crew->allowed))
		sched_setaffinity(0, sizeof(crew->allowed), &crew->allowed);
	take_lock(crew);
	while (!crew->is_closing)
		help_or_wait(0);
	pthread_mutex_unlock(&crew->lock);
	return NULL;
}

// Linux may queue a new thread behind its creator for longer than a whole run takes. So members
// start on the other processors, and are free to move from then on.
//
// Without this, the diff of Debian's libLLVM 14 and 19 took 13% longer on two cores that had one
// other job (wall time; median of 30 runs of each in turn; 95% interval 7% to 16%). No gain could
// be told from noise on a diff as short as libstdc++'s, or when both cores were busy.
static void start_elsewhere(const struct crew *crew, pthread_attr_t *attributes)
{
	int here = sched_getcpu();
	if (here < 0)
		return;
	cpu_set_t others = crew->allowed;
	CPU_CLR((size_t)here, &others);
	if (CPU_COUNT(&others))
		pthread_attr_setaffinity_np(attributes, sizeof(others), &others);
}

// If the system refuses some threads, the others do their share. The lock is held.
static void grow_to(struct crew *crew, unsigned wanted)
{
	pthread_attr_t attributes;
	if (crew->member_count >= wanted || pthread_attr_init(&attributes))
		return;
	pthread_attr_setstacksize(&attributes, THREAD_STACK_SIZE);
	start_elsewhere(crew, &attributes);
	for (; crew->member_count < wanted; crew->member_count++) {
		struct crew_member *member = &crew->members[crew->member_count];
		*member = (struct crew_member){ .crew = crew, .number = crew->member_count };
		if (pthread_create(&member->thread, &attributes, serve, member))
			break;
	}
	pthread_attr_destroy(&attributes);
}

// As many as would keep every job busy, with the thread that opened the crew.
static unsigned members_needed(const struct crew *crew)
{
	unsigned needed = 1;
	for (const struct job *job = crew->jobs; job; job = job->next)
		needed += job->helpers + job->wanted_helpers;
	return MIN(needed, crew->most_members);
}

void crew_open(struct crew *crew, unsigned threads)
{
	if (self)
		return;
	*crew = (struct crew){ .most_members = MIN(MAX(threads, 1), MAX_THREADS),
			       .lock = PTHREAD_MUTEX_INITIALIZER,
			       .news = PTHREAD_COND_INITIALIZER,
			       .member_count = 1 };
	sched_getaffinity(0, sizeof(crew->allowed), &crew->allowed);
	self = &crew->members[0];
	self->crew = crew;
}

void crew_close(struct crew *crew)
{
	if (!crew->most_members)
		return;
	take_lock(crew);
	crew->is_closing = true;
	announce(crew);
	pthread_mutex_unlock(&crew->lock);
	for (unsigned i = 1; i < crew->member_count; i++)
		pthread_join(crew->members[i].thread, NULL);
	pthread_cond_destroy(&crew->news);
	pthread_mutex_destroy(&crew->lock);
	self = NULL;
}

void crew_run(struct job *job)
{
	struct crew *crew = self->crew;
	take_lock(crew);
	job->depth = self->depth;
	job->next = crew->jobs;
	crew->jobs = job;
	int earlier_errno = errno; // a thread that is refused is no lack of memory
	grow_to(crew, members_needed(crew));
	errno = earlier_errno;
	announce(crew);
	work_on(job);

	earlier_errno = errno; // nor is another job's failure this one's
	while (job->helpers)
		help_or_wait(job->depth + 1);
	errno = earlier_errno;
	withdraw(crew, job);
	pthread_mutex_unlock(&crew->lock);
}
