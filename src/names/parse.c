// Compilers add to a name in layers, as in "f._omp_fn.0.constprop.1.cold". The parser peels them
// off from the outside, one in each step, until no scheme fits what is left.
#include "names/parse.h"

#include "names/nvcc.h"
#include "names/openmp.h"
#include "names/target_versions.h"

enum {
	LONGEST_COUNTER = 8,	// in characters, with the dot before it
	MODULE_HASH_LENGTH = 32 // hexadecimal digits of an MD5 sum
};

struct parser {
	struct parsed_name *name;
	struct name_tag *tags; // has room for MOST_TAGS
	struct span rest;      // what has not been peeled off
	const char *stem_end;  // after the plain counters that directly follow rest
};

// Peels off one layer, leaving inner. Tags are found from the outside in, so each goes to the
// front. Always true.
static bool accept(struct parser *parser, const struct scheme *scheme, struct span inner,
		   struct span detail)
{
	struct parsed_name *name = parser->name;
	if (scheme->kind != SCHEME_NOISE) {
		memmove(parser->tags + 1, parser->tags, name->tag_count * sizeof(*parser->tags));
		name->tag_count++;
		parser->tags[0] = (struct name_tag){ scheme, detail, parser->stem_end };
	}
	parser->rest = inner;
	parser->stem_end = span_end(inner);
	return true;
}

// Drops a dot from the end, or what stands for it where the assembler allows none: GCC writes "$"
// for Xtensa, NVPTX and VxWorks (symbol_suffix_separator), and LLVM "_$_" for NVPTX.
static bool eat_separator(struct span *text)
{
	return span_eat_suffix(text, ".") || span_eat_suffix(text, "_$_") ||
	       span_eat_suffix(text, "$");
}

// Drops "12", ".12" or "$12" from the end.
static struct span without_counter(struct span text)
{
	struct span head = span_without_end_digits(text);
	if (head.length < text.length)
		eat_separator(&head);
	return head;
}

// Drops the "_Z5" of "_Z5parsev", or the "_ZL5" of a static function. Other names stay whole.
static struct span from_first_identifier(struct span text)
{
	if (span_eat(&text, "_Z"))
		while (text.length && (is_digit(text.start[0]) || text.start[0] == 'L'))
			text = span_after(text, 1);
	return text;
}

ALWAYS_INLINE bool has_start_of_a_scheme(struct span text)
{
	if (text.start[0] != '_')
		return span_starts_with(text, "OUTLINED_") || span_starts_with(text, "outlined_");
	return span_starts_with(text, "__omp_") || span_starts_with(text, "__cfi_") ||
	       span_starts_with(text, "_ZGV") ||
	       span_starts_with(from_first_identifier(text), "__device_stub_");
}

ALWAYS_INLINE bool has_end_of_a_scheme(struct span text)
{
	struct span head = span_without_end_digits(text);
	switch (head.length ? span_end(head)[-1] : '\0') {
	case '_':
		return span_ends_with(head, "_outlined__") || span_ends_with(head, "_debug__") ||
		       span_ends_with(head, "___");
	case 'c':
		return span_ends_with(head, "e_func") || span_ends_with(head, "y_func");
	case 'd':
		return span_ends_with(head, "_outlined");
	case 'r':
		return span_ends_with(head, "_wrapper");
	case 't':
		return span_ends_with(head, "_stmt");
	default:
		return false;
	}
}

// A quick test that spares nearly all symbols the walk through the table of schemes. It must hold
// for every scheme, so a new one without a dot or a dollar in its text needs a line above.
static bool may_fit_a_scheme(struct span text)
{
	return text.length &&
	       (memchr(text.start, '.', text.length) || memchr(text.start, '$', text.length) ||
		has_start_of_a_scheme(text) || has_end_of_a_scheme(text));
}

