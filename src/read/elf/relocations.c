// The entries are those of the gABI's "Relocation"; machines.c has the types that matter.
#include "read/elf/relocations.h"

#include "base/cursor.h"
#include "read/elf/android_relocations.h"
#include "read/elf/crel.h"

// A section may have several sections of relocations, so they are chained. 0 ends a chain.
struct elf_relocators {
	uint32_t first; // of those that apply to this section
	uint32_t next;	// of those that apply to the same section as this one
};

struct relocation_list {
	const struct elf_file *file;
	struct elf_symbols symbols;
	bool has_addends, is_compact, is_android;
	struct crel_reader compact;
	struct android_reader android;
	struct elf_entries entries; // unless it is one of those
	size_t next;
	// Entries of one type come in long runs, so what is known of the last is kept.
	bool knows_type;
	uint32_t type_number;
	const struct relocation_type *type;
	enum relocation_use use;
};

static bool is_android_table(const struct section_header *header)
{
	return header->sh_type == SECTION_ANDROID_REL || header->sh_type == SECTION_ANDROID_RELA;
}

static bool holds_relocations(const struct section_header *header)
{
	return header->sh_type == SHT_REL || header->sh_type == SHT_RELA ||
	       header->sh_type == SECTION_CREL || is_android_table(header);
}

// An SHT_REL entry is a place and its information, and an SHT_RELA entry has an addend after those.
static size_t table_entry_size(const struct relocation_list *list)
{
	const size_t field_count = list->has_addends ? 3 : 2;
	return field_count * list->file->image.pointer_size;
}

static struct osd_error *open_list(const struct elf_file *file, size_t index,
				   struct relocation_list *list)
{
	const struct section_header *header = &file->headers[index];
	*list = (struct relocation_list){ file, .is_compact = header->sh_type == SECTION_CREL };
	if (list->is_compact) {
		list->compact = crel_open(file->image.sections.items[index].bytes,
					  (size_t)elf_section(file, index)->size,
					  8 * file->image.pointer_size);
		list->has_addends = list->compact.has_addends;
	} else if (is_android_table(header)) {
		const struct image *image = &file->image;
		list->is_android = true;
		list->android = android_open(
			image->sections.items[index].bytes, (size_t)elf_section(file, index)->size,
			8 * image->pointer_size, image->input->size / image->pointer_size);
		list->has_addends = header->sh_type == SECTION_ANDROID_RELA;
	} else {
		list->has_addends = header->sh_type == SHT_RELA;
		elf_entries_open(file, index, table_entry_size(list), &list->entries);
	}
	return elf_symbols_open(file, header->sh_link, &list->symbols);
}

// Of a list that has been read to its end: whether that was all of its section.
static bool was_whole(const struct relocation_list *list)
{
	if (list->is_compact)
		return !list->compact.bytes.overrun;
	if (list->is_android)
		return !list->android.bytes.overrun;
	return list->entries.bytes != NULL;
}

// An SHT_REL or SHT_RELA entry, in the form that has an addend. False at the end of the list.
ALWAYS_INLINE bool next_table_entry(struct relocation_list *list, GElf_Rela *entry)
{
	if (list->next == list->entries.count)
		return false;
	const uint8_t *bytes = list->entries.bytes + list->next++ * table_entry_size(list);
	size_t width = list->file->image.pointer_size;
	bool big_endian = list->file->image.code_defaults.big_endian_data;
	uint64_t info = load_integer(bytes + width, width, big_endian);
	uint64_t addend =
		list->has_addends ? load_integer(bytes + 2 * width, width, big_endian) : 0;
	*entry = (GElf_Rela){
		.r_offset = load_integer(bytes, width, big_endian),
		.r_info = width == 8 ? info : GELF_R_INFO(ELF32_R_SYM(info), ELF32_R_TYPE(info)),
		.r_addend = sign_extend(addend, width == 8 ? 64 : 32),
	};
	return true;
}

