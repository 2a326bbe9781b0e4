#include "model/link_map.h"

#include "base/hash.h"
#include "base/sort.h"

void link_map_free(struct link_map *map)
{
	free(map->inputs.items);
	free(map->outputs.items);
	free(map->sections.items);
	table_free(&map->output_of_name);
	table_free(&map->input_of_common);
	table_free(&map->symbol_names);
	table_free(&map->symbol_places);
	arena_free(&map->arena);
}

struct osd_error *link_map_add_output(struct link_map *map, struct span name, uint64_t address,
				      uint64_t size)
{
	struct output_section output = { .address = address,
					 .size = MIN(size, UINT64_MAX - address) };
	TRY_ALLOC(output.name = arena_strndup(&map->arena, name.start, name.length));
	uint32_t *first = table_insert(&map->output_of_name, hash_string(0, output.name));
	TRY_ALLOC(first && VECTOR_PUSH(&map->outputs, output));
	if (*first == NO_INDEX)
		*first = (uint32_t)map->outputs.count - 1;
	return NULL;
}

struct osd_error *link_map_add_section(struct link_map *map, struct span name, uint64_t address,
				       uint64_t size, uint32_t input)
{
	const struct output_section *output = &map->outputs.items[map->outputs.count - 1];
	if (!size || address < output->address || address - output->address >= output->size)
		return NULL;
	struct input_section section = {
		.address = address,
		.size = MIN(size, output->address + output->size - address),
		.name = arena_strndup(&map->arena, name.start, name.length),
		.output = table_get(&map->output_of_name, hash_string(0, output->name)),
		.input = input,
	};
	TRY_ALLOC(section.name && VECTOR_PUSH(&map->sections, section));
	return NULL;
}

// Some linkers leave the bit that selects Thumb or MIPS16 in a function's address.
uint64_t symbol_place_key(uint64_t name_hash, uint64_t address)
{
	return hash_mix(name_hash, address & ~UINT64_C(1));
}

struct osd_error *link_map_add_symbol(struct link_map *map, struct span name, uint64_t address)
{
	uint64_t hash = hash_bytes(0, name.start, name.length);
	uint32_t *named = table_insert(&map->symbol_names, hash);
	uint32_t *placed = table_insert(&map->symbol_places, symbol_place_key(hash, address));
	TRY_ALLOC(named && placed);
	*named = *placed = 0;
	map->has_demangled_names |= span_ends_with(name, ")") || span_find(name, "::");
	return NULL;
}

// By output and address. Those at one address stay in the order of the map.
static struct osd_error *sort_sections(struct link_map *map)
{
	size_t count = map->sections.count;
	AUTO_FREE struct sort_entry *order = new_array(count, sizeof(*order));
	struct input_section *sections = map->sections.items;
	TRY_ALLOC(order);
	for (uint32_t i = 0; i < count; i++)
		order[i] = (struct sort_entry){ sections[i].address, i };
	TRY_ALLOC(sort_entries(order, count));
	FOR_EACH_OF (entry, order, count)
		entry->key = sections[entry->index].output;
	TRY_ALLOC(sort_entries(order, count) &&
		  apply_order(sections, sizeof(*sections), order, count));
	return NULL;
}

struct osd_error *link_map_finish(struct link_map *map)
{
	TRY(sort_sections(map));
	struct input_section *sections = map->sections.items;
	size_t kept = 0;
	for (size_t i = 0; i < map->sections.count; i++) {
		// GNU ld lists a section whose strings were all merged away with the size that it
		// once had, at the address of whatever comes next.
		struct input_section section = sections[i];
		if (i + 1 < map->sections.count && sections[i + 1].output == section.output)
			section.size = MIN(section.size, sections[i + 1].address - section.address);
		if (!section.size)
			continue;
		struct output_section *output = &map->outputs.items[section.output];
		if (!output->count++)
			output->first = kept;
		sections[kept++] = section;
	}
	map->sections.count = kept;
	return NULL;
}

const struct output_section *link_map_output(const struct link_map *map, const char *name)
{
	uint32_t index = table_get(&map->output_of_name, hash_string(0, name));
	return index == NO_INDEX ? NULL : &map->outputs.items[index];
}

struct input_sections link_map_sections_in(const struct link_map *map, const char *output,
					   uint64_t address, uint64_t size)
{
	const struct output_section *found = link_map_output(map, output);
	if (!found || !found->count || !size)
		return (struct input_sections){ 0 };
	const struct input_section *all = map->sections.items + found->first;
	uint64_t last = address + MIN(size - 1, UINT64_MAX - address);
	size_t first = count_at_most(all, found->count, sizeof(*all), address);
	if (first && address - all[first - 1].address < all[first - 1].size)
		first--;
	size_t end = count_at_most(all, found->count, sizeof(*all), last);
	return (struct input_sections){ all + first, end - first };
}
