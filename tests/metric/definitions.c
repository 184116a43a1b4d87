/* The user's own metrics. */
#include <stdio.h>

#include "support/library.h"

static struct tally_error err = TALLY_ERROR_INIT;

/* The expansion of `name`, or else the error with its hint. */
static const char *expand(const char *definitions, const char *name)
{
	static char result[1100];
	struct tally_context *context = open_context("spr", NULL);
	struct tally_events *events = tally_metrics_define(context, definitions, &err)
					      ? NULL
					      : try_events(context, name, &err);

	if (events)
		snprintf(result, sizeof(result), "%s", tally_events_metric(events, 0)->expansion);
	else
		snprintf(result, sizeof(result), "%s; %s", err.message, err.hint);
	tally_events_free(events);
	tally_context_close(context);
	return result;
}

TEST(a_file_as_people_save_it_gives_the_same)
{
	static const char *const files[] = {
		"x = minor-faults + major-faults\n\tunit 2 faults\n",
		"\xef\xbb\xbf# Faults\r\n\r\nx=minor-faults+major-faults\r\n  Unit: 2 faults",
		"  X  =  minor-faults  +  major-faults  \rUNIT 2faults\r",
		"x = 1\nx = minor-faults + major-faults\nunit 2\n[zen4]\nx = 3",
	};

	for (size_t i = 0; i < sizeof(files) / sizeof(files[0]); i++)
		assert_string_equal(expand(files[i], "x"),
				    "2 * (\"minor-faults\" + \"major-faults\")");
}

TEST(names_resolve_in_the_promised_order)
{
	assert_string_equal(expand("ipc = 7", "ipc"), "7");
	assert_string_equal(expand("PAPI_TOT_CYC = ref-cycles", "ipc"),
			    "instructions / \"ref-cycles\"");
	assert_string_equal(expand("ipc = 2 * ipc", "ipc"), "2 * (instructions / cycles)");
	assert_string_equal(expand("faults = 3\nx = faults", "x"), "3");
	assert_string_equal(expand("cycles = 3", "ipc"), "instructions / cycles");
	assert_string_equal(expand("read = 5", "read"), "5");
	assert_string_equal(expand("x = cycles-instructions", "x:u"), "cycles:u - instructions:u");
	assert_string_equal(expand("x = cycles:k + cycles", "x:u"), "cycles:k + cycles:u");
	assert_string_equal(expand("[intel]\nx = 1\n[goldencove]\nx = 2\n[]\nx = 3", "x"), "2");
}

TEST(conditions_on_facts_are_settled_before_events_are_needed)
{
	assert_string_equal(expand("x = cycles if #SMT_on else nonsense", "x"), "cycles");
	assert_string_equal(expand("x = nonsense if has_event(nonsense) | #has_pmem else 4", "x"),
			    "4");
	assert_string_equal(expand("x = strcmp_cpuid_str(GenuineIntel\\-6\\-8F)", "x"), "1");
}

TEST(mistakes_are_named)
{
	assert_contains(expand("My metrics\nx = 1", "x"), "'My metrics' defines nothing");
	assert_contains(expand("x = 1\n\tunits s", "x"), "did you mean unit?");
	assert_contains(expand("x = cycles # the clock", "x"), "only at the start of a line");
	assert_contains(expand("2x = 1", "x"), "cannot be the name");
	assert_contains(expand("x = instrutcions", "x"), "did you mean instructions?");
	assert_contains(expand("x = #sockets", "x"), "#num_packages");
	assert_contains(expand("x = y\ny = z\nz = x", "x"), "cycle");
	assert_contains(expand("x = x + 1", "x"), "refers to itself");
	assert_contains(expand("x = \"L2_RQSTS.MISS|NONSENSE\"", "x"), "L2_RQSTS.NONSENSE");
	assert_contains(expand("x = 1", "PAPI_CSR_SUC"), "has no event for PAPI_CSR_SUC");
}