ALWAYS_INLINE bool next_entry(struct relocation_list *list, struct relocation_entry *entry)
{
	const struct elf_file *file = list->file;
	if (list->is_compact)
		return crel_next(&list->compact, entry);
	if (list->is_android)
		return android_next(&list->android, entry);
	GElf_Rela stored;
	if (!next_table_entry(list, &stored))
		return false;
	*entry = (struct relocation_entry){ stored.r_offset, (uint32_t)GELF_R_SYM(stored.r_info),
					    GELF_R_TYPE(stored.r_info), stored.r_addend };
	// MIPS64 stores a 32-bit symbol and then four single bytes, the last of which is the first
	// type. Read as one little-endian number, they are not where the gABI has them.
	if (file->machine->has_several_relocation_types &&
	    !file->image.code_defaults.big_endian_data) {
		entry->symbol = (uint32_t)stored.r_info;
		entry->type = (uint32_t)(stored.r_info >> 56);
	}
	return true;
}

ALWAYS_INLINE void describe_symbol(const struct relocation_list *list, size_t index,
				   struct relocation *relocation)
{
	const struct image *image = &list->file->image;
	GElf_Sym symbol;
	size_t section;
	if (!elf_symbol(list->file, &list->symbols, index, &symbol, &section))
		return;
	const char *name = elf_symbol_name(&list->symbols, &symbol);
	relocation->name = *name ? name : NULL;
	relocation->is_defined = section != 0;
	relocation->symbol_type = GELF_ST_TYPE(symbol.st_info);
	relocation->symbol_address = symbol.st_value;
	if (image->is_relocatable) // the value is an offset in the section
		relocation->symbol_address += image->sections.items[section].address;
}

// Notes which bytes the entry that was just read takes.
ALWAYS_INLINE void locate_entry(const struct relocation_list *list, struct relocation *relocation)
{
	if (list->is_android) {
		relocation->entry_start = list->android.last_start;
		relocation->entry_size = list->android.bytes.offset - list->android.last_start;
	} else if (!list->is_compact) {
		relocation->entry_size = table_entry_size(list);
		relocation->entry_start = (list->next - 1) * relocation->entry_size;
	}
}

ALWAYS_INLINE bool next_relocation(struct relocation_list *list, struct relocation *relocation)
{
	struct relocation_entry entry;
	if (!next_entry(list, &entry))
		return false;
	if (!list->knows_type || list->type_number != entry.type) {
		list->knows_type = true;
		list->type_number = entry.type;
		list->type = find_relocation(list->file->machine, entry.type);
		list->use = relocation_use(list->file->machine, entry.type);
	}
	*relocation = (struct relocation){
		.offset = entry.offset,
		.type_number = entry.type,
		.type = list->type,
		.use = list->use,
		.addend = entry.addend,
		.addend_is_in_place = !list->has_addends,
		.has_symbol = entry.symbol != STN_UNDEF,
	};
	locate_entry(list, relocation);
	if (relocation->has_symbol)
		describe_symbol(list, entry.symbol, relocation);
	return true;
}

// The addend that a relocation of a plain field keeps in that field, or 0.
static int64_t addend_in_place(const struct elf_file *file, const struct image_section *section,
			       const struct relocation *relocation)
{
	unsigned bits = relocation->type->bits;
	size_t width = bits / 8;
	bool is_in_place = relocation->addend_is_in_place || relocation->type->kind == RELOCATE_ADD;
	if (!is_in_place || !width || !section->bytes ||
	    !fits_within(relocation->offset, width, section->shown.size))
		return 0;
	bool big_endian = file->image.code_defaults.big_endian_data;
	return sign_extend(load_integer(section->bytes + relocation->offset, width, big_endian),
			   bits);
}

static bool is_of_kind(const struct relocation *relocation, enum relocation_kind kind)
{
	return relocation->type && relocation->type->kind == kind;
}

// Whether the field will hold a distance that is used together with something else: the address of
// a table, or on Arm the program counter of the instruction that adds it.
static bool is_distance(const struct image_section *section, const struct relocation *relocation)
{
	return is_of_kind(relocation, RELOCATE_RELATIVE) ||
	       (is_of_kind(relocation, RELOCATE_FROM_END) && !section->is_code);
}

