#include "gate/subject.h"

#include "base/hash.h"
#include "gate/memory_regions.h"
#include "names/paths.h"
#include "view/libraries.h"

void subject_free(struct subject *subject)
{
	table_free(&subject->labels);
}

static uint64_t label_key(enum selector selector, const char *label)
{
	if (label && selector == SELECT_LIBRARY)
		return library_identity(label, NULL);
	return label && selector == SELECT_FILE ? file_identity(label) : hash_string(0, label);
}

static const char *label_of(enum selector selector, const struct build *build,
			    const struct row *row)
{
	if (selector == SELECT_LIBRARY)
		return main_slice(build, row).from.library;
	return selector == SELECT_FILE ? file_label(row) : section_label(build, row);
}

bool subject_has(const struct subject *subject, const char *label)
{
	return table_get(&subject->labels, label_key(subject->selector, label)) != NO_INDEX;
}

bool is_in_subject(const void *context, const struct build *build, const struct row *row)
{
	const struct subject *subject = context;
	if (subject->selector == SELECT_FILE && row->share && row->share->owner_count)
		row = owner_of(build, row, 0);
	// An archive by itself is the one library, under whatever name the old build has.
	if (subject->selector == SELECT_LIBRARY && is_one_library(build, row))
		return true;
	return subject_has(subject, label_of(subject->selector, build, row));
}

static struct osd_error *add_label(struct subject *subject, const char *label)
{
	uint32_t *entry = table_insert(&subject->labels, label_key(subject->selector, label));
	TRY_ALLOC(entry);
	*entry = 0;
	return NULL;
}

// A build that has memory regions is one linked program, and so has one unit.
struct osd_error *describe_memory_region(const struct build *build,
					 const struct memory_region *region,
					 struct subject *subject)
{
	const struct unit *unit = build->units.items;
	FOR_EACH_OF (section, unit->sections, unit->section_count)
		if (region_holds(region, section))
			TRY(add_label(subject, section->name));
	return NULL;
}

struct osd_error *describe_subject(const struct build *build, const struct outcome *outcome,
				   struct subject *subject)
{
	const struct memory_region *region =
		subject->selector == SELECT_REGION
			? find_memory_region(build, outcome->rule->pattern)
			: NULL;
	if (region)
		return describe_memory_region(build, region, subject);
	// Under total and forbid, the one finding has no name, and the culprits are the matches.
	bool is_each = outcome->rule->demand == DEMAND_EACH;
	size_t count = is_each ? outcome->finding_count : outcome->culprit_count;
	const struct finding *named = is_each ? outcome->findings : outcome->culprits;
	FOR_EACH_OF (finding, named, count)
		TRY(add_label(subject, finding->name));
	return NULL;
}
