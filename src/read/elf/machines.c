#include "read/elf/machines.h"

#include <elf.h>

// Numbers that elf.h lacks, at least in older copies.
enum {
	MACHINE_LOONGARCH = 258,
	AARCH64_PLT32 = 314,
	RISCV_SET_ULEB128 = 60,
	RISCV_SUB_ULEB128 = 61,
	AMDGPU_REL32_LO = 10,
	AMDGPU_ABS64 = 3,
	AMDGPU_ABS32 = 6,
	MIPS_PC32 = 248,
	CUDA_32 = 1,
	CUDA_64 = 2,
	CUDA_G32 = 3,
	CUDA_G64 = 4,
	XTENSA_32 = 1,
	XTENSA_PLT = 6,
	XTENSA_ASM_EXPAND = 11,
	XTENSA_32_PCREL = 14,
	XTENSA_DIFF8 = 17,
	XTENSA_DIFF32 = 19,
	XTENSA_TLS_DTPOFF = 52,
	XTENSA_PDIFF8 = 57,
	XTENSA_NDIFF32 = 62,
	AVR_32 = 1,
	AVR_16 = 4,
	AVR_8 = 26,
	AVR_DIFF8 = 30,
	AVR_DIFF32 = 32,
	AVR_ARCHITECTURE = 0x7f, // in e_flags: N for avrN, 100 for avrtiny, 100 + N for avrxmegaN
	X86_64_LARGE_COMMON = 0xff02,
	MIPS_COMPRESSED_CODE = 0x80, // MIPS16 and microMIPS both set this bit of st_other
};

#define RELOCATIONS(name, ...) static const struct relocation_type name[] = { __VA_ARGS__, { 0 } }

RELOCATIONS(x86_64, { R_X86_64_64, RELOCATE_SET, 64 }, { R_X86_64_32, RELOCATE_SET, 32 },
	    { R_X86_64_PC32, RELOCATE_FROM_END, 32 }, { R_X86_64_PLT32, RELOCATE_FROM_END, 32 },
	    { R_X86_64_GOTPCREL, RELOCATE_SLOT, 32 }, { R_X86_64_GOTPCRELX, RELOCATE_SLOT, 32 },
	    { R_X86_64_REX_GOTPCRELX, RELOCATE_SLOT, 32 },
	    { R_X86_64_IRELATIVE, RELOCATE_RESOLVED, 64 });
RELOCATIONS(x86_32, { R_386_32, RELOCATE_SET, 32 }, { R_386_PC32, RELOCATE_FROM_END, 32 },
	    { R_386_PLT32, RELOCATE_FROM_END, 32 }, { R_386_GOTOFF, RELOCATE_FROM_TABLE, 32 },
	    { R_386_GOT32, RELOCATE_SLOT, 32 }, { R_386_GOT32X, RELOCATE_SLOT, 32 },
	    { R_386_IRELATIVE, RELOCATE_RESOLVED, 32 });
RELOCATIONS(aarch64, { R_AARCH64_ABS64, RELOCATE_SET, 64 }, { R_AARCH64_ABS32, RELOCATE_SET, 32 },
	    { R_AARCH64_PREL32, RELOCATE_RELATIVE, 32 }, { AARCH64_PLT32, RELOCATE_RELATIVE, 32 },
	    { R_AARCH64_IRELATIVE, RELOCATE_RESOLVED, 64 });
RELOCATIONS(arm, { R_ARM_ABS32, RELOCATE_SET, 32 }, { R_ARM_REL32, RELOCATE_RELATIVE, 32 },
	    { R_ARM_IRELATIVE, RELOCATE_RESOLVED, 32 });
// RISC-V's linker shortens code, so even the distances within a function are relocated
// (RISC-V ELF Specification, "Relocations").
RELOCATIONS(riscv, { R_RISCV_64, RELOCATE_SET, 64 }, { R_RISCV_32, RELOCATE_SET, 32 },
	    { R_RISCV_ADD8, RELOCATE_ADD, 8 }, { R_RISCV_SUB8, RELOCATE_SUBTRACT, 8 },
	    { R_RISCV_ADD16, RELOCATE_ADD, 16 }, { R_RISCV_SUB16, RELOCATE_SUBTRACT, 16 },
	    { R_RISCV_ADD32, RELOCATE_ADD, 32 }, { R_RISCV_SUB32, RELOCATE_SUBTRACT, 32 },
	    { R_RISCV_ADD64, RELOCATE_ADD, 64 }, { R_RISCV_SUB64, RELOCATE_SUBTRACT, 64 },
	    { R_RISCV_SET8, RELOCATE_SET, 8 }, { R_RISCV_SET16, RELOCATE_SET, 16 },
	    { R_RISCV_SET32, RELOCATE_SET, 32 }, { RISCV_SET_ULEB128, RELOCATE_SET, ULEB128_BITS },
	    { RISCV_SUB_ULEB128, RELOCATE_SUBTRACT, ULEB128_BITS },
	    { R_RISCV_IRELATIVE, RELOCATE_RESOLVED, 64 });
