// What a reader is asked for.
#pragma once

#include "base/error.h"
#include "base/input.h"
#include "model/details.h"
#include "model/traits.h"

enum remark_parser {
	PARSER_BY_CONTENT,
	PARSER_YAML,
	PARSER_BITSTREAM,
	PARSER_AUTO // either of the two
};

struct read_options {
	unsigned threads;
	enum remark_parser parser; // any but the first means that the input must be such remarks
	bool device;		   // read the GPU code inside a host file, and not the host's own
	bool device_is_optional;   // with device: a file with no GPU code is no error
	bool only_resources; // of GPU code; AMDGPU's metadata has those, so its code is not counted
	bool in_directory;   // the input is one file of many, and may have nothing to give
	bool in_universal_file; // the input is a slice, or a member of one
	bool sizes_only;	// code need not be decoded, nor outlined regions traced
	bool source_files;	// look up each row's source_file in the debug information
	bool split_part_lines;	// look up the lines of cold parts and the like there
	enum trait_need traits;
	// Names may stay in a file that is kept open for its traits, and are then not copied. The
	// caller must call confirm_input once it has used them.
	bool borrows_names;
	// The unit of a host's object need not list its sections, which may be as many as its rows.
	bool skips_object_sections;
	const struct input *lasting_input; // set by read.c: the one that will outlive the build
	struct detail_request details;
	// Debug files for stripped inputs, or directories that hold a .build-id tree. Of several
	// that fit, the first is taken.
	const char *const *debug_files;
	size_t debug_file_count;
	size_t preferred_debug_file; // the search starts at this index, and wraps round
	// Optional. It is told of each file that is about to be read, from any thread, and may
	// refuse it.
	struct osd_error *(*admit_file)(const struct file_stamp *file);
};

static inline struct osd_error *admit_input(const struct read_options *options,
					    const struct input *input)
{
	return options->admit_file && input->stamp.path ? options->admit_file(&input->stamp) : NULL;
}
