// Fingerprints and references. The bytes are what llvm-mc and lld make of the assembly above them.
#include "unit.h"

#include "isa/isa.h"

enum {
	IMAGE_START = 0x400000,
	IMAGE_END = 0x500000,
	TABLE = 0x480000, // the global offset table
};

struct pair {
	const struct isa *isa;
	enum code_kind kind;
	const char *bytes[2];
	size_t sizes[2];
};

#define PAIR(isa, kind, a, b) \
	{ \
		isa, kind, { a, b }, \
		{ \
			sizeof(a) - 1, sizeof(b) - 1 \
		} \
	}

// Each is linked twice, with the code and its target at these addresses.
static const uint64_t places[] = { 0x410000, 0x451230 }, targets[] = { 0x423458, 0x407ff0 };
static const struct pair moved[] = {
	// call target
	PAIR(&isa_x86_64, CODE_NORMAL, "\xe8\x53\x34\x01\x00", "\xe8\xbb\x6d\xfb\xff"),
	// jne target
	PAIR(&isa_x86_64, CODE_NORMAL, "\x0f\x85\x52\x34\x01\x00", "\x0f\x85\xba\x6d\xfb\xff"),
	// lea target(%rip), %rdx
	PAIR(&isa_x86_64, CODE_NORMAL, "\x48\x8d\x15\x51\x34\x01\x00",
	     "\x48\x8d\x15\xb9\x6d\xfb\xff"),
	// mov $target, %edx
	PAIR(&isa_x86_64, CODE_NORMAL, "\xba\x58\x34\x42\x00", "\xba\xf0\x7f\x40\x00"),
	// movabs $target, %rdx
	PAIR(&isa_x86_64, CODE_NORMAL, "\x48\xba\x58\x34\x42\x00\x00\x00\x00\x00",
	     "\x48\xba\xf0\x7f\x40\x00\x00\x00\x00\x00"),
	// jmp *target(,%rax,8)
	PAIR(&isa_x86_64, CODE_NORMAL, "\xff\x24\xc5\x58\x34\x42\x00",
	     "\xff\x24\xc5\xf0\x7f\x40\x00"),
	// push $target
	PAIR(&isa_i386, CODE_NORMAL, "\x68\x58\x34\x42\x00", "\x68\xf0\x7f\x40\x00"),
	// call 1f; 1: pop %ebx; add $table-1b, %ebx; lea target-table(%ebx), %eax
	PAIR(&isa_i386, CODE_NORMAL,
	     "\xe8\x00\x00\x00\x00\x5b\x81\xc3\xfb\xff\x06\x00\x8d\x83\x58\x34\xfa\xff",
	     "\xe8\x00\x00\x00\x00\x5b\x81\xc3\xcb\xed\x02\x00\x8d\x83\xf0\x7f\xf8\xff"),
	// bl target
	PAIR(&isa_aarch64, CODE_NORMAL, "\x16\x4d\x00\x94", "\x70\xdb\xfe\x97"),
	// b target
	PAIR(&isa_aarch64, CODE_NORMAL, "\x16\x4d\x00\x14", "\x70\xdb\xfe\x17"),
	// adr x2, target
	PAIR(&isa_aarch64, CODE_NORMAL, "\xc2\xa2\x09\x10", "\x02\x6e\xdb\x10"),
	// adrp x2, target; mov w1, 3; add x2, x2, :lo12:target
	PAIR(&isa_aarch64, CODE_NORMAL, "\x82\x00\x00\xf0\x61\x00\x80\x52\x42\x60\x11\x91",
	     "\xa2\xfd\xff\xd0\x61\x00\x80\x52\x42\xc0\x3f\x91"),
	// adrp x2, target; ldr x2, [x2, :lo12:target]
	PAIR(&isa_aarch64, CODE_NORMAL, "\x82\x00\x00\xf0\x42\x2c\x42\xf9",
	     "\xa2\xfd\xff\xd0\x42\xf8\x47\xf9"),
	// adrp x19, target; cbz w0, 1f; mov x19, 0; ret; 1: add x2, x19, :lo12:target
	PAIR(&isa_aarch64, CODE_NORMAL,
	     "\x93\x00\x00\xf0\x60\x00\x00\x34\x13\x00\x80\xd2\xc0\x03\x5f\xd6\x62\x62\x11\x91",
	     "\xb3\xfd\xff\xd0\x60\x00\x00\x34\x13\x00\x80\xd2\xc0\x03\x5f\xd6\x62\xc2\x3f\x91"),
	// bl target
	PAIR(&isa_arm, CODE_NORMAL, "\x14\x4d\x00\xeb", "\x6e\xdb\xfe\xeb"),
	// ldr r2, 1f; bx lr; 1: .word target
	PAIR(&isa_arm, CODE_NORMAL, "\x00\x20\x9f\xe5\x1e\xff\x2f\xe1\x58\x34\x42\x00",
	     "\x00\x20\x9f\xe5\x1e\xff\x2f\xe1\xf0\x7f\x40\x00"),
	// ldr r2, 1f; 2: add r2, pc, r2; bx lr; 1: .word target-(2b+8)
	PAIR(&isa_arm, CODE_NORMAL,
	     "\x04\x20\x9f\xe5\x02\x20\x8f\xe0\x1e\xff\x2f\xe1\x4c\x34\x01\x00",
	     "\x04\x20\x9f\xe5\x02\x20\x8f\xe0\x1e\xff\x2f\xe1\xb4\x6d\xfb\xff"),
	// movw r2, :lower16:target; movt r2, :upper16:target
	PAIR(&isa_arm, CODE_NORMAL, "\x58\x24\x03\xe3\x42\x20\x40\xe3",
	     "\xf0\x2f\x07\xe3\x40\x20\x40\xe3"),
	// b.w target
	PAIR(&isa_arm, CODE_THUMB, "\x13\xf0\x2a\xba", "\xb6\xf7\xde\xbe"),
	// ldr r2, 1f; 2: add r2, pc; 1: .word target-(2b+4)
	PAIR(&isa_arm, CODE_THUMB, "\x00\x4a\x7a\x44\x52\x34\x01\x00",
	     "\x00\x4a\x7a\x44\xba\x6d\xfb\xff"),
	// movw r2, :lower16:target-(2f+4); movt r2, :upper16:target-(2f+4); 2: add r2, pc
	PAIR(&isa_arm, CODE_THUMB, "\x43\xf2\x4c\x42\xc0\xf2\x01\x02\x7a\x44",
	     "\x46\xf6\xb4\x52\xcf\xf6\xfb\x72\x7a\x44"),
	// call target
	PAIR(&isa_riscv64, CODE_NORMAL, "\x97\x30\x01\x00\xe7\x80\x80\x45",
	     "\x97\x70\xfb\xff\xe7\x80\x00\xdc"),
	// tail target
	PAIR(&isa_riscv64, CODE_NORMAL, "\x17\x33\x01\x00\x67\x00\x83\x45",
	     "\x17\x73\xfb\xff\x67\x00\x03\xdc"),
	// lla a2, target
	PAIR(&isa_riscv64, CODE_NORMAL, "\x17\x36\x01\x00\x13\x06\x86\x45",
	     "\x17\x76\xfb\xff\x13\x06\x06\xdc"),
	// ld a2, target
	PAIR(&isa_riscv64, CODE_NORMAL, "\x17\x36\x01\x00\x03\x36\x86\x45",
	     "\x17\x76\xfb\xff\x03\x36\x06\xdc"),
	// jal target
	PAIR(&isa_riscv32, CODE_NORMAL, "\xef\x30\x81\x45", "\xef\x60\x1b\xdc"),
	// lui a2, %hi(target); addi a2, a2, %lo(target)
	PAIR(&isa_riscv32, CODE_NORMAL, "\x37\x36\x42\x00\x13\x06\x86\x45",
	     "\x37\x86\x40\x00\x13\x06\x06\xff"),
	// lui a2, %hi(target); add a2, a2, a0; lw a2, %lo(target)(a2)
	PAIR(&isa_riscv32, CODE_NORMAL, "\x37\x36\x42\x00\x2a\x96\x03\x26\x86\x45",
	     "\x37\x86\x40\x00\x2a\x96\x03\x26\x06\xff"),
};