RELOCATIONS(mips, { R_MIPS_64, RELOCATE_SET, 64 }, { R_MIPS_32, RELOCATE_SET, 32 },
	    { MIPS_PC32, RELOCATE_RELATIVE, 32 });
RELOCATIONS(powerpc, { R_PPC64_ADDR64, RELOCATE_SET, 64 }, { R_PPC_ADDR32, RELOCATE_SET, 32 },
	    { R_PPC_REL32, RELOCATE_RELATIVE, 32 });
RELOCATIONS(s390, { R_390_64, RELOCATE_SET, 64 }, { R_390_32, RELOCATE_SET, 32 },
	    { R_390_PC32, RELOCATE_RELATIVE, 32 });
RELOCATIONS(m68k, { R_68K_32, RELOCATE_SET, 32 }, { R_68K_PC32, RELOCATE_RELATIVE, 32 });
RELOCATIONS(sparc, { R_SPARC_64, RELOCATE_SET, 64 }, { R_SPARC_UA64, RELOCATE_SET, 64 },
	    { R_SPARC_32, RELOCATE_SET, 32 }, { R_SPARC_UA32, RELOCATE_SET, 32 });
// The assembler leaves an addend in the field, although the entry has room for one.
RELOCATIONS(xtensa, { XTENSA_32, RELOCATE_ADD, 32 }, { XTENSA_PLT, RELOCATE_ADD, 32 },
	    { XTENSA_32_PCREL, RELOCATE_RELATIVE, 32 });
RELOCATIONS(avr, { AVR_32, RELOCATE_SET, 32 }, { AVR_16, RELOCATE_SET, 16 },
	    { AVR_8, RELOCATE_SET, 8 });
RELOCATIONS(amdgpu, { AMDGPU_ABS64, RELOCATE_SET, 64 }, { AMDGPU_ABS32, RELOCATE_SET, 32 },
	    { AMDGPU_REL32_LO, RELOCATE_LITERAL, 32 });
RELOCATIONS(cuda, { CUDA_64, RELOCATE_SET, 64 }, { CUDA_32, RELOCATE_SET, 32 },
	    { CUDA_G64, RELOCATE_SET, 64 }, { CUDA_G32, RELOCATE_SET, 32 });

// These give a variable's offset in a thread's block or from Arm's static base. DWARF has them only
// in locations that are computed, and those are never evaluated here.
static const struct {
	const struct relocation_type *family;
	uint32_t number;
} variable_offsets[] = {
	{ x86_64, R_X86_64_DTPOFF32 },	 { x86_64, R_X86_64_DTPOFF64 },
	{ x86_32, R_386_TLS_LDO_32 },	 { aarch64, R_AARCH64_TLS_DTPREL },
	{ arm, R_ARM_TLS_LDO32 },	 { arm, R_ARM_SBREL32 },
	{ riscv, R_RISCV_TLS_DTPREL32 }, { riscv, R_RISCV_TLS_DTPREL64 },
	{ mips, R_MIPS_TLS_DTPREL32 },	 { mips, R_MIPS_TLS_DTPREL64 },
	{ powerpc, R_PPC_DTPREL32 }, // R_PPC64_DTPREL64 has the same number
	{ s390, R_390_TLS_LDO32 },	 { s390, R_390_TLS_LDO64 },
	{ m68k, R_68K_TLS_LDO32 },	 { sparc, R_SPARC_TLS_DTPOFF32 },
	{ sparc, R_SPARC_TLS_DTPOFF64 }, { xtensa, XTENSA_TLS_DTPOFF },
};

