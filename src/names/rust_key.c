// A recursive-descent parser that gives a hash where another would give a tree. The grammar, and
// the names of its rules in the comments, are those of the rustc book's "v0 Symbol Format".
#include "names/rust_key.h"

#include "base/hash.h"
#include "names/demangle.h"

enum {
	DEEPEST_NESTING = 256
};

struct walk {
	struct span name; // after "_R", where back references count from
	size_t next;
	uint64_t *hashes; // of the path, type or constant that starts at each offset
	unsigned depth;
	bool numbered;	 // a closure was seen
	bool omits_text; // the hash leaves out something that a demangler shows
	bool broken;	 // the name is not well formed, and nothing more is read
};

// Reads the rest of a path, a type or a constant, whose first letter was tag, and gives its hash.
typedef uint64_t production(struct walk *, char tag);
static production path_after, type_after, constant_after;

static char take(struct walk *walk)
{
	walk->broken |= walk->next >= walk->name.length;
	return walk->broken ? '\0' : walk->name.start[walk->next++];
}

static bool is_next(const struct walk *walk, char expected)
{
	return walk->next < walk->name.length && walk->name.start[walk->next] == expected;
}

static bool eat(struct walk *walk, char expected)
{
	bool found = is_next(walk, expected);
	walk->next += found;
	return found;
}

// Digits, small letters and capitals follow one another at random, so a branch would be a bad way
// to tell them apart.
static uint64_t base62_digit(char c)
{
	const int from_digit = -'0', from_capital = 36 - 'A', from_small = 10 - 'a';
	int offset = from_digit + (c >= 'A') * (from_capital - from_digit) +
		     (c >= 'a') * (from_small - from_capital);
	int digit = c + offset;
	return (uint64_t)digit;
}

// base-62-number: "_" is 0, and digits before the "_" stand for one more than their value.
static uint64_t base62(struct walk *walk)
{
	if (eat(walk, '_'))
		return 0;
	uint64_t value = 0;
	for (char c; (c = take(walk)) != '_' && !walk->broken;)
		value = value * 62 + base62_digit(c);
	return value + 1;
}

// Whether a list has another item. If not, the E that ends it is taken.
static bool list_goes_on(struct walk *walk)
{
	return !walk->broken && !eat(walk, 'E');
}

// The letters before the optional numbers that the key leaves out.
enum {
	DISAMBIGUATOR = 's', // a crate's hash, or the number of an impl or a closure
	BINDER = 'G',
	LIFETIME = 'L'
};

ALWAYS_INLINE void skip_number_after(struct walk *walk, char tag)
{
	if (!eat(walk, tag))
		return;
	walk->omits_text |= tag != DISAMBIGUATOR;
	const char *end =
		memchr(walk->name.start + walk->next, '_', walk->name.length - walk->next);
	walk->broken |= !end;
	if (end)
		walk->next = (size_t)(end + 1 - walk->name.start);
}

// decimal-number. A 0 is whole by itself, even if more digits follow. SIZE_MAX if there is none.
ALWAYS_INLINE size_t eat_length(struct span *rest)
{
	if (!rest->length || !is_digit(*rest->start))
		return SIZE_MAX;
	size_t length = 0;
	do {
		length = length * 10 + (size_t)(*rest->start - '0');
		*rest = span_after(*rest, 1);
	} while (length && length <= rest->length && is_digit(*rest->start));
	return length;
}

static uint64_t identifier(struct walk *walk, uint64_t hash)
{
	skip_number_after(walk, DISAMBIGUATOR);
	struct span rest = span_after(walk->name, walk->next);
	if (span_eat(&rest, "u")) // marks Punycode
		walk->omits_text = true;
	size_t length = eat_length(&rest);
	span_eat(&rest, "_");
	if (length > rest.length) {
		walk->broken = true;
		return 0;
	}
	walk->next = (size_t)(rest.start + length - walk->name.start);
	return hash_short(hash, rest.start, length, rest.length);
}

// Reads one item, or a back reference to one, and records its hash for later references.
ALWAYS_INLINE uint64_t item(struct walk *walk, production *after_tag)
{
	size_t start = walk->next;
	char tag = take(walk);
	walk->broken |= walk->depth >= DEEPEST_NESTING;
	if (walk->broken)
		return 0;
	if (tag == 'B') { // backref
		uint64_t target = base62(walk);
		walk->broken |= target >= start;
		return walk->hashes[start] = walk->broken ? 0 : walk->hashes[target];
	}
	walk->depth++;
	uint64_t hash = after_tag(walk, tag);
	walk->depth--;
	return walk->hashes[start] = hash;
}

// Continues hash over the next item.
ALWAYS_INLINE uint64_t mix_item(struct walk *walk, uint64_t hash, production *after_tag)
{
	uint64_t next = item(walk, after_tag);
	// Mixing starts with an exclusive or, in which two bare tags, as in "Ri" and "Sh", could
	// cancel.
	bool are_both_tags = (hash | next) <= UINT8_MAX;
	return hash_mix(hash, are_both_tags ? next << 8 : next);
}

static uint64_t mix_list(struct walk *walk, uint64_t hash, production *after_tag)
{
	while (list_goes_on(walk))
		hash = mix_item(walk, hash, after_tag);
	return hash;
}

// generic-arg: a lifetime, K and a constant, or a type.
static uint64_t generic_argument(struct walk *walk)
{
	if (eat(walk, LIFETIME))
		return base62(walk);
	return item(walk, eat(walk, 'K') ? constant_after : type_after);
}

