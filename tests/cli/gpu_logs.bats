#!/usr/bin/env bats
# Logs of ptxas, nvlink and Clang's AMDGPU back end.
# shellcheck disable=SC2154 # bats sets stderr
load helpers
load gpu

@test "each report becomes a row with the log's figures" {
	for log in relax kernels kernels90 old relax19; do
		same "$(reported "$GPU/$log.log")" "$(logged "$GPU/$log.log")"
	done
	same "$(spill _Z7indexedPii .Registers "$GPU/kernels.log")" \
		"$(grep -A2 'properties for _Z7indexedPii' "$GPU/kernels.log" | sed -n 's/.*Used \([0-9]*\) reg.*/\1/p')"
}

@test "each run keeps its architecture, also for the functions before its first kernel" {
	cat "$GPU"/{old,relax,kernels90}.log >all.log
	same "$(spill _Z7crowdedPVf .Arch all.log | sort | xargs)" 'sm_60 sm_90a'
	same "$(spill __omp_outlined__2 .Arch all.log)" sm_80
	grep -v gmem all.log >trimmed.log
	same "$(spill _Z7crowdedPVf .Arch trimmed.log | sort | xargs)" 'sm_60 sm_90a'
}

@test "colours, timestamps, CRLF, quoting and other build output change nothing" {
	for log in kernels relax crowded nvlink; do
		wanted=$(json . spills "$GPU/$log.log")
		for edit in 's/$/\r/' 's/^/> > /' 's/^/2026-01-05T10:00:00.123Z /' 's/^/\x1b[1;32m/; s/$/\x1b(B\x1b[m/' \
			's/^/  3>/' '1s/^/\xef\xbb\xbf/' 's/^ptxas info /ptxas : info/; s/^    \([0-9]* bytes\)/ptxas         .     \1/' \
			'/Compiling\|Function Name/i [3/9] Building CUDA object k.cu.o' G; do
			same "$(sed "$edit" "$GPU/$log.log" | json . spills -)" "$wanted"
		done
		same "$(tr '\n' '\r' <"$GPU/$log.log" | json . spills -)" "$wanted"
	done
}

@test "lines that a mail has wrapped are read whole" {
	sed 's/properties for /properties for\n/; s/spill loads/spill\nloads/; s/ for .sm_/\n&/' "$GPU/kernels.log" | sed 's/^/> /' >mail.txt
	same "$(json . spills mail.txt)" "$(json . spills "$GPU/kernels.log")"
}

@test "an excerpt has figures, but no architecture and no candidates" {
	grep -A1 'for __omp_outlined__2_wrapper' "$GPU/relax.log" >excerpt
	same "$(reported excerpt)" "$(logged excerpt)"
	same "$(json '.Rows[] | [.Arch, .Registers, .Parents, .Candidates]' spills excerpt)" '[null,null,[],[]]'
}

@test "a log that went through c++filt keeps its names" {
	same "$(c++filt <"$GPU/kernels.log" | spill 'indexed(int*, int)' '[.StackSize, .Kernel]' -)" '[256,true]'
}

@test "the oldest logs, with no properties, give registers alone" {
	printf '%s\n' "ptxas info    : Compiling entry function '_Z1kv' for 'sm_13'" \
		'ptxas info    : Used 9 registers, 24+16 bytes smem' >old.log
	same "$(json '.Rows[] | [.Symbol, .Arch, .Registers, .StackSize, .Spills]' spills old.log)" '["_Z1kv","sm_13",9,null,null]'
}

@test "warnings make rows only where there is no report" {
	same "$(reported "$GPU/warnings.log" | grep crowded)" "$(logged "$GPU/kernels.log" | grep crowded)"
	same "$(cat "$GPU"/{warnings,kernels}.log | reported -)" "$(logged "$GPU/kernels.log")"
}

@test "nvlink gives kernels their whole stack, and no spills" {
	same "$(spill _Z7indexedPii '[.StackSize, .Spills, .Member]' "$GPU/nvlink.log")" '[256,null,"nvlink"]'
	same "$(spill _Z4walkPi .DynamicStack "$GPU/nvlink.log")" true
	same "$(sed 's/$/ (target: sm_80)/' "$GPU/nvlink.log" | spill _Z4walkPi .Arch -)" sm_80
}

