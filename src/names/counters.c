#include "names/counters.h"

#include "base/cursor.h"

// The digits that follow from a place in a name.
static struct span digits_from(struct span name, const char *start)
{
	const char *end = start;
	while (end < span_end(name) && is_digit(*end))
		end++;
	return span_between(start, end);
}

static struct span end_digits(struct span name)
{
	return span_after(name, span_without_end_digits(name).length);
}

// In "__initcall__kmod_8250__322_1250_serial8250_init6", Linux's counter and line: "322_1250".
static struct span initcall_counter(struct span module_onwards)
{
	const char *gap = span_find(module_onwards, "__");
	if (!gap)
		return (struct span){ 0 };
	struct span counter = digits_from(module_onwards, gap + strlen("__"));
	struct span rest = span_between(span_end(counter), span_end(module_onwards));
	if (!span_eat(&rest, "_"))
		return (struct span){ 0 };
	return span_between(counter.start, span_end(digits_from(rest, rest.start)));
}

// C reserves the names that start with an underscore, so these are no programmer's.
static struct span counter_of_reserved_name(struct span name)
{
	struct span rest = name;
	if (span_eat(&rest, "__initcall__"))
		return initcall_counter(rest);
	if (!is_digit(span_end(name)[-1]))
		return (struct span){ 0 };
	struct span head = span_without_end_digits(name);
	bool is_counted =
		// Linux's macros
		span_starts_with(head, "__UNIQUE_ID_") || span_starts_with(head, "__BTF_ID__") ||
		span_is(head, NAMELESS_FUNCTION) ||
		// Zig's constants
		span_is(head, "__anon_") ||
		// GCC's destructors of arrays, and merged constructors: "_sub_I_65535_0"
		span_is(head, "__tcf_") || span_starts_with(head, "_sub_I_") ||
		span_starts_with(head, "_sub_D_");
	return is_counted ? end_digits(name) : (struct span){ 0 };
}

// Zig numbers the instances of a generic function, and the types that have no name.
static bool precedes_zig_counter(struct span head)
{
	return span_ends_with(head, "__anon_") || span_ends_with(head, "__struct_") ||
	       span_ends_with(head, "__enum_") || span_ends_with(head, "__union_") ||
	       span_ends_with(head, "__opaque_");
}

// Go numbers a function's closures (closureName in cmd/compile/internal/ir), and a package's
// temporaries. "main.func1" is a programmer's name: a closure has a function after its package.
static bool precedes_go_counter(struct span head)
{
	if (span_ends_with(head, "-range") || span_ends_with(head, "..stmp_"))
		return true;
	if (!span_eat_suffix(&head, ".func") && !span_eat_suffix(&head, ".gowrap") &&
	    !span_eat_suffix(&head, ".deferwrap"))
		return false;
	const char *dot = memrchr(head.start, '.', head.length);
	return dot && !memchr(dot, '/', (size_t)(span_end(head) - dot));
}

// A quick test by the last character of the words above, and of "master.".
static bool may_precede_counter(struct span head)
{
	char last = head.length ? span_end(head)[-1] : '\0';
	return last == '_' || last == 'c' || last == 'e' || last == 'p' || last == '.';
}

// The first digit in a text, or its end. Go's names are long, so it takes eight bytes at a step.
static const char *next_digit(const char *from, const char *end)
{
	const uint64_t each_byte = UINT64_C(0x0101010101010101), top_bits = 0x80 * each_byte;
	for (; end - from >= (ptrdiff_t)sizeof(uint64_t); from += sizeof(uint64_t)) {
		// This leaves a digit as its value. Only one below 10 then borrows its top bit.
		uint64_t word =
			load_integer((const uint8_t *)from, sizeof(word), false) ^ '0' * each_byte;
		uint64_t digits = (word - 10 * each_byte) & ~word & top_bits;
		if (digits)
			return from + __builtin_ctzll(digits) / 8;
	}
	while (from < end && !is_digit(*from))
		from++;
	return from;
}

// The first counter that starts at from or later, in a name with a dot.
static struct span counter_of_dotted_name(struct span name, const char *from)
{
	while ((from = next_digit(from, span_end(name))) < span_end(name)) {
		struct span head = span_between(name.start, from), digits = digits_from(name, from);
		from += digits.length;
		if (!may_precede_counter(head) ||
		    (span_end(digits) < span_end(name) && is_letter(*span_end(digits))))
			continue;
		// gfortran numbers the procedures that have ENTRY statements: "master.0.first_".
		if (precedes_zig_counter(head) || precedes_go_counter(head) ||
		    span_is(head, "master."))
			return digits;
	}
	return (struct span){ 0 };
}

static struct span next_counter(struct span name, const char *from)
{
	if (!name.length)
		return name;
	if (memchr(name.start, '.', name.length))
		return counter_of_dotted_name(name, from);
	bool is_reserved = name.start[0] == '_' && from == name.start;
	return is_reserved ? counter_of_reserved_name(name) : (struct span){ 0 };
}

bool has_inner_counter(struct span name)
{
	return next_counter(name, name.start).length;
}

void add_without_inner_counters(struct span name, struct text *out)
{
	const char *copied = name.start;
	for (struct span counter; (counter = next_counter(name, copied)).length;
	     copied = span_end(counter))
		text_add_span(out, span_between(copied, counter.start));
	text_add_span(out, span_between(copied, span_end(name)));
}

struct span initialiser_prefix(struct span name)
{
	struct span rest = name;
	if (!span_eat(&rest, "_GLOBAL__sub_I") && !span_eat(&rest, "_GLOBAL__sub_D"))
		return (struct span){ 0 };
	span_split(&rest, '_'); // a priority may come first: "_GLOBAL__sub_I.00200_first"
	return (struct span){ name.start, name.length - rest.length };
}
