#include "report/snapshot/details.h"

#include "base/hash.h"
#include "base/table.h"
#include "model/metric.h"
#include "model/snapshot_format.h"

enum {
	LINE_LENGTH = 4096
};

static json_t *share_json(struct json_stream *stream, const struct row *rows, size_t count)
{
	const struct share *share = rows->share;
	json_t *object = json_object(), *owners = json_array(), *cuts = json_array();
	json_set(stream, object, "Role", json_string(share_words[share->kind]));
	if (share->text)
		json_set(stream, object, "Text", json_text(stream, share->text));
	if (share->character_size > 1)
		json_set(stream, object, "CharacterSize", json_integer(share->character_size));
	FOR_EACH_OF (owner, share->owners, share->owner_count)
		json_add(stream, owners, json_integer(*owner));
	json_set(stream, object, "Owners", owners);
	if (share->has_more_owners)
		json_set(stream, object, "HasMoreOwners", json_true());
	FOR_EACH_OF (row, rows, count)
		json_add(stream, cuts,
			 json_pair(stream, json_integer(row->cut_from), json_figure(row->bytes)));
	json_set(stream, object, "From", cuts);
	return object;
}

void put_shares(struct json_stream *stream, const struct row *rows, size_t count)
{
	json_open(stream, "Shares", '[');
	for (size_t first = 0, end = 0; first < count; first = end) {
		while (end < count && rows[end].share == rows[first].share)
			end++;
		json_put(stream, NULL, share_json(stream, rows + first, end - first));
	}
	json_close(stream, ']');
}

struct writer {
	struct json_stream *stream;
	struct text line;
	name_list texts;
	struct table number_of; // by a hash of the text
};

static void writer_free(struct writer *writer)
{
	text_free(&writer->line);
	free(writer->texts.items);
	table_free(&writer->number_of);
}

static uint64_t text_number(struct writer *writer, const char *text)
{
	if (!text)
		return UNKNOWN;
	uint32_t *number = table_insert(&writer->number_of, hash_string(0, text));
	if (number && *number == NO_INDEX && VECTOR_PUSH(&writer->texts, text))
		*number = (uint32_t)writer->texts.count - 1;
	writer->line.failed |= !number || *number == NO_INDEX;
	return number ? *number : UNKNOWN;
}

static uint64_t index_or_none(uint32_t index)
{
	return index == NO_INDEX ? UNKNOWN : index;
}

static void end_line(struct writer *writer)
{
	if (writer->line.length)
		json_put(writer->stream, NULL, json_string(text_string(&writer->line)));
	writer->line.length = 0;
}

static void put_record(struct writer *writer, const uint64_t *fields, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		text_add(&writer->line, i ? " " : writer->line.length ? "," : "");
		if (fields[i] == UNKNOWN)
			text_add(&writer->line, "-");
		else
			text_add_number(&writer->line, fields[i], 16);
	}
	if (writer->line.length > LINE_LENGTH)
		end_line(writer);
}

static void put_ranges(struct writer *writer, const struct build *build)
{
	FOR_EACH (range, &build->ranges) {
		uint64_t fields[] = { range->address, range->size, range->row, range->starts_row,
				      range->is_unplaced };
		put_record(writer, fields, COUNT_OF(fields));
	}
}

// A stack edge has what it holds as one more field.
static void put_edge(struct writer *writer, const struct edge *edge, const uint64_t *held)
{
	uint64_t fields[] = { edge->unit,
			      edge->kind,
			      index_or_none(edge->from),
			      index_or_none(edge->to),
			      edge->site,
			      edge->target,
			      text_number(writer, edge->text),
			      edge->width,
			      edge->is_import,
			      edge->is_to_start,
			      held ? *held : 0 };
	put_record(writer, fields, COUNT_OF(fields) - !held);
}

static void put_edges(struct writer *writer, const struct build *build)
{
	FOR_EACH (edge, &build->edges)
		put_edge(writer, edge, NULL);
}

static void put_stack_uses(struct writer *writer, const struct build *build)
{
	FOR_EACH (use, &build->stack_uses) {
		uint64_t fields[] = { use->row, use->most, use->is_dynamic, use->is_unknown,
				      use->switches_stack };
		put_record(writer, fields, COUNT_OF(fields));
	}
}

static void put_stack_edges(struct writer *writer, const struct build *build)
{
	FOR_EACH (edge, &build->stack_edges)
		put_edge(writer, &edge->edge, &edge->held);
}

static void put_scopes(struct writer *writer, const struct build *build)
{
	FOR_EACH (scope, &build->scopes) {
		// The texts are numbered in order, which an initialiser would leave to the
		// compiler.
		uint64_t name = text_number(writer, scope->name);
		uint64_t symbol = text_number(writer, scope->symbol);
		uint64_t file = text_number(writer, scope->declared.file);
		uint64_t calling_file = text_number(writer, scope->called_at.file);
		uint64_t fields[] = { name,
				      symbol,
				      file,
				      scope->declared.line,
				      calling_file,
				      scope->called_at.line,
				      index_or_none(scope->caller) };
		put_record(writer, fields, COUNT_OF(fields));
	}
}

static void put_parts(struct writer *writer, const struct build *build)
{
	FOR_EACH (part, &build->parts) {
		uint64_t fields[] = { part->address,
				      part->size,
				      part->row,
				      index_or_none(part->scope),
				      text_number(writer, part->place.file),
				      part->place.line };
		put_record(writer, fields, COUNT_OF(fields));
	}
}

struct osd_error *put_details(struct json_stream *stream, const struct build *build)
{
	static void (*const put_table[SAVED_TABLES])(struct writer *, const struct build *) = {
		put_ranges, put_edges, put_scopes, put_parts, put_stack_uses, put_stack_edges
	};
	const size_t counts[SAVED_TABLES] = { build->ranges.count,     build->edges.count,
					      build->scopes.count,     build->parts.count,
					      build->stack_uses.count, build->stack_edges.count };
	AUTO(writer_free) struct writer writer = { .stream = stream };
	json_t *stated = json_object();
	json_open(stream, "Details", '{');
	for (enum saved_table table = 0; table < SAVED_TABLES; table++) {
		json_open(stream, saved_table_keys[table], '[');
		put_table[table](&writer, build);
		end_line(&writer);
		json_close(stream, ']');
		json_set(stream, stated, saved_table_keys[table], json_figure(counts[table]));
	}
	json_open(stream, "Texts", '[');
	FOR_EACH (text, &writer.texts)
		json_put(stream, NULL, json_text(stream, *text));
	json_close(stream, ']');
	json_set(stream, stated, "Texts", json_figure(writer.texts.count));
	json_put(stream, "Counts", stated);
	json_close(stream, '}');
	return writer.line.failed ? no_memory() : NULL;
}