TEST(mistakes_below_a_formula_are_named)
{
	assert_contains(expand("x = 1\ngroups g # not h", "x"), "has a comment in it");
	assert_contains(expand("x = 1\ngroups g\ngroups h", "x"), "'groups h' repeats a line");
	assert_contains(expand("x = 1\nparent nope", "x"), "the parent of x names 'nope'");
	assert_contains(expand("x = 1\nthreshold x > 2 * nope", "x"),
			"threshold of x names 'nope'");
	assert_string_equal(expand("x = 1\nparent y\nthreshold ipc > y\ny = 2", "x"), "1");
	assert_string_equal(expand("x = 1\ndescription The # of things", "x"), "1");
}

TEST(a_factor_is_read_whole_or_refused)
{
	static const char *const unclear[] = { "0,001 ms",  "1,5 x", "10^-3 KB",  "10**-3",
					       "1/1024 KB", "1e999", "1e\u20139", "1x10^3",
					       "0x10",	    "0",     "1 000 ms",  "1.000.000",
					       "-1" };
	static const char *const plain[] = { "2",	  "2%",	   "2 x86 ops", "2 /s",
					     "2 \u00b5s", "2e0GB", "2events",	"2 per 1000" };
	char text[64];

	for (size_t i = 0; i < sizeof(unclear) / sizeof(*unclear); i++) {
		snprintf(text, sizeof(text), "x = cycles\nunit %s", unclear[i]);
		assert_contains(expand(text, "x"), "does not start with a plain number");
	}
	for (size_t i = 0; i < sizeof(plain) / sizeof(*plain); i++) {
		snprintf(text, sizeof(text), "x = cycles\nunit %s", plain[i]);
		assert_string_equal(expand(text, "x"), "2 * cycles");
	}
}

TEST(a_line_of_cpus_takes_any_name_of_one)
{
	assert_string_equal(expand("x = 5\n[sapphirerapids]\nx = 6", "x"), "6");
	assert_string_equal(expand("x = 5\n[zen4, SPR]\nx = 6", "x"), "6");
	assert_string_equal(expand("x = 5\n[GenuineIntel-6-8F]\nx = 6", "x"), "6");
	assert_string_equal(expand("[goldencove]\nx = 6\n[]\nx = 5", "x"), "6");
	assert_string_equal(expand("x = 5\n[amdzen4 adl]\nx = 6", "x"), "5");
}

TEST(references_that_go_too_deep_or_too_wide_are_refused)
{
	static char text[40000];
	size_t length = (size_t)sprintf(text, "m0 = cycles\n");

	for (int i = 1; i <= 1000; i++)
		length += (size_t)sprintf(text + length, "m%d = m%d + m%d\n", i, i - 1, i - 1);
	assert_contains(expand(text, "m1000"), "more than 50 deep");
	assert_contains(expand(text, "m40"), "100000 terms");
	assert_string_equal(expand(text, "m1"), "cycles + cycles");
}

TEST(a_failed_add_leaves_the_list_as_it_was)
{
	struct tally_context *context = open_context("spr", NULL);
	struct tally_events *events = make_events(context, "cycles");

	assert_int_equal(tally_events_add(events, "ipc,flops,nonsense", NULL), TALLY_ERR_UNKNOWN);
	assert_int_equal(tally_events_count(events) + tally_events_metric_count(events), 1);
	assert_ok(tally_events_add(events, "ipc,cpi,IPC,instructions", &err), err);
	assert_int_equal(tally_events_count(events), 2);
	assert_int_equal(tally_events_metric_count(events), 2);
	tally_events_free(events);
	tally_context_close(context);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_file_as_people_save_it_gives_the_same),
		cmocka_unit_test(names_resolve_in_the_promised_order),
		cmocka_unit_test(conditions_on_facts_are_settled_before_events_are_needed),
		cmocka_unit_test(mistakes_are_named),
		cmocka_unit_test(mistakes_below_a_formula_are_named),
		cmocka_unit_test(a_factor_is_read_whole_or_refused),
		cmocka_unit_test(a_line_of_cpus_takes_any_name_of_one),
		cmocka_unit_test(references_that_go_too_deep_or_too_wide_are_refused),
		cmocka_unit_test(a_failed_add_leaves_the_list_as_it_was),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
