#include "base/span.h"
#include "support/test.h"

TEST(splitting_keeps_empty_pieces)
{
	const char *const expected[] = { "", "a", "", "bc", "" };
	struct span rest = span_of(",a,,bc,"), piece;

	for (size_t i = 0; i < 5; i++) {
		assert_true(span_split(&rest, ',', &piece));
		assert_true(span_is(piece, expected[i]));
	}
	assert_false(span_split(&rest, ',', &piece));
}

TEST(lines_end_in_any_of_three_ways)
{
	static const char *const expected[] = { "a", "", "b", "c", "", "d" };
	struct span rest = span_of("a\r\n\nb\rc\n\rd\r\n");
	struct span line;

	for (size_t i = 0; i < sizeof(expected) / sizeof(*expected); i++)
		assert_true(span_line(&rest, &line) && span_is(line, expected[i]));
	assert_false(span_line(&rest, &line));
}

TEST(words_are_parted_by_any_white_space)
{
	struct span rest = span_of(" \tone\r\ntwo "), word;

	assert_true(span_word(&rest, &word) && span_is(word, "one"));
	assert_true(span_word(&rest, &word) && span_is(word, "two"));
	assert_false(span_word(&rest, &word));
}

TEST(comparison_ignores_case_but_not_length)
{
	assert_true(span_is(span_of("Cycles"), "cYCLES"));
	assert_false(span_is(span_of("cycle"), "cycles"));
	assert_false(span_is(span_of("cycles"), "cycle"));
	assert_true(span_starts_with(span_of("MEM:0x10"), "mem:"));
	assert_false(span_starts_with(span_of("me"), "mem:"));
}

TEST(a_copy_needs_room_for_its_terminator)
{
	char buffer[4];

	assert_true(span_copy(span_of("abc"), buffer, sizeof(buffer)));
	assert_string_equal(buffer, "abc");
	assert_false(span_copy(span_of("abcd"), buffer, sizeof(buffer)));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(splitting_keeps_empty_pieces),
		cmocka_unit_test(lines_end_in_any_of_three_ways),
		cmocka_unit_test(words_are_parted_by_any_white_space),
		cmocka_unit_test(comparison_ignores_case_but_not_length),
		cmocka_unit_test(a_copy_needs_room_for_its_terminator),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
