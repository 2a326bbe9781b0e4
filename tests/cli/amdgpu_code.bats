#!/usr/bin/env bats
# AMDGPU code objects.
load helpers
load gpu

# assembled CPU: code.o, from the instructions on standard input, as the function f.
assembled() {
	{
		echo '.type f, @function'
		echo 'f:'
		cat
		echo '.size f, . - f'
	} | "llvm-mc$LLVM_SUFFIX" -triple=amdgcn-amd-amdhsa -mcpu="$1" -filetype=obj -o code.o
}

# counts_each CPU INSTRUCTION...: a length that is too long swallows the s_endpgm after it, and one
# that is too short finds another instruction or none.
counts_each() {
	printf '%s\ns_endpgm\n' "${@:2}" | assembled "$1"
	same "$1 $(row f .InstCount code.o)" "$1 $((2 * ($# - 1)))"
}

@test "instructions are those of the compiler's listing, in each generation" {
	need "$CLANG"
	for cpu in gfx600 gfx700 gfx803 gfx90a gfx1030 gfx1100 gfx1200; do
		"$CLANG" --target=amdgcn-amd-amdhsa -mcpu=$cpu -nogpulib -O2 -save-temps -c "$GPU/src/counted.cl"
		same "$cpu $(json '[.Builds[].Rows[].InstCount] | add' size counted.o)" \
			"$cpu $(grep -P '^\t[a-z]+_' counted.s | grep -cvP '^\t[sv]_nop')"
	done
}

@test "literals, lane selections and address lists belong to their instruction" {
	need "llvm-mc$LLVM_SUFFIX"
	setreg='s_setreg_imm32_b32 hwreg(1), 5'
	counts_each gfx700 "$setreg" 's_load_dword s0, s[0:1], 0x12345' 'v_madak_f32 v0, v1, v2, 0x1234'
	counts_each gfx900 "$setreg" 'v_mov_b32 v0, v1 row_shl:1' 'v_mov_b32_sdwa v0, v1 dst_sel:BYTE_1' \
		'v_madmk_f16 v0, v1, 0x1234, v2' 's_cmp_eq_u32 s0, 0x1234'
	counts_each gfx1030 "$setreg" 'v_fma_f32 v0, v1, v2, 0x1234' 'v_mov_b32 v0, v1 dpp8:[1,0,2,3,4,5,6,7]' \
		'image_sample v[0:3], [v4, v9], s[0:7], s[8:11] dmask:0xf dim:SQ_RSRC_IMG_2D'
	counts_each gfx1100 "$setreg" 'v_dual_mov_b32 v0, v1 :: v_dual_fmaak_f32 v3, v2, v4, 0x1234' \
		'v_fma_f32 v0, v1, v2, v3 row_shl:1' 'v_pk_add_f16 v0, 0x1234, v1' 'lds_direct_load v0'
	counts_each gfx1200 's_fmaak_f32 s0, s1, s2, 0x1234' 'buffer_load_b32 v0, off, s[0:3], null' \
		'image_sample v[0:3], [v4, v9], s[0:7], s[8:11] dmask:0xf dim:SQ_RSRC_IMG_2D'
}

# set_machine OCTAL: the processor's number in code.o's e_flags.
set_machine() {
	overwrite code.o 48 "0$1"
}

# The words are those that LLVM 23 assembles.
@test "the long instructions of gfx950 and gfx1250 count once" {
	need "llvm-mc$LLVM_SUFFIX"
	assembled gfx900 <<-END
		.long 0xd3ac0000, 0x00023318, 0xd3ad0800, 0x04521904 ; v_mfma_scale_f32_16x16x128_f8f6f4
	END
	set_machine 117
	same "$(row f .InstCount code.o)" 1
	assembled gfx900 <<-END
		.long 0xcc350000, 0x02020501, 0xcc330000, 0x04a23108 ; v_wmma_scale_f32_16x16x128_f8f6f4
		.long 0x040004fe, 0x9abcdef0, 0x12345678 ; v_add_f64_e32
		.long 0x48000902, 0x9abcdef0, 0x12345678 ; v_fmaak_f64
		.long 0xcf104101, 0x00020304, 0x03000700 ; v_dual_add_f32
	END
	set_machine 111
	same "$(row f .InstCount code.o)" 4
}

@test "no-ops and padding are not counted" {
	need "llvm-mc$LLVM_SUFFIX"
	printf '%s\n' 's_nop 3' v_nop s_endpgm s_code_end | assembled gfx1030
	same "$(row f '[.InstCount, .ByteSize]' code.o)" '[1,16]'
}

@test "an unknown processor, an unknown format or half an instruction gives no count" {
	need "llvm-mc$LLVM_SUFFIX"
	assembled gfx900 <<<s_endpgm
	set_machine 376
	same "$(row f .InstCount code.o)" null
	for word in 0xfc000000 0xbe8000ff; do
		assembled gfx900 <<<".long $word"
		same "$(row f .InstCount code.o)" null
	done
}

@test "the processor is found in a target whose triple has an environment, as Clang 23's has" {
	need "$CLANG"
	"$CLANG" --target=amdgcn-amd-amdhsa-unknown -mcpu=gfx90a:xnack- -nogpulib -O2 -c "$GPU/src/counted.cl"
	grep -q amdhsa-unknown-gfx90a counted.o
	same "$(spill counted .Arch counted.o)" gfx90a:xnack-
}
