// Running LLVM's programs, never through a shell.
#pragma once

#include <stdio.h>

#include "base/arena.h"
#include "base/span.h"
#include "read/input.h"

// Bytes under a path that this process and its children can open, until it is closed.
struct scratch_file {
	FILE *file;
	char path[32];
};

struct osd_error *scratch_file_open(struct span contents, struct scratch_file *scratch);
void scratch_file_close(struct scratch_file *scratch);

// What a program wrote.
struct finished {
	struct input output, messages;
	bool succeeded;
};

// Fills in a zeroed result. arguments starts with the program's path and ends in NULL. It is an
// error if the program cannot start, but not if it fails.
struct osd_error *run_program(const char *const *arguments, struct span input,
			      struct finished *finished);
void finished_free(struct finished *finished);

// The program on PATH or else the newest of those named as Debian does, such as
// llvm-mca-19. NULL if there is none.
const char *find_on_path(const char *name, struct arena *arena);

static inline struct span input_text(const struct input *input)
{
	return (struct span){ (const char *)input->bytes, input->size };
}
