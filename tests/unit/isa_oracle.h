// libopcodes, as the reference that the decoders are held against, and real libraries to feed them.
#pragma once

#include <dis-asm.h>
#include <fcntl.h>
#include <gelf.h>
#include <stdio.h>
#include <unistd.h>

#include "unit.h"

#include "isa/isa.h"

struct oracle {
	struct disassemble_info info;
	disassembler_ftype disassemble;
	// Of the latest instruction.
	char text[200];
	bool has_address;
	uint64_t address; // the last that it printed
};

static inline int oracle_append(struct oracle *oracle, const char *format, va_list arguments)
{
	size_t used = strlen(oracle->text);
	return vsnprintf(oracle->text + used, sizeof(oracle->text) - used, format, arguments);
}

static inline int oracle_print(void *oracle, const char *format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	int length = oracle_append(oracle, format, arguments);
	va_end(arguments);
	return length;
}

#ifdef HAVE_STYLED_DISASSEMBLER
static inline int oracle_print_styled(void *oracle, enum disassembler_style style,
				      const char *format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	int length = oracle_append(oracle, format, arguments);
	va_end(arguments);
	return length;
}
#endif

static inline void oracle_print_address(bfd_vma address, struct disassemble_info *info)
{
	struct oracle *oracle = info->stream;
	oracle->has_address = true;
	oracle->address = address;
}

// Skips the test if this libopcodes was built without the processor.
static inline void oracle_open(struct oracle *oracle, enum bfd_architecture arch,
			       unsigned long mach, const char *options)
{
	oracle->disassemble = disassembler(arch, false, mach, NULL);
	if (!oracle->disassemble)
		skip();
#ifdef HAVE_STYLED_DISASSEMBLER
	init_disassemble_info(&oracle->info, oracle, oracle_print, oracle_print_styled);
#else
	init_disassemble_info(&oracle->info, oracle, oracle_print);
#endif
	oracle->info.arch = arch;
	oracle->info.mach = mach;
	oracle->info.endian = oracle->info.endian_code = BFD_ENDIAN_LITTLE;
	oracle->info.disassembler_options = options;
	oracle->info.print_address_func = oracle_print_address;
	disassemble_init_for_target(&oracle->info);
}

static inline void oracle_close(struct oracle *oracle)
{
	disassemble_free_target(&oracle->info);
}

// The length of the instruction at the start of bytes, or 0 if it is cut short.
static inline size_t oracle_read(struct oracle *oracle, const uint8_t *bytes, size_t size,
				 uint64_t address)
{
	oracle->info.buffer = (bfd_byte *)bytes;
	oracle->info.buffer_length = size;
	oracle->info.buffer_vma = address;
	oracle->text[0] = '\0';
	oracle->has_address = false;
	int length = oracle->disassemble(address, &oracle->info);
	return length > 0 ? (size_t)length : 0;
}

typedef bool nop_test(const char *text);

static inline uint64_t oracle_count(struct oracle *oracle, const struct code *function,
				    nop_test *is_nop)
{
	uint64_t count = 0;
	for (size_t at = function->offset, end = at + function->size, length; at < end;
	     at += length) {
		length = oracle_read(oracle, function->section->bytes + at, end - at,
				     function->section->address + at);
		assert_int_not_equal(length, 0);
		count += !is_nop(oracle->text);
	}
	return count;
}

static inline Elf_Data *dynamic_symbols(Elf *elf, size_t *count)
{
	GElf_Shdr header;
	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
		if (gelf_getshdr(section, &header) && header.sh_type == SHT_DYNSYM) {
			*count = header.sh_size / header.sh_entsize;
			return elf_getdata(section, NULL);
		}
	}
	*count = 0;
	return NULL;
}

// Compares the count of each function that a library exports. Skips the test if the library is not
// installed for that machine.
static inline void compare_library(struct oracle *oracle, const struct isa *isa, unsigned machine,
				   const char *path, nop_test *is_nop)
{
	int file = open(path, O_RDONLY);
	elf_version(EV_CURRENT);
	Elf *elf = elf_begin(file, ELF_C_READ_MMAP, NULL);
	GElf_Ehdr header;
	if (!gelf_getehdr(elf, &header) || header.e_machine != machine) {
		elf_end(elf);
		oracle_close(oracle);
		skip();
		return;
	}
	// The whole file stands for one section.
	struct code_section whole = { 0 };
	whole.bytes = (const uint8_t *)elf_rawfile(elf, &whole.size);
	size_t symbol_count, count = 0;
	Elf_Data *symbols = dynamic_symbols(elf, &symbol_count);
	AUTO_FREE struct code *functions = new_array(symbol_count, sizeof(*functions));
	AUTO_FREE struct code_figures *figures = new_array(symbol_count, sizeof(*figures));
	for (size_t i = 0; i < symbol_count; i++) {
		GElf_Sym symbol;
		GElf_Shdr section;
		if (gelf_getsym(symbols, (int)i, &symbol) && symbol.st_size &&
		    GELF_ST_TYPE(symbol.st_info) == STT_FUNC &&
		    gelf_getshdr(elf_getscn(elf, symbol.st_shndx), &section))
			functions[count++] = (struct code){ &whole,
							    symbol.st_value - section.sh_addr +
								    section.sh_offset,
							    symbol.st_size };
	}
	assert_true(count > 100);
	isa->measure(isa, functions, count, figures);
	for (size_t i = 0; i < count; i++) {
		uint64_t expected = oracle_count(oracle, &functions[i], is_nop);
		if (figures[i].instructions != expected)
			fail_msg("%s at offset %#zx: %zu instructions, not %zu", path,
				 functions[i].offset, (size_t)figures[i].instructions,
				 (size_t)expected);
	}
	elf_end(elf);
	close(file);
	oracle_close(oracle);
}
