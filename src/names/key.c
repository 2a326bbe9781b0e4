#include "names/key.h"

#include "base/hash.h"
#include "names/counters.h"
#include "names/demangle.h"
#include "names/file_ids.h"
#include "names/nvcc.h"
#include "names/rust_key.h"

// The variants of a constructor or destructor (C1, C2, D0, D1, D2) differ in one digit. Hashing
// without the low three bits of each byte makes them alike, with no need to find that digit.
#define LOOK_MASK UINT64_C(0xf8f8f8f8f8f8f8f8)

#define STATIC_INITIALISER "_Z41__static_initialization_and_destruction_"

static size_t count_digits(struct span text, size_t from)
{
	size_t end = from;
	while (end < text.length && is_digit(text.start[end]))
		end++;
	return end - from;
}

// Drops what looks like a discriminator from the end of a C++ name. In the Itanium C++ ABI's
// mangling that is "_1" for a number of one digit, and "__12_" for a longer one.
static struct span drop_discriminator(struct span name)
{
	struct span head = name;
	if (span_eat_suffix(&head, "_")) {
		struct span before_digits = span_without_end_digits(head);
		bool has_digits = before_digits.length < head.length;
		return has_digits && span_eat_suffix(&before_digits, "__") ? before_digits : name;
	}
	if (!is_digit(span_end(name)[-1]))
		return name;
	head.length--;
	return span_eat_suffix(&head, "_") ? head : name;
}

// Whether a local name ends in the E that closes its function, a length, and an identifier of just
// that length, as "_ZZ4mainE5count" does.
static bool ends_in_whole_identifier(struct span name)
{
	const size_t longest_search = 256, prefix = strlen("_Z");
	for (size_t back = 1; back <= longest_search && prefix + back <= name.length; back++) {
		struct span rest = span_after(name, name.length - back);
		uint64_t length;
		if (span_eat(&rest, "E") && span_eat_number(&rest, 10, &length) &&
		    length == rest.length)
			return true;
	}
	return false;
}

// A discriminator numbers the statics of one name in one function: "_ZZ4mainE5count_0" is the
// second "count" in main. But in "_ZZ4mainE7count_0" the same characters belong to the identifier.
static struct span without_discriminator(struct span name)
{
	struct span head = drop_discriminator(name);
	return ends_in_whole_identifier(head) ? head : name;
}

// Something that is declared inside a function, or the guard variable of such a static.
static bool is_local_name(struct span name)
{
	return span_starts_with(name, "_ZZ") || span_starts_with(name, "_ZGVZ");
}

// Looks for the marks of a lambda or an unnamed type: "$", "Ul" and "Ut".
static bool may_hold_closure(struct span name)
{
	return memchr(name.start, '$', name.length) || span_has_pair(name, 'U', "lt");
}

// Copies a C++ name without the numbers of its lambdas and unnamed types:
//
//   3$_0     becomes  $      Clang's lambda or type without linkage, with its length in front
//   UliE0_   becomes  UliE_  a lambda, with the types of its parameters between Ul and E
//   Ut0_     becomes  Ut_    an unnamed type
//
// The name is not parsed, so the length of an identifier that starts with an underscore may be
// dropped too. The identifier itself stays, and the key is no less exact.
static void add_without_closure_numbers(struct span name, struct text *out)
{
	size_t copied = 0;
	bool has_lambda = false;
	for (size_t i = 1; i + 1 < name.length; i++) {
		char previous = name.start[i - 1], current = name.start[i];
		size_t cut_start = i + 1, cut_end = cut_start;
		has_lambda |= previous == 'U' && current == 'l';
		bool is_clang_name = current == '$' && name.start[i + 1] == '_' &&
				     previous >= '3' && previous <= '9';
		if (is_clang_name) {
			cut_start = i - 1;
			cut_end = MIN(i + (size_t)(previous - '0'), name.length);
		} else if ((current == 'E' && has_lambda) || (previous == 'U' && current == 't')) {
			cut_end += count_digits(name, cut_start);
			if (cut_end == name.length || name.start[cut_end] != '_')
				continue;
		}
		if (cut_end > cut_start && cut_start >= copied) {
			text_add_bytes(out, name.start + copied, cut_start - copied);
			text_add(out, is_clang_name ? "$" : "");
			copied = cut_end;
		}
	}
	text_add_span(out, span_after(name, copied));
}

