#include "names/mangling/itanium.h"

#include "names/mangling/itanium_codes.h"
#include "names/mangling/itanium_walk.h"

// <source-name>
bool walk_identifier(struct walk *w)
{
	uint64_t length;
	if (!span_eat_number(&w->rest, 10, &length) || !length || length > w->rest.length)
		return false;
	w->last_identifier = (struct span){ w->rest.start, (size_t)length };
	w->rest = span_after(w->rest, (size_t)length);
	if (span_starts_with(w->last_identifier, "_GLOBAL__N"))
		return show(w, "(anonymous namespace)");
	if (w->out)
		text_add_span(w->out, w->last_identifier);
	return true;
}

// <substitution>
bool walk_substitution(struct walk *w)
{
	const struct itanium_code *abbreviation = eat_abbreviation(&w->rest);
	if (abbreviation)
		return show(w, abbreviation->text);
	// S_ is the first, and then S0_, S1_ and so on in base 36.
	size_t index = 0;
	for (EAT("S"); next_is_one_of(w->rest, DIGITS CAPITALS); w->rest = span_after(w->rest, 1)) {
		char digit = w->rest.start[0];
		size_t value = (size_t)(is_digit(digit) ? digit - '0' : digit - 'A' + 10);
		index = MIN((index ? index - 1 : 0) * 36 + value + 1, MOST_SUBSTITUTIONS);
	}
	// Compilers differ in what they number, so one that is past the end is taken for the last.
	if (w->substitution_count)
		write_out(w, w->substitution_sizes[MIN(index, w->substitution_count - 1)]);
	return EAT("_") && show(w, "...");
}

// <template-param>
bool walk_template_parameter(struct walk *w)
{
	return EAT("T") && (!EAT("L") || ordinal(w)) && ordinal(w) &&
	       write_out(w, w->largest_argument);
}

// An argument of the symbol's own name, which a <template-param> may stand for.
static bool own_argument(struct walk *w)
{
	uint64_t began = size_so_far(w);
	bool is_passed = walk_template_argument(w);
	w->largest_argument = MAX(w->largest_argument, size_so_far(w) - began);
	return is_passed;
}

// [<template-args>]
bool walk_template_arguments(struct walk *w)
{
	return !EAT("I") ||
	       (show(w, "<...>") &&
		skip_until(w, w->types_entered ? walk_template_argument : own_argument, "E"));
}

// <operator-name>
bool walk_operator_name(struct walk *w)
{
	if (EAT("cv"))
		return show(w, "operator ...") && skip(w, walk_type);
	if (EAT("li"))
		return show(w, "operator\"\" ") && walk_identifier(w);
	const struct itanium_code *code = eat_operator_code(&w->rest);
	if (!code || !code->text)
		return false;
	bool brackets_would_join = NEXT_IS("I") && span_ends_with(span_of(code->text), "<");
	return show(w, "operator") && show(w, code->text) &&
	       show(w, brackets_would_join ? " " : "");
}

// <ctor-dtor-name>
static bool structor_name(struct walk *w)
{
	show(w, NEXT_IS("D") ? "~" : "");
	if (w->out)
		text_add_span(w->out,
			      w->last_identifier.length ? w->last_identifier : span_of("..."));
	bool is_inherited = eat_one_of(&w->rest, "CD") && EAT("I");
	return eat_one_of(&w->rest, DIGITS) && (!is_inherited || skip(w, walk_type));
}

static bool untagged_name(struct walk *w)
{
	if (next_is_one_of(w->rest, DIGITS))
		return walk_identifier(w);
	if (EAT("Ut") || EAT("Ub"))
		return show(w, "{unnamed type}") && ordinal(w);
	if (EAT("Ul"))
		return show(w, "{lambda}") && skip_until(w, walk_lambda_parameter, "E") &&
		       ordinal(w);
	if (NEXT_IS("Unv"))
		return walk_extended_lambda(w);
	if (EAT("DC"))
		return show(w, "{structured binding}") && skip_until(w, walk_identifier, "E");
	return next_is_one_of(w->rest, "CD") ? structor_name(w) : walk_operator_name(w);
}

// <unqualified-name>
static bool unqualified_name(struct walk *w)
{
	while (EAT("WP") || EAT("W")) // the module that it belongs to
		if (!skip(w, walk_identifier))
			return false;
	eat_all_of(&w->rest, "FL"); // a constrained friend, or a static
	bool is_passed = untagged_name(w);
	while (is_passed && EAT("B")) // an ABI tag
		is_passed = skip(w, walk_identifier);
	return is_passed;
}

