/* The worked cases of the kernel's scheduling. */
#include <stdio.h>

#include "support/library.h"

/* Some options of a row are ways to spell its events. */
struct spelling {
	char pmu[32];
	char suffix[32];
};

static void take_options(struct tsv *cases, struct tally_context *context,
			 struct spelling *spelling)
{
	char *options = strdup(tsv_text(cases, "options"));
	char *rest = options;

	assert_int_equal(tally_context_assume(context, "watchdog=off", NULL), 0);
	for (const char *option; (option = strsep(&rest, ","));) {
		if (strncmp(option, "pmu=", 4) == 0)
			snprintf(spelling->pmu, sizeof(spelling->pmu), "%s", option + 4);
		else if (strncmp(option, "precise=", 8) == 0)
			snprintf(spelling->suffix, sizeof(spelling->suffix), ":%.*s",
				 option[8] - '0', "ppp");
		else if (strcmp(option, "long=1") == 0)
			snprintf(spelling->suffix, sizeof(spelling->suffix), ":%s", option);
		else
			assert_int_equal(tally_context_assume(context, option, NULL), 0);
	}
	free(options);
}

/* Each has a label, since two names in a row may have one encoding. */
static void add_events(struct tsv *cases, const struct spelling *spelling,
		       struct tally_events *events)
{
	struct tally_error err = TALLY_ERROR_INIT;
	char *names = strdup(tsv_text(cases, "events"));
	const char *slash = spelling->pmu[0] ? "/" : "";
	char *rest = names;
	char text[256];

	for (const char *name; (name = strsep(&rest, ","));) {
		snprintf(text, sizeof(text), "%s%s%s%s%s:name=e%zu", spelling->pmu, slash, name,
			 slash, spelling->suffix, tally_events_count(events));
		tsv_expect(cases, tally_events_add(events, text, &err) == 0, "%s", err.message);
	}
	free(names);
}

static void check_row(struct tsv *cases)
{
	struct tally_context *context = open_context(tsv_text(cases, "cpuid"), NULL);
	size_t passes = tsv_is(cases, "passes", "-") ? 0 : tsv_number(cases, "passes");
	struct spelling spelling = { 0 };
	struct tally_events *events;
	const struct tally_plan *plan;

	take_options(cases, context, &spelling);
	assert_int_equal(tally_events_new(context, &events, NULL), 0);
	add_events(cases, &spelling, events);
	assert_int_equal(tally_plan_new(events, NULL, &plan, NULL), 0);
	tsv_expect(cases, (plan->verdict == TALLY_FITS) == tsv_is(cases, "fits", "yes"),
		   "verdict %d", plan->verdict);
	tsv_expect(cases, plan->pass_count == passes, "%zu passes", plan->pass_count);
	tsv_expect(cases, plan->exact && (plan->optimal || !passes), "not proven");
	tally_plan_free(plan);
	tally_events_free(events);
	tally_context_close(context);
}

TEST(every_schedule_is_as_the_kernel_has_it)
{
	struct tsv *cases = tsv_open("tests/cases/schedules.tsv");

	while (tsv_next(cases))
		check_row(cases);
	assert_int_equal(tsv_close(cases), 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_schedule_is_as_the_kernel_has_it),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
