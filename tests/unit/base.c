#include "unit.h"

#include "base/address_index.h"
#include "base/cursor.h"
#include "base/lines.h"
#include "base/parallel.h"
#include "base/sort.h"
#include "base/table.h"
#include "base/text.h"

static void cursor_stops_at_the_end(void **state)
{
	struct cursor cursor = cursor_over("\x01\x02\xe5\x8e\x26\x07", 6);
	assert_int_equal(cursor_integer(&cursor, 2), 0x0201);
	assert_int_equal(cursor_uleb128(&cursor), 624485);
	assert_false(cursor.overrun);
	assert_int_equal(cursor_integer(&cursor, 2), 0);
	assert_true(cursor.overrun);
	cursor_seek(&cursor, 0);
	assert_null(cursor_take(&cursor, 1));
}

static void lines_lose_their_marks_and_endings(void **state)
{
	static const char saved[] = "\xef\xbb\xbfone\r\n\nthree";
	static const char *const expected[] = { "one", "", "three" };
	struct lines lines = lines_of(saved, strlen(saved));
	struct span line;
	while (lines_next(&lines, &line))
		assert_true(lines.number <= 3 && span_is(line, expected[lines.number - 1]));
	assert_int_equal(lines.number, 3);
}

static void numbers_that_overflow_are_refused(void **state)
{
	uint64_t number = 0;
	struct span largest = span_of("18446744073709551615"),
		    beyond = span_of("18446744073709551616");
	assert_true(span_eat_number(&largest, 10, &number));
	assert_int_equal(number, UINT64_MAX);
	assert_false(span_eat_number(&beyond, 10, &number));
}

static void sorting_is_stable(void **state)
{
	struct sort_entry entries[3000];
	uint64_t seed = 1;
	for (size_t count = 0; count <= COUNT_OF(entries); count = count * 3 + 1) {
		for (uint32_t i = 0; i < count; i++)
			entries[i] =
				(struct sort_entry){ next_random(&seed) & 0x8001000000300c01, i };
		assert_true(sort_entries(entries, count));
		for (size_t i = 1; i < count; i++)
			assert_true(entries[i - 1].key < entries[i].key ||
				    (entries[i - 1].key == entries[i].key &&
				     entries[i - 1].index < entries[i].index));
	}
}

static void table_keeps_every_key(void **state)
{
	AUTO(table_free) struct table table = { 0 };
	for (uint32_t i = 0; i < 5000; i++)
		*table_insert(&table, (uint64_t)i << 12) = i;
	for (uint32_t i = 0; i < 5000; i++)
		assert_int_equal(table_get(&table, (uint64_t)i << 12), i);
	assert_int_equal(table_get(&table, 1), NO_INDEX);
}

static void text_grows(void **state)
{
	AUTO(text_free) struct text text = { 0 };
	text_add(&text, "a");
	text_printf(&text, "%0500d", 7);
	assert_int_equal(strlen(text_string(&text)), 501);
	assert_true(span_ends_with(text_span(&text), "007"));
}

static struct osd_error *fail_from_forty(void *context, size_t begin, size_t end, unsigned worker)
{
	return begin >= 40 ? failure(OSD_MALFORMED, NULL, "%zu", begin) : NULL;
}

static void first_failure_wins_on_any_thread_count(void **state)
{
	for (unsigned threads = 1; threads < 9; threads++) {
		struct osd_error *error = parallel_for(threads, 100, 1, fail_from_forty, NULL);
		assert_string_equal(error->detail, "40");
		error_free(error);
	}
}

static struct osd_error *note_run(void *context, size_t begin, size_t end, unsigned worker)
{
	size_t *lengths = context;
	lengths[begin] += end - begin;
	return NULL;
}

static void each_run_is_handled_once_and_whole(void **state)
{
	static const struct sort_entry entries[] = { { 1 }, { 1 }, { 1 }, { 1 }, { 1 },
						     { 2 }, { 5 }, { 5 }, { 7 }, { 7 } };
	static const size_t expected[COUNT_OF(entries)] = { 5, 0, 0, 0, 0, 1, 2, 0, 2, 0 };
	for (size_t grain = 1; grain <= COUNT_OF(entries); grain++) {
		size_t lengths[COUNT_OF(entries)] = { 0 };
		assert_null(
			parallel_for_runs(3, entries, COUNT_OF(entries), grain, note_run, lengths));
		assert_memory_equal(lengths, expected, sizeof(expected));
	}
}

enum {
	NESTED_SIZE = 12
};

struct nest {
	unsigned threads, levels_left;
	atomic_uint *leaves;
	atomic_bool is_busy[MAX_THREADS]; // by worker, in this loop
};

static struct osd_error *descend(void *context, size_t begin, size_t end, unsigned worker)
{
	struct nest *nest = context;
	if (worker >= nest->threads || atomic_exchange(&nest->is_busy[worker], true))
		return failure(OSD_MALFORMED, NULL, "worker %u is not free", worker);
	struct nest inner = { nest->threads, nest->levels_left - 1, nest->leaves };
	if (nest->levels_left)
		TRY(parallel_for(nest->threads, NESTED_SIZE, 1, descend, &inner));
	else
		*nest->leaves += (unsigned)(end - begin);
	nest->is_busy[worker] = false;
	return NULL;
}

static void nested_loops_share_the_threads(void **state)
{
	for (unsigned threads = 1; threads <= 8; threads++) {
		atomic_uint leaves = 0;
		struct nest nest = { threads, 2, &leaves };
		assert_null(parallel_for(threads, NESTED_SIZE, 1, descend, &nest));
		assert_int_equal(leaves, NESTED_SIZE * NESTED_SIZE * NESTED_SIZE);
	}
}

static void arena_prints_any_length(void **state)
{
	AUTO(arena_free) struct arena arena = { 0 };
	for (int width = 1; width < 3000; width++) {
		const char *text = arena_printf(&arena, "%*d", width, 7);
		assert_int_equal(strlen(text), width);
		assert_int_equal(text[width - 1], '7');
	}
}

static void address_index_agrees_with_binary_search(void **state)
{
	// Clusters far apart, each with repeated addresses and with gaps that widen.
	static const uint64_t starts[] = { 0, 0x08000000, 0x20000000, UINT64_MAX - 3000 };
	uint64_t addresses[400];
	const size_t size = sizeof(*addresses), total = sizeof(addresses) / size;
	for (size_t i = 0; i < total; i++)
		addresses[i] = starts[i / 100] + (i % 100) * (i % 100) / 4;
	for (size_t count = 0; count <= total; count++) {
		AUTO(address_index_free) struct address_index index = { 0 };
		assert_true(address_index_make(addresses, count, size, &index));
		for (size_t i = 0; i < 3 * total; i++) {
			uint64_t address = addresses[i / 3] + i % 3 - 1;
			assert_int_equal(count_up_to_address(&index, addresses, size, address),
					 count_at_most(addresses, count, size, address));
		}
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(cursor_stops_at_the_end),
		cmocka_unit_test(lines_lose_their_marks_and_endings),
		cmocka_unit_test(numbers_that_overflow_are_refused),
		cmocka_unit_test(sorting_is_stable),
		cmocka_unit_test(address_index_agrees_with_binary_search),
		cmocka_unit_test(table_keeps_every_key),
		cmocka_unit_test(text_grows),
		cmocka_unit_test(first_failure_wins_on_any_thread_count),
		cmocka_unit_test(each_run_is_handled_once_and_whole),
		cmocka_unit_test(nested_loops_share_the_threads),
		cmocka_unit_test(arena_prints_any_length),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