@test "registers from jobs whose lines are mixed stay unknown" {
	for name in a b; do
		echo "ptxas info    : Compiling entry function '$name' for 'sm_80'"
		echo "ptxas info    : Function properties for $name"
		echo '    8 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads'
	done >mixed.log
	printf 'ptxas info    : Used %s registers\n' 10 20 >>mixed.log
	cat "$GPU/scale.log" >>mixed.log
	run --separate-stderr -0 json '[.Rows[] | select(.Kernel) | .Registers]' spills mixed.log
	same "$output" '[24,null,null]'
	contains "$stderr" 'several jobs'
	same "${stderr##*; }" 'this concerns a, b'
}

# mixed SEED PREFIX LOG...
mixed() {
	awk -v seed="$1" -v prefix="$2" -f "$BATS_TEST_DIRNAME/interleave.awk" "${@:3}"
}

FIGURES='[.Rows[] | [.Symbol, .Arch, .StackSize, .SpillStores, .SpillLoads, .Registers, .SharedBytes]] | sort'

@test "a job's prefix keeps its figures apart from those of other jobs" {
	logs=("$GPU"/{kernels,kernels90,relax,old}.log)
	wanted=$(cat "${logs[@]}" | json "$FIGURES" spills -)
	seed=0
	for prefix in 'JOB>  ' '10:42:LINE.5  JOB:2>' '#JOB 3.LINE ' 'gpu-JOB  | ' '[10:00:LINE] [cuda-12.JOB] ' 'JOB: '; do
		same "$(mixed $((seed += 1)) "$prefix" "${logs[@]}" | json "$FIGURES" spills -)" "$wanted"
	done
	# MSBuild's console names the project only where it changes.
	mixed 1 'JOB>' "${logs[@]}" | awk -F'>' '$1 != last { print $1 ">CudaBuild:"; last = $1 } { print "  " $2 }' >console.log
	same "$(json "$FIGURES" spills console.log)" "$wanted"
	same "$(cat -n "${logs[@]}" | json "$FIGURES" spills -)" "$wanted"
}

@test "however jobs with no prefix are mixed, a figure is right or unknown" {
	logs=("$GPU"/{kernels,kernels90,relax,scale}.log)
	cat "${logs[@]}" | json "$FIGURES" spills - >truth
	for seed in {1..24}; do
		mixed "$seed" '' "${logs[@]}" | json "$FIGURES" spills - 2>/dev/null
	done >all
	same "$(jq length all | sort -u)" "$(jq length truth)"
	is_empty "$(jq -c --slurpfile truth truth '.[] | . as $row |
		select(any($truth[0][]; [., $row] | transpose | all(.[1] == null or .[0] == .[1])) | not)' all)"
	same "$(jq -sc '[.[][][3] == null] | unique' all)" '[false,true]'
}

@test "a gate does not pass on spills that may be another kernel's" {
	for name in a b; do echo "ptxas info    : Function properties for $name"; done >mixed.log
	printf '    8 bytes stack frame, %s bytes spill stores, 0 bytes spill loads\n' 0 4 >>mixed.log
	same "$(json '[.Rows[] | [.StackSize, .SpillStores]]' spills mixed.log)" '[[8,null],[8,null]]'
	run -2 osd gate --rule 'symbol a spills <= 0' mixed.log
	run -2 osd gate --rule 'symbol b spills <= 0' mixed.log
}

@test "a kernel that ptxas and nvlink both report is one row, with the linked figures" {
	sed 's/used 10 registers\(.*\) 256 stack/used 40 registers\1 944 stack/' "$GPU/nvlink.log" >link.log
	for order in "$GPU/kernels.log link.log" "link.log $GPU/kernels.log"; do
		# shellcheck disable=SC2086 # two names
		cat $order >both.log
		same "$(json '.Rows | length' spills both.log)" "$(logged "$GPU/kernels.log" | wc -l)"
		same "$(spill _Z7indexedPii '[.Arch, .StackSize, .Registers, .Spills]' both.log)" '["sm_80",944,40,0]'
	done
}

@test "a family's target is an architecture of its own" {
	for arch in sm_100 sm_100f; do sed "s/sm_80/$arch/" "$GPU/kernels.log"; done >all.log
	sed 's/$/ (target: sm_100f)/; s/256 stack/300 stack/' "$GPU/nvlink.log" >>all.log
	same "$(spill _Z7indexedPii '"\(.Arch) \(.StackSize)"' all.log | sort | xargs)" 'sm_100 256 sm_100f 300'
}

