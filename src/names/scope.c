#include "names/scope.h"

static bool is_word_character(char c)
{
	bool is_beyond_ascii = (uint8_t)c >= 0x80;
	return is_letter(c) || is_digit(c) || c == '_' || c == '$' || is_beyond_ascii;
}

// The length of "operator" and its sign if they start here, else 0. Callers skip that much, since
// the brackets in a sign such as "<<" or "->" pair with nothing.
static size_t operator_length(struct span name, size_t at)
{
	struct span rest = span_after(name, at);
	if (name.start[at] != 'o' || (at && is_word_character(name.start[at - 1])) ||
	    !span_eat(&rest, "operator") || (rest.length && is_word_character(rest.start[0])))
		return 0;
	static const char *const signs[] = { "()", "<=>", "<<", ">>", "->", "<", ">" };
	for (size_t i = 0; i < COUNT_OF(signs); i++)
		if (span_eat(&rest, signs[i]))
			break;
	return (size_t)(rest.start - name.start) - at;
}

size_t quotation_length(struct span text)
{
	if (!span_starts_with(text, "`"))
		return 0;
	for (size_t at = 0, depth = 0; at < text.length; at++) {
		depth += text.start[at] == '`';
		if (text.start[at] == '\'' && --depth == 0)
			return at + 1;
	}
	return text.length;
}

// Whether the angle bracket here is a sign in an expression, and so pairs with nothing.
static bool is_comparison(struct span name, size_t at)
{
	char c = name.start[at];
	struct span before = { name.start, at }, after = span_after(name, at + 1);
	// The sign may be doubled, as in a shift.
	if (before.length && span_end(before)[-1] == c)
		before.length--;
	else if (after.length && after.start[0] == c)
		after = span_after(after, 1);
	// libiberty writes "(N)<(3)".
	if (c == '<' && span_ends_with(before, ")") && !span_ends_with(before, "operator()"))
		return true;
	// LLVM writes "N < 3" and "N >= 3", which libiberty's closing "> >" must not be taken for.
	span_eat(&after, "=");
	return span_ends_with(before, " ") && span_starts_with(after, " ") &&
	       (c == '<' || !span_ends_with(before, "> "));
}

// 1 for a character that opens a bracket, -1 for one that closes a bracket, else 0.
static int nesting_step(struct span name, size_t at)
{
	char c = name.start[at];
	if ((c == '<' || c == '>') && is_comparison(name, at))
		return 0;
	if (c == '<' || c == '(' || c == '{' || c == '[')
		return 1;
	bool is_arrow = c == '>' && at && name.start[at - 1] == '-';
	return !is_arrow && (c == '>' || c == ')' || c == '}' || c == ']') ? -1 : 0;
}

// Whether a list of parameters opens here, and not "(anonymous namespace)" or "decltype (...)".
static bool opens_parameters(struct span name, size_t at)
{
	struct span before = { name.start, at }, rest = span_after(name, at);
	return span_starts_with(rest, "(") && !span_starts_with(rest, "(anonymous") &&
	       !span_ends_with(before, "decltype ") && !span_ends_with(before, "decltype");
}

// Whether rest starts with a space that may stand just before the name, as after a return type or
// "vtable for". The space in "decltype (...)" does not.
static bool may_precede_name(struct span rest)
{
	if (span_starts_with(rest, " ("))
		return span_starts_with(rest, " (anonymous");
	return span_starts_with(rest, " ");
}

struct span qualified_name(struct span name)
{
	// Microsoft's scheme names a string literal by its text, cut short if it is long.
	if (span_ends_with(name, "\"") || span_ends_with(name, "\"..."))
		return name;
	size_t start = 0, at = 0;
	bool in_operator = false; // spaces are then part of the name: "operator unsigned int"
	for (int depth = 0; at < name.length; at++) {
		if (name.start[at] != 'o' && is_word_character(name.start[at]))
			continue; // most characters are such, and mean nothing here
		size_t skipped = operator_length(name, at);
		if (skipped) {
			in_operator |= !depth;
			at += skipped - 1;
			continue;
		}
		if (name.start[at] == '`') {
			at += quotation_length(span_after(name, at)) - 1;
			continue;
		}
		if (depth == 0) {
			struct span rest = span_after(name, at);
			bool opens_label = span_starts_with(rest, " ["); // as in "f [cold]"
			if (opens_label || (at > start && opens_parameters(name, at)))
				break;
			// LLVM writes a constrained friend as "box::friend operator==".
			bool is_friend =
				span_ends_with((struct span){ name.start, at }, "::friend");
			if (!in_operator && !is_friend && may_precede_name(rest))
				start = at + 1;
		}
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
	if (span_starts_with(name, "(anonymous namespace)") ||
	    span_starts_with(name, "`anonymous namespace'"))
		return span_of("(anonymous namespace)");
	size_t length = 0;
	while (length < name.length && is_word_character(name.start[length]))
		length++;
	// Template arguments and tags may follow the first word: "vector<int>::size".
	size_t at = length;
	for (int depth = 0; at < name.length; at++) {
		if (depth == 0 && name.start[at] != '<' && name.start[at] != '[')
			break;
		depth += nesting_step(name, at);
	}
	// The word is a scope if a name follows it, after "::" or after D's dot. Rust's "f::<T>"
	// and a counter, as in "seen.0", are no names.
	struct span rest = span_after(name, at);
	bool is_scope = (span_starts_with(rest, "::") && !span_starts_with(rest, "::<")) ||
			(span_eat(&rest, ".") && rest.length && !is_digit(rest.start[0]));
	return (struct span){ name.start, is_scope ? length : 0 };
}

// Where the bracket that opens here is closed, or the name's length if it never is.
static size_t closing_bracket(struct span name, size_t at)
{
	for (int depth = 0; at < name.length; at++) {
		size_t skipped = operator_length(name, at);
		if (skipped) {
			at += skipped - 1;
			continue;
		}
		depth += nesting_step(name, at);
		if (depth <= 0)
			break;
	}
	return at;
}

bool add_template_name(struct span demangled, struct text *out)
{
	struct span name = qualified_name(demangled);
	size_t start = out->length, copied = 0;
	bool is_instance = false;
	for (size_t at = 0; at < name.length; at++) {
		size_t skipped = operator_length(name, at);
		if (skipped) {
			at += skipped - 1;
		} else if (name.start[at] == '<' && at) {
			// At the very start, the bracket is that of a Rust impl.
			text_add_bytes(out, name.start + copied, at + 1 - copied);
			copied = at = closing_bracket(name, at); // copying goes on from there
			is_instance = true;
		}
	}
	text_add_span(out, span_after(name, copied));
	if (!is_instance)
		out->length = start;
	return is_instance;
}

void add_folded_name(struct span name, size_t longest_list, struct text *out)
{
	size_t copied = 0;
	// At the very start, a bracket is that of a Rust impl. A quotation is a string's own text.
	for (size_t at = 0; at < name.length && name.start[at] != '"'; at++) {
		size_t skipped = operator_length(name, at);
		if (skipped) {
			at += skipped - 1;
			continue;
		}
		if (!at || (name.start[at] != '<' && !opens_parameters(name, at)))
			continue;
		size_t first = at + 1;
		at = closing_bracket(name, at);
		if (at < name.length && at > first + longest_list) {
			text_add_bytes(out, name.start + copied, first - copied);
			text_add(out, longest_list || name.start[first - 1] == '(' ? "..." : "");
			copied = at;
		}
	}
	text_add_span(out, span_after(name, copied));
}
