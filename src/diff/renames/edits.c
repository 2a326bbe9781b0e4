#include "diff/renames/edits.h"

#include "base/hash.h"

// An edit may be this many tokens long. A token is a word, or any other character.
enum {
	LONGEST_EDIT = 24
};

static bool is_in_word(char c)
{
	return is_letter(c) || is_digit(c) || (unsigned char)c >= 0x80;
}

static bool continues_word(char before, char c)
{
	return is_in_word(before) && is_in_word(c) && !(is_lower_case(before) && is_upper_case(c));
}

static inline struct span first_token(struct span text)
{
	const char *next = text.start, *end = span_end(text);
	while (next < end) {
		next++;
		// Most of a word is a run of small letters.
		while (next < end && is_lower_case(*next) && is_lower_case(next[-1]))
			next++;
		if (next == end || !continues_word(next[-1], *next))
			break;
	}
	return span_between(text.start, next);
}

struct span next_word(struct span *rest)
{
	while (rest->length && !is_in_word(*rest->start))
		*rest = span_after(*rest, 1);
	struct span word = first_token(*rest);
	*rest = span_after(*rest, word.length);
	return word;
}

static bool are_equal(struct span a, struct span b)
{
	return a.length == b.length && memcmp(a.start, b.start, a.length) == 0;
}

static bool is_inside_word(struct span text, size_t at)
{
	return at && at < text.length && continues_word(text.start[at - 1], text.start[at]);
}

// Drops the tokens that both texts start with.
static void skip_common_tokens(struct span texts[SIDES])
{
	size_t same = common_length(texts[OLD], texts[NEW]);
	while (is_inside_word(texts[OLD], same) || is_inside_word(texts[NEW], same))
		same--;
	texts[OLD] = span_after(texts[OLD], same);
	texts[NEW] = span_after(texts[NEW], same);
}

// Whether the texts are equal to their ends, or for two tokens of which one is a word.
static bool are_in_step(struct span old, struct span new)
{
	bool has_word = false;
	for (size_t tokens = 0; tokens < 2 || !has_word; tokens++) {
		if (!old.length || !new.length)
			return old.length == new.length;
		if (*old.start != *new.start)
			return false;
		struct span token = first_token(old);
		if (!are_equal(token, first_token(new)))
			return false;
		size_t length = token.length;
		has_word |= is_in_word(*old.start);
		old = span_after(old, length);
		new = span_after(new, length);
	}
	return true;
}

// A place between tokens.
struct boundary {
	size_t offset;
	int depth; // brackets opened before it, less those closed
};

// Where each of a text's first tokens starts, and where the last of those ends.
struct boundaries {
	struct boundary items[LONGEST_EDIT + 1];
	size_t count; // at least 1
};

// Takes in one more token, if there is one.
static void add_boundary(struct span text, struct boundaries *boundaries)
{
	struct boundary next = boundaries->items[boundaries->count - 1];
	if (next.offset == text.length)
		return;
	char c = text.start[next.offset];
	next.depth += (c == '<' || c == '(') - (c == '>' || c == ')');
	next.offset += first_token(span_after(text, next.offset)).length;
	boundaries->items[boundaries->count++] = next;
}

static bool ends_edit(const struct span texts[SIDES], struct boundary old, struct boundary new,
		      size_t lengths[SIDES])
{
	lengths[OLD] = old.offset;
	lengths[NEW] = new.offset;
	return old.depth == new.depth &&are_in_step(span_after(texts[OLD], old.offset),
						    span_after(texts[NEW], new.offset));
}

// Finds where the texts are in step again, so that the longer side of the edit has the fewest
// tokens.
static bool find_replacement(const struct span texts[SIDES], size_t lengths[SIDES])
{
	struct boundaries in_old, in_new;
	in_old.items[0] = in_new.items[0] = (struct boundary){ 0 };
	in_old.count = in_new.count = 1;
	for (size_t longer = 1; longer <= LONGEST_EDIT; longer++) {
		add_boundary(texts[OLD], &in_old);
		add_boundary(texts[NEW], &in_new);
		if (longer >= MAX(in_old.count, in_new.count))
			break;
		for (size_t shorter = 0; shorter <= longer; shorter++) {
			if (longer < in_old.count && shorter < in_new.count &&
			    ends_edit(texts, in_old.items[longer], in_new.items[shorter], lengths))
				return true;
			if (shorter < in_old.count && longer < in_new.count &&
			    ends_edit(texts, in_old.items[shorter], in_new.items[longer], lengths))
				return true;
		}
	}
	return false;
}

// Whether one text's first word is the other's with something in front.
static bool find_prefix(const struct span texts[SIDES], size_t lengths[SIDES])
{
	struct span words[SIDES] = { first_token(texts[OLD]), first_token(texts[NEW]) };
	enum side longer = words[OLD].length > words[NEW].length ? OLD : NEW;
	struct span stem = words[longer == OLD ? NEW : OLD];
	lengths[OLD] = lengths[NEW] = 0;
	lengths[longer] = words[longer].length - stem.length;
	return stem.length >= SHORTEST_STEM && lengths[longer] &&
	       are_equal(span_after(words[longer], lengths[longer]), stem);
}

static bool add_edit(struct edits *edits, struct edit edit)
{
	edit.identity = edit.is_prefix;
	FOR_EACH_OF (text, edit.texts, SIDES)
		edit.identity = hash_bytes(edit.identity, text->start, text->length);
	FOR_EACH (known, edits)
		if (known->identity == edit.identity)
			return true;
	if (edits->count == MOST_EDITS)
		return false;
	edits->items[edits->count++] = edit;
	return true;
}

// "old_" for "new_" reads better than "old" for "new", and says more.
static void take_in_underscores(const struct span texts[SIDES], size_t lengths[SIDES])
{
	for (;; lengths[OLD]++, lengths[NEW]++)
		for (enum side side = OLD; side < SIDES; side++)
			if (!lengths[side] || lengths[side] == texts[side].length ||
			    texts[side].start[lengths[side]] != '_')
				return;
}

bool find_edits(struct span old_name, struct span new_name, struct edits *edits)
{
	struct span rest[SIDES] = { old_name, new_name };
	edits->count = 0;
	for (skip_common_tokens(rest); rest[OLD].length || rest[NEW].length;
	     skip_common_tokens(rest)) {
		size_t lengths[SIDES];
		struct edit edit = { .is_prefix = find_prefix(rest, lengths) };
		if (!edit.is_prefix && !find_replacement(rest, lengths))
			return false;
		take_in_underscores(rest, lengths);
		for (enum side side = OLD; side < SIDES; side++) {
			edit.texts[side] = (struct span){ rest[side].start, lengths[side] };
			rest[side] = span_after(rest[side], lengths[side]);
			// The demangler parts two closing brackets: "list<box<int> >".
			if (span_starts_with(rest[side], ">") &&
			    span_ends_with(edit.texts[side], "> "))
				edit.texts[side].length--;
		}
		if (!add_edit(edits, edit))
			return false;
	}
	return true;
}