static bool holds_region(struct span text)
{
	return span_find(text, "omp_outlined") || span_find(text, "_omp_fn") ||
	       span_starts_with(text, "__omp_offloading_") ||
	       span_starts_with(text, "__captured_stmt");
}

static bool ends_in_number(struct span text, size_t number)
{
	for (; number; number /= 10, text.length--)
		if (!text.length || span_end(text)[-1] != (char)('0' + number % 10))
			return false;
	return true;
}

// GCC names a coroutine's parts after a frame type, whose name is the coroutine's own symbol and
// ".Frame". In "_ZN1n3genEPZNS_3genEiE17_ZN1n3genEi.Frame.actor", 17 is the length of that name.
// From GCC 15 the type can lie in a namespace or a class, and an E follows to close that.
// text ends before ".actor". The result is the coroutine's symbol, or nothing.
static struct span coroutine_of(struct span text)
{
	span_eat_suffix(&text, "E");
	const char *frame_end = span_end(text);
	if (!span_eat_suffix(&text, "Frame") || !eat_separator(&text))
		return (struct span){ 0 };
	for (size_t at = text.length; at-- > 1;) {
		struct span head = { text.start, at }, symbol = span_after(text, at);
		if (span_starts_with(symbol, "_Z") &&
		    ends_in_number(head, (size_t)(frame_end - symbol.start)))
			return symbol;
	}
	return (struct span){ 0 };
}

static bool is_wrapping_form(enum scheme_form form)
{
	return form == FORM_ANONYMOUS || form == FORM_OFFLOAD || form == FORM_SIMD ||
	       form == FORM_NVCC || form == FORM_PREFIX;
}

// C allows a dollar in a name, so "f$cold" may be the programmer's. It stands for a dot only before
// a counted suffix or after a C++ name; "_$_" always does.
static bool eat_scheme_text(struct span *text, const struct scheme *scheme, bool is_counted)
{
	if (scheme->text.start[0] != '.')
		return span_eat_suffix(text, scheme->text.start);
	if (!span_eat_suffix(text, scheme->text.start + 1))
		return false;
	bool is_in_doubt =
		span_ends_with(*text, "$") && !is_counted && !span_starts_with(*text, "_Z");
	return !is_in_doubt && eat_separator(text);
}

// Whether C or a mangling could have made the name. Those of Go and Zig, in which a dot also
// stands before a programmer's word, often have characters that no identifier has.
static bool may_be_identifier(struct span text)
{
	FOR_EACH_OF (c, text.start, text.length)
		if (*c == '/' || *c == '(' || *c == '[')
			return false;
	return true;
}

static bool try_suffix(struct parser *parser, const struct scheme *scheme, struct span inner)
{
	bool is_counted = span_end(inner) < parser->stem_end;
	// Only the counters of outlined code can do without a separator: "mime.part2" is a name.
	if (is_counted && is_digit(*span_end(inner)) && scheme->kind < SCHEME_REGION &&
	    scheme->form != FORM_REGION_SUFFIX)
		return false;
	if (!eat_scheme_text(&inner, scheme, is_counted) ||
	    (scheme->form == FORM_COUNTED_SUFFIX && !is_counted) ||
	    (!is_counted && inner.length && inner.start[0] != '_' && !may_be_identifier(inner)))
		return false;
	if (scheme->form == FORM_COROUTINE)
		inner = coroutine_of(inner);
	bool needs_parent = scheme->kind == SCHEME_NOISE || scheme->kind == SCHEME_PART;
	if ((scheme->form == FORM_MANGLED_SUFFIX && !span_starts_with(inner, "_Z")) ||
	    (scheme->form == FORM_REGION_SUFFIX && !holds_region(inner)) ||
	    (needs_parent && !inner.length))
		return false;
	return accept(parser, scheme, inner, (struct span){ 0 });
}

