/* Opening a context: naming its CPU, and the rules for structs that a caller owns. */
#include "support/library.h"

TEST(names_and_identifiers)
{
	struct tsv *cases = tsv_open("tests/cases/cpus.tsv");

	while (tsv_next(cases)) {
		struct tally_context_options options = { sizeof(options), TALLY_IGNORE_ENVIRONMENT,
							 tsv_text(cases, "text") };
		struct tally_error err = TALLY_ERROR_INIT;
		struct tally_context *context;

		if (tally_context_open(&options, &context, &err) != 0) {
			tsv_expect(cases,
				   tsv_is(cases, "cpu", "error") &&
					   strstr(err.hint, tsv_text(cases, "hint")),
				   "%s; %s", err.message, err.hint);
			continue;
		}
		const struct tally_catalog *catalog = list_catalog(context, 0);

		tsv_expect(cases, tsv_is(cases, "cpu", catalog->cpu->name), "got %s",
			   catalog->cpu->name);
		tally_catalog_free(catalog);
		tally_context_close(context);
	}
	assert_int_equal(tsv_close(cases), 0);
}

TEST(options_of_an_earlier_release_get_defaults)
{
	struct tally_context_options options = { offsetof(struct tally_context_options, sysroot),
						 TALLY_IGNORE_ENVIRONMENT, "skl", "/no/such/root" };
	struct tally_context *context;

	assert_int_equal(tally_context_open(&options, &context, NULL), 0);
	tally_context_close(context);
	options.size = sizeof(options);
	assert_int_equal(tally_context_open(&options, &context, NULL), TALLY_ERR_FILE);
	assert_null(context);
}

TEST(options_of_a_later_release_are_refused_only_if_set)
{
	struct {
		struct tally_context_options known;
		uint64_t later;
	} options = { { sizeof(options) } };
	struct tally_context *context;

	assert_int_equal(tally_context_open(&options.known, &context, NULL), 0);
	tally_context_close(context);
	options.later = 1;
	assert_int_equal(tally_context_open(&options.known, &context, NULL), TALLY_ERR_USAGE);
	options.later = 0;
	options.known.flags = UINT64_C(1) << 63;
	assert_int_equal(tally_context_open(&options.known, &context, NULL), TALLY_ERR_USAGE);
}

TEST(an_error_is_not_written_past_its_size)
{
	struct tally_context_options options = { sizeof(options), 0, "no-such-cpu" };
	struct tally_error err = { .size = offsetof(struct tally_error, hint), .hint = "mine" };
	struct tally_context *context;

	assert_int_equal(tally_context_open(&options, &context, &err), TALLY_ERR_USAGE);
	assert_string_equal(err.hint, "mine");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(names_and_identifiers),
		cmocka_unit_test(options_of_an_earlier_release_get_defaults),
		cmocka_unit_test(options_of_a_later_release_are_refused_only_if_set),
		cmocka_unit_test(an_error_is_not_written_past_its_size),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
