#!/usr/bin/env bats
load helpers

setup_file() {
	export ROOT=$BATS_FILE_TMPDIR/root
	MAKEFLAGS='' make -s -C "$BUILD_DIRECTORY" install DESTDIR="$ROOT" >/dev/null 2>&1
}

installed() {
	find "$ROOT" -path "*/$1" | grep .
}

@test "the program, its manual and its completions are installed, and it runs from there" {
	compile a.o 'char table[100] = {1};'
	same "$("$(installed bin/objsizediff)" size a.o)" "$(size a.o)"
	installed man1/objsizediff.1
	installed doc/objsizediff/inputs.md
	cmp "$(installed completions/objsizediff)" "$TESTDATA/../src/cli/completion.bash"
	cmp "$(installed site-functions/_objsizediff)" "$TESTDATA/../src/cli/completion.zsh"
}

@test "objsizediff-git finds its parts and the program where they are installed" {
	installed man1/objsizediff-git.1
	same "$(OBJSIZEDIFF='' "$(installed bin/objsizediff-git)" --version)" "$(osd --version)"
	contains "$("$(installed bin/objsizediff-git)" --help)" --budget
}

@test "the library exports just what its header declares" {
	same "$(nm -D --defined-only "$(installed libobjsizediff.so)" | awk '$2 != "A" { sub("@.*", "", $3); print $3 }' | sort)" \
		"$(grep -v '^typedef' "$(installed include/objsizediff.h)" | grep -o 'osd_[a-z_]*(' | tr -d '(' | sort -u)"
}

@test "the example builds against the installed library and diffs two files" {
	local flags
	flags=$(PKG_CONFIG_SYSROOT_DIR=$ROOT PKG_CONFIG_ALLOW_SYSTEM_CFLAGS=1 PKG_CONFIG_ALLOW_SYSTEM_LIBS=1 \
		PKG_CONFIG_PATH=$(dirname "$(installed objsizediff.pc)") pkg-config --cflags --libs objsizediff)
	# shellcheck disable=SC2086 # lists of words
	${CC:-cc} ${CFLAGS:-} "$TESTDATA/example.c" $flags "-Wl,-rpath,$(dirname "$(installed libobjsizediff.so)")" -o example
	compile old.o 'char table[96] = {1}; char same[32] = {1}; char gone[32] = {1};'
	compile new.o 'char table[192] = {1}; char same[32] = {1};'
	same "$(./example old.o new.o)" $'+96 table\n-32 gone\n+64 in all'
	run -2 ./example old.o missing.o
	same "$output" 'missing.o: No such file or directory'
}
