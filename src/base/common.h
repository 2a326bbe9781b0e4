// What nearly every file needs.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

// An index that leads nowhere.
#define NO_INDEX UINT32_MAX

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
// -1, 0 or 1, for a sort's comparison.
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))
#define PRINTF_LIKE(string, first) __attribute__((format(printf, string, first)))

// For helpers that shrink to a few instructions once they see a literal. One that only prefetches
// needs it too: GCC finds no effect in it, and drops the calls that it has not inlined.
#define ALWAYS_INLINE static inline __attribute__((always_inline))
// For the rare path of a function whose usual path is short.
#define NEVER_INLINE static __attribute__((noinline))

// Points item at each element in turn. An empty array may be NULL.
// NOLINTBEGIN(bugprone-macro-parentheses): item is declared here
#define FOR_EACH_OF(item, array, count) \
	for (__typeof__(*(array)) *item = (array); item && item < (array) + (count); item++)
// NOLINTEND(bugprone-macro-parentheses)
// The same for anything that has items and a count, such as a VECTOR.
#define FOR_EACH(item, list) FOR_EACH_OF (item, (list)->items, (list)->count)

// Calls release(&variable) when the variable leaves its scope.
#define AUTO(release) __attribute__((cleanup(release)))
// Frees a pointer variable, or the items of a VECTOR, when it leaves its scope.
#define AUTO_FREE AUTO(free_first_pointer)

static inline void free_first_pointer(void *variable)
{
	void *pointer;
	memcpy(&pointer, variable, sizeof(pointer));
	free(pointer);
}

// A zeroed array. NULL means only that memory ran out, even for a count of 0.
static inline void *new_array(size_t count, size_t size)
{
	return calloc(count ? count : 1, size);
}

// The same for an array that will be written before it is read. glibc gives a small one from the
// thread's own cache, for which calloc would wait on the other threads.
static inline void *new_unzeroed_array(size_t count, size_t size)
{
	return reallocarray(NULL, count ? count : 1, size);
}

// Whether [offset, offset + size) lies inside [0, limit). Safe for any values from a file.
static inline bool fits_within(uint64_t offset, uint64_t size, uint64_t limit)
{
	return offset <= limit && size <= limit - offset;
}

static inline bool is_digit(char c)
{
	return c >= '0' && c <= '9';
}

// These three know only ASCII, whatever the locale of the program that uses the library.
static inline bool is_lower_case(char c)
{
	return c >= 'a' && c <= 'z';
}

static inline bool is_upper_case(char c)
{
	return c >= 'A' && c <= 'Z';
}

static inline bool is_letter(char c)
{
	return is_lower_case(c) || is_upper_case(c);
}

ALWAYS_INLINE bool starts_with(const char *text, const char *prefix)
{
	// The first character mostly settles it, without a call.
	return !*prefix || (*text == *prefix && strncmp(text, prefix, strlen(prefix)) == 0);
}

// strcmp, with NULL before every string.
static inline int compare_strings(const char *a, const char *b)
{
	if (a == b)
		return 0;
	return a && b ? strcmp(a, b) : COMPARE(a != NULL, b != NULL);
}

// The part of a path after its last slash.
static inline const char *base_name(const char *path)
{
	const char *slash = strrchr(path, '/');
	return slash ? slash + 1 : path;
}
