#include "base/pattern.h"
#include "support/test.h"

TEST(the_forms_that_mapfiles_use_are_tame)
{
	const char *const patterns[] = { "(3C|45|46)",	  "55-[01234]",
					 "[[:xdigit:]]+", "(434|43c).*",
					 "^IBM.282[78]$", "0x004b[[:xdigit:]]{4}",
					 "[^0]",	  "" };

	for (size_t i = 0; i < sizeof(patterns) / sizeof(*patterns); i++)
		assert_true(pattern_is_tame(span_of(patterns[i])));
}

TEST(what_multiplies_the_work_is_not)
{
	const char *const patterns[] = { "a{9}{9}", "(a{9}){9}", "a{999}", "a++",    "(a*)*",
					 "(^|a)",   "(a|$)b",	 "(a)\\1", "a{1,9}", "a{" };
	char too_long[MAX_PATTERN + 1];

	for (size_t i = 0; i < sizeof(patterns) / sizeof(*patterns); i++)
		assert_false(pattern_is_tame(span_of(patterns[i])));
	memset(too_long, 'a', sizeof(too_long));
	assert_true(pattern_is_tame((struct span){ too_long, MAX_PATTERN }));
	assert_false(pattern_is_tame((struct span){ too_long, MAX_PATTERN + 1 }));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_forms_that_mapfiles_use_are_tame),
		cmocka_unit_test(what_multiplies_the_work_is_not),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
