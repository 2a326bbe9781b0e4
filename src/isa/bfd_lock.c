#include "isa/bfd_lock.h"

#include "base/common.h"

#ifdef HAVE_BFD
#include <bfd.h>
#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

// Stands in for libbfd's handler, which prints. Callers learn of a failure from bfd_get_error.
static void ignore_message(const char *format, va_list arguments)
{
	(void)format;
	(void)arguments;
}

void bfd_enter(void)
{
	static bool is_ready;
	pthread_mutex_lock(&lock);
	if (!is_ready) {
		bfd_init();
		bfd_set_error_handler(ignore_message);
		is_ready = true;
	}
}

void bfd_leave(void)
{
	pthread_mutex_unlock(&lock);
}
#endif