// The address that a relocation in an object leads to; 0 if it is outside the object.
static uint64_t object_target(const struct elf_file *file, const struct image_section *section,
			      const struct relocation *relocation)
{
	if (!relocation->is_defined)
		return 0;
	if (relocation->symbol_type == STT_FUNC && !is_distance(section, relocation))
		return relocation->symbol_address;
	const struct relocation_type *type = relocation->type;
	uint64_t target = relocation->symbol_address + (uint64_t)relocation->addend;
	if (!type)
		return target;
	target += (uint64_t)addend_in_place(file, section, relocation);
	size_t width = type->bits / 8;
	if (section->is_code && type->kind == RELOCATE_FROM_END)
		return target + width;
	return type->kind == RELOCATE_LITERAL ? target - width : target;
}

// How far into another object's symbol a relocation leads; 0 if its type does not tell.
static int32_t offset_from_import(const struct image_section *section,
				  const struct relocation *relocation)
{
	if (relocation->use != USE_PLAIN || relocation->addend_is_in_place)
		return 0;
	if (section->is_code && is_of_kind(relocation, RELOCATE_FROM_END))
		return (int32_t)((uint64_t)relocation->addend + relocation->type->bits / 8);
	return !relocation->type || is_of_kind(relocation, RELOCATE_SET)
		       ? (int32_t)relocation->addend
		       : 0;
}

static struct image_link object_link(const struct elf_file *file,
				     const struct image_section *section,
				     const struct relocation *relocation)
{
	struct image_link link = { section->address + relocation->offset,
				   object_target(file, section, relocation), relocation->name,
				   .kind = LINK_PLAIN };
	link.addend = relocation->is_defined ? 0 : offset_from_import(section, relocation);
	enum relocation_use use = relocation->use;
	if (use == USE_NONE)
		return (struct image_link){ .site = link.site };
	if (use == USE_SLOT || is_of_kind(relocation, RELOCATE_SLOT)) {
		link.kind = LINK_THROUGH_SLOT;
		link.target = relocation->is_defined ? relocation->symbol_address : 0;
	} else if (use == USE_HIGH_PART) {
		link.kind = LINK_TO_HIGH_PART;
	} else if (relocation->is_defined && is_distance(section, relocation)) {
		link.kind = LINK_DISTANCE;
	} else if (relocation->is_defined && relocation->symbol_type != STT_FUNC &&
		   is_of_kind(relocation, RELOCATE_FROM_END)) {
		link.kind = LINK_FROM_FIELD_END;
	}
	return link;
}

static struct image_link dynamic_link(const struct relocation *relocation)
{
	struct image_link link = { relocation->offset, 0, relocation->name, .kind = LINK_PLAIN };
	bool is_own = relocation->is_defined || !relocation->has_symbol;
	if (is_own)
		link.target = relocation->symbol_address + (uint64_t)relocation->addend;
	if (is_of_kind(relocation, RELOCATE_RESOLVED) ||
	    (relocation->is_defined && relocation->symbol_type == STT_GNU_IFUNC))
		link.kind = LINK_TO_RESOLVER;
	else if (is_own && (relocation->symbol_type == STT_TLS || relocation->use == USE_OFFSET))
		link.kind = LINK_UNKNOWN_TARGET;
	else if (relocation->use == USE_COPY)
		link.kind = LINK_COPY;
	return link;
}

static struct osd_error *too_many_pointers(const struct image *image,
					   const struct image_section *table)
{
	return failure(OSD_MALFORMED, image->input->name,
		       "section %s lists more pointers than the file can hold", table->shown.name);
}

