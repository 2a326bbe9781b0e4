// JSON written as it is made. A large array goes out an element at a time, since jansson's tree
// for it would take many times the size of the text. Failures are kept until json_finish.
#pragma once

#include <jansson.h>

#include "base/text.h"
#include "report/report.h"

enum json_layout {
	LAYOUT_COMPACT,
	LAYOUT_PRETTY,
	LAYOUT_LINES, // each value that is put has a line of its own
};

struct json_stream {
	FILE *out; // NULL keeps all that is written in pending
	enum json_layout layout;
	bool is_reversible; // strings are escaped so that their bytes can be restored
	unsigned depth;
	bool has_items; // in the innermost open object or array
	struct text pending, scratch;
};

struct json_stream json_stream_for(const struct report *report);
// key is NULL inside an array and at the top. bracket is '{' or '[', or what closes it.
void json_open(struct json_stream *stream, const char *key, char bracket);
void json_close(struct json_stream *stream, char bracket);
// Writes a value and frees it. NULL is taken for a failed allocation.
void json_put(struct json_stream *stream, const char *key, json_t *value);
// These two write what json_put would of json_text and json_figure, and are much quicker.
void json_put_text(struct json_stream *stream, const char *key, const char *text);
void json_put_figure(struct json_stream *stream, const char *key, uint64_t value);
// Writes the members of an object into the one that is open, and frees it.
void json_put_members(struct json_stream *stream, json_t *object);

// Writes one element of an array. Calls may run at once, each with a stream of its own.
typedef void element_writer(struct json_stream *stream, const void *context, size_t index);
// Writes count elements into the array that is open, in order, whatever the number of threads.
void json_put_elements(struct json_stream *stream, unsigned threads, size_t count,
		       element_writer *write, const void *context);

// Ends the document, and frees what the stream holds.
struct osd_error *json_finish(struct json_stream *stream);

// Builders that note a failed allocation in the stream. Each takes over value.
void json_set(struct json_stream *stream, json_t *object, const char *key, json_t *value);
void json_add(struct json_stream *stream, json_t *array, json_t *value);
// A string from any bytes, or null for NULL.
json_t *json_text(struct json_stream *stream, const char *text);
// A number, or null for UNKNOWN.
json_t *json_figure(uint64_t value);
json_t *json_pair(struct json_stream *stream, json_t *old_value, json_t *new_value);
