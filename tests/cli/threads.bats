#!/usr/bin/env bats
# Each kind of input gives the same output on one thread as on eight. .ci/run repeats this file
# under TSan, so the inputs have enough members or functions for the work to be shared out.
load helpers
load gpu

# same_on_threads PART ARGUMENT...: PART is something that the output must have.
same_on_threads() {
	osd "${@:2}" -j1 >one
	osd "${@:2}" -j8 >eight
	grep -qF -e "$1" one
	cmp one eight
}

# many_functions TARGET: the functions f1 to f5000 in large.o, and sixteen small objects in tree/.
many_functions() {
	local n
	mkdir tree
	printf 'int f%d(int x) { return x + 1; }\n' {1..5000} | "$CLANG" "--target=$1" -xc -c - -o large.o
	"$CLANG" "--target=$1" -O1 -c "$TESTDATA/isa/frames.c" -o small.o
	for n in {1..16}; do cp small.o "tree/$n.o"; done
	ar rcS lib.a tree/*.o
}

@test "threads: a large archive against a large program, under each grouping" {
	local archive by
	archive=$(g++ -print-file-name=libstdc++.a)
	g++ -O2 -g -fopenmp "$TESTDATA/demo/new/heat.cpp" -Wl,--whole-archive "$archive" -Wl,--no-whole-archive -o program
	for by in symbol function file namespace; do
		same_on_threads heat "--by=$by" --report-style=json "$archive" program
	done
}

@test "threads: a JSON report has every row once and in order, whatever its name holds" {
	awk 'BEGIN { for (i = 10000; i < 19000; i++) printf ".type \"f%d\\\"\",@function\n\"f%d\\\"\": ret\n", i, i }' | as -o a.o
	same_on_threads f18999 --report-style=json --pretty a.o a.o
	same "$(jq -r '.InBoth[].FunctionName' eight)" "$(printf 'f%d"\n' {10000..18999})"
	same "$(jq . eight)" "$(cat eight)"
}

@test "threads: directories of objects, programs, archives and remarks" {
	local n version
	for version in old new; do
		mkdir -p "$version/sub"
		g++ -O2 -g -fopenmp -c "$TESTDATA/demo/$version/heat.cpp" -o heat.o
		g++ -fopenmp heat.o -o "$version/program"
		for n in {1..8}; do cp heat.o "$version/sub/$n.o"; done
		ar rc "$version/lib.a" "$version"/sub/*.o
	done
	same_on_threads 'omp parallel heat.cpp' old new
	same_on_threads heat.cpp --by=file old new
	mkdir remarks
	for n in {1..8}; do cp "$TESTDATA/remarks/small.opt.yaml" "remarks/$n.opt.yaml"; done
	same_on_threads framed size --by=symbol remarks
}

# bats test_tags=bfd
@test "threads: COFF, which libbfd reads" {
	need "$CLANG"
	many_functions x86_64-w64-mingw32
	same_on_threads f5000 lib.a large.o
	same_on_threads leaf --report-style=json tree lib.a
}

# bats test_tags=bfd,multiarch
@test "threads: processors that libopcodes decodes" {
	need "$CLANG"
	for target in powerpc64le-linux-gnu mips-linux-gnu; do
		mkdir "$BATS_TEST_TMPDIR/$target" && cd "$BATS_TEST_TMPDIR/$target"
		many_functions "$target"
		same_on_threads 'f5000, ' lib.a large.o
		same_on_threads leaf --report-style=json tree lib.a
		same "$(row f5000 '.InstCount > 0' large.o)" true
	done
}

@test "threads: fat binaries, cubins, PTX and logs" {
	mkdir objects kept
	for packing in plain zstd lz4; do
		host_object "objects/$packing.o" .nv_fatbin "$GPU/$packing.fatbin"
	done
	host_object objects/openmp.o .llvm.offloading "$GPU/relax.offload"
	host_object objects/hip.o .hip_fatbin "$GPU/packed.bundle"
	ar rc lib.a objects/*.o
	cp "$GPU"/{relax,scale,kernels}.{log,ptx,cubin} kept
	same_on_threads crowded spills "$GPU"/{plain,zstd,lz4}.fatbin
	same_on_threads crowded spills "$GPU"/{kernels,kernels90,relax}.log objects
	same_on_threads relax.cpp spills kept
	same_on_threads sm_90a size --device lib.a
	same_on_threads crowded --device --report-style=json objects lib.a
	same_on_threads __omp_outlined__ --report-style=json "$GPU"/{relax,inserted}.log
}

@test "threads: waste" {
	g++ -O2 -fopenmp "$TESTDATA/demo/new/heat.cpp" -Wl,--whole-archive "$(g++ -print-file-name=libstdc++.a)" -Wl,--no-whole-archive -o program
	same_on_threads AddressTaken waste --report-style=json program
}