// Runs of numbers, first to last.
static const struct {
	const struct relocation_type *family;
	uint32_t first, last;
	enum relocation_use use;
} special_uses[] = {
	{ x86_64, R_X86_64_COPY, R_X86_64_COPY, USE_COPY },
	{ x86_32, R_386_COPY, R_386_COPY, USE_COPY },
	{ aarch64, R_AARCH64_COPY, R_AARCH64_COPY, USE_COPY },
	{ arm, R_ARM_COPY, R_ARM_COPY, USE_COPY },
	{ riscv, R_RISCV_COPY, R_RISCV_COPY, USE_COPY },
	{ mips, R_MIPS_COPY, R_MIPS_COPY, USE_COPY },
	{ powerpc, R_PPC_COPY, R_PPC_COPY, USE_COPY },
	{ s390, R_390_COPY, R_390_COPY, USE_COPY },
	{ m68k, R_68K_COPY, R_68K_COPY, USE_COPY },
	{ sparc, R_SPARC_COPY, R_SPARC_COPY, USE_COPY },
	{ x86_64, R_X86_64_DTPMOD64, R_X86_64_TPOFF64, USE_OFFSET },
	{ x86_64, R_X86_64_TLSDESC, R_X86_64_TLSDESC, USE_OFFSET },
	{ x86_64, R_X86_64_TLSGD, R_X86_64_TLSLD, USE_SLOT },
	{ x86_64, R_X86_64_GOTTPOFF, R_X86_64_GOTTPOFF, USE_SLOT },
	{ x86_64, R_X86_64_GOTPC32, R_X86_64_GOTPC32, USE_NONE },
	{ x86_32, R_386_GOTPC, R_386_GOTPC, USE_NONE },
	{ x86_32, R_386_TLS_TPOFF, R_386_TLS_TPOFF, USE_OFFSET },
	{ x86_32, R_386_TLS_DTPMOD32, R_386_TLS_TPOFF32, USE_OFFSET },
	{ aarch64, R_AARCH64_MOVW_GOTOFF_G0, R_AARCH64_LD64_GOTPAGE_LO15, USE_SLOT },
	{ aarch64, R_AARCH64_TLSGD_ADR_PREL21, R_AARCH64_TLSIE_LD_GOTTPREL_PREL19, USE_SLOT },
	{ aarch64, R_AARCH64_TLSDESC_LD_PREL19, R_AARCH64_TLSDESC_CALL, USE_SLOT },
	{ aarch64, R_AARCH64_TLS_DTPMOD, R_AARCH64_TLSDESC, USE_OFFSET },
	{ arm, R_ARM_TLS_DTPMOD32, R_ARM_TLS_TPOFF32, USE_OFFSET },
	{ arm, R_ARM_GOTPC, R_ARM_GOTPC, USE_NONE },
	{ arm, R_ARM_GOT32, R_ARM_GOT32, USE_SLOT },
	{ arm, R_ARM_GOT_PREL, R_ARM_GOT_PREL, USE_SLOT },
	{ arm, R_ARM_TLS_GD32, R_ARM_TLS_LE32, USE_SLOT },
	{ riscv, R_RISCV_TLS_DTPMOD32, R_RISCV_TLS_TPREL64, USE_OFFSET },
	{ riscv, R_RISCV_GOT_HI20, R_RISCV_TLS_GD_HI20, USE_SLOT },
	{ riscv, R_RISCV_PCREL_LO12_I, R_RISCV_PCREL_LO12_S, USE_HIGH_PART },
	{ riscv, R_RISCV_SUB8, R_RISCV_SUB64, USE_NONE },
	{ avr, AVR_DIFF8, AVR_DIFF32, USE_HINT },
	{ xtensa, XTENSA_ASM_EXPAND, XTENSA_ASM_EXPAND, USE_HINT },
	{ xtensa, XTENSA_DIFF8, XTENSA_DIFF32, USE_HINT },
	{ xtensa, XTENSA_PDIFF8, XTENSA_NDIFF32, USE_HINT },
};

#define AVR_MACHINE(architecture, descriptor) \
	{ \
		EM_AVR, .flags = (architecture), .flags_field = AVR_ARCHITECTURE, \
			.processor = &(descriptor), .relocations = avr \
	}