static bool peel_suffix(struct parser *parser)
{
	struct span whole = parser->rest, head = without_counter(whole);
	size_t number_length = whole.length - head.length;
	// A long number is a hash, which gives no order.
	bool has_counter = number_length && number_length <= LONGEST_COUNTER;
	if ((!may_end_in_scheme(head) && !may_end_in_scheme(whole)) || !may_fit_a_scheme(head))
		return false;
	// The last character alone rules out most schemes. A number may be part of the scheme's own
	// text, as in ".sse4.1".
	char last_of_head = span_end(head)[-1], last_of_whole = span_end(whole)[-1];
	FOR_EACH_OF (scheme, schemes, scheme_count) {
		char last = span_end(scheme->text)[-1];
		if ((last != last_of_head && last != last_of_whole) ||
		    !is_suffix_form(scheme->form))
			continue;
		if (last == last_of_head && try_suffix(parser, scheme, head)) {
			parser->name->numbered |= has_counter || scheme->kind >= SCHEME_REGION;
			return true;
		}
		if (number_length && last == last_of_whole && try_suffix(parser, scheme, whole))
			return true;
	}
	return false;
}

// For control-flow integrity, LLVM makes statics global under a hash of their module.
static bool peel_module_hash(struct parser *parser)
{
	if (parser->rest.length < MODULE_HASH_LENGTH + strlen("f."))
		return false;
	struct span inner = { parser->rest.start, parser->rest.length - MODULE_HASH_LENGTH };
	const char *hash = span_end(inner);
	if (!eat_separator(&inner) || !inner.length ||
	    strspn(hash, "0123456789abcdef") != MODULE_HASH_LENGTH)
		return false;
	parser->rest = inner;
	parser->stem_end = span_end(inner);
	return true;
}

// A counter with no word, as on a function's static variable or after a clash.
static bool peel_counter(struct parser *parser)
{
	struct span head = span_without_end_digits(parser->rest);
	if (head.length == parser->rest.length || head.length < 2)
		return false;
	// GCC writes three underscores for H8/300, PA-RISC and V850 (ASM_PN_FORMAT).
	bool has_separator = eat_separator(&head) ||
			     (!span_starts_with(head, "_") && span_eat_suffix(&head, "___"));
	if (!has_separator || !head.length)
		return false;
	parser->rest = head;
	parser->name->numbered = true;
	return true;
}

// A last dotted word that is its own label: ".avx2", or after a C++ name one that no scheme knows.
static bool peel_word(struct parser *parser)
{
	const char *dot = memrchr(parser->rest.start, '.', parser->rest.length);
	if (!dot || dot == parser->rest.start)
		return false;
	struct span inner = span_between(parser->rest.start, dot);
	struct span word = span_between(dot, span_end(parser->rest));
	if (is_target_version(span_after(word, 1)) && may_be_identifier(inner))
		return accept(parser, &word_scheme, inner, span_after(word, 1));
	// A dot can also lie inside the mangling, as in Rust's older names and GCC's coroutine
	// frames. Then a capital letter follows somewhere, or an identifier's length stands just
	// before it.
	if (!span_starts_with(inner, "_Z") || word.length < 2 || is_digit(dot[-1]))
		return false;
	for (size_t i = 1; i < word.length; i++)
		if (is_upper_case(word.start[i]))
			return false;
	return accept(parser, &word_scheme, inner, span_after(word, 1));
}

static bool eat_hex_field(struct span *text)
{
	uint64_t unused;
	return span_eat_number(text, 16, &unused) && span_eat(text, "_");
}

