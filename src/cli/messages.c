#include "cli/messages.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "report/escape.h"
#include "view/shown_name.h"

static void show(const char *kind, const char *file, const char *detail)
{
	progress_end();
	AUTO(text_free) struct text line = { 0 };
	text_printf(&line, "objsizediff: %s", kind);
	add_printable(&line, file ? file : "");
	text_add(&line, file ? ": " : "");
	add_printable(&line, detail);
	fprintf(stderr, "%s\n", line.failed ? "objsizediff: out of memory" : text_string(&line));
}

void show_error(const struct osd_error *error)
{
	show("", error->file, error->detail);
}

static struct warnings warnings;
static struct arena warning_texts;

const struct warnings *kept_warnings(void)
{
	return &warnings;
}

static bool keep_warning(const char *file, const char *detail)
{
	struct warning warning = { .detail = arena_strdup(&warning_texts, detail) };
	warning.text = warning.detail;
	if (file) {
		warning.file = arena_strdup(&warning_texts, file);
		warning.text = arena_printf(&warning_texts, "%s: %s", file, detail);
	}
	return warning.detail && warning.text && (!file || warning.file) &&
	       VECTOR_PUSH(&warnings.list, warning);
}

void warn(const char *file, const char *format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	char *detail;
	if (vasprintf(&detail, format, arguments) >= 0) {
		show("warning: ", file, detail);
		warnings.failed |= !keep_warning(file, detail);
		free(detail);
	} else {
		show("warning: ", file, no_memory()->detail);
		warnings.failed = true;
	}
	va_end(arguments);
}

// On a terminal, a thread shows what a slow run is doing and for how many seconds it has run.
static struct {
	pthread_mutex_t lock;
	pthread_cond_t ended;
	pthread_t thread;
	bool is_running;
	struct timespec start;
	const char *activity; // NULL asks the thread to end
} meter = { .lock = PTHREAD_MUTEX_INITIALIZER, .ended = PTHREAD_COND_INITIALIZER };

static void *show_progress(void *unused)
{
	const char *clear_line = "\r\033[K";
	bool has_shown = false;
	pthread_mutex_lock(&meter.lock);
	// A run of less than a second shows nothing. After a message the thread is started anew,
	// and goes on from the present second.
	struct timespec next_tick = meter.start;
	next_tick.tv_sec = MAX(meter.start.tv_sec + 1, time(NULL));
	while (meter.activity) {
		bool timed_out = pthread_cond_timedwait(&meter.ended, &meter.lock, &next_tick) != 0;
		if (timed_out && meter.activity) {
			fprintf(stderr, "%sobjsizediff: %s, %ld s", clear_line, meter.activity,
				(long)(next_tick.tv_sec - meter.start.tv_sec));
			next_tick.tv_sec++;
			has_shown = true;
		}
	}
	pthread_mutex_unlock(&meter.lock);
	fputs(has_shown ? clear_line : "", stderr);
	return unused;
}

void progress(const char *activity)
{
	pthread_mutex_lock(&meter.lock);
	meter.activity = activity;
	if (!meter.start.tv_sec)
		clock_gettime(CLOCK_REALTIME, &meter.start);
	pthread_mutex_unlock(&meter.lock);
	if (!meter.is_running && isatty(STDERR_FILENO))
		meter.is_running = pthread_create(&meter.thread, NULL, show_progress, NULL) == 0;
}

void progress_end(void)
{
	if (!meter.is_running)
		return;
	pthread_mutex_lock(&meter.lock);
	meter.activity = NULL;
	pthread_cond_signal(&meter.ended);
	pthread_mutex_unlock(&meter.lock);
	pthread_join(meter.thread, NULL);
	meter.is_running = false;
}

void hint(const char *advice)
{
	if (isatty(STDERR_FILENO))
		fprintf(stderr, "objsizediff: hint: %s\n", advice);
}

void add_example(struct examples *examples, const struct attribution *source, const struct row *row,
		 bool is_raw)
{
	if (!start_example(examples))
		return;
	struct item item = item_of_row(source, row);
	if (is_raw)
		text_add(&examples->text, row->symbol);
	else
		add_shown_name(&item, 0, &examples->text);
	warnings.failed |= examples->text.failed;
}
