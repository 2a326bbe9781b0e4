// The entries of a procedure linkage table. Their form differs by processor, linker and option, and
// no header states it. But each jumps through its own slot, at the same place in every entry, and
// the last one ends the table. So those jumps give the entries' size and their bounds.
#include "read/elf/claims/parts.h"

#include "image/code_sections.h"

enum {
	LONGEST_ENTRY = 32,
	SEARCH_STEP = 4,
	USUAL_ENTRY = 16,
	USUAL_HEADER = 32,
};

// An entry's jump through its slot.
struct use {
	uint64_t end; // of the instruction, in the section
	uint32_t slot;
};

typedef VECTOR(struct use) use_list;

struct use_search {
	const struct got_slots *slots;
	struct use first;
};

static void note_use(void *context, const struct code_reference *reference)
{
	struct use_search *search = context;
	if (search->first.slot == NO_INDEX && reference->kind == REFERENCE_INDIRECT_JUMP)
		search->first = (struct use){ reference->offset + reference->length,
					      table_get(&search->slots->at, reference->target) };
}

// Decodes a little at a time, since a decoder forgets what registers hold once it meets a branch.
static struct osd_error *find_uses(const struct image *image, const struct got_slots *slots,
				   const struct code_section *code, size_t size, use_list *uses)
{
	const struct isa *isa = image->processor.isa;
	for (size_t offset = 0; offset < size;) {
		struct code window = { code, offset, MIN(size - offset, LONGEST_ENTRY),
				       CODE_NORMAL };
		struct use_search search = { slots, { .slot = NO_INDEX } };
		isa->references(isa, &window, note_use, &search);
		if (search.first.slot == NO_INDEX || search.first.end <= offset) {
			offset += SEARCH_STEP;
			continue;
		}
		TRY_ALLOC(VECTOR_PUSH(uses, search.first));
		offset = (size_t)search.first.end;
	}
	return NULL;
}

// i386's entries count from a register, which points to .got.plt. But with mold it may point to
// .got, whatever the file's symbols say. The base from which more entries reach a slot is right.
static struct osd_error *try_other_base(const struct image *image, const struct got_slots *slots,
					struct code_section code, size_t size, use_list *uses)
{
	const struct elf_file *file = image->reader;
	if (file->header.e_machine != EM_386)
		return NULL;
	code.global_offset_table = image->sections.items[elf_section_named(file, ".got")].address;
	AUTO_FREE use_list other = { 0 };
	TRY(find_uses(image, slots, &code, size, &other));
	if (other.count > uses->count) {
		use_list fewer = *uses;
		*uses = other;
		other = fewer;
	}
	return NULL;
}

// The size of a table less the trampoline for thread-local descriptors, which may end it.
static uint64_t size_without_trampoline(const struct elf_file *file,
					const struct image_section *section)
{
	size_t dynamic = elf_section_of_type(file, SHT_DYNAMIC);
	Elf_Data *entries = dynamic ? elf_section_data(file, dynamic) : NULL;
	GElf_Dyn entry;
	for (int i = 0; entries && i < INT32_MAX && gelf_getdyn(entries, i, &entry); i++)
		if (entry.d_tag == DT_TLSDESC_PLT)
			return MIN(entry.d_un.d_ptr - section->address, section->shown.size);
	return section->shown.size;
}

// A single entry is all that follows the header, if there is one.
static uint64_t size_of_only_entry(const struct elf_file *file, uint64_t table_size)
{
	const uint64_t short_header = file->header.e_machine == EM_ARM ? 20 : 16;
	if (table_size < USUAL_HEADER)
		return table_size;
	return table_size -
	       (table_size >= USUAL_HEADER + USUAL_ENTRY ? USUAL_HEADER : short_header);
}

static uint64_t entry_size_of(const struct elf_file *file, const use_list *uses,
			      uint64_t table_size)
{
	if (uses->count == 1)
		return size_of_only_entry(file, table_size);
	uint64_t size = UINT64_MAX;
	for (size_t i = 1; i < uses->count; i++)
		size = MIN(size, uses->items[i].end - uses->items[i - 1].end);
	return size;
}

static struct osd_error *claim_entries(struct tables *tables, const struct got_slots *slots,
				       const struct image_section *section, const use_list *uses,
				       uint64_t table_size)
{
	uint64_t entry_size = entry_size_of(tables->image->reader, uses, table_size);
	uint64_t tail = table_size - uses->items[uses->count - 1].end;
	if (entry_size > LONGEST_ENTRY || tail >= entry_size ||
	    uses->items[0].end + tail < entry_size)
		return NULL;
	uint64_t previous_end = uses->items[0].end + tail - entry_size;
	FOR_EACH (use, uses) {
		uint64_t end = use->end + tail, start = end - entry_size;
		// On Arm, an entry that Thumb code jumps to starts with a switch to A32.
		if (start - previous_end < entry_size)
			start = previous_end;
		TRY(claim_linkage(tables, section->address + start, end - start,
				  slots->list.items[use->slot].beneficiary));
		previous_end = end;
	}
	return NULL;
}

// With x86's indirect branch tracking, the jumps are in .plt.sec. An entry of .plt then only asks
// the loader to bind its slot, which points to it until that is done.
static struct osd_error *claim_binding_entries(struct tables *tables, const struct got_slots *slots,
					       const struct image_section *section)
{
	FOR_EACH (slot, &slots->list) {
		struct table_reader word = table_reader_at(tables->image, slot->address);
		uint64_t entry = cursor_integer(&word.bytes, word.pointer_size);
		uint64_t offset = entry - section->address;
		if (offset && offset % USUAL_ENTRY == 0 &&
		    fits_within(offset, USUAL_ENTRY, section->shown.size))
			TRY(claim_linkage(tables, entry, USUAL_ENTRY, slot->beneficiary));
	}
	return NULL;
}

static struct osd_error *claim_table(struct tables *tables, const struct got_slots *slots,
				     size_t index)
{
	const struct image *image = tables->image;
	const struct image_section *section = &image->sections.items[index];
	if (!index || !section->bytes || !section->is_code)
		return NULL;
	uint64_t size = size_without_trampoline(image->reader, section);
	AUTO_FREE use_list uses = { 0 };
	struct code_section code = code_section_of(image, section);
	TRY(find_uses(image, slots, &code, (size_t)size, &uses));
	TRY(try_other_base(image, slots, code, (size_t)size, &uses));
	if (uses.count)
		return claim_entries(tables, slots, section, &uses, size);
	return elf_section_named(image->reader, ".plt.sec")
		       ? claim_binding_entries(tables, slots, section)
		       : NULL;
}

struct osd_error *claim_stubs(struct tables *tables, const struct got_slots *slots)
{
	static const char *const names[] = { ".plt", ".plt.sec", ".plt.got", ".iplt" };
	const struct image *image = tables->image;
	if (!image->processor.isa || !image->processor.isa->references ||
	    !is_prepared_for_decoding(image))
		return NULL;
	for (size_t i = 0; i < COUNT_OF(names); i++)
		TRY(claim_table(tables, slots, elf_section_named(image->reader, names[i])));
	return NULL;
}
