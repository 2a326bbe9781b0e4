// Outlines of C++ names, and names that are made to wear a demangler out.
#include "unit.h"

#include "names/demangle.h"
#include "names/mangling/itanium.h"
#include "names/mangling/microsoft.h"
#include "names/scope.h"

// Each symbol is mangled from the declaration that its outline spells.
static const struct {
	const char *symbol, *outline, *scope;
} examples[] = {
	{ "_ZN3app3bigITk1IiEET_S1_", "app::big<...>(...)", "app" },
	{ "_ZNK3app3boxIiE3getEvQ4wordIT_E", "app::box<...>::get(...)", "app" },
	{ "_ZN3app3boxIiEC2ITk4wordiEET_", "app::box<...>::box<...>(...)", "app" },
	{ "_ZN3app3boxIiElsITk4wordiEEvT_", "app::box<...>::operator<< <...>(...)", "app" },
	{ "_ZZN3app1fITk4wordiEEvT_E4seen", "app::f<...>(...)::seen", "app" },
	{ "_ZTVN3app3boxIiEE", "vtable for app::box<...>", "app" },
	{ "_ZN12_GLOBAL__N_11fITk4wordiEEvT_", "(anonymous namespace)::f<...>(...)",
	  "(anonymous namespace)" },
	{ "?send@net@@YAHH@Z", "net::send(...)", "net" },
	{ "?count@net@@3HA", "net::count", "net" },
	{ "?f@net@1@YAXXZ", "net::net::f(...)", "net" },
	{ "??1?$box@PEAUthing@other@@@app@@QEAA@XZ", "app::box<...>::~box(...)", "app" },
	{ "??_7thing@other@@6B@", "other::thing::`vftable'", "other" },
	{ "??_R0?AUthing@other@@@8", "RTTI Type Descriptor for other::thing", "other" },
	{ "?seen@?1??f@app@@YAXXZ@4HA", "app::f(...)::seen", "app" },
	{ "?f@?A0x12345678@@YAXXZ", "`anonymous namespace'::f(...)", "(anonymous namespace)" },
};

static void outlines_have_the_qualified_name(void **state)
{
	FOR_EACH_OF (example, examples, COUNT_OF(examples)) {
		AUTO(text_free) struct text outline = { 0 }, shown = { 0 };
		struct span symbol = span_of(example->symbol);
		assert_true(symbol.start[0] == '?' ? microsoft_outline(symbol, &outline)
						   : itanium_outline(symbol, &outline));
		assert_string_equal(text_string(&outline), example->outline);
		assert_true(demangle(symbol, &shown));
		assert_true(span_is(outermost_scope(text_span(&shown)), example->scope));
		assert_true(span_is(outermost_scope(text_span(&outline)), example->scope));
	}
}

static void expect_start(const struct text *symbol, const char *wanted)
{
	AUTO(text_free) struct text shown = { 0 };
	assert_true(demangle(text_span(symbol), &shown));
	assert_true(shown.length <= LONGEST_DEMANGLED_NAME);
	assert_true(span_starts_with(qualified_name(text_span(&shown)), wanted));
}

static void repeat(struct text *text, const char *piece, size_t count)
{
	while (count--)
		text_add(text, piece);
}

static void deep_names_keep_their_scope(void **state)
{
	static const struct {
		const char *start, *opening, *middle, *closing, *end;
	} shapes[] = {
		{ "_ZN3app1fITk1IiEEv", "P", "i", "", "" },
		{ "_ZN3app1fITk1I", "J", "", "E", "EEvv" },
		{ "_ZN3app1fITk1IiEEvDT", "ng", "Li1E", "", "E" },
		{ "_ZN3app1fITk1IiEEv", "1aI", "i", "E", "" },
		{ "?f@app@@YAX", "PA", "H", "", "@Z" },
		{ "?f@app@@YAX", "U?$a@", "H", "@@", "@Z" },
	};
	FOR_EACH_OF (shape, shapes, COUNT_OF(shapes)) {
		size_t deepest = (LONGEST_MANGLED_NAME - 32) /
				 (strlen(shape->opening) + strlen(shape->closing));
		const size_t depths[] = { 10, 1000, deepest, 100 * deepest };
		FOR_EACH_OF (depth, depths, COUNT_OF(depths)) {
			AUTO(text_free) struct text symbol = { 0 };
			text_add(&symbol, shape->start);
			repeat(&symbol, shape->opening, *depth);
			text_add(&symbol, shape->middle);
			repeat(&symbol, shape->closing, *depth);
			text_add(&symbol, shape->end);
			expect_start(&symbol, "app::f");
		}
	}
}

// Adds types that each hold the one before twice. first is the number of the substitution that
// the first of them holds.
static void add_doubling_types(struct text *symbol, unsigned first)
{
	static const char digits[] = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";
	for (unsigned n = first; n < first + 60; n++)
		text_printf(symbol, "FvS%c%c_S%c%c_E", digits[n / 36], digits[n % 36],
			    digits[n / 36], digits[n % 36]);
}

static void names_that_double_again_and_again_keep_their_scope(void **state)
{
	AUTO(text_free) struct text written = { 0 }, searched = { 0 }, empty = { 0 };
	text_add(&written, "_ZN3app1fITk1IiEEvPi");
	add_doubling_types(&written, 1);
	expect_start(&written, "app::f");

	// A demangler searches this for its pack before it writes any of it.
	text_add(&searched, "_ZN3app1fIiEEvDpFvPi");
	add_doubling_types(&searched, 1);
	text_add(&searched, "E");
	expect_start(&searched, "app::f");

	// Each of these packs holds the one before twice, and all are empty.
	text_add(&empty, "_ZN3app1fITk1IiJE");
	for (unsigned n = 0; n < 60; n++)
		text_printf(&empty, "JT%u_T%u_E", n, n);
	text_add(&empty, "Evv");
	expect_start(&empty, "app::f");
}

static void damaged_names_are_shown_somehow(void **state)
{
	uint64_t seed = 1;
	for (size_t turn = 0; turn < 20000; turn++) {
		AUTO(text_free) struct text symbol = { 0 }, shown = { 0 };
		text_add(&symbol, examples[next_random(&seed) % COUNT_OF(examples)].symbol);
		if (!symbol.chars) // memory ran out
			abort();
		const char *donor = examples[next_random(&seed) % COUNT_OF(examples)].symbol;
		for (int i = 0; i < 2; i++)
			symbol.chars[1 + next_random(&seed) % (symbol.length - 1)] =
				donor[next_random(&seed) % strlen(donor)];
		if (turn % 4 == 0)
			symbol.length = 1 + next_random(&seed) % symbol.length;
		if (!demangle(text_span(&symbol), &shown))
			assert_string_equal(text_string(&shown), text_string(&symbol));
		assert_false(shown.failed);
		assert_true(outermost_scope(text_span(&shown)).length <= shown.length);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(outlines_have_the_qualified_name),
		cmocka_unit_test(deep_names_keep_their_scope),
		cmocka_unit_test(names_that_double_again_and_again_keep_their_scope),
		cmocka_unit_test(damaged_names_are_shown_somehow),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