// With 0x5ab00515 and 0x5ab00516 for N.
static const struct pair other_constant[] = {
	// mov $N, %edi
	PAIR(&isa_x86_64, CODE_NORMAL, "\xbf\x15\x05\xb0\x5a", "\xbf\x16\x05\xb0\x5a"),
	// mov N(%rdi), %eax
	PAIR(&isa_x86_64, CODE_NORMAL, "\x8b\x87\x15\x05\xb0\x5a", "\x8b\x87\x16\x05\xb0\x5a"),
	// push $N
	PAIR(&isa_i386, CODE_NORMAL, "\x68\x15\x05\xb0\x5a", "\x68\x16\x05\xb0\x5a"),
	// mov w0, N & 0xffff; movk w0, N >> 16, lsl 16
	PAIR(&isa_aarch64, CODE_NORMAL, "\xa0\xa2\x80\x52\x00\x56\xab\x72",
	     "\xc0\xa2\x80\x52\x00\x56\xab\x72"),
	// ldr r0, 1f; bx lr; 1: .word N
	PAIR(&isa_arm, CODE_NORMAL, "\x00\x00\x9f\xe5\x1e\xff\x2f\xe1\x15\x05\xb0\x5a",
	     "\x00\x00\x9f\xe5\x1e\xff\x2f\xe1\x16\x05\xb0\x5a"),
	// movw r0, N & 0xffff; movt r0, N >> 16
	PAIR(&isa_arm, CODE_THUMB, "\x40\xf2\x15\x50\xc5\xf6\xb0\x20",
	     "\x40\xf2\x16\x50\xc5\xf6\xb0\x20"),
	// li a0, N
	PAIR(&isa_riscv32, CODE_NORMAL, "\x37\x05\xb0\x5a\x13\x05\x55\x51",
	     "\x37\x05\xb0\x5a\x13\x05\x65\x51"),
};

