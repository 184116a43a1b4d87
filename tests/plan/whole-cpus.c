/* All the core events of a CPU in one plan. */
#include <stdio.h>

#include "support/library.h"

struct outcome {
	size_t events, passes, bound;
};

/* One that no pass can hold would leave no plan to speak of. */
static void add_if_countable(struct tally_context *context, struct tally_events *events,
			     const struct tally_entry *entry)
{
	const struct tally_plan *plan = NULL;
	char text[300];

	snprintf(text, sizeof(text), "%s/%s/", entry->pmu, entry->name);
	struct tally_events *alone = try_events(context, text, NULL);

	if (alone && tally_plan_new(alone, NULL, &plan, NULL) == 0 && plan->pass_count)
		assert_int_equal(tally_events_add(events, text, NULL), 0);
	tally_plan_free(plan);
	tally_events_free(alone);
}

static void check_each_event_is_once(const struct tally_plan *plan, size_t count)
{
	size_t *times = calloc(count + 1, sizeof(*times));

	assert_non_null(times);
	for (size_t i = 0; i < plan->pass_count; i++)
		for (const struct tally_group *const *group = plan->passes[i]->groups; *group;
		     group++)
			for (const struct tally_member *const *member = (*group)->members; *member;
			     member++)
				times[(*member)->index < count ? (*member)->index : count]++;
	for (size_t i = 0; i < count; i++)
		assert_int_equal(times[i], 1);
	free(times);
}

static struct outcome plan_all(const char *cpu)
{
	struct tally_context *context = open_context(cpu, NULL);
	const struct tally_catalog *catalog =
		list_catalog(context, TALLY_LIST_PMUS | TALLY_LIST_EVENTS);
	struct tally_events *events;
	const struct tally_plan *plan;

	assert_int_equal(tally_context_assume(context, "smt=on,watchdog=off", NULL), 0);
	assert_int_equal(tally_events_new(context, &events, NULL), 0);
	for (const struct tally_pmu *const *pmu = catalog->pmus; *pmu; pmu++)
		for (const struct tally_entry *const *entry = catalog->entries; *entry; entry++)
			if ((*pmu)->kind == TALLY_PMU_CORE &&
			    strcmp((*entry)->pmu, (*pmu)->name) == 0)
				add_if_countable(context, events, *entry);
	assert_int_equal(tally_plan_new(events, NULL, &plan, NULL), 0);
	struct outcome outcome = { tally_events_count(events), plan->pass_count,
				   plan->lower_bound };

	check_each_event_is_once(plan, outcome.events);
	assert_int_equal(plan->optimal, outcome.passes == outcome.bound);
	tally_plan_free(plan);
	tally_events_free(events);
	tally_catalog_free(catalog);
	tally_context_close(context);
	return outcome;
}

TEST(the_common_cpus_get_proven_plans)
{
	/* The least that will do is the events over the most that a pass can hold. */
	static const struct {
		const char *cpu;
		size_t room, events;
	} cpus[] = {
		{ "skylake", 7, 500 }, { "icelake", 16, 300 },	  { "sapphirerapids", 20, 350 },
		{ "zen4", 6, 300 },    { "neoverse-n1", 7, 100 },
	};

	for (size_t i = 0; i < sizeof(cpus) / sizeof(cpus[0]); i++) {
		struct outcome outcome = plan_all(cpus[i].cpu);

		assert_true(outcome.events >= cpus[i].events);
		assert_int_equal(outcome.passes, outcome.bound);
		assert_true(outcome.passes * cpus[i].room >= outcome.events);
	}
}

TEST(every_cpu_has_a_plan_near_its_bound)
{
	struct tally_context *context = open_context("spr", NULL);
	const struct tally_catalog *catalog = list_catalog(context, TALLY_LIST_CPUS);

	for (const struct tally_cpu *const *cpu = catalog->cpus; *cpu; cpu++) {
		struct outcome outcome = plan_all((*cpu)->name);

		if (outcome.passes != outcome.bound)
			print_message("# %s: %zu events, %zu passes, bound %zu\n", (*cpu)->name,
				      outcome.events, outcome.passes, outcome.bound);
		assert_in_range(outcome.passes, outcome.bound, outcome.bound + outcome.bound / 10);
	}
	tally_catalog_free(catalog);
	tally_context_close(context);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_common_cpus_get_proven_plans),
		cmocka_unit_test(every_cpu_has_a_plan_near_its_bound),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
