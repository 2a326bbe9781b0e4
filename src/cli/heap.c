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
	for (size_t i = BLOCKS; i-- > 0;) {
		if (blocks[i])
			madvise(blocks[i] + -(uintptr_t)blocks[i] % HUGE_PAGE, size - HUGE_PAGE,
				MADV_HUGEPAGE);
		free(blocks[i]);
	}
#endif
}