static struct osd_error *add_links_from(struct elf_file *file, size_t index)
{
	struct image *image = &file->image;
	const struct section_header *header = &file->headers[index];
	size_t relocated = header->sh_info < file->header_count ? header->sh_info : 0;
	const struct image_section *section = &image->sections.items[relocated];
	bool is_of_program = section->is_code || section->is_program_data ||
			     section->role == SECTION_STARTUP_TABLE;
	// In a linked file, only the relocations that the loader applies are still to be made.
	bool is_wanted =
		image->is_relocatable ? is_of_program : (header->sh_flags & SHF_ALLOC) != 0;
	if (!is_wanted)
		return NULL;
	struct relocation_list list;
	TRY(open_list(file, index, &list));
	// With room to spare for the tables that follow, such as that of the PLT.
	size_t most = list.entries.count;
	TRY_ALLOC(VECTOR_RESERVE(&image->links, most + most / 2));
	for (struct relocation relocation; next_relocation(&list, &relocation);)
		if (relocation.use != USE_HINT)
			TRY_ALLOC(VECTOR_PUSH(&image->links,
					      image->is_relocatable
						      ? object_link(file, section, &relocation)
						      : dynamic_link(&relocation)));
	// Android's entries may take no bytes, so many such sections could list ever more.
	if (list.is_android && image->links.count > image->input->size)
		return too_many_pointers(image, &image->sections.items[index]);
	if ((list.is_compact || list.is_android) && !was_whole(&list))
		return failure(OSD_MALFORMED, image->input->name, "section %s is cut short",
			       image->sections.items[index].shown.name);
	return NULL;
}

// An even word is the address of a pointer. An odd word is a bitmap, whose other bits each stand
// for one of the words that come next (the generic ABI's SHT_RELR).
static struct osd_error *add_packed_links(struct image *image, const struct image_section *table)
{
	const unsigned width = image->pointer_size, bits = 8 * width;
	struct cursor words =
		cursor_over(table->bytes, table->bytes ? (size_t)table->shown.size : 0);
	words.big_endian = image->code_defaults.big_endian_data;
	for (uint64_t site = 0; cursor_left(&words) >= width;) {
		uint64_t word = cursor_integer(&words, width);
		bool is_bitmap = word & 1;
		if (!is_bitmap)
			site = word;
		uint64_t bitmap = is_bitmap ? word >> 1 : 1;
		for (unsigned i = 0; i < (is_bitmap ? bits - 1 : 1); i++, site += width)
			if (bitmap >> i & 1)
				TRY_ALLOC(VECTOR_PUSH(&image->links,
						      (struct image_link){ .site = site }));
		if (image->links.count > image->input->size)
			return too_many_pointers(image, table);
	}
	return NULL;
}

struct osd_error *elf_add_links(struct image *image)
{
	struct elf_file *file = image->reader;
	image->links_all_pointers = file->header.e_type == ET_DYN;
	for (size_t i = 1; i < file->header_count; i++) {
		uint32_t type = file->headers[i].sh_type;
		if (holds_relocations(&file->headers[i]))
			TRY(add_links_from(file, i));
		else if ((type == SECTION_RELR || type == SECTION_ANDROID_RELR) &&
			 !image->is_relocatable)
			TRY(add_packed_links(image, &image->sections.items[i]));
	}
	return NULL;
}

// The number keeps the length that the assembler gave it.
static void store_uleb128(uint8_t *field, size_t width, uint64_t value)
{
	for (size_t i = 0; i < width; i++, value >>= 7)
		field[i] = (uint8_t)((value & 0x7f) | (i + 1 < width ? 0x80 : 0));
}

// field is a cursor over bytes, which is the whole section. False if the field is not in it.
static bool apply(const struct relocation *relocation, struct cursor field, uint8_t *bytes)
{
	const struct relocation_type *type = relocation->type;
	cursor_seek(&field, relocation->offset);
	uint64_t old = type->bits == ULEB128_BITS ? cursor_uleb128(&field)
						  : cursor_integer(&field, type->bits / 8);
	if (field.overrun)
		return false;
	uint64_t value = relocation->symbol_address +
			 (relocation->addend_is_in_place ? old : (uint64_t)relocation->addend);
	if (type->kind == RELOCATE_ADD)
		value = old + value;
	else if (type->kind == RELOCATE_SUBTRACT)
		value = old - value;
	else if (type->kind != RELOCATE_SET) // relative to the field, in a section at address 0
		value -= relocation->offset;
	size_t width = field.offset - (size_t)relocation->offset;
	if (type->bits == ULEB128_BITS)
		store_uleb128(bytes + relocation->offset, width, value);
	else
		store_integer(bytes + relocation->offset, width, field.big_endian, value);
	return true;
}