// DEVICE_INODE_PARENT_lLINE, perhaps with _COUNT for several constructs on one line.
static bool try_offload(struct parser *parser, const struct scheme *scheme, struct span text)
{
	bool has_device = eat_hex_field(&text);
	bool has_inode = has_device && eat_hex_field(&text);
	if (!has_inode)
		return false;
	struct span before_count = span_without_end_digits(text);
	if (before_count.length < text.length && span_eat_suffix(&before_count, "_"))
		text = before_count;
	struct span parent = span_without_end_digits(text);
	struct span digits = span_after(text, parent.length);
	uint64_t line;
	if (!span_eat_suffix(&parent, "_l") || !parent.length ||
	    !span_eat_number(&digits, 10, &line))
		return false;
	parser->name->line = line <= UINT32_MAX ? (uint32_t)line : 0;
	parser->name->numbered = true;
	return accept(parser, scheme, parent, (struct span){ 0 });
}

// In "_ZGVbN4v_f" the variant is "bN4v": a small letter for the instruction set, M or N for with
// or without a mask, the number of lanes, and the parameters. A C++ guard variable also starts
// with "_ZGV", but goes on with a capital or a digit.
static bool try_simd(struct parser *parser, const struct scheme *scheme, struct span text)
{
	struct span variant = span_split(&text, '_');
	if (variant.length < 3 || !is_lower_case(variant.start[0]) ||
	    (variant.start[1] != 'N' && variant.start[1] != 'M') || !text.length)
		return false;
	return accept(parser, scheme, text, variant);
}

// The functions of control-flow integrity's own runtime start as the preambles of others do.
static bool is_cfi_runtime(struct span rest)
{
	return span_is(rest, "check") || span_is(rest, "check_fail") || span_is(rest, "init") ||
	       span_is(rest, "slowpath") || span_is(rest, "slowpath_diag");
}

// The schemes that put their text before the parent's name, or around it.
static bool try_wrapping(struct parser *parser, const struct scheme *scheme)
{
	struct span text = parser->rest, inner, detail = { 0 };
	if (scheme->form == FORM_NVCC)
		return nvcc_unwrap(scheme->text.start, text, &inner, &detail) &&
		       accept(parser, scheme, inner, detail);
	if (!span_eat(&text, scheme->text.start))
		return false;
	if (scheme->form == FORM_OFFLOAD)
		return try_offload(parser, scheme, text);
	if (scheme->form == FORM_SIMD)
		return try_simd(parser, scheme, text);
	if (scheme->form == FORM_PREFIX)
		return text.length && !is_cfi_runtime(text) && accept(parser, scheme, text, detail);
	// What remains is FORM_ANONYMOUS, which has a counter and no parent.
	if (!text.length || !is_digit(text.start[0]))
		return false;
	parser->name->numbered = true;
	return accept(parser, scheme, (struct span){ text.start, 0 }, detail);
}

static bool peel_wrapping(struct parser *parser)
{
	if (!may_start_with_scheme(parser->rest))
		return false;
	FOR_EACH_OF (scheme, schemes, scheme_count)
		if (is_wrapping_form(scheme->form) && try_wrapping(parser, scheme))
			return true;
	return false;
}

const struct parsed_name plain_name_mark = { 0 }, simple_name_mark = { 0 };

// Where a version such as "@@GLIBC_2.34" starts, or else the end.
static const char *start_of_version(struct span symbol)
{
	const char *at = symbol.length ? memchr(symbol.start + 1, '@', symbol.length - 1) : NULL;
	// Microsoft's mangled names, which start with '?', have that sign too. So do Zig's, as in
	// "List(@Vector(4,u8)).append".
	if (!at || symbol.start[0] == '?' || at[-1] == '.' ||
	    !may_be_identifier(span_between(symbol.start, at)))
		return span_end(symbol);
	return at;
}

static bool peel_layer(struct parser *parser)
{
	return peel_module_hash(parser) || peel_suffix(parser) || peel_counter(parser) ||
	       peel_word(parser) || peel_wrapping(parser);
}

// The innermost layer. In a C++ name it lies in the middle, so what is left has to be a copy.
// False if memory ran out.
static bool peel_variant(struct parser *parser, struct arena *arena)
{
	AUTO(text_free) struct text plain = { 0 };
	struct span context;
	if (parser->name->tag_count == MOST_TAGS ||
	    !split_omp_variant(parser->rest, &plain, &context))
		return true;
	const char *kept = text_keep(&plain, arena);
	return kept && accept(parser, &variant_scheme, span_of(kept), context);
}

