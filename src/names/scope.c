#include "names/scope.h"

static bool is_word_character(char c)
{
	return c == '_' || c == '$' || is_digit(c) || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') ||
	       (c & 0x80);
}

// The length of "operator" and its sign, if they stand here; their brackets pair with nothing.
static size_t operator_length(struct span name, size_t at)
{
	struct span rest = span_after(name, at);
	if (name.start[at] != 'o' || (at && is_word_character(name.start[at - 1])) ||
	    !span_eat(&rest, "operator") || (rest.length && is_word_character(rest.start[0])))
		return 0;
	static const char *const signs[] = { "()", "<=>", "<<", ">>", "->", "<", ">" };
	for (size_t i = 0; i < COUNT_OF(signs) && !span_eat(&rest, signs[i]);)
		i++;
	return (size_t)(rest.start - name.start) - at;
}

// How one character changes the nesting of brackets.
static int nesting_step(struct span name, size_t at)
{
	char c = name.start[at];
	if (c == '>' && at && name.start[at - 1] == '-')
		return 0;
	return (c == '<' || c == '(' || c == '{' || c == '[') -
	       (c == '>' || c == ')' || c == '}' || c == ']');
}

struct span qualified_name(struct span name)
{
	size_t start = 0, at = 0;
	bool in_operator = false;
	for (int depth = 0; at < name.length; at++) {
		size_t skipped = operator_length(name, at);
		if (skipped) {
			in_operator |= !depth;
			at += skipped - 1;
			continue;
		}
		struct span rest = span_after(name, at);
		if (!depth && rest.start[0] == '(' && at > start &&
		    !span_starts_with(rest, "(anonymous") &&
		    !span_ends_with((struct span){ name.start, at }, "decltype "))
			break;
		if (!depth && span_starts_with(rest, " ["))
			break;
		if (!depth && rest.start[0] == ' ' && !in_operator &&
		    (!span_starts_with(rest, " (") || span_starts_with(rest, " (anonymous")))
			start = at + 1;
		depth = MAX(depth + nesting_step(name, at), 0);
	}
	return span_trim(span_between(name.start + start, name.start + at));
}

// A Rust method reads "<Type as Trait>::name". The first path in it names a crate.
static struct span first_crate(struct span name)
{
	const char *end = span_find(name, "::"), *start = end;
	while (start && start > name.start && is_word_character(start[-1]))
		start--;
	return end ? span_between(start, end) : (struct span){ name.start, 0 };
}

struct span outermost_scope(struct span demangled)
{
	if (span_starts_with(demangled, "<"))
		return first_crate(demangled);
	struct span name = qualified_name(demangled);
	if (span_starts_with(name, "(anonymous namespace)"))
		return (struct span){ name.start, strlen("(anonymous namespace)") };
	size_t length = 0;
	while (length < name.length && is_word_character(name.start[length]))
		length++;
	size_t at = length;
	for (int depth = 0;
	     at < name.length && (depth || name.start[at] == '<' || name.start[at] == '['); at++)
		depth += nesting_step(name, at);
	struct span rest = span_after(name, at);
	bool is_scope =
		(span_starts_with(rest, "::") && !span_starts_with(rest, "::<")) ||
		(span_eat(&rest, ".") && rest.length && !is_digit(rest.start[0])); // as in D
	return (struct span){ name.start, is_scope ? length : 0 };
}

bool add_template_name(struct span demangled, struct text *out)
{
	struct span name = qualified_name(demangled);
	size_t start = out->length, copied = 0;
	bool is_instance = false;
	int depth = 0; // inside a list of arguments
	for (size_t at = 0; at < name.length; at++) {
		size_t skipped = operator_length(name, at);
		if (skipped) {
			at += skipped - 1;
		} else if (depth) {
			depth += nesting_step(name, at);
			copied = at;
		} else if (name.start[at] == '<' && at) {
			// At the very start, the bracket is that of a Rust impl.
			text_add_bytes(out, name.start + copied, at + 1 - copied);
			copied = at + 1;
			depth = 1;
			is_instance = true;
		}
	}
	text_add_span(out, span_after(name, copied));
	if (!is_instance)
		out->length = start;
	return is_instance;
}