// Relocations in any encoding name their symbol table and their section in the same two fields
// (gABI, "sh_link and sh_info Interpretation"). A group's sh_info is a symbol.
static bool may_hold_relocations(const struct elf_file *file, const struct section_header *header)
{
	return holds_relocations(header) ||
	       (header->sh_type != SHT_GROUP && header->sh_link < file->header_count &&
		file->headers[header->sh_link].sh_type == SHT_SYMTAB);
}

static struct osd_error *find_relocators(struct elf_file *file)
{
	TRY_ALLOC(file->relocators = arena_array(&file->image.arena, file->header_count,
						 sizeof(*file->relocators)));
	for (uint32_t i = (uint32_t)file->header_count - 1; i > 0; i--) {
		const struct section_header *header = &file->headers[i];
		if (header->sh_info >= file->header_count || !may_hold_relocations(file, header))
			continue;
		file->relocators[i].next = file->relocators[header->sh_info].first;
		file->relocators[header->sh_info].first = i;
	}
	return NULL;
}

struct osd_error *elf_visit_relocations(const struct elf_file *file, size_t section,
					relocation_visitor *visit, void *context)
{
	if (!holds_relocations(&file->headers[section]))
		return NULL;
	struct relocation_list list;
	TRY(open_list(file, section, &list));
	for (struct relocation relocation; next_relocation(&list, &relocation);)
		TRY(visit(context, &relocation));
	return NULL;
}

// What kept a section's relocations from being applied in full.
struct leftovers {
	bool is_unreadable;
	uint32_t unknown_type; // or 0
};

// Applies the relocations in one section to another's contents.
static struct osd_error *apply_all(const struct elf_file *file, size_t relocations, uint8_t *bytes,
				   size_t size, struct leftovers *left)
{
	if (!holds_relocations(&file->headers[relocations])) {
		left->is_unreadable = true;
		return NULL;
	}
	struct cursor contents = cursor_over(bytes, size);
	contents.big_endian = file->image.code_defaults.big_endian_data;
	struct relocation_list list;
	TRY(open_list(file, relocations, &list));
	for (struct relocation relocation; next_relocation(&list, &relocation);) {
		if (relocation.type)
			left->is_unreadable |= !apply(&relocation, contents, bytes);
		else if (!is_needless_relocation(file->machine, relocation.type_number))
			left->unknown_type = relocation.type_number;
	}
	left->is_unreadable |= !was_whole(&list);
	return NULL;
}

bool elf_can_relocate(const struct elf_file *file)
{
	return !file->image.is_relocatable || file->machine->relocations;
}

struct osd_error *elf_relocate(struct elf_file *file, size_t section, uint8_t *bytes, size_t size,
			       const char **obstacle)
{
	struct image *image = &file->image;
	if (!image->is_relocatable)
		return NULL;
	if (!file->relocators)
		TRY(find_relocators(file));
	struct leftovers left = { 0 };
	for (uint32_t i = file->relocators[section].first; i; i = file->relocators[i].next)
		TRY(apply_all(file, i, bytes, size, &left));
	const char *name = image->sections.items[section].shown.name;
	if (obstacle && left.is_unreadable)
		TRY_ALLOC(*obstacle = arena_printf(
				  &image->arena,
				  "the relocations of %s are damaged, or in an unknown encoding",
				  name));
	else if (obstacle && left.unknown_type)
		TRY_ALLOC(*obstacle = arena_printf(
				  &image->arena,
				  "%s has a relocation of type %u, which is not known for %s", name,
				  left.unknown_type, image->processor.name));
	return NULL;
}

struct osd_error *elf_relocated_contents(struct elf_file *file, size_t section,
					 const uint8_t **bytes)
{
	const struct image_section *original = &file->image.sections.items[section];
	*bytes = original->bytes;
	if (!file->image.is_relocatable || !original->bytes)
		return NULL;
	uint8_t *copy = (uint8_t *)arena_strndup(&file->image.arena, (const char *)original->bytes,
						 (size_t)original->shown.size);
	TRY_ALLOC(copy);
	*bytes = copy;
	return elf_relocate(file, section, copy, (size_t)original->shown.size, NULL);
}
