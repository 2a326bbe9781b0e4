// The bytes of one input. They are unmapped once it is read, so readers copy what rows keep.
#pragma once

#include "base/error.h"

// A pipe is copied to a temporary file first, up to this many bytes.
#define LONGEST_PIPE (UINT64_C(2) << 30)

struct input {
	const uint8_t *bytes;
	size_t size;
	const char *name; // for messages: "libfoo.a(bar.o)" for a member
	const char *path; // on disk, or NULL for a pipe, a member or unpacked data
	bool is_mapped;	  // false for memory that input_release must leave alone
};

// Maps a file or a pipe; "-" is standard input. path must outlive the input.
struct osd_error *input_open(const char *path, struct input *input);
// For an input from input_open, or a zeroed one.
void input_close(struct input *input);
// Says that these bytes are done with, so that they stop counting as resident. They stay readable.
void input_release(const struct input *input, const uint8_t *bytes, size_t size);

// For a reader that goes from start to end: releases, in steps, what lies before offset. *released
// starts as 0.
void input_release_behind(const struct input *input, size_t offset, size_t *released);

// A piece of an input, which must lie inside it.
static inline struct input input_part(const struct input *whole, uint64_t offset, uint64_t size,
				      const char *name)
{
	return (struct input){ whole->bytes + offset, (size_t)size, name, NULL, whole->is_mapped };
}

static inline bool input_starts_with(const struct input *input, const char *magic, size_t size)
{
	return input->size >= size && memcmp(input->bytes, magic, size) == 0;
}
