#include "read/snapshot/json_walk.h"

#include "base/lines.h"

struct json_walk json_walk_over(const struct input *input)
{
	return (struct json_walk){ input, lines_of(input->bytes, input->size).rest, 0 };
}

struct osd_error *walk_failure(const struct json_walk *walk, const char *problem,
			       const char *subject)
{
	size_t line = 1;
	for (const char *next = (const char *)walk->input->bytes; next < walk->rest.start; next++)
		line += *next == '\n';
	return failure_at_line(walk->input->name, line, "damaged snapshot: %s%s", problem, subject);
}

static struct osd_error *expect_mark(struct json_walk *walk, const char *mark)
{
	if (eat_json_mark(&walk->rest, *mark))
		return NULL;
	return walk->rest.length ? walk_failure(walk, "expected ", mark)
				 : walk_failure(walk, "it is cut short", "");
}

// Has jansson put into words what is wrong with the next value.
static struct osd_error *value_failure(const struct json_walk *walk)
{
	TRY_ALLOC(!memory_ran_out());
	json_error_t problem;
	json_auto_t *value =
		json_loadb(walk->rest.start, MIN(walk->rest.length, LONGEST_JSON_VALUE),
			   JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK, &problem);
	if (value) // it overlooks a NUL that follows a number or a word
		return walk_failure(walk, "a value has a stray byte", "");
	bool is_cut = json_error_code(&problem) == json_error_premature_end_of_input;
	if (walk->rest.length > LONGEST_JSON_VALUE &&
	    (is_cut || problem.position >= LONGEST_JSON_VALUE))
		return walk_failure(walk, "a value is longer than 16 MiB", "");
	return walk_failure(walk, is_cut ? "it is cut short" : problem.text, "");
}

struct osd_error *walk_value(struct json_walk *walk, struct value_tree *tree)
{
	skip_json_blanks(&walk->rest);
	struct span allowed = { walk->rest.start, MIN(walk->rest.length, LONGEST_JSON_VALUE) };
	if (!parse_value(&allowed, tree))
		return value_failure(walk);
	input_release_behind(walk->input, walk->input->size - walk->rest.length, &walk->released);
	walk->rest = span_between(allowed.start, span_end(walk->rest));
	return NULL;
}

static struct osd_error *visit_member(struct json_walk *walk, json_visitor *visit, void *context)
{
	AUTO(value_tree_free) struct value_tree tree = { 0 };
	TRY(walk_value(walk, &tree));
	struct span text = value_text(tree.values.items);
	if (!text.start)
		return walk_failure(walk, "expected a key", "");
	TRY(expect_mark(walk, ":"));
	AUTO_FREE char *key = strndup(text.start, text.length);
	TRY_ALLOC(key);
	return visit(walk, key, context);
}

static struct osd_error *walk_items(struct json_walk *walk, bool is_object, json_visitor *visit,
				    void *context)
{
	const char *close = is_object ? "}" : "]";
	TRY(expect_mark(walk, is_object ? "{" : "["));
	if (eat_json_mark(&walk->rest, *close))
		return NULL;
	do {
		TRY(is_object ? visit_member(walk, visit, context) : visit(walk, NULL, context));
	} while (eat_json_mark(&walk->rest, ','));
	return expect_mark(walk, close);
}

struct osd_error *walk_object(struct json_walk *walk, json_visitor *visit, void *context)
{
	return walk_items(walk, true, visit, context);
}

struct osd_error *walk_array(struct json_walk *walk, json_visitor *visit, void *context)
{
	return walk_items(walk, false, visit, context);
}

struct osd_error *walk_end(struct json_walk *walk)
{
	skip_json_blanks(&walk->rest);
	return walk->rest.length ? walk_failure(walk, "something follows its end", "") : NULL;
}
