#include "cli/heap.h"

#include <malloc.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include "base/common.h"

enum {
	LARGEST_HEAP_BLOCK = 32 << 20,
	HUGE_PAGE = 2 << 20,
	BLOCKS = 6
};

void prepare_heap(void)
{
#if defined(__GLIBC__) && defined(MADV_HUGEPAGE)
	// Under a cap on memory, address space is too dear to be set aside.
	struct rlimit space, data;
	if (getrlimit(RLIMIT_AS, &space) || getrlimit(RLIMIT_DATA, &data) ||
	    space.rlim_cur != RLIM_INFINITY || data.rlim_cur != RLIM_INFINITY)
		return;
	// All threads share one heap, in which freed memory stays for reuse.
	mallopt(M_ARENA_MAX, 1);
	mallopt(M_MMAP_THRESHOLD, LARGEST_HEAP_BLOCK);
	mallopt(M_TRIM_THRESHOLD, -1);
	// Stretches the heap, without touching it, and asks for huge pages there.
	const size_t size = LARGEST_HEAP_BLOCK - HUGE_PAGE;
	char *blocks[BLOCKS];
	for (size_t i = 0; i < BLOCKS; i++)
		blocks[i] = malloc(size);
	char *first = blocks[0], *last = blocks[BLOCKS - 1];
	if (first && last > first && (size_t)(last - first) < BLOCKS * size)
		madvise(first + -(uintptr_t)first % HUGE_PAGE, (size_t)(last - first),
			MADV_HUGEPAGE);
	for (size_t i = BLOCKS; i-- > 0;)
		free(blocks[i]);
#endif
}
