#include "debug/line_header.h"

#include <dwarf.h>

struct header_reader {
	const struct line_sections *sections;
	struct cursor fields;
	size_t offset_size; // 8 in 64-bit DWARF, and otherwise 4
	VECTOR(const char *) directories;
};

static void header_reader_free(struct header_reader *reader)
{
	free(reader->directories.items);
}

// The next size bytes, as a cursor of their own.
static struct cursor take_part(struct cursor *whole, uint64_t size)
{
	const uint8_t *bytes = cursor_take(whole, size);
	return (struct cursor){ .bytes = bytes,
				.size = bytes ? (size_t)size : 0,
				.big_endian = whole->big_endian,
				.overrun = !bytes };
}

// All of a table that follows its length (7.4, "32-Bit and 64-Bit DWARF Formats").
static struct cursor table_at(struct cursor section, uint64_t offset, size_t *offset_size)
{
	cursor_seek(&section, offset);
	uint64_t length = cursor_integer(&section, sizeof(uint32_t));
	*offset_size = length == DWARF3_LENGTH_64_BIT ? sizeof(uint64_t) : sizeof(uint32_t);
	if (length == DWARF3_LENGTH_64_BIT)
		length = cursor_integer(&section, sizeof(uint64_t));
	return take_part(&section, length);
}

size_t line_table_size(const struct line_sections *sections, uint64_t offset)
{
	size_t offset_size;
	return table_at(sections->lines, offset, &offset_size).size;
}

static const char *directory_numbered(const struct header_reader *reader, uint64_t number)
{
	return number < reader->directories.count ? reader->directories.items[number] : NULL;
}

// Before version 5 each list ends with an empty string, and its entry 0 is not written.
static struct osd_error *read_plain_lists(struct header_reader *reader, const char *directory,
					  line_file_list *files)
{
	TRY_ALLOC(VECTOR_PUSH(&reader->directories, directory));
	for (const char *name; *(name = cursor_string(&reader->fields));)
		TRY_ALLOC(VECTOR_PUSH(&reader->directories, name));
	TRY_ALLOC(VECTOR_PUSH(files, (struct line_file){ 0 }));
	for (const char *name; *(name = cursor_string(&reader->fields));) {
		const char *home = directory_numbered(reader, cursor_uleb128(&reader->fields));
		cursor_uleb128(&reader->fields); // its time
		cursor_uleb128(&reader->fields); // its size
		TRY_ALLOC(VECTOR_PUSH(files, (struct line_file){ home, name, NULL }));
	}
	return NULL;
}

struct field {
	uint64_t number;
	const char *text; // NULL unless it is a string
};

static struct field take_string_in(struct header_reader *reader, struct cursor strings)
{
	uint64_t offset = cursor_integer(&reader->fields, reader->offset_size);
	return (struct field){ .text = offset < strings.size ? (const char *)strings.bytes + offset
							     : NULL };
}

// The forms of 6.2.4.1, "Standard Content Descriptions". Each takes at least one byte.
static struct field take_field(struct header_reader *reader, uint64_t form)
{
	struct cursor *fields = &reader->fields;
	switch (form) {
	case DW_FORM_string:
		return (struct field){ .text = cursor_string(fields) };
	case DW_FORM_line_strp:
		return take_string_in(reader, reader->sections->line_strings);
	case DW_FORM_strp:
		return take_string_in(reader, reader->sections->strings);
	case DW_FORM_udata:
		return (struct field){ .number = cursor_uleb128(fields) };
	case DW_FORM_data1:
		return (struct field){ .number = cursor_integer(fields, 1) };
	case DW_FORM_data2:
		return (struct field){ .number = cursor_integer(fields, 2) };
	case DW_FORM_data4:
		return (struct field){ .number = cursor_integer(fields, 4) };
	case DW_FORM_data8:
		return (struct field){ .number = cursor_integer(fields, 8) };
	case DW_FORM_data16:
		cursor_take(fields, 16);
		break;
	case DW_FORM_block:
		cursor_take(fields, cursor_uleb128(fields));
		break;
	default:
		fields->overrun = true; // where the next field starts is unknown
	}
	return (struct field){ 0 };
}

