#include "names/key.h"

#include "base/hash.h"
#include "names/demangle.h"
#include "names/file_ids.h"
#include "names/nvcc.h"
#include "names/rust_key.h"

// Clears the low bits of each byte, in which the variants C1, C2, D0, D1 and D2 differ.
#define LOOK_MASK UINT64_C(0xf8f8f8f8f8f8f8f8)

static size_t count_digits(struct span text, size_t from)
{
	size_t end = from;
	while (end < text.length && is_digit(text.start[end]))
		end++;
	return end - from;
}

// Where the discriminator of a local name starts: "_1" or "__12_" after its identifier.
static size_t discriminator_start(struct span name)
{
	size_t end = name.length;
	if (end > 3 && name.start[end - 2] == '_' && is_digit(name.start[end - 1])) {
		end -= 2;
	} else if (name.start[end - 1] == '_') {
		for (end--; is_digit(name.start[end - 1]);)
			end--;
		if (end == name.length - 1 ||
		    !span_ends_with((struct span){ name.start, end }, "__"))
			return name.length;
		end -= 2;
	}
	// The digits belong to the identifier itself unless it ends before them.
	for (size_t start = end; start > 2 && end - start < 256; start--) {
		struct span rest = span_between(name.start + start - 1, name.start + end);
		uint64_t length;
		if (span_eat(&rest, "E") && span_eat_number(&rest, 10, &length) &&
		    length == rest.length)
			return end;
	}
	return name.length;
}

static bool is_local_name(struct span name)
{
	return span_starts_with(name, "_ZZ") || span_starts_with(name, "_ZGVZ");
}

static bool may_hold_closure(struct span name)
{
	if (memchr(name.start, '$', name.length))
		return true;
	const char *last = span_end(name) - 1;
	for (const char *next = name.start; (next = memchr(next, 'U', (size_t)(last - next)));
	     next++)
		if (next[1] == 'l' || next[1] == 't')
			return true;
	return false;
}

// Copies a C++ name without the numbers of its lambdas and unnamed types, which are "3$_0" from
// Clang, and else "Ul...E0_" and "Ut0_". Without parsing, this may also drop the length before
// an identifier that starts with an underscore; the key is no less exact for that.
static void add_without_closure_numbers(struct span name, struct text *out)
{
	size_t copied = 0;
	bool in_closure = false;
	for (size_t i = 1; i + 1 < name.length; i++) {
		char previous = name.start[i - 1], current = name.start[i];
		size_t from = i + 1, to = from;
		in_closure |= previous == 'U' && current == 'l';
		if (current == '$' && name.start[i + 1] == '_' && previous >= '3' &&
		    previous <= '9') {
			from = i - 1;
			to = MIN(i + (size_t)(previous - '0'), name.length);
		} else if ((current == 'E' && in_closure) || (previous == 'U' && current == 't')) {
			to += count_digits(name, from);
			if (to == name.length || name.start[to] != '_')
				continue;
		}
		if (to > from && from >= copied) {
			text_add_bytes(out, name.start + copied, from - copied);
			text_add(out, current == '$' ? "$" : "");
			copied = to;
		}
	}
	text_add_span(out, span_after(name, copied));
}

static struct name_key key_of_text(struct span text, bool numbered)
{
	return (struct name_key){ hash_bytes(0, text.start, text.length),
				  hash_masked(0, text.start, text.length, LOOK_MASK), numbered };
}

static struct name_key cplusplus_key(struct span name, struct text *scratch)
{
	AUTO(text_free) struct text without_ids = { 0 };
	if (nvcc_without_file_ids(name, &without_ids) && !without_ids.failed)
		name = text_span(&without_ids);
	scratch->failed |= without_ids.failed;
	bool is_local = is_local_name(name);
	if (is_local)
		name.length = discriminator_start(name);
	if (!may_hold_closure(name))
		return key_of_text(name, is_local);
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
	struct span rest = span_between(kernel ? kernel : span_end(name), span_end(name));
	if (!eat_offload_prefix(&rest))
		return false;
	span_eat_suffix(&rest, ".region_id");
	while (rest.length && is_digit(span_end(rest)[-1]))
		rest.length--;
	key->exact = key->look = hash_bytes(
		hash_bytes(0, name.start, (size_t)(kernel - name.start)), rest.start, rest.length);
	key->numbered = true;
	return true;
}

struct name_key base_key(struct span base, struct text *scratch)
{
	base = nvcc_without_static_prefix(base);
	struct name_key key = { 0 };
	if (span_starts_with(base, "_R") && rust_v0_key(base, scratch, &key.exact, &key.numbered)) {
		key.look = key.exact;
		return key;
	}
	if (is_legacy_rust(base)) {
		base.length -= strlen("0123456789abcdefE");
		return key_of_text(base, span_find(base, "closure$"));
	}
	if (span_starts_with(base, "_Z"))
		return cplusplus_key(base, scratch);
	if (offload_data_key(base, &key))
		return key;
	// The Linux kernel's macros end these names with a counter.
	if (span_starts_with(base, "__UNIQUE_ID_") || span_starts_with(base, "__BTF_ID__")) {
		while (is_digit(span_end(base)[-1]))
			base.length--;
		key.numbered = true;
	}
	key.exact = key.look = hash_bytes(0, base.start, base.length);
	return key;
}

bool may_be_numbered(struct span base)
{
	return span_starts_with(base, "_Z") && !is_legacy_rust(base) &&
	       (is_local_name(base) || may_hold_closure(base));
}

uint64_t tags_key(const struct parsed_name *name, struct text *scratch)
{
	uint64_t key = 0;
	const struct name_tag *own = main_tag(name);
	for (const struct name_tag *tag = own; own && tag < name->tags + name->tag_count; tag++) {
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
	// Siblings' names are long and mostly equal, and strverscmp is slow.
	size_t same = 0;
	while (a[same] && a[same] == b[same])
		same++;
	while (same && is_digit(a[same - 1]))
		same--;
	return strverscmp(a + same, b + same);
}
