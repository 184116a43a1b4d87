/* In the emulated machine: the planner's verdict against Linux's own Arm driver. */
#include <stdio.h>

#include "ask.h"
#include "support/spin.h"

#define MAX_SET 9

/* Event 0x40 is one of the core's own, of which sysfs does not tell that QEMU lacks it. */
static const char *const kinds[] = { "r08", "r08", "r40", "r11", "r08:long=1", "r11:long=1" };

static void work(void)
{
	spin(1000);
}

static void check_passes_run(const struct tally_plan *plan, const char *text)
{
	for (size_t pass = 0; pass < plan->pass_count; pass++) {
		struct group group = group_of_plan(plan->passes[pass]->groups[0]);

		if (ask_kernel(&group, work).verdict != TALLY_FITS)
			fail_msg("pass %zu of %s does not run", pass, text);
	}
}

static void check_no_order_runs(const struct tally_events *events, struct rng *rng,
				const char *text)
{
	struct group group = { 0 };

	for (size_t i = 0; i < tally_events_count(events); i++)
		group_add(&group, tally_events_get(events, i)->encodings[0]);
	for (int attempt = 0; attempt < 6; attempt++) {
		group_shuffle(&group, rng);
		if (ask_kernel(&group, work).verdict == TALLY_FITS)
			fail_msg("%s runs, though the planner refuses it", text);
	}
}

/* QEMU's `max` is no CPU of the catalogue, and has counters of 64 bits. */
static struct tally_context *open_machine(void)
{
	struct tally_context *context = open_context(NULL, NULL);
	const struct tally_catalog *catalog = list_catalog(context, 0);

	if (catalog->cpu->fallback)
		assert_int_equal(tally_context_assume(context, "pmuv3p5=on", NULL), 0);
	tally_catalog_free(catalog);
	return context;
}

TEST(the_driver_agrees_on_random_sets)
{
	struct tally_context *context = open_machine();
	struct rng rng = rng_seeded(5);
	size_t rounds = test_rounds(300, 3000);
	size_t fitting = 0;

	for (size_t round = 0; round < rounds; round++) {
		char text[MAX_SET * 32];
		size_t length = 0;
		const struct tally_plan *plan;

		for (size_t i = 0, count = 1 + rng_below(&rng, MAX_SET); i < count; i++)
			length += (size_t)snprintf(text + length, sizeof(text) - length,
						   "%s:u:name=e%zu ", RNG_PICK(&rng, kinds), i);
		struct tally_events *events = make_events(context, text);

		assert_int_equal(tally_plan_new(events, NULL, &plan, NULL), 0);
		check_passes_run(plan, text);
		if (plan->verdict != TALLY_FITS)
			check_no_order_runs(events, &rng, text);
		fitting += plan->verdict == TALLY_FITS;
		tally_plan_free(plan);
		tally_events_free(events);
	}
	assert_in_range(fitting, rounds / 10, rounds - rounds / 10);
	tally_context_close(context);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_driver_agrees_on_random_sets),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
