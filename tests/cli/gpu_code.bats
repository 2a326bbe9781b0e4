#!/usr/bin/env bats
# PTX, cubins, and GPU images inside other files.
# shellcheck disable=SC2154 # bats sets stderr
load helpers
load gpu

@test "a cubin's frames are those of its log, also inside a kernel and on sm_90" {
	for name in kernels kernels90 relax; do
		same "$(json '.Rows[] | "\(.Symbol | split("$") | last) \(.StackSize)"' spills "$GPU/$name.cubin" | sort)" \
			"$(logged "$GPU/$name.log" | cut -d' ' -f1,2)"
	done
	same "$(spill _Z7indexedPii .StackSize "$GPU/old.cubin")" "$(spill _Z7indexedPii .StackSize "$GPU/old.log")"
}

@test "a cubin's sizes are those of size, and its instructions those of nvdisasm" {
	same "$(osd size "$GPU/kernels.cubin")" "$(size "$GPU/kernels.cubin" 2>/dev/null)"
	same "$(json '[.Builds[].Rows[].InstCount] | add' size "$GPU/kernels.cubin")" "$(cat "$GPU/kernels.instructions")"
	same "$(json '.Builds[] | ([.Rows[].ByteSize] | add) == (.Sizes | add)' size "$GPU/relax.cubin")" true
}

@test "spills by line are the disassembler's, and a local array is none" {
	same "$(spill _Z7crowdedPVf '.SpillSites[] | "\(.Line) \(.Count)"' "$GPU/kernels.cubin" | sort -n)" "$(cat "$GPU/kernels.sites")"
	same "$(spill _Z7indexedPii '[.StackSize, .Spills, .SpillSites]' "$GPU/kernels.cubin")" '[256,0,[]]'
}

@test "a cubin that does not list its spills does not claim to have none" {
	run --separate-stderr -0 spill _Z7crowdedPVf '[.Arch, .Spills]' "$GPU/old.cubin"
	same "$output" '["sm_60",null]'
	contains "$stderr" 'CUDA 12.6'
	same "$(spill _Z7crowdedPVf .SavedRegistersOnly "$GPU"/old.{log,cubin} 2>/dev/null)" null
}

@test "the warning about unlisted spills names the first functions that have a frame, once for a file" {
	run --separate-stderr -0 osd spills "$GPU/old.cubin"
	contains "$stderr" 'this concerns '
	contains "$stderr" '(anonymous namespace)::paths(int)'
	lacks "$stderr" 'walk(int*)'
	same "${stderr##*, }" ...
	cp "$GPU/old.cubin" a.cubin
	LC_ALL=C sed 's/5paths/5roads/g' a.cubin >b.cubin
	ar rcS both.a a.cubin b.cubin
	run --separate-stderr -0 osd spills both.a
	contains "$output" 'roads(int)'
	same "$(grep -c 'CUDA 12.6' <<<"$stderr")" 1
}

@test "PTX and cubins give a region its parent and its pragma's line" {
	for code in ptx cubin; do
		same "$(spill __omp_outlined__2_wrapper '[.Parents, .Source]' "$GPU/relax.$code")" \
			"[[\"solver::relax(double*, int)\"],{\"File\":\"relax.cpp\",\"Line\":$(line_of relax.cpp '// heavy')}]"
	done
	same "$(json '[.Rows[] | .StackSize, .InstCount, .Registers] | unique' spills "$GPU/relax.ptx")" '[null]'
}

@test "PTX is read with CRLF, with several modules, and not when it is cut short" {
	same "$(sed 's/$/\r/' "$GPU/relax.ptx" | json . spills -)" "$(json . spills "$GPU/relax.ptx")"
	same "$(cat "$GPU"/{relax,scale}.ptx | spill __omp_outlined__1 '.Parents[]' - | sort | xargs)" 'scale solver::relax(double*, int)'
	sed '/call.uni/q' "$GPU/relax.ptx" >cut.ptx
	refused 'cut short' spills cut.ptx
}

@test "fat binaries give their cubins' figures, however they are packed" {
	rows='[.Rows[] | [.Symbol, .Arch, .Spills, .StackSize, .SpillSites]] | sort'
	wanted=$(json "$rows" spills "$GPU"/kernels{,90}.cubin)
	for packing in plain zstd lz4; do
		host_object host.o .nv_fatbin "$GPU/$packing.fatbin"
		same "$(json "$rows" spills "$GPU/$packing.fatbin")" "$wanted"
		same "$(json "$rows" spills host.o)" "$wanted"
	done
}

@test "Clang's packages and bundles are opened" {
	host_object openmp.o .llvm.offloading "$GPU/relax.offload"
	same "$(json '[.Rows[].Name]' spills openmp.o)" "$(json '[.Rows[].Name]' spills "$GPU/relax.cubin")"
	for bundle in crowded packed; do
		host_object hip.o .hip_fatbin "$GPU/$bundle.bundle"
		same "$(spill crowded .Spills hip.o)" "$(spill crowded .Spills "$GPU/crowded.log")"
	done
}