// Before and after a linker shortens them.
static const struct pair relaxed[] = {
	// call *target(%rip), or nop; call target
	PAIR(&isa_x86_64, CODE_NORMAL, "\xff\x15\x52\x34\x01\x00", "\x90\xe8\x52\x34\x01\x00"),
	// mov target(%rip), %rax, or lea target(%rip), %rax
	PAIR(&isa_x86_64, CODE_NORMAL, "\x48\x8b\x05\x51\x34\x01\x00",
	     "\x48\x8d\x05\x51\x34\x01\x00"),
	// adrp x2, target; add x2, x2, :lo12:target, or nop; adr x2, target
	PAIR(&isa_aarch64, CODE_NORMAL, "\x82\x00\x00\xf0\x42\x60\x11\x91",
	     "\x1f\x20\x03\xd5\xa2\xa2\x09\x10"),
	// call target, or jal target
	PAIR(&isa_riscv64, CODE_NORMAL, "\x97\x30\x01\x00\xe7\x80\x80\x45", "\xef\x30\x81\x45"),
	// lla a2, target, or addi a2, gp, -24
	PAIR(&isa_riscv64, CODE_NORMAL, "\x17\x36\x01\x00\x13\x06\x86\x45", "\x13\x86\x81\xfe"),
};

static struct code_section section_of(const struct pair *pair, size_t side)
{
	return (struct code_section){ .bytes = (const uint8_t *)pair->bytes[side],
				      .size = pair->sizes[side],
				      .address = places[side],
				      .global_offset_table = TABLE,
				      .image_start = IMAGE_START,
				      .image_end = IMAGE_END };
}

static uint64_t fingerprint_of(const struct pair *pair, size_t side)
{
	const struct code_section section = section_of(pair, side);
	return pair->isa->fingerprint(pair->isa,
				      &(struct code){ &section, 0, section.size, pair->kind });
}

