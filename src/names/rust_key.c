// The grammar is that of the rustc book's "v0 Symbol Format".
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
	bool numbered, broken;
};

typedef uint64_t production(struct walk *, char tag);
static production path_after, type_after, constant_after;

static char take(struct walk *walk)
{
	walk->broken |= walk->next >= walk->name.length;
	return walk->broken ? '\0' : walk->name.start[walk->next++];
}

static bool eat(struct walk *walk, char expected)
{
	bool found = walk->next < walk->name.length && walk->name.start[walk->next] == expected;
	walk->next += found;
	return found;
}

static uint64_t base62(struct walk *walk)
{
	if (eat(walk, '_'))
		return 0;
	uint64_t value = 0;
	for (char c; (c = take(walk)) != '_' && !walk->broken;)
		value = value * 62 + (uint64_t)(c >= 'a'   ? c - 'a' + 10
						: c >= 'A' ? c - 'A' + 36
							   : c - '0');
	return value + 1;
}

static void skip_number_after(struct walk *walk, char tag)
{
	if (eat(walk, tag))
		base62(walk);
}

static uint64_t identifier(struct walk *walk, uint64_t hash)
{
	skip_number_after(walk, 's');
	eat(walk, 'u');
	struct span rest = span_after(walk->name, walk->next);
	uint64_t length = 0;
	walk->broken |= !span_eat(&rest, "0") && !span_eat_number(&rest, 10, &length);
	span_eat(&rest, "_");
	walk->broken |= length > rest.length;
	if (walk->broken)
		return 0;
	walk->next = (size_t)(rest.start - walk->name.start) + (size_t)length;
	return hash_bytes(hash, rest.start, (size_t)length);
}

// Reads one item, or a back reference to one, and records its hash for later references.
static uint64_t item(struct walk *walk, production *after_tag)
{
	size_t start = walk->next;
	char tag = take(walk);
	walk->broken |= walk->depth >= DEEPEST_NESTING;
	if (walk->broken)
		return 0;
	if (tag == 'B') {
		uint64_t target = base62(walk);
		walk->broken |= target >= start;
		return walk->hashes[start] = walk->broken ? 0 : walk->hashes[target];
	}
	walk->depth++;
	uint64_t hash = after_tag(walk, tag);
	walk->depth--;
	return walk->hashes[start] = hash;
}

static uint64_t then(struct walk *walk, uint64_t hash, production *after_tag)
{
	return hash_mix(hash, item(walk, after_tag));
}

static uint64_t list(struct walk *walk, uint64_t hash, production *after_tag)
{
	while (!walk->broken && !eat(walk, 'E'))
		hash = then(walk, hash, after_tag);
	return hash;
}

static uint64_t generic_argument(struct walk *walk)
{
	if (eat(walk, 'L'))
		return base62(walk);
	return item(walk, eat(walk, 'K') ? constant_after : type_after);
}

static uint64_t path_after(struct walk *walk, char tag)
{
	uint64_t hash = (uint64_t)tag;
	switch (tag) {
	case 'C':
		return identifier(walk, hash);
	case 'N':
		tag = take(walk);
		walk->numbered |= tag == 'C';
		return identifier(walk, then(walk, (uint64_t)tag, path_after));
	case 'M':
	case 'X':
		// Where an impl stands is not part of the demangled name.
		skip_number_after(walk, 's');
		item(walk, path_after);
		hash = then(walk, hash, type_after);
		return tag == 'M' ? hash : then(walk, hash, path_after);
	case 'Y':
		return then(walk, then(walk, 'X', type_after), path_after);
	case 'I':
		hash = then(walk, hash, path_after);
		while (!walk->broken && !eat(walk, 'E'))
			hash = hash_mix(hash, generic_argument(walk));
		return hash;
	default:
		walk->broken = true;
		return 0;
	}
}

static uint64_t function_type(struct walk *walk, uint64_t hash)
{
	skip_number_after(walk, 'G');
	hash = hash_mix(hash, eat(walk, 'U'));
	if (eat(walk, 'K'))
		hash = eat(walk, 'C') ? hash_mix(hash, 'C') : identifier(walk, hash);
	return then(walk, list(walk, hash, type_after), type_after);
}

static uint64_t trait_object_type(struct walk *walk, uint64_t hash)
{
	skip_number_after(walk, 'G');
	while (!walk->broken && !eat(walk, 'E')) {
		hash = then(walk, hash, path_after);
		while (!walk->broken && eat(walk, 'p')) {
			hash = identifier(walk, hash);
			hash = hash_mix(hash, generic_argument(walk));
		}
	}
	skip_number_after(walk, 'L');
	return hash;
}

static uint64_t type_after(struct walk *walk, char tag)
{
	uint64_t hash = (uint64_t)tag;
	switch (tag) {
	case 'R':
	case 'Q':
		skip_number_after(walk, 'L');
		return then(walk, hash, type_after);
	case 'S':
	case 'P':
	case 'O':
		return then(walk, hash, type_after);
	case 'A':
		return then(walk, then(walk, hash, type_after), constant_after);
	case 'T':
		return list(walk, hash, type_after);
	case 'F':
		return function_type(walk, hash);
	case 'D':
		return trait_object_type(walk, hash);
	default:
		return tag >= 'a' && tag <= 'z' ? hash : path_after(walk, tag);
	}
}

static uint64_t variant_constant(struct walk *walk, uint64_t hash)
{
	hash = then(walk, hash, path_after);
	char shape = take(walk);
	if (shape == 'T')
		return list(walk, hash, constant_after);
	while (shape == 'S' && !walk->broken && !eat(walk, 'E'))
		hash = then(walk, identifier(walk, hash), constant_after);
	return hash;
}

static uint64_t constant_after(struct walk *walk, char tag)
{
	uint64_t hash = (uint64_t)tag;
	switch (tag) {
	case 'p':
		return hash;
	case 'R':
	case 'Q':
		return then(walk, hash, constant_after);
	case 'A':
	case 'T':
		return list(walk, hash, constant_after);
	case 'V':
		return variant_constant(walk, hash);
	default:
		for (char c; (c = take(walk)) != '_' && !walk->broken;)
			hash = hash_mix(hash, (uint64_t)c);
		return hash;
	}
}

bool rust_v0_key(struct span name, struct text *scratch, uint64_t *key, bool *numbered)
{
	if (name.length > LONGEST_MANGLED_NAME)
		return false;
	struct walk walk = { .name = span_after(name, strlen("_R")) };
	walk.hashes = text_zeroed_space(scratch, name.length * sizeof(*walk.hashes));
	if (!walk.hashes)
		return false;
	*key = item(&walk, path_after);
	*numbered = walk.numbered && !walk.broken;
	return !walk.broken;
}