// nested-path: parent::name, after a letter for the kind of name.
static uint64_t nested_path(struct walk *walk)
{
	char name_kind = take(walk);
	walk->numbered |= name_kind == 'C'; // a closure
	uint64_t parent = mix_item(walk, (uint64_t)name_kind, path_after);
	// A capital's disambiguator is shown, as in "{closure#1}" and "{shim:vtable#0}".
	walk->omits_text |= is_upper_case(name_kind) && is_next(walk, DISAMBIGUATOR);
	return identifier(walk, parent);
}

// impl-path: where an impl stands, which is not part of the demangled name.
static void skip_impl_path(struct walk *walk)
{
	skip_number_after(walk, DISAMBIGUATOR);
	item(walk, path_after);
}

// <Type as Trait>
static uint64_t type_as_trait(struct walk *walk)
{
	uint64_t type = mix_item(walk, 'X', type_after);
	return mix_item(walk, type, path_after);
}

static uint64_t path_after(struct walk *walk, char tag)
{
	uint64_t hash = (uint64_t)tag;
	switch (tag) {
	case 'C': // crate-root
		return identifier(walk, hash);
	case 'N':
		return nested_path(walk);
	case 'M': // inherent-impl: <Type>
		skip_impl_path(walk);
		return mix_item(walk, hash, type_after);
	case 'X': // trait-impl
		skip_impl_path(walk);
		return type_as_trait(walk);
	case 'Y': // trait-definition, which demangles as a trait-impl does
		return type_as_trait(walk);
	case 'I': // generic-args: path::<A, B>
		hash = mix_item(walk, hash, path_after);
		while (list_goes_on(walk))
			hash = hash_mix(hash, generic_argument(walk));
		return hash;
	default:
		walk->broken = true;
		return 0;
	}
}

// fn-sig
static uint64_t function_type(struct walk *walk, uint64_t hash)
{
	skip_number_after(walk, BINDER);
	bool is_unsafe = eat(walk, 'U');
	hash = hash_mix(hash, is_unsafe);
	bool has_abi = eat(walk, 'K');
	if (has_abi)
		hash = eat(walk, 'C') ? hash_mix(hash, 'C') : identifier(walk, hash);
	hash = mix_list(walk, hash, type_after); // the parameters
	return mix_item(walk, hash, type_after); // the result
}

// dyn-bounds and a lifetime: dyn Trait<Name = Type> + Other
static uint64_t trait_object_type(struct walk *walk, uint64_t hash)
{
	skip_number_after(walk, BINDER);
	while (list_goes_on(walk)) {
		hash = mix_item(walk, hash, path_after);
		while (!walk->broken && eat(walk, 'p')) { // dyn-trait-assoc-binding
			hash = identifier(walk, hash);
			hash = hash_mix(hash, generic_argument(walk));
		}
	}
	skip_number_after(walk, LIFETIME);
	return hash;
}

static uint64_t type_after(struct walk *walk, char tag)
{
	uint64_t hash = (uint64_t)tag;
	switch (tag) {
	case 'R': // &T
	case 'Q': // &mut T
		skip_number_after(walk, LIFETIME);
		return mix_item(walk, hash, type_after);
	case 'S': // [T]
	case 'P': // *const T
	case 'O': // *mut T
		return mix_item(walk, hash, type_after);
	case 'A': // [T; N]
		hash = mix_item(walk, hash, type_after);
		return mix_item(walk, hash, constant_after);
	case 'T': // (T, U)
		return mix_list(walk, hash, type_after);
	case 'F':
		return function_type(walk, hash);
	case 'D':
		return trait_object_type(walk, hash);
	default: // a basic-type is one small letter, and any other type is named by a path
		return is_lower_case(tag) ? hash : path_after(walk, tag);
	}
}

// The value of a struct or of an enum's variant: its path, and then any fields.
static uint64_t variant_constant(struct walk *walk, uint64_t hash)
{
	hash = mix_item(walk, hash, path_after);
	char shape = take(walk);
	if (shape == 'T') // Path(a, b)
		return mix_list(walk, hash, constant_after);
	if (shape == 'S') { // Path { x: a, y: b }
		while (list_goes_on(walk)) {
			hash = identifier(walk, hash);
			hash = mix_item(walk, hash, constant_after);
		}
	}
	return hash;
}

static uint64_t constant_after(struct walk *walk, char tag)
{
	uint64_t hash = (uint64_t)tag;
	switch (tag) {
	case 'p': // a placeholder
		return hash;
	case 'R': // &value
	case 'Q': // &mut value
		return mix_item(walk, hash, constant_after);
	case 'A': // [a, b]
	case 'T': // (a, b)
		return mix_list(walk, hash, constant_after);
	case 'V':
		return variant_constant(walk, hash);
	default: // the tag is a basic-type, and const-data follows: hex digits up to a "_"
		for (char c; (c = take(walk)) != '_' && !walk->broken;)
			hash = hash_mix(hash, (uint64_t)c);
		return hash;
	}
}

bool rust_v0_key(struct span name, struct text *scratch, struct rust_key *key)
{
	if (name.length > LONGEST_MANGLED_NAME)
		return false;
	struct walk walk = { .name = span_after(name, strlen("_R")) };
	walk.hashes = text_zeroed_space(scratch, name.length * sizeof(*walk.hashes));
	if (!walk.hashes)
		return false;
	key->hash = item(&walk, path_after);
	key->has_closure = walk.numbered;
	key->tells_text = !walk.omits_text;
	return !walk.broken;
}