static uint8_t sketch_of(const struct pair *pair, size_t side)
{
	const struct code_section section = section_of(pair, side);
	struct code_figures figures;
	pair->isa->measure(pair->isa, &(struct code){ &section, 0, section.size, pair->kind }, 1,
			   &figures);
	return figures.sketch;
}

struct found {
	unsigned count;
	uint64_t offset, target;
};

static void keep(void *context, const struct code_reference *reference)
{
	struct found *found = context;
	// The samples are no whole functions, so each runs on at its end.
	if (reference->target && reference->kind != REFERENCE_RUN_ON)
		*found = (struct found){ found->count + 1, reference->offset, reference->target };
}

static struct found references_of(const struct pair *pair, size_t side)
{
	const struct code_section section = section_of(pair, side);
	struct found found = { 0 };
	pair->isa->references(pair->isa, &(struct code){ &section, 0, section.size, pair->kind },
			      keep, &found);
	return found;
}

static void each_way_to_form_an_address_is_found(void **state)
{
	for (size_t i = 0; i < COUNT_OF(moved); i++) {
		for (size_t side = 0; side < 2; side++) {
			struct found found = references_of(&moved[i], side);
			if (found.count != 1 || found.target != targets[side])
				fail_msg("case %zu: %u references, the last to %#zx", i,
					 found.count, (size_t)found.target);
		}
	}
}

static void a_constant_is_no_reference(void **state)
{
	for (size_t i = 0; i < COUNT_OF(other_constant); i++)
		assert_int_equal(references_of(&other_constant[i], 0).count, 0);
}

static void amdgpu_adds_a_literal_to_the_program_counter(void **state)
{
	// s_getpc_b64 s[4:5]; s_add_u32 s4, s4, -0x1000
	static const struct pair code = PAIR(
		&isa_amdgpu, CODE_NORMAL, "\x00\x1c\x84\xbe\x04\xff\x04\x80\x00\xf0\xff\xff", "");
	struct found found = references_of(&code, 0);
	assert_int_equal(found.count, 1);
	assert_int_equal(found.offset, 4);
	assert_int_equal(found.target, places[0] + 4 - 0x1000);
}

static void an_arm_veneer_jumps_by_its_literal(void **state)
{
	// ldr ip, 1f; 2: add pc, ip, pc; 1: .word target-(2b+8)
	static const struct pair veneer =
		PAIR(&isa_arm, CODE_NORMAL, "\x00\xc0\x9f\xe5\x0f\xf0\x8c\xe0\x4c\x34\x01\x00", "");
	struct found found = references_of(&veneer, 0);
	assert_int_equal(found.count, 1);
	assert_int_equal(found.target, targets[0]);
}

static void compare_fingerprints(const struct pair *pairs, size_t count, bool are_equal)
{
	for (size_t i = 0; i < count; i++) {
		if ((fingerprint_of(&pairs[i], 0) == fingerprint_of(&pairs[i], 1)) != are_equal)
			fail_msg("case %zu", i);
		if (are_equal && sketch_of(&pairs[i], 0) != sketch_of(&pairs[i], 1))
			fail_msg("the sketches of case %zu differ", i);
	}
}

static void fingerprints_ignore_addresses(void **state)
{
	compare_fingerprints(moved, COUNT_OF(moved), true);
}

static void fingerprints_ignore_relaxation(void **state)
{
	compare_fingerprints(relaxed, COUNT_OF(relaxed), true);
}

static void fingerprints_tell_constants_apart(void **state)
{
	compare_fingerprints(other_constant, COUNT_OF(other_constant), false);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_way_to_form_an_address_is_found),
		cmocka_unit_test(a_constant_is_no_reference),
		cmocka_unit_test(amdgpu_adds_a_literal_to_the_program_counter),
		cmocka_unit_test(an_arm_veneer_jumps_by_its_literal),
		cmocka_unit_test(fingerprints_ignore_addresses),
		cmocka_unit_test(fingerprints_ignore_relaxation),
		cmocka_unit_test(fingerprints_tell_constants_apart),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