static struct name_key key_of_text(struct span text, bool numbered)
{
	return (struct name_key){ hash_bytes(0, text.start, text.length),
				  hash_masked(0, text.start, text.length, LOOK_MASK),
				  .numbered = numbered };
}

static struct name_key cplusplus_key(struct span name, struct text *scratch)
{
	AUTO(text_free) struct text plain = { 0 };
	bool has_extended_lambda = false;
	if (nvcc_plain_name(name, DROP_LAMBDA_NUMBERS, &plain) && !plain.failed) {
		has_extended_lambda = nvcc_has_extended_lambda(name);
		name = text_span(&plain);
	}
	scratch->failed |= plain.failed;
	// GCC numbers these within a file: "_Z41__static_initialization_and_destruction_1v".
	if (span_starts_with(name, STATIC_INITIALISER))
		return key_of_text(span_of(STATIC_INITIALISER), false);
	bool is_local = is_local_name(name);
	if (is_local)
		name = without_discriminator(name);
	if (!may_hold_closure(name))
		return key_of_text(name, is_local || has_extended_lambda);
	scratch->length = 0;
	add_without_closure_numbers(name, scratch);
	return key_of_text(text_span(scratch), true);
}

// The host's data for a kernel, such as ".__omp_offloading_fe00_51_f_l5.region_id", has the
// kernel's name in the middle of its own. False for any other name.
static bool offload_data_key(struct span name, struct name_key *key)
{
	const char *kernel =
		span_starts_with(name, ".") ? span_find(name, "__omp_offloading_") : NULL;
	if (!kernel)
		return false;
	struct span prefix = span_between(name.start, kernel);
	struct span rest = span_after(name, prefix.length);
	eat_offload_prefix(&rest);
	span_eat_suffix(&rest, ".region_id");
	rest = span_without_end_digits(rest); // the construct's line
	uint64_t prefix_hash = hash_bytes(0, prefix.start, prefix.length);
	key->exact = key->look = hash_bytes(prefix_hash, rest.start, rest.length);
	key->numbered = true;
	return true;
}

struct name_key base_key(struct span base, struct text *scratch)
{
	base = nvcc_without_static_prefix(base);
	struct name_key key = { 0 };
	struct rust_key rust;
	if (span_starts_with(base, "_R") && rust_v0_key(base, scratch, &rust))
		return (struct name_key){ rust.hash, rust.hash, rust.has_closure, rust.tells_text };
	if (is_legacy_rust(base)) {
		base.length -= strlen("0123456789abcdefE"); // the hash
		return key_of_text(base, span_find(base, "closure$"));
	}
	if (span_starts_with(base, "_Z"))
		return cplusplus_key(base, scratch);
	if (offload_data_key(base, &key))
		return key;
	scratch->length = 0;
	// GCC names a file's initialiser after the first symbol that the file defines.
	if (span_starts_with(base, "_GLOBAL__sub_I__Z") &&
	    nvcc_plain_name(base, KEEP_LAMBDA_NUMBERS, scratch)) {
		base = text_span(scratch);
	} else if (has_inner_counter(base)) {
		add_without_inner_counters(base, scratch);
		base = text_span(scratch);
		key.numbered = true;
	}
	key.exact = key.look = hash_bytes(0, base.start, base.length);
	return key;
}

bool may_be_numbered(struct span base)
{
	if (!span_starts_with(base, "_Z"))
		return !span_starts_with(base, "_R") && has_inner_counter(base);
	return !is_legacy_rust(base) &&
	       (is_local_name(base) || may_hold_closure(base) || nvcc_has_extended_lambda(base));
}

uint64_t tags_key(const struct parsed_name *name, struct text *scratch)
{
	uint64_t key = 0;
	const struct name_tag *own = main_tag(name);
	if (!own)
		return key;
	for (const struct name_tag *tag = own; tag < name->tags + name->tag_count; tag++) {
		bool is_host_region =
			tag->scheme->kind == SCHEME_REGION && tag->scheme->form != FORM_OFFLOAD;
		key = hash_string(key + 1, is_host_region ? "region" : tag->scheme->label);
		if (tag->detail.length)
			key = hash_mix(key, base_key(tag->detail, scratch).exact);
	}
	return key;
}

int compare_siblings(const char *a, const char *b)
{
	// Siblings' names are long and mostly equal, and strverscmp is slow. So it is given only
	// what follows the common start, and the whole of a number in which they begin to differ.
	size_t same = common_length(span_of(a), span_of(b));
	while (same && is_digit(a[same - 1]))
		same--;
	return strverscmp(a + same, b + same);
}