NEVER_INLINE const struct parsed_name *parse_layers(const char *symbol, struct arena *arena)
{
	struct span whole = span_of(symbol);
	struct span version = span_between(start_of_version(whole), span_end(whole));
	whole.length -= version.length;
	bool may_have_layers = may_fit_a_scheme(whole);
	if (!may_have_layers && !version.length)
		return &plain_name_mark;

	struct name_tag tags[MOST_TAGS];
	struct parsed_name name = { .version = version };
	struct parser parser = { &name, tags, whole, span_end(whole) };
	for (size_t step = 0; step < MOST_TAGS && may_have_layers; step++)
		may_have_layers = peel_layer(&parser) && may_fit_a_scheme(parser.rest);
	if (memchr(parser.rest.start, '$', parser.rest.length) && !peel_variant(&parser, arena))
		return NULL;
	name.base = parser.rest;
	name.stem = span_between(parser.rest.start, parser.stem_end);
	if (name.base.start == symbol && !*span_end(name.base))
		return &plain_name_mark;

	struct parsed_name *kept = ARENA_NEW(arena, struct parsed_name);
	struct name_tag *kept_tags = arena_array(arena, name.tag_count, sizeof(*tags));
	if (!kept || !kept_tags)
		return NULL;
	*kept = name;
	kept->tags = memcpy(kept_tags, tags, name.tag_count * sizeof(*tags));
	return kept;
}

// Manglings, and the names that key.c and counters.c know, start with "_Z", "_R", "_G" or an
// underscore that no capital follows.
static bool has_simple_start(const char *symbol)
{
	return symbol[0] != '_' || (is_upper_case(symbol[1]) && symbol[1] != 'Z' &&
				    symbol[1] != 'R' && symbol[1] != 'G');
}

const struct parsed_name *parse_name(const char *symbol, struct arena *arena)
{
	// One search clears most symbols of all three signs.
	struct span word = { symbol, strcspn(symbol, ".$@") };
	if (!word.length || *span_end(word) || has_start_of_a_scheme(word) ||
	    has_end_of_a_scheme(word))
		return parse_layers(symbol, arena);
	return has_simple_start(symbol) ? &simple_name_mark : &plain_name_mark;
}

const struct name_tag *main_tag(const struct parsed_name *name)
{
	for (size_t i = name->tag_count; i-- > 0;)
		if (name->tags[i].scheme->kind >= SCHEME_REGION || i == 0)
			return &name->tags[i];
	return NULL;
}

bool is_outlined(const struct parsed_name *name)
{
	const struct name_tag *tag = main_tag(name);
	return tag && tag->scheme->kind >= SCHEME_REGION;
}

bool is_shared_code(const struct parsed_name *name)
{
	const struct name_tag *tag = main_tag(name);
	return tag && tag->scheme->kind == SCHEME_SHARED;
}

bool is_function_name_array(const struct parsed_name *name)
{
	return span_is(name->base, "__func__") || span_is(name->base, "__FUNCTION__") ||
	       span_is(name->base, "__PRETTY_FUNCTION__");
}

bool is_compiler_label(const char *symbol)
{
	// This is asked of every symbol, so single characters are compared before whole prefixes.
	switch (symbol[0]) {
	case '.':
		return symbol[1] == 'L' ||
		       (starts_with(symbol, ".str") && (symbol[4] == '.' || !symbol[4]));
	case 'a':
		return starts_with(symbol, "anon.");
	case 'G':
		return starts_with(symbol, "GCC_except_table");
	default:
		return symbol[0] && symbol[1] == '_' && symbol[2] == 'u' &&
		       starts_with(symbol, "__unnamed_");
	}
}