// <nested-name>, after its N
static bool nested_name(struct walk *w)
{
	uint64_t began = size_so_far(w);
	eat_all_of(&w->rest, "HrVKRO");
	for (bool is_first = true; !EAT("E"); is_first = false) {
		bool is_new = !NEXT_IS("S"), is_passed;
		show(w, is_first || NEXT_IS("I") ? "" : "::");
		if (NEXT_IS("I"))
			is_passed = walk_template_arguments(w);
		else if (NEXT_IS("S"))
			is_passed = walk_substitution(w);
		else if (NEXT_IS("T"))
			is_passed = show(w, "...") && walk_template_parameter(w);
		else if (EAT("Dt") || EAT("DT"))
			is_passed = show(w, "...") && skip_until(w, walk_expression, "E");
		else
			is_passed = unqualified_name(w);
		if (!is_passed)
			return false;
		if (is_new && !NEXT_IS("E"))
			add_substitution(w, began);
		EAT("M"); // what follows is in the initialiser of this member
	}
	return true;
}

// [<discriminator>], which is one digit, or more between underscores
static bool discriminator(struct walk *w)
{
	struct span after = w->rest;
	bool is_long = span_eat(&after, "__");
	if ((is_long || span_eat(&after, "_")) && eat_one_of(&after, DIGITS)) {
		w->rest = after;
		return !is_long || ordinal(w);
	}
	return true;
}

// <local-name>, after its Z
static bool local_name(struct walk *w)
{
	if (!descend(w, walk_encoding) || !EAT("E"))
		return false;
	show(w, "::");
	if (EAT("s"))
		show(w, "{string literal}");
	else if ((!NEXT_IS("dl") && EAT("d") && !ordinal(w)) || !descend(w, walk_name))
		return false;
	return discriminator(w);
}

// <name>
bool walk_name(struct walk *w)
{
	if (EAT("N"))
		return nested_name(w);
	if (EAT("Z"))
		return local_name(w);
	if (NEXT_IS("S") && !NEXT_IS("St"))
		return walk_substitution(w) && walk_template_arguments(w);
	uint64_t began = size_so_far(w);
	show(w, EAT("St") ? "std::" : "");
	return unqualified_name(w) && (!NEXT_IS("I") || add_substitution(w, began)) &&
	       walk_template_arguments(w);
}

static bool at_end_of_encoding(const struct walk *w)
{
	return !w->rest.length || next_is_one_of(w->rest, "E.");
}

// <encoding>
bool walk_encoding(struct walk *w)
{
	show(w, EAT("GTt") ? "transaction clone for " : "");
	const struct itanium_code *special = eat_special_name_code(&w->rest);
	if (special) {
		// Of all types, only a class has a name to show.
		if (special->operands[0] == 't' && !next_is_one_of(w->rest, DIGITS "NSZ"))
			return !w->out && skip(w, walk_type);
		return show(w, special->text) && walk_operands(w, special->operands);
	}
	unsigned types_entered = w->types_entered;
	w->types_entered = 0;
	bool is_passed = walk_name(w);
	w->types_entered = types_entered;
	if (is_passed && !at_end_of_encoding(w))
		show(w, "(...)");
	while (is_passed && !at_end_of_encoding(w)) {
		if (EAT("Ua9enable_ifI"))
			is_passed = skip_until(w, walk_template_argument, "E");
		else
			is_passed = skip(w, EAT("Q") ? walk_expression : walk_type);
	}
	return is_passed;
}

bool walk_through(struct span mangled, struct walk *w)
{
	uint32_t substitution_sizes[MOST_SUBSTITUTIONS];
	w->rest = mangled;
	w->start = mangled.start;
	w->substitution_sizes = substitution_sizes;
	bool is_passed = EAT("_Z") && walk_encoding(w);
	w->substitution_sizes = NULL;
	return is_passed;
}

bool itanium_outline(struct span mangled, struct text *out)
{
	size_t start = out->length;
	if (walk_through(mangled, &(struct walk){ .out = out }))
		return out->length > start;
	// One word is too little to go on: a C name may start with "_Z" by chance.
	struct span shown = span_after(text_span(out), start);
	bool is_whole = span_ends_with(shown, "(...)");
	if (!span_find(shown, "::") && !span_find(shown, "...")) {
		out->length = start;
		return false;
	}
	if (!is_whole)
		text_add(out, span_ends_with(shown, "::") ? "..." : "::...");
	return true;
}

enum pack_cost itanium_pack_cost(struct span mangled)
{
	// Each doubling takes a back reference, so a short name cannot be costly.
	const size_t shortest_costly = 64;
	if (mangled.length < shortest_costly)
		return PACKS_CHEAP;
	bool has_empty_pack = span_has_pair(mangled, 'J', "E");
	if (!has_empty_pack && !span_has_pair(mangled, 'D', "p") &&
	    !span_has_pair(mangled, 's', "pZ"))
		return PACKS_CHEAP;
	struct walk walk = { 0 };
	bool is_passed = walk_through(mangled, &walk);
	if (walk.written_out == COSTLY_SIZE)
		return PACKS_COSTLY;
	return is_passed || !has_empty_pack ? PACKS_CHEAP : PACKS_UNKNOWN;
}