@test "Clang 14's images are found by section in an object, and by symbol in a program" {
	host_object object.o '"__CLANG_OFFLOAD_BUNDLE__openmp-nvptx64-nvidia-cuda"' "$GPU/relax.cubin"
	printf '.section .rodata\n.byte 1\n%s: .incbin "%s"\n.size %s, . - %s\n' \
		.omp_offloading.device_image "$GPU/relax.cubin" .omp_offloading.device_image{,} >image.s
	gcc -shared -nostdlib image.s -o program.so
	for file in object.o program.so; do
		same "$(json '[.Rows[].Name]' spills "$file")" "$(json '[.Rows[].Name]' spills "$GPU/relax.cubin")"
	done
}

@test "embedded PTX is read only where there is no machine code" {
	same "$(spill _Z7indexedPii .Source.Line "$GPU/ptx.fatbin")" "$(line_of kernels.cu 'void indexed')"
	host_object both.o .nv_fatbin "$GPU"/{ptx,plain}.fatbin
	run --separate-stderr -0 spill _Z7indexedPii .Arch both.o
	same "$(sort <<<"$output" | xargs)" 'sm_80 sm_90a'
	contains "$stderr" 'only as PTX'
}

@test "size --device lists the host and each image, in archives too" {
	host_object k.o .nv_fatbin "$GPU/zstd.fatbin"
	compile plain.o 'int f(void) { return 1; }'
	ar rc lib.a k.o plain.o
	same "$(osd size --device lib.a | awk 'NR > 1 { print $6 }' | xargs)" 'k.o plain.o k.o:sm_80 k.o:sm_90a'
	same "$(osd size --device k.o | awk '/sm_80/ { print $1 }')" "$(size "$GPU/kernels.cubin" 2>/dev/null | awk 'NR > 1 { print $1 }')"
	refused 'no GPU' spills plain.o
	refused 'no GPU' --device plain.o plain.o
}

@test "an image that would unpack past the limit is refused" {
	cp "$GPU/zstd.fatbin" huge.fatbin
	overwrite huge.fatbin $((16 + 56 + 4)) 1
	refused '1 GiB' spills huge.fatbin
}

@test "renumbered regions meet their partners" {
	for code in ptx cubin; do
		same "$(json '[.InBoth[].Symbol | select(.[0] | test("^__omp_outlined__.$"))] | sort' "$GPU"/{relax,inserted}."$code" 2>/dev/null)" \
			'[["__omp_outlined__1","__omp_outlined__2"],["__omp_outlined__2","__omp_outlined__3"]]'
	done
}

@test "a new checkout's cubin differs in nothing" {
	same "$(json '[.OnlyInA, .OnlyInB, [.Other[] | select(.ByteSize[0] != .ByteSize[1])]]' "$GPU"/{relax19,moved19}.cubin)" '[[],[],[]]'
}

@test "a snapshot stands in for a log, PTX, a cubin or embedded code" {
	report='del(.Warnings, .Files)'
	for kind in log ptx cubin; do
		osd snapshot "$GPU/relax.$kind" -o old.json
		same "$(json "$report" old.json "$GPU/inserted.$kind" 2>&1)" "$(json "$report" "$GPU"/{relax,inserted}."$kind" 2>&1)"
		same "$(osd spills old.json)" "$(osd spills "$GPU/relax.$kind")"
	done
	host_object old.o .nv_fatbin "$GPU/plain.fatbin"
	host_object new.o .llvm.offloading "$GPU/relax.offload"
	osd snapshot --device old.o -o old.json
	same "$(json "$report" --device old.json new.o 2>/dev/null)" "$(json "$report" --device old.o new.o 2>/dev/null)"
}

# package VERSION COUNT FILE...: an offload package with an entry for each file.
package() {
	local file index=0
	{
		echo "start: .long 0xad10ff10, $1; .quad end - start, 32, $2"
		for file in "${@:3}"; do
			echo ".short 1, 1; .long 0; .quad 0, 0, image$index - start, end$index - image$index"
			index=$((index + 1))
		done
		index=0
		for file in "${@:3}"; do
			echo ".balign 8; image$index: .incbin \"$file\"; end$index:"
			index=$((index + 1))
		done
		echo 'end:'
	} | as -o package.o
	objcopy -O binary -j .text package.o package
}

@test "version 2 of Clang's package may hold several images, and entries with none" {
	touch empty
	package 2 3 "$GPU/kernels.cubin" empty "$GPU/kernels90.cubin"
	same "$(spill _Z7indexedPii .Arch package | sort | xargs)" 'sm_80 sm_90a'
	package 2 1000000 "$GPU/kernels.cubin"
	refused 'damaged' spills package
	package 3 1 "$GPU/kernels.cubin"
	refused 'version 3' spills package
}

@test "spills to shared memory are counted, and do not contradict a log that has none" {
	run --separate-stderr -0 spill heavy '[.SpillStores, .SpillInstructions]' "$GPU"/shared_spills.{log,cubin}
	same "$output" "[0,$(cat "$GPU/shared_spills.count")]"
	is_empty "$stderr"
	contains "$(osd spills "$GPU"/shared_spills.{log,cubin})" '1 with spills'
}