@test "an excerpt that lacks the entry still has its kernel as a candidate" {
	grep -A1 'properties for' "$GPU/relax.log" >excerpt
	same "$(spill __omp_outlined__2 .Candidates excerpt)" '["solver::relax(double*, int)"]'
	lacks "$(osd spills excerpt)" 'none is in the input'
}

@test "an excerpt has the figures of the whole log, wherever it starts" {
	json "$FIGURES" spills "$GPU/kernels.log" >truth
	for first in {6..22}; do
		tail -n "+$first" "$GPU/kernels.log" | json "$FIGURES" spills - 2>/dev/null
	done >all
	same "$(jq -sc '[.[][] | del(.[1])] | unique' all)" "$(jq -c 'map(del(.[1])) | unique' truth)"
}

@test "AMDGPU remarks agree with the code object's note" {
	figures='[.Registers, .StackSize, .SpilledRegisters, .Source]'
	same "$(spill crowded "$figures" "$GPU/crowded.log")" "$(spill crowded "$figures" "$GPU/crowded.hsaco")"
	same "$(spill crowded .SpilledRegisters "$GPU/crowded.log")" "$(sed -n 's/.*VGPRs Spill: \([0-9]*\).*/\1/p' "$GPU/crowded.log" | head -1)"
	same "$(spill crowded '[.Arch, .Source.Line]' "$GPU/crowded.hsaco")" "[\"gfx900\",$(line_of crowded.cl 'void crowded')]"
	same "$(json '[.Rows[].Symbol]' spills "$GPU/crowded.hsaco")" '["crowded","roomy","twice"]'
	osd gate --rule 'symbol * spills <= +0' "$GPU/crowded.hsaco" "$GPU/crowded.hsaco"
}

@test "mixed AMDGPU remarks are kept apart by their places, or else are unknown" {
	sed 's/crowded/other/g; s/VGPRs\( Spill\)\?: /&1/' "$GPU/crowded.log" >other.log
	figures='[.Rows[] | [.Symbol, .Registers, .StackSize, .Spills]] | sort'
	same "$(mixed 4 '' "$GPU/crowded.log" other.log | json "$figures" spills -)" \
		"$(cat "$GPU/crowded.log" other.log | json "$figures" spills -)"
	sed 's/other.cl/crowded.cl/' other.log | paste -d'\n' - "$GPU/crowded.log" >one-place.log
	same "$(json '[.Rows[].Spills] | unique' spills one-place.log 2>/dev/null)" '[null]'
}

@test "a log with no report names the flag to use" {
	echo '[1/1] Building CUDA object k.cu.o' >quiet.log
	: >empty.log
	refused '-Xptxas -v' spills quiet.log
	refused '-Xptxas -v' spills empty.log
}

@test "a diff of logs ignores file ids, path hashes and the order of runs" {
	cat "$GPU"/{relax19,kernels,relax,scale}.log >old.log
	cat "$GPU"/{scale,relax,moved,moved19}.log >new.log
	same "$(json '[.OnlyInA, .OnlyInB]' old.log new.log)" '[[],[]]'
	osd gate --rule 'symbol * spills <= +0' --rule 'symbol * stack <= +0' --rule 'symbol * registers <= +0' old.log new.log
}

@test "the gate finds a new spill in one architecture" {
	cat "$GPU"/{kernels,kernels90}.log >old.log
	{
		cat "$GPU/kernels.log"
		sed 's/256 bytes stack frame, 0 bytes/256 bytes stack frame, 12 bytes/' "$GPU/kernels90.log"
	} >new.log
	run -1 osd gate --rule 'symbol * spills <= +0' old.log new.log
	contains "$output" 'indexed(int*, int) (sm_90a)'
	lacks "$output" sm_80
	contains "$(osd old.log new.log 2>&1)" '12 spill B'
}

@test "bytes of spills are never compared with instructions" {
	refused spills gate --rule 'symbol crowded* spills <= +0' "$GPU/kernels.log" "$GPU/kernels.cubin"
}

@test "nvlink's lines do not stop a rule on spills, and do not satisfy one" {
	cat "$TESTDATA/gpu/kernels.log" "$TESTDATA/gpu/nvlink.log" >both.log
	osd snapshot both.log -o both.json
	run -0 osd gate --rule 'symbol * spills <= +0' --rule 'function * spills <= +0' --rule 'spills <= +0' both.json both.log
	run -1 osd gate --rule 'symbol * spills <= 0' both.log
	run -2 osd gate --rule 'symbol * spills <= 0' "$TESTDATA/gpu/nvlink.log"
}
