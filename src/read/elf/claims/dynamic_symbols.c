// A dynamic symbol has an entry and a name, and a place in each table that runs parallel to the
// symbols: their versions, and the chains of the hash tables. Buckets and Bloom filters are shared.
#include "read/elf/claims/parts.h"

// A table with an entry for each symbol from first on.
struct column {
	uint64_t address, first, count;
	size_t width;
};

// What follows the reader's position in its section.
static struct column column_at(struct table_reader reader, uint64_t first, size_t width)
{
	return (struct column){ table_position(&reader), first, cursor_left(&reader.bytes) / width,
				width };
}

// An empty reader unless the file has such a section for these symbols.
static struct table_reader open_companion(const struct elf_file *file, size_t symbols,
					  uint32_t type)
{
	size_t index = elf_section_of_type(file, type);
	bool fits = index && file->headers[index].sh_link == symbols;
	return table_reader_of(&file->image, fits ? &file->image.sections.items[index] : NULL);
}

// The numbers of buckets and of chain entries, the buckets, and the chains (gABI, "Hash Table").
static struct column plain_hash_chains(const struct elf_file *file, size_t symbols)
{
	// The words are wider on s390x and Alpha.
	size_t width = file->headers[elf_section_of_type(file, SHT_HASH)].sh_entsize == 8 ? 8 : 4;
	struct table_reader hash = open_companion(file, symbols, SHT_HASH);
	uint64_t bucket_count = cursor_integer(&hash.bytes, width);
	cursor_take(&hash.bytes, (MIN(bucket_count, UINT32_MAX) + 1) * width);
	return column_at(hash, 0, width);
}

static struct column gnu_hash_chains(const struct elf_file *file, size_t symbols)
{
	struct table_reader hash = open_companion(file, symbols, SHT_GNU_HASH);
	uint64_t bucket_count = cursor_integer(&hash.bytes, 4);
	uint64_t first_symbol = cursor_integer(&hash.bytes, 4);
	uint64_t filter_words = cursor_integer(&hash.bytes, 4);
	cursor_take(&hash.bytes, 4); // the filter's shift
	cursor_take(&hash.bytes, filter_words * hash.pointer_size + bucket_count * 4);
	return column_at(hash, first_symbol, 4);
}

static struct beneficiary beneficiary_of_symbol(struct tables *tables, const GElf_Sym *symbol,
						size_t section, const char *name,
						uint64_t thread_block)
{
	const struct image *image = tables->image;
	unsigned type = GELF_ST_TYPE(symbol->st_info);
	if (symbol->st_shndx == SHN_UNDEF)
		return (struct beneficiary){ UNKNOWN, *name ? name : NULL };
	if (!section || type == STT_SECTION)
		return NO_BENEFICIARY;
	if (type == STT_TLS)
		return thread_variable(image, thread_block, symbol->st_value);
	// A marker such as __bss_start only happens to lie where something else does.
	bool is_marker = !symbol->st_size && type != STT_FUNC && type != STT_GNU_IFUNC;
	if (is_marker)
		return NO_BENEFICIARY;
	// The address alone tells where it is, since BOLT leaves stale section indices here.
	return (struct beneficiary){ symbol->st_value, NULL };
}

static struct osd_error *claim_column(struct tables *tables, struct column column,
				      const struct beneficiary *beneficiaries, size_t count)
{
	for (uint64_t i = 0; i < column.count && column.first + i < count; i++)
		TRY(claim_linkage(tables, column.address + i * column.width, column.width,
				  beneficiaries[column.first + i]));
	return NULL;
}

struct osd_error *claim_dynamic_symbols(struct tables *tables)
{
	const struct image *image = tables->image;
	const struct elf_file *file = image->reader;
	size_t index = elf_section_of_type(file, SHT_DYNSYM);
	struct elf_symbols symbols;
	TRY(elf_symbols_open(file, index, &symbols));
	if (!symbols.entries.count)
		return NULL;
	const struct image_section *entries = &image->sections.items[index];
	const struct image_section *names = &image->sections.items[file->headers[index].sh_link];
	if (entries->shown.size_class == SIZE_UNALLOCATED ||
	    names->shown.size_class == SIZE_UNALLOCATED)
		return NULL;

	AUTO_FREE struct beneficiary *beneficiaries =
		new_array(symbols.entries.count, sizeof(*beneficiaries));
	TRY_ALLOC(beneficiaries);
	uint64_t thread_block = thread_block_address(file), name_bytes = 0;
	size_t count = 0, section;
	for (GElf_Sym symbol; elf_symbol(file, &symbols, count, &symbol, &section); count++) {
		const char *name = elf_symbol_name(&symbols, &symbol);
		beneficiaries[count] =
			beneficiary_of_symbol(tables, &symbol, section, name, thread_block);
		uint64_t before = name_bytes;
		TRY(image_count_name(image, name, &name_bytes));
		// A name that is the tail of another starts later, and so yields to it.
		if (*name)
			TRY(claim_linkage(tables, names->address + symbol.st_name,
					  name_bytes - before + 1, beneficiaries[count]));
	}
	release_section(image, names);

	const struct column columns[] = {
		column_at(table_reader_of(image, entries), 0,
			  image->pointer_size == 8 ? sizeof(Elf64_Sym) : sizeof(Elf32_Sym)),
		column_at(open_companion(file, index, SHT_GNU_versym), 0, sizeof(GElf_Versym)),
		plain_hash_chains(file, index),
		gnu_hash_chains(file, index),
	};
	for (size_t i = 0; i < COUNT_OF(columns); i++)
		TRY(claim_column(tables, columns[i], beneficiaries, count));
	return NULL;
}
