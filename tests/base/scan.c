#include <stdlib.h>

#include "base/scan.h"
#include "support/test.h"

#define LONGEST 26

/* With no terminator and no slack, so that the sanitizer sees a read past either end. */
static void check_beside_strcspn(const char *string)
{
	size_t length = strlen(string);
	char *bytes = malloc(length);
	const struct span text = { bytes, length };

	assert_non_null(bytes);
	for (size_t i = 0; i < length; i++)
		bytes[i] = string[i];
	assert_int_equal(scan_until(text, ":.").length, strcspn(string, ":."));
	assert_int_equal(scan_until(text, ", \t\n").length, strcspn(string, ", \t\n"));
	free(bytes);
}

TEST(any_byte_in_any_place_is_judged_as_strcspn_does)
{
	for (size_t length = 1; length <= LONGEST; length++)
		for (size_t place = 0; place < length; place++)
			for (int byte = 1; byte < 256; byte++) {
				char string[LONGEST + 1] = "";

				memset(string, 'A', length);
				string[place] = (char)byte;
				check_beside_strcspn(string);
				string[length - 1] = ':';
				check_beside_strcspn(string);
			}
}

TEST(an_empty_text_has_an_empty_start)
{
	assert_int_equal(scan_until((struct span){ ":", 0 }, ".").length, 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(any_byte_in_any_place_is_judged_as_strcspn_does),
		cmocka_unit_test(an_empty_text_has_an_empty_start),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
