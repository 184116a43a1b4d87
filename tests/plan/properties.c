/* The planner against the model, on random sets. */
#include <stdio.h>

#include "model.h"
#include "support/library.h"

#define MAX_PARTITIONED 7

struct sample {
	const struct pool *pool;
	const struct kind *set[MAX_SET];
	size_t count;
	char text[MAX_SET * 80];
	struct tally_events *events;
	const struct tally_plan *plan;
};

#define expect(sample, condition)                                                                  \
	do {                                                                                       \
		if (!(condition))                                                                  \
			fail_msg("%s for --cpu %s --assume %s %s", #condition,                     \
				 (sample)->pool->cpu, (sample)->pool->assumptions,                 \
				 (sample)->text);                                                  \
	} while (0)

static void draw(struct sample *sample, struct rng *rng)
{
	size_t kinds = 0;
	size_t length = 0;

	while (sample->pool->kinds[kinds].text)
		kinds++;
	sample->count = 1 + rng_below(rng, rng_one_in(rng, 2) ? MAX_PARTITIONED : MAX_SET);
	for (size_t i = 0; i < sample->count; i++) {
		sample->set[i] = &sample->pool->kinds[rng_below(rng, kinds)];
		length += (size_t)snprintf(sample->text + length, sizeof(sample->text) - length,
					   "%s:name=e%zu ", sample->set[i]->text, i);
	}
}

static unsigned int bit_of(const struct tally_event *event)
{
	return 1U << strtoul(event->name + 1, NULL, 10);
}

static void check_conflict(const struct sample *sample)
{
	unsigned int members = 0;

	for (const struct tally_event *const *event = sample->plan->conflict->events; *event;
	     event++)
		members |= bit_of(*event);
	expect(sample, !model_fits(sample->pool, sample->set, members, true));
	/* Taking a partner out makes a new fault, which is no sign that the old one stays. */
	for (unsigned int left = members; left; left &= left - 1)
		expect(sample,
		       model_fits(sample->pool, sample->set, members ^ (left & -left), false));
	expect(sample, sample->plan->conflict->reason[0]);
}

static uint64_t counter_bit(const char *name)
{
	if (strncmp(name, "fixed", 5) == 0)
		return FIXED(strtoul(name + 5, NULL, 10));
	return UINT64_C(1) << strtoul(name, NULL, 10);
}

static unsigned int check_group(const struct sample *sample, const struct tally_group *group)
{
	uint64_t taken = group->watchdog ? counter_bit(group->watchdog) : 0;
	unsigned int members = 0;

	for (const struct tally_member *const *next = group->members; *next; next++) {
		const struct tally_member *member = *next;
		uint64_t own = member->counter ? counter_bit(member->counter) : 0;
		uint64_t both =
			own | (member->second_counter ? counter_bit(member->second_counter) : 0);

		expect(sample, !(both & (taken | ~sample->pool->counters)));
		taken |= both;
		if (member->index == TALLY_NO_INDEX)
			continue;
		const struct kind *kind = sample->set[member->index];

		members |= 1U << member->index;
		expect(sample, own & (kind->options[0].counters | kind->options[1].counters) ||
				       kind->traits & NEEDS_SLOTS);
		expect(sample, !(kind->traits & NEEDS_SLOTS) ||
				       group->members[0]->encoding->config[0] == 0x400);
	}
	return members;
}

static void check_passes(const struct sample *sample)
{
	const struct tally_plan *plan = sample->plan;
	unsigned int seen = 0;

	for (size_t i = 0; i < plan->pass_count; i++) {
		unsigned int members = 0;

		for (size_t j = 0; j < plan->passes[i]->group_count; j++)
			members |= check_group(sample, plan->passes[i]->groups[j]);
		expect(sample,
		       !(members & seen) && model_fits(sample->pool, sample->set, members, true));
		seen |= members;
	}
	expect(sample, seen == (plan->pass_count ? (1U << sample->count) - 1 : 0));
	if (sample->count > MAX_PARTITIONED)
		return;
	size_t fewest = model_passes(sample->pool, sample->set, sample->count);

	expect(sample, plan->pass_count == (fewest == NO_PLAN ? 0 : fewest));
	expect(sample, fewest == NO_PLAN || (plan->optimal && plan->lower_bound == fewest));
}

static void check_set(const struct sample *sample, struct tally_set *set)
{
	unsigned int members = 0;

	for (size_t i = 0; i < sample->count; i++) {
		const struct tally_event *event = tally_events_get(sample->events, i);
		bool fits = model_fits(sample->pool, sample->set, members | 1U << i, true);

		expect(sample, (tally_set_can_add(set, &event, 1, NULL) == 0) == fits);
		expect(sample,
		       tally_set_add(set, &event, 1, NULL) == (fits ? 0 : TALLY_ERR_CONFLICT));
		members |= (unsigned int)fits << i;
	}
	for (size_t i = sample->count; i--;)
		expect(sample, (tally_set_remove(set, tally_events_get(sample->events, i), NULL) ==
				0) == (members >> i & 1));
}

static bool check(struct sample *sample, struct tally_context *context, struct tally_set *set)
{
	bool fits = model_fits(sample->pool, sample->set, (1U << sample->count) - 1, true);

	sample->events = make_events(context, sample->text);
	assert_int_equal(tally_plan_new(sample->events, NULL, &sample->plan, NULL), 0);
	expect(sample, (sample->plan->verdict == TALLY_FITS) == fits);
	expect(sample, !sample->plan->conflict == fits);
	if (!fits && sample->plan->pass_count)
		check_conflict(sample);
	check_passes(sample);
	check_set(sample, set);
	tally_plan_free(sample->plan);
	tally_events_free(sample->events);
	return fits;
}

TEST(the_planner_agrees_with_exhaustive_search)
{
	struct rng rng = rng_seeded(3);
	size_t rounds = test_rounds(16000, 128000) / pool_count;

	for (const struct pool *pool = pools; pool < pools + pool_count; pool++) {
		struct tally_context *context = open_context(pool->cpu, NULL);
		struct sample sample = { pool };
		struct tally_set *set;
		size_t fitting = 0;

		assert_int_equal(tally_context_assume(context, pool->assumptions, NULL), 0);
		assert_int_equal(tally_set_new(context, MAX_SET, &set, NULL), 0);
		for (size_t round = 0; round < rounds; round++) {
			draw(&sample, &rng);
			fitting += check(&sample, context, set);
		}
		/* Both answers must be common, or the pool tests little. */
		assert_in_range(fitting, rounds / 20, rounds - rounds / 50);
		tally_set_free(set);
		tally_context_close(context);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_planner_agrees_with_exhaustive_search),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
