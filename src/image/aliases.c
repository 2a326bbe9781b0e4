#include "image/aliases.h"

#include "names/parse.h"

// Whether two names, which first differ at this offset, are a constructor's or a destructor's two:
// that for a complete object (C1, D1) and that for a base (C2, D2).
static bool are_variants(const char *a, const char *b, size_t offset)
{
	if (offset <= strlen("_Z") || a[1] != 'Z' || (a[offset - 1] != 'C' && a[offset - 1] != 'D'))
		return false;
	return (a[offset] == '1' && b[offset] == '2') || (a[offset] == '2' && b[offset] == '1');
}

// As strcmp, except that C2 and D2 come before C1 and D1: compilers emit the code under the former,
// and make the latter an alias.
static int compare_names(const char *a, const char *b)
{
	size_t offset = common_length(span_of(a), span_of(b));
	int order = COMPARE((uint8_t)a[offset], (uint8_t)b[offset]);
	return are_variants(a, b, offset) ? -order : order;
}

// Such as "f.localalias" and "f$local".
static bool is_made_by_compiler(const char *name)
{
	return strpbrk(name, ".$") != NULL;
}

static bool is_mangled(const char *name)
{
	return starts_with(name, "_Z") || starts_with(name, "_R");
}

enum strength {
	STRENGTH_GLOBAL,
	STRENGTH_STATIC, // as a default handler is, to which weak names lead until they are defined
	STRENGTH_WEAK,
	STRENGTH_INTERNAL, // a local name that the compiler or a library made for its own use
};

static enum strength strength_of(const struct image_symbol *symbol)
{
	const char *name = symbol->name;
	if (symbol->binding != BINDING_LOCAL)
		return symbol->binding == BINDING_GLOBAL ? STRENGTH_GLOBAL : STRENGTH_WEAK;
	bool is_internal = starts_with(name, "__") || is_mangled(name) || is_made_by_compiler(name);
	return is_internal ? STRENGTH_INTERNAL : STRENGTH_STATIC;
}

// So that snprintf is chosen and not sniprintf, and open and not open64.
static size_t plain_length(const char *name)
{
	return is_mangled(name) ? SIZE_MAX : strcspn(name, "@");
}

static int compare_symbols(const void *first, const void *second)
{
	const struct image_symbol *a = first, *b = second;
	if (a->size != b->size)
		return COMPARE(b->size, a->size);
	enum strength a_strength = strength_of(a), b_strength = strength_of(b);
	if (a_strength != b_strength)
		return COMPARE(a_strength, b_strength);
	if (a->kind != b->kind)
		return COMPARE(a->kind, b->kind);
	// So that malloc is chosen, and not __libc_malloc.
	size_t a_underscores = strspn(a->name, "_"), b_underscores = strspn(b->name, "_");
	if (a_underscores != b_underscores)
		return COMPARE(a_underscores, b_underscores);
	size_t a_length = plain_length(a->name), b_length = plain_length(b->name);
	int order = a_length != b_length ? COMPARE(a_length, b_length)
					 : compare_names(a->name, b->name);
	return order ? order : compare_strings(a->file, b->file);
}

void sort_symbols(struct image_symbol *symbols, size_t count)
{
	sort_array(symbols, count, sizeof(*symbols), compare_symbols);
}

// The code is that of the variant for a base, which ends in C2E or D2E and its parameters.
static bool may_define(const struct image_symbol *symbol)
{
	if (symbol->kind != SYMBOL_FUNCTION || !symbol->size || strstr(symbol->name, ".localalias"))
		return false;
	return !is_mangled(symbol->name) ||
	       !(strstr(symbol->name, "D1Ev") || strstr(symbol->name, "C1E"));
}

// A compiler lists an alias after all definitions, unless it is used earlier.
static const char *first_defined(const char *section, const struct image_symbol *symbols,
				 size_t count)
{
	const char *first = NULL;
	FOR_EACH_OF (symbol, symbols, count) {
		if (!may_define(symbol))
			continue;
		// With -ffunction-sections, the section bears the name.
		if (starts_with(section, ".text.") &&
		    strcmp(strrchr(section, '.') + 1, symbol->name) == 0)
			return symbol->name;
		first = first ? first : symbol->name;
	}
	return first;
}

// A linker may shuffle the table. There a destructor that others share is known by its class's next
// function.
static const char *destructor_before(const char *following, const struct image_symbol *symbols,
				     size_t count)
{
	if (!starts_with(following, "_Z"))
		return NULL;
	const size_t ending = strlen("D2Ev");
	const char *best = NULL;
	size_t best_length = 0;
	FOR_EACH_OF (symbol, symbols, count) {
		struct span name = span_of(symbol->name);
		size_t length = common_length(name, span_of(following));
		bool is_same_class = name.length - length <= ending;
		if (is_same_class && length > best_length && strstr(symbol->name, "D2Ev") &&
		    may_define(symbol)) {
			best = symbol->name;
			best_length = length;
		}
	}
	return best;
}

const char *defining_name(const struct image *image, const struct image_symbol *symbols,
			  size_t count, const char *following)
{
	if (image->is_relocatable)
		return first_defined(image->sections.items[symbols->section].shown.name, symbols,
				     count);
	return following ? destructor_before(following, symbols, count) : NULL;
}

struct osd_error *list_aliases(struct draft *draft, const struct image_symbol *names, size_t count,
			       const char *defining, struct row *row)
{
	struct alias *aliases = arena_array(&draft->arena, count, sizeof(*aliases));
	TRY_ALLOC(aliases);
	size_t listed = 0;
	for (size_t i = 1; i < count; i++) {
		const char *symbol = names[i].name;
		if (strcmp(symbol, names[i - 1].name) == 0 || strcmp(symbol, row->symbol) == 0)
			continue;
		aliases[listed] = (struct alias){ symbol, parse_name(symbol, &draft->arena),
						  .is_defining = symbol == defining };
		TRY_ALLOC(aliases[listed++].parsed);
	}
	row->aliases = listed ? aliases : NULL;
	return NULL;
}
