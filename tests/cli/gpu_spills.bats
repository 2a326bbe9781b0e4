#!/usr/bin/env bats
# The spills report, and how it puts logs and code together.
# shellcheck disable=SC2154 # bats sets stderr
load helpers
load gpu

@test "a log alone lists the candidates of the same run, and names no parent" {
	cat "$GPU"/{relax,scale}.log >both.log
	same "$(spill __omp_outlined__1 '[.Parents, .Evidence, .Candidates]' both.log | sort | xargs -d '\n')" \
		'[[],"none",["scale"]] [[],"none",["solver::relax(double*, int)"]]'
	run -0 osd spills both.log
	contains "$output" 'Candidates'
	contains "$output" '-gline-tables-only'
}

@test "Clang 19's log gives the parent, and the target's line only as such" {
	same "$(json '[.Rows[].Parents[]] | unique' spills "$GPU/relax19.log")" '["solver::relax(double*, int)"]'
	same "$(json '[.Rows[] | select(.Kernel | not).Source] | unique' spills "$GPU/relax19.log")" '[null]'
	contains "$(osd spills "$GPU/relax19.log")" "in the target at line $(line_of relax.cpp 'omp target')"
}

@test "one name in two translation units gets the parent from its own" {
	cat "$GPU"/{relax,scale}.log >both.log
	for code in ptx cubin; do
		same "$(spill __omp_outlined__1 '"\(.StackSize) \(.Source.File):\(.Source.Line)"' both.log "$GPU"/{scale,relax}."$code" | sort)" \
			"$({
				echo "$(logged "$GPU/relax.log" | awk '$1 == "__omp_outlined__1" { print $2 }') relax.cpp:$(line_of relax.cpp '// light')"
				echo "$(logged "$GPU/scale.log" | awk '$1 == "__omp_outlined__1" { print $2 }') scale.c:$(line_of scale.c '// only')"
			} | sort)"
	done
}

@test "another translation unit's code gives no parent" {
	run --separate-stderr -0 spill __omp_outlined__1 .Parents "$GPU/relax.log" "$GPU/scale.ptx"
	same "$output" '[]'
	contains "$stderr" 'no function in common'
}

@test "an excerpt is traced only if the code leaves no doubt" {
	grep -A1 'for __omp_outlined__1_wrapper' "$GPU/scale.log" >excerpt
	same "$(json '.Rows[].Parents' spills excerpt "$GPU/scale.ptx")" '["scale"]'
	same "$(json '.Rows[].Parents' spills excerpt "$GPU"/{relax,scale}.ptx)" '[]'
	same "$(json '.Rows[].Parents' spills excerpt "$GPU"/{relax,scale}.cubin)" '["scale"]'
}

@test "code from another checkout still serves" {
	same "$(json '[.Rows[].Source.File] | unique' spills "$GPU/moved.log" "$GPU/kernels.cubin")" '["kernels.cu"]'
	sed 's/__omp_offloading_[0-9a-f]*_[0-9a-f]*_/__omp_offloading_1_2_/' "$GPU/relax.log" >moved.log
	same "$(spill __omp_outlined__2 .Source.Line moved.log "$GPU/relax.ptx")" "$(line_of relax.cpp '// heavy')"
}

@test "a cubin with other figures than the log gives no spill sites" {
	sed 's/ [0-9]* bytes stack frame/ 999 bytes stack frame/' "$GPU/kernels.log" >other.log
	run --separate-stderr -0 spill _Z7crowdedPVf '[.SpillSites, .SpillInstructions]' other.log "$GPU/kernels.cubin"
	same "$output" '[[],null]'
	contains "$stderr" 'different builds'
}

@test "the warning about a log of another build names the functions that differ" {
	sed '/properties for _Z7crowdedPVf/{n;s/ [0-9]* bytes stack frame/ 999 bytes stack frame/}' "$GPU/kernels.log" >other.log
	run --separate-stderr -0 osd spills other.log "$GPU/kernels.cubin"
	contains "$stderr" 'differ on 1 function,'
	same "${stderr##*there: }" 'crowded(float volatile*)'
}