// The first row that fits is taken.
static const struct machine machines[] = {
	{ EM_X86_64, .processor = &processor_x86_64, .relocations = x86_64,
	  .other_common_index = X86_64_LARGE_COMMON },
	{ EM_386, .processor = &processor_i386, .relocations = x86_32 },
	{ EM_AARCH64, .processor = &processor_aarch64, .relocations = aarch64,
	  .has_mapping_symbols = true },
	{ EM_ARM, .processor = &processor_arm, .relocations = arm, .has_mapping_symbols = true,
	  .little_endian_code_flag = EF_ARM_BE8 },
	{ EM_RISCV, .address_bits = 32, .flags = EF_RISCV_RVE, .processor = &processor_riscv32e,
	  .relocations = riscv, .has_mapping_symbols = true },
	{ EM_RISCV, .address_bits = 32, .processor = &processor_riscv32, .relocations = riscv,
	  .has_mapping_symbols = true },
	{ EM_RISCV, .address_bits = 64, .processor = &processor_riscv64, .relocations = riscv,
	  .has_mapping_symbols = true },
	{ EM_MIPS, .address_bits = 32, .processor = &processor_mips, .relocations = mips,
	  .other_common_index = SHN_MIPS_SCOMMON, .second_set_flag = MIPS_COMPRESSED_CODE },
	{ EM_MIPS, .address_bits = 64, .processor = &processor_mips64, .relocations = mips,
	  .other_common_index = SHN_MIPS_SCOMMON, .second_set_flag = MIPS_COMPRESSED_CODE,
	  .has_several_relocation_types = true },
	{ EM_PPC, .processor = &processor_powerpc, .relocations = powerpc },
	{ EM_PPC64, .processor = &processor_powerpc64, .relocations = powerpc,
	  .has_function_descriptors = true },
	{ EM_S390, .processor = &processor_s390, .relocations = s390 },
	{ EM_68K, .processor = &processor_m68k, .relocations = m68k },
	{ EM_SPARC, .processor = &processor_sparc, .relocations = sparc },
	{ EM_SPARC32PLUS, .processor = &processor_sparc, .relocations = sparc },
	{ EM_SPARCV9, .processor = &processor_sparc_v9, .relocations = sparc },
	{ MACHINE_LOONGARCH, .processor = &processor_loongarch },
	AVR_MACHINE(6, processor_avr_large),
	AVR_MACHINE(100, processor_avr_reduced),
	AVR_MACHINE(101, processor_avr_xmega),
	AVR_MACHINE(102, processor_avr_xmega),
	AVR_MACHINE(103, processor_avr_xmega),
	AVR_MACHINE(104, processor_avr_xmega),
	AVR_MACHINE(105, processor_avr_xmega),
	AVR_MACHINE(106, processor_avr_xmega_large),
	AVR_MACHINE(107, processor_avr_xmega_large),
	{ EM_AVR, .processor = &processor_avr, .relocations = avr },
	{ EM_MSP430, .processor = &processor_msp430 },
	{ EM_XTENSA, .processor = &processor_xtensa, .relocations = xtensa,
	  .has_property_tables = true },
	{ EM_SH, .processor = &processor_superh },
	{ EM_BPF, .processor = &processor_bpf },
	{ EM_QDSP6, .processor = &processor_hexagon },
	{ EM_AMDGPU, .processor = &processor_amdgpu, .relocations = amdgpu },
	{ EM_CUDA, .processor = &processor_cuda, .relocations = cuda },
};

const struct machine *find_machine(unsigned number, unsigned address_bits, uint32_t flags)
{
	static const struct machine unknown = { 0 };
	for (size_t i = 0; i < COUNT_OF(machines); i++) {
		const struct machine *machine = &machines[i];
		bool class_fits = !machine->address_bits || machine->address_bits == address_bits;
		bool flags_fit =
			(flags & (machine->flags | machine->flags_field)) == machine->flags;
		if (machine->number == number && class_fits && flags_fit)
			return machine;
	}
	return &unknown;
}

const struct relocation_type *find_relocation(const struct machine *machine, uint32_t number)
{
	for (const struct relocation_type *type = machine->relocations; type && type->bits; type++)
		if (type->number == number)
			return type;
	return NULL;
}

enum relocation_use relocation_use(const struct machine *machine, uint32_t number)
{
	FOR_EACH_OF (run, special_uses, COUNT_OF(special_uses))
		if (run->family == machine->relocations && number >= run->first &&
		    number <= run->last)
			return run->use;
	return USE_PLAIN;
}

bool is_needless_relocation(const struct machine *machine, uint32_t number)
{
	for (size_t i = 0; i < COUNT_OF(variable_offsets); i++)
		if (variable_offsets[i].family == machine->relocations &&
		    variable_offsets[i].number == number)
			return true;
	// 0 is each psABI's R_*_NONE.
	return number == 0 || relocation_use(machine, number) == USE_HINT;
}
