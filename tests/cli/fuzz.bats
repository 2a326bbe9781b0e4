#!/usr/bin/env bats
load helpers

@test "every fuzz target takes its seeds, whole and cut short" {
	local source target
	for source in "$TESTDATA"/../tests/fuzz/*.c; do
		target=$(basename "$source" .c)
		[ "$target" = replay ] && continue
		"$TESTDATA/../tests/fuzz/seeds" "$target" "$target"
		same "$target: $("$BUILD_DIRECTORY/tests/fuzz/$target.replay" "$target"/*)" "$target: $(find "$target" -type f | wc -l) replayed"
	done
}