// From version 5 on, a list starts by saying which fields its entries have, and in what forms.
struct entry_format {
	struct {
		uint64_t content, form;
	} fields[UINT8_MAX];
	size_t field_count;
	uint64_t entry_count;
};

static void take_format(struct cursor *fields, struct entry_format *format)
{
	format->field_count = (size_t)cursor_integer(fields, 1);
	FOR_EACH_OF (field, format->fields, format->field_count) {
		field->content = cursor_uleb128(fields);
		field->form = cursor_uleb128(fields);
	}
	format->entry_count = cursor_uleb128(fields);
	fields->overrun |= format->entry_count && !format->field_count;
}

static struct line_file take_entry(struct header_reader *reader, const struct entry_format *format)
{
	struct line_file entry = { .directory = directory_numbered(reader, 0) };
	FOR_EACH_OF (described, format->fields, format->field_count) {
		struct field field = take_field(reader, described->form);
		if (described->content == DW_LNCT_path)
			entry.name = field.text;
		else if (described->content == DW_LNCT_directory_index)
			entry.directory = directory_numbered(reader, field.number);
	}
	return entry;
}

static struct osd_error *read_described_lists(struct header_reader *reader, line_file_list *files)
{
	struct entry_format format;
	take_format(&reader->fields, &format);
	for (uint64_t i = 0; i < format.entry_count && !reader->fields.overrun; i++) {
		struct line_file directory = take_entry(reader, &format);
		TRY_ALLOC(VECTOR_PUSH(&reader->directories, directory.name));
	}
	take_format(&reader->fields, &format);
	for (uint64_t i = 0; i < format.entry_count && !reader->fields.overrun; i++) {
		struct line_file file = take_entry(reader, &format);
		TRY_ALLOC(VECTOR_PUSH(files, file));
	}
	return NULL;
}

// False if no program could be run with them.
static bool take_parameters(struct cursor *fields, unsigned version, struct line_program *program)
{
	program->instruction_size = (uint8_t)cursor_integer(fields, 1);
	program->operations_per_instruction = version >= 4 ? (uint8_t)cursor_integer(fields, 1) : 1;
	program->starts_as_statement = cursor_integer(fields, 1);
	program->line_base = (int8_t)cursor_integer(fields, 1);
	program->line_range = (uint8_t)cursor_integer(fields, 1);
	program->opcode_base = (uint8_t)cursor_integer(fields, 1);
	if (!program->operations_per_instruction || !program->line_range || !program->opcode_base)
		return false;
	program->operand_counts = cursor_take(fields, program->opcode_base - 1U);
	return !fields->overrun;
}

struct osd_error *line_header_read(const struct line_sections *sections, uint64_t offset,
				   const char *directory, line_file_list *files,
				   struct line_program *program)
{
	AUTO(header_reader_free) struct header_reader reader = { .sections = sections };
	*program = (struct line_program){ 0 };
	struct cursor table = table_at(sections->lines, offset, &reader.offset_size);
	unsigned version = (unsigned)cursor_integer(&table, sizeof(uint16_t));
	if (version < 2 || version > 5)
		return NULL;
	if (version == 5)
		cursor_take(&table, 2); // the sizes of an address and of a segment selector
	// A producer may add fields at the end of the header, as NVIDIA's does.
	reader.fields = take_part(&table, cursor_integer(&table, reader.offset_size));
	if (!take_parameters(&reader.fields, version, program))
		return NULL;
	TRY(version == 5 ? read_described_lists(&reader, files)
			 : read_plain_lists(&reader, directory, files));
	if (reader.fields.overrun)
		files->count = 0;
	else
		program->opcodes = take_part(&table, cursor_left(&table));
	return NULL;
}