@test "--names=short folds parameters, and keeps overloads apart" {
	local symbol
	for symbol in _Z4stepPVfPVdPVi _Z4onlyPVfPVdPVi _Z4stepPVfPVdPVl; do
		echo "ptxas info    : Function properties for $symbol"
		echo '    8 bytes stack frame, 4 bytes spill stores, 4 bytes spill loads'
	done >a.log
	contains "$(osd spills a.log)" 'only(float volatile*, double volatile*, int volatile*)'
	run -0 osd spills --names=short a.log
	contains "$output" 'only(...)'
	same "$(grep -o 'step(.*' <<<"$output" | sort -u | wc -l)" 2
	refused 'names are always whole in json' spills --names=short --report-style=json a.log
}

@test "each architecture's report is joined with its own image" {
	cat "$GPU"/kernels{,90}.log >both.log
	run --separate-stderr -0 spill _Z7crowdedPVf '[.Arch, .SpillInstructions, .ByteSize]' both.log "$GPU/zstd.fatbin"
	is_empty "$stderr"
	same "$(sort <<<"$output")" "$(spill _Z7crowdedPVf '[.Arch, .Spills, .ByteSize]' "$GPU"/kernels{,90}.cubin | sort)"
}

@test "saved registers are told from spills, and rank below them" {
	same "$(json '[.Rows[] | select(.Spills > 0) | [(.Symbol | test("paths")), .SavedRegistersOnly]]' spills "$GPU"/kernels.{log,cubin})" \
		'[[false,false],[true,true],[true,true]]'
	contains "$(osd spills "$GPU"/kernels.{log,cubin})" '  (anonymous namespace)::paths(int) at kernels.cu:'
	contains "$(osd spills "$GPU"/kernels.{log,cubin})" '[in walk(int*)]: saved registers only'
	lacks "$(osd spills "$GPU/kernels.log")" 'saved registers only'
}

@test "the worst region comes first, with its wrapper, its body and its lines" {
	run -0 osd spills -n 1 "$GPU"/relax.{log,cubin}
	contains "${lines[2]}" "solver::relax(double*, int) [omp parallel relax.cpp:$(line_of relax.cpp '// heavy')]"
	contains "${lines[3]}" __omp_outlined__2_wrapper
	contains "$output" "at relax.cpp:$(line_of relax.cpp '// fill')"
	contains "$output" $'__omp_outlined__2\n'
	lacks "$output" __omp_outlined__1
}

@test "--only keeps a region's rows together" {
	same "$(json '[.Rows[].Symbol]' spills --only '*2_wrapper' "$GPU/relax.log")" '["__omp_outlined__2_wrapper","__omp_outlined__2"]'
}

@test "a build tree serves as the code, with host objects and other files in it" {
	mkdir -p tree/sub
	host_object tree/sub/relax.o .llvm.offloading "$GPU/relax.offload"
	compile tree/main.o 'int main(void) { return 0; }'
	ar rc tree/lib.a tree/sub/relax.o
	cp "$GPU/src/relax.cpp" tree
	same "$(json . spills "$GPU/relax.log" tree)" "$(json . spills "$GPU"/relax.{log,cubin})"
	same "$(json .Rows spills "$GPU/relax.log" tree/main.o tree/lib.a)" "$(json .Rows spills "$GPU"/relax.{log,cubin})"
	contains "$(osd spills "$GPU/relax.log" tree/main.o 2>&1)" 'main.o: has no GPU code'
	contains "$(osd spills tree)" '__omp_outlined__2_wrapper (2 copies)'
}

@test "a directory of logs and PTX is joined too" {
	mkdir kept
	cp "$GPU"/{relax,scale}.{log,ptx} kept
	same "$(reported kept)" "$(logged kept/*.log)"
	same "$(json '[.Rows[].Parents | length] | unique' spills kept)" '[1]'
}

@test "CSV has a line for each report, and names stay text in every style" {
	same "$(osd spills --report-style=csv "$GPU/kernels.log" | wc -l)" "$(($(logged "$GPU/kernels.log" | wc -l) + 1))"
	sed 's/_Z7crowdedPVf/=<b>|\x07/' "$GPU/kernels.log" >odd.log
	lacks "$(osd spills odd.log)" $'\a'
	lacks "$(osd spills --report-style=csv odd.log)" $'\n=<b>'
	lacks "$(osd spills --report-style=markdown odd.log)" '>|'
}
