#include "diff/short_names.h"

#include "base/sort.h"
#include "names/scope.h"

enum {
	SHORT_LIST = 12,   // "(int, char*)" is as quick to read as "(...)"
	TELLING_LIST = 48, // kept where names would otherwise be alike
};

struct shortening {
	const char **full; // the caller's, which stays so until the end
	const char *name;
};

static int compare_shortenings(const void *first, const void *second)
{
	const struct shortening *a = first, *b = second;
	int order = strcmp(a->name, b->name);
	return order ? order : strcmp(*a->full, *b->full);
}

static const char *fold(const char *name, size_t longest_list, struct arena *arena)
{
	AUTO(text_free) struct text folded = { 0 };
	add_folded_name(span_of(name), longest_list, &folded);
	return text_keep(&folded, arena);
}

// A way to tell apart some shortenings that are alike. They are in the order of their full names.
typedef struct osd_error *remedy(struct shortening *alike, size_t count, struct shown_names *);

static struct osd_error *keep_longer_lists(struct shortening *alike, size_t count,
					   struct shown_names *list)
{
	FOR_EACH_OF (shortening, alike, count) {
		const char *longer = fold(*shortening->full, TELLING_LIST, &list->arena);
		TRY_ALLOC(longer);
		if (strlen(longer) <= list->longest_telling_name)
			shortening->name = longer;
	}
	return NULL;
}

static struct osd_error *add_numbers(struct shortening *alike, size_t count,
				     struct shown_names *list)
{
	for (size_t i = 0, number = 0; i < count; i++) {
		if (!i || strcmp(*alike[i].full, *alike[i - 1].full) != 0)
			number++;
		TRY_ALLOC(alike[i].name =
				  arena_printf(&list->arena, "%s #%zu", alike[i].name, number));
	}
	return NULL;
}

// Applies the remedy to each set of equal short names that stand for different full ones.
static struct osd_error *tell_apart(struct shortening *all, size_t count, remedy *apply,
				    struct shown_names *list)
{
	sort_array(all, count, sizeof(*all), compare_shortenings);
	for (size_t first = 0, end = 0; first < count; first = end) {
		while (end < count && strcmp(all[end].name, all[first].name) == 0)
			end++;
		if (strcmp(*all[first].full, *all[end - 1].full) != 0)
			TRY(apply(all + first, end - first, list));
	}
	return NULL;
}

void shown_names_free(struct shown_names *list)
{
	free(list->places.items);
	arena_free(&list->arena);
}

void list_name(struct shown_names *list, const char **name)
{
	if (*name)
		list->failed |= !VECTOR_PUSH(&list->places, name);
}

struct osd_error *shorten_names(struct shown_names *list)
{
	size_t count = list->places.count;
	AUTO_FREE struct shortening *all = new_array(count, sizeof(*all));
	TRY_ALLOC(all && !list->failed);
	for (size_t i = 0; i < count; i++) {
		all[i].full = list->places.items[i];
		TRY_ALLOC(all[i].name = fold(*all[i].full, SHORT_LIST, &list->arena));
	}
	TRY(tell_apart(all, count, keep_longer_lists, list));
	TRY(tell_apart(all, count, add_numbers, list));
	// A writer may tell by its address that a name is a raw symbol.
	FOR_EACH_OF (shortening, all, count)
		if (strcmp(*shortening->full, shortening->name) != 0)
			*shortening->full = shortening->name;
	list->places.count = 0;
	return NULL;
}

struct osd_error *diff_shorten_names(struct diff *diff)
{
	AUTO(shown_names_free)
	struct shown_names list = { .longest_telling_name = LONGEST_IN_TABLE };
	FOR_EACH (pair, &diff->pairs)
		list_name(&list, &pair->name);
	TRY(shorten_names(&list));
	arena_absorb(&diff->arena, &list.arena);
	return NULL;
}
