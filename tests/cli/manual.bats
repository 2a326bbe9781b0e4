#!/usr/bin/env bats
# The commands that README.md and docs/ show print what is shown there. tests/examples runs a page.
load helpers

TOP=${TESTDATA%/*}

# The figures in the manual are those of Debian 12's compilers.
need_toolchain() {
	need python3 make g++ arm-none-eabi-gcc avr-gcc xtensa-lx106-elf-gcc rustc clang-14 \
		clang-19 ld.lld-19 llvm-remarkutil-19
	[[ $(gcc --version) == *'(Debian 12.'* ]] || skip "the manual shows the figures of Debian 12's GCC"
}

# Makes "top", which is like the source tree after "./bootstrap demo".
make_top() {
	local version
	mkdir -p top/build/demo
	cp -R "$TESTDATA" top && chmod -R u+w top
	ln -s "$OBJSIZEDIFF" top/build/objsizediff
	for version in old new; do
		(cd top && g++ -O2 -g -fopenmp "testdata/demo/$version/heat.cpp" -o "build/demo/a.out.$version")
	done
}

# check_page PAGE: each page gets its own copy of "top", so that none depends on another.
check_page() (
	cp -R top "${1##*/}" && cd "${1##*/}" || return
	unset MAKEFLAGS MFLAGS MAKELEVEL # rustc and make would look for the job server of "make check"
	PATH=$PWD/build:$PATH "$TOP/tests/examples" "$1"
)

@test "the examples of the README and of each page print what they show" {
	local page
	need_toolchain
	make_top
	for page in "$TOP/README.md" "$TOP"/docs/*.md; do
		[[ $page == */windows.md ]] || check_page "$page"
	done
}

# bats test_tags=bfd
@test "so do those for Windows" {
	need_toolchain
	make_top
	check_page "$TOP/docs/windows.md"
}

@test "a page fails if a figure, a line or a command is wrong" {
	need python3
	compile a.o 'char table[100] = {1};'
	page() {
		printf '%s\n' '```console' "\$ '$OBJSIZEDIFF' size --by=symbol $1" "${@:2}" '```' >page.md
		"$TOP/tests/examples" page.md
	}
	page a.o ... '  100 ... table' ...
	run -1 page a.o ... '  101 ... table' ...
	contains "$output" 'page.md:2: '
	run -1 page a.o ... '  100 ... table'
	run -1 page 'a.o; (exit 99)' ...
	run -1 page 'a.o; exit' ...
}
