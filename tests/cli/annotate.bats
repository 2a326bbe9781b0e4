#!/usr/bin/env bats
# The annotate filter.
load helpers
load gpu

@test "a log's regions are named from the cubin, the PTX or the host object" {
	host_object relax.o .llvm.offloading "$GPU/relax.offload"
	for code in "$GPU"/relax.{cubin,ptx} relax.o; do
		osd annotate "$code" <"$GPU/relax.log" >out
		same "$(wc -l <out)" "$(wc -l <"$GPU/relax.log")"
		grep -qF "properties for solver::relax(double*, int) [omp parallel relax.cpp:$(line_of relax.cpp '// heavy')] [wrapper]" out
		same "$(grep bytes out)" "$(grep bytes "$GPU/relax.log")"
	done
}

@test "a host program's regions are named in a profile and a backtrace" {
	need clang-14
	printf 'void work(int *p) {\n#pragma omp parallel\n*p = 1;\n}\n' >work.c
	clang-14 -O2 -g -fopenmp -c work.c
	same "$(echo '  91.2%  app  [.] .omp_outlined.' | osd annotate work.o)" '  91.2%  app  [.] work [omp parallel work.c:2]'
	same "$(echo 'app(.omp_outlined.+0x1c). In .omp_outlined..' | osd annotate work.o)" \
		'app(work [omp parallel work.c:2]+0x1c). In work [omp parallel work.c:2].'
}

@test "symbols that are in no file are demangled as c++filt does" {
	text='at _ZN3foo3barEi+0x10, _Z1fv@plt and (_ZNSt6vectorIiSaIiEE5clearEv)'
	same "$(osd annotate "$GPU/relax.ptx" <<<"$text")" "$(c++filt <<<"$text")"
	same "$(osd annotate <<<'_Z1fv.cold __omp_offloading_1_2_main_l9 g._omp_fn.0.')" \
		'f() [cold] main [omp target line 9] g [omp region].'
}

@test "a symbol of two translation units is kept, with both meanings" {
	same "$(osd annotate "$GPU"/{relax,scale}.cubin <<<__omp_outlined__1)" \
		"__omp_outlined__1 [one of: solver::relax(double*, int) [omp parallel relax.cpp:$(line_of relax.cpp '// light')] | scale [omp parallel scale.c:$(line_of scale.c '// only')]]"
	lacks "$(osd annotate "$GPU"/relax.{cubin,ptx,log} <<<__omp_outlined__1)" 'one of'
}

@test "all else passes byte for byte" {
	printf 'my_data.part a_b.default x_wrapper __omp_outlined__9 _Z\r\n\0\377\033[1;31m...\n\nno end' >text
	osd annotate "$GPU/relax.cubin" <text >out
	cmp out text
	same "$(printf '\033[01m_Z1fv\033[m' | osd annotate)" $'\033[01mf()\033[m'
}

@test "each line comes out before the next goes in" {
	mkfifo in out
	osd annotate <in >out 3>&- &
	exec {to}>in {from}<out
	echo _Z1fv >&"$to"
	read -r -t 60 -u "$from" answer
	exec {to}>&- {from}<&-
	wait $!
	same "$answer" 'f()'
}

@test "a bad file, standard input as a file and a full disk are errors" {
	refused missing.o annotate missing.o </dev/null
	refused 'standard input' annotate - </dev/null
	run -2 osd annotate -o /dev/full <<<_Z1fv
}
