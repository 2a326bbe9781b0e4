// What this saves, in the default diff on two cores, where the kernel gives huge pages on request:
//
//   Debian's builds of          runs   page faults        processor time   peak memory
//   libstdc++ 11 and 12, debug  200    2,380 to 620       43 to 35 ms      14 to 17 MB
//   libLLVM 14 and 19           30     12,400 to 2,430    268 to 227 ms    38 to 43 MB
//
// These are medians, with an empty prepare_heap and with this one taking turns. Most of the gain is
// from the huge pages: the calls of mallopt alone save only 10% to 15% of the faults.
#include "cli/heap.h"

#include <malloc.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/common.h"

#if defined(__GLIBC__) && defined(MADV_HUGEPAGE)

enum {
	LARGEST_HEAP_BLOCK = 32 << 20, // the most that mallopt(3) allows on a 64-bit system
	HUGE_PAGE = 2 << 20,
	HUGE_STRETCH =
		1 << 30, // enough to explain a kernel; what is not written to takes no memory
	USUAL_TOP_PAD = 128 << 10, // glibc's default
};

static bool is_unlimited(__rlimit_resource_t resource)
{
	struct rlimit limit;
	return getrlimit(resource, &limit) == 0 && limit.rlim_cur == RLIM_INFINITY;
}

// Grows the heap far beyond one block, and asks for huge pages there. Later allocations come from
// that stretch.
static void ask_for_huge_pages(void)
{
	mallopt(M_TOP_PAD, HUGE_STRETCH);
	char *block = malloc(2 * (size_t)USUAL_TOP_PAD); // more than the heap has to spare
	uintptr_t room = (uintptr_t)sbrk(0) - (uintptr_t)block;
	bool has_grown = block && room >= HUGE_STRETCH && room - HUGE_STRETCH <= LARGEST_HEAP_BLOCK;
	size_t to_boundary = HUGE_PAGE - (uintptr_t)block % HUGE_PAGE;
	if (has_grown)
		madvise(block + to_boundary, HUGE_STRETCH - HUGE_PAGE, MADV_HUGEPAGE);
	free(block);
	// This stays, untouched, to keep later blocks out of the small pages before the boundary.
	static void *volatile filler;
	if (has_grown && !filler)
		filler = malloc(to_boundary);
	mallopt(M_TOP_PAD, USUAL_TOP_PAD);
}

void prepare_heap(void)
{
	// All threads share one heap. Under a cap on memory, malloc would otherwise fail to make
	// more of them, and leave ENOMEM behind even as it succeeds.
	mallopt(M_ARENA_MAX, 1);
	// Under a cap on memory, address space is too dear to be set aside.
	if (!is_unlimited(RLIMIT_AS) || !is_unlimited(RLIMIT_DATA))
		return;
	mallopt(M_MMAP_THRESHOLD, LARGEST_HEAP_BLOCK); // large blocks come from it too
	mallopt(M_TRIM_THRESHOLD, -1);		       // freed memory stays in it
	ask_for_huge_pages();
}

#else

void prepare_heap(void)
{
}

#endif
