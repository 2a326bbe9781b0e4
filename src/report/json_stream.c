#include "report/json_stream.h"

#include "base/parallel.h"
#include "model/row.h"
#include "report/escape.h"

enum {
	INDENT = 2,
	BATCH_SIZE = 64,      // elements that a thread writes at a time
	BATCHES_AT_ONCE = 64, // that wait in memory for their turn
};

struct json_stream json_stream_for(const struct report *report)
{
	return (struct json_stream){ .out = report->out,
				     .layout = report->pretty ? LAYOUT_PRETTY : LAYOUT_COMPACT };
}

static void start_line(struct json_stream *stream)
{
	if (stream->layout == LAYOUT_COMPACT)
		return;
	text_add(&stream->pending, "\n");
	for (unsigned i = 0; i < stream->depth; i++)
		text_add_bytes(&stream->pending, "  ",
			       stream->layout == LAYOUT_PRETTY ? INDENT : 1);
}

// Keys are the program's own words, and need no escaping.
static void start_item(struct json_stream *stream, const char *key)
{
	if (stream->has_items)
		text_add(&stream->pending, ",");
	if (stream->depth)
		start_line(stream);
	if (key) {
		text_add(&stream->pending, "\"");
		text_add(&stream->pending, key);
		text_add(&stream->pending, "\":");
		if (stream->layout != LAYOUT_COMPACT)
			text_add(&stream->pending, " ");
	}
	stream->has_items = true;
}

void json_open(struct json_stream *stream, const char *key, char bracket)
{
	start_item(stream, key);
	text_add_bytes(&stream->pending, &bracket, 1);
	stream->depth++;
	stream->has_items = false;
}

void json_close(struct json_stream *stream, char bracket)
{
	stream->depth--;
	if (stream->has_items)
		start_line(stream);
	text_add_bytes(&stream->pending, &bracket, 1);
	stream->has_items = true;
}

// jansson indents a value as if it stood alone. It hands over each line break as a chunk of its
// own, which is where the stream's indent is added.
static int take_chunk(const char *chunk, size_t size, void *context)
{
	struct json_stream *stream = context;
	if (size == 1 && *chunk == '\n')
		start_line(stream);
	else
		text_add_bytes(&stream->pending, chunk, size);
	return 0;
}

// The only error is a lack of memory, which stays marked for json_finish to report.
static void pass_on(struct json_stream *stream)
{
	if (stream->out)
		error_free(flush_if_full(&stream->pending, stream->out));
}

void json_put(struct json_stream *stream, const char *key, json_t *value)
{
	const size_t digits = 10;
	size_t flags = JSON_ENCODE_ANY | JSON_REAL_PRECISION(digits) |
		       (stream->layout == LAYOUT_PRETTY ? JSON_INDENT(INDENT) : JSON_COMPACT);
	start_item(stream, key);
	bool failed = !value || json_dump_callback(value, take_chunk, stream, flags);
	stream->pending.failed |= failed || stream->scratch.failed;
	json_decref(value);
	pass_on(stream);
}

void json_put_text(struct json_stream *stream, const char *key, const char *text)
{
	size_t length = text ? strlen(text) : 0;
	if (text && !is_plain_json((struct span){ text, length })) {
		json_put(stream, key, json_text(stream, text));
		return;
	}
	start_item(stream, key);
	if (text) {
		text_add(&stream->pending, "\"");
		text_add_bytes(&stream->pending, text, length);
		text_add(&stream->pending, "\"");
	} else {
		text_add(&stream->pending, "null");
	}
	pass_on(stream);
}

void json_put_figure(struct json_stream *stream, const char *key, uint64_t value)
{
	if (value > INT64_MAX) {
		json_put(stream, key, json_figure(value));
		return;
	}
	start_item(stream, key);
	text_add_number(&stream->pending, value, 10);
	pass_on(stream);
}

void json_put_members(struct json_stream *stream, json_t *object)
{
	const char *key;
	json_t *value;
	stream->pending.failed |= !object;
	json_object_foreach (object, key, value)
		json_put(stream, key, json_incref(value));
	json_decref(object);
}

// Some of the elements of an array, written as batches that are then joined.
struct round {
	const struct json_stream *stream;
	element_writer *write;
	const void *context;
	size_t first; // the index of the round's first element
	struct text batches[BATCHES_AT_ONCE];
};

static struct osd_error *write_batch(void *context, size_t begin, size_t end, unsigned worker)
{
	(void)worker;
	struct round *round = context;
	struct text *batch = &round->batches[begin / BATCH_SIZE];
	struct json_stream own = { .layout = round->stream->layout,
				   .is_reversible = round->stream->is_reversible,
				   .depth = round->stream->depth,
				   .has_items = round->stream->has_items || begin,
				   .pending = *batch };
	for (size_t i = begin; i < end; i++)
		round->write(&own, round->context, round->first + i);
	text_free(&own.scratch);
	*batch = own.pending;
	return NULL;
}

void json_put_elements(struct json_stream *stream, unsigned threads, size_t count,
		       element_writer *write, const void *context)
{
	const size_t round_size = (size_t)BATCHES_AT_ONCE * BATCH_SIZE;
	struct round round = { .stream = stream, .write = write, .context = context };
	for (; round.first < count && !stream->pending.failed; round.first += round_size) {
		size_t size = MIN(round_size, count - round.first);
		error_free(parallel_for(threads, size, BATCH_SIZE, write_batch, &round));
		FOR_EACH_OF (batch, round.batches, BATCHES_AT_ONCE) {
			stream->pending.failed |= batch->failed;
			text_add_span(&stream->pending, text_span(batch));
			batch->length = 0;
			pass_on(stream);
		}
		stream->has_items = true;
	}
	FOR_EACH_OF (batch, round.batches, BATCHES_AT_ONCE)
		text_free(batch);
}

struct osd_error *json_finish(struct json_stream *stream)
{
	text_add(&stream->pending, "\n");
	struct osd_error *error = flush_text(&stream->pending, stream->out);
	text_free(&stream->pending);
	text_free(&stream->scratch);
	return error;
}

void json_set(struct json_stream *stream, json_t *object, const char *key, json_t *value)
{
	stream->pending.failed |= json_object_set_new_nocheck(object, key, value) != 0;
}

void json_add(struct json_stream *stream, json_t *array, json_t *value)
{
	stream->pending.failed |= json_array_append_new(array, value) != 0;
}

json_t *json_text(struct json_stream *stream, const char *text)
{
	if (!text)
		return json_null();
	stream->scratch.length = 0;
	if (stream->is_reversible)
		add_reversible_utf8(&stream->scratch, text);
	else
		add_utf8(&stream->scratch, text);
	return json_stringn_nocheck(text_string(&stream->scratch), stream->scratch.length);
}

json_t *json_figure(uint64_t value)
{
	return value == UNKNOWN ? json_null() : json_integer((json_int_t)value);
}

json_t *json_pair(struct json_stream *stream, json_t *old_value, json_t *new_value)
{
	json_t *pair = json_array();
	json_add(stream, pair, old_value);
	json_add(stream, pair, new_value);
	return pair;
}
