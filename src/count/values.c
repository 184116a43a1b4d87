/* From readings to values: scaling, adding up, and judging how far the result can be trusted. */
#include "count/set.h"

#define MAX_CORE_KINDS 8

/* The groups of one thread are read one after another, so their times differ by up to this. */
#define MAX_SKEW_NS 100000
#define MAX_SKEW_SHARE 1000 /* as a divisor */

static uint64_t time_enabled(const struct group *group)
{
	return group->now->enabled - group->base_enabled;
}

static uint64_t time_running(const struct group *group)
{
	return group->is_lost ? 0 : group->now->running - group->base_running;
}

static uint64_t smaller(uint64_t a, uint64_t b)
{
	return a < b ? a : b;
}

static uint64_t scaled(uint64_t value, uint64_t numerator, uint64_t denominator)
{
	if (numerator == denominator || !denominator)
		return value;
	long double result =
		(long double)value * (long double)numerator / (long double)denominator + 0.5L;

	return result >= (long double)UINT64_MAX ? UINT64_MAX : (uint64_t)result;
}

static bool has_begun(const struct tally_counters *counters, const struct group *group)
{
	return group->waits_for_exec ? group->now->enabled > 0 : counters->was_started;
}

static void judge_group(const struct tally_counters *counters, struct group *group)
{
	/* A thread that is counted on one CPU misses nothing while it is on another. */
	bool is_confined = place_is_thread(group->place) && group->place->cpu >= 0;

	group->window = is_confined ? time_running(group) : time_enabled(group);
	group->missed_nothing = has_begun(counters, group) && !group->is_lost &&
				time_running(group) >= group->window;
}

/* What a thread's groups say about its time on one kind of core. */
struct stay {
	const struct pmu *pmu;
	uint64_t at_least; /* the longest that one group ran */
	uint64_t likely;   /* all groups together, as they take turns */
};

static struct stay *stay_of(struct stay *stays, const struct group *group)
{
	const struct pmu *pmu = group->counters[0].encoding->pmu;
	size_t i = 0;

	while (i + 1 < MAX_CORE_KINDS && stays[i].pmu && stays[i].pmu != pmu)
		i++;
	stays[i].pmu = pmu;
	return &stays[i];
}

/*
 * On a hybrid, a group also stands still while its thread is on another kind of core. That time
 * must not be made up for, so a group's window is only the thread's stay on its own kind.
 */
static void judge_roaming(const struct tally_counters *counters, const struct list *groups)
{
	struct stay stays[MAX_CORE_KINDS] = { { 0 } };
	struct stay all = { 0 };
	uint64_t enabled = UINT64_MAX;
	size_t kinds = 0;

	for (size_t i = 0; i < groups->count; i++) {
		const struct group *group = groups->items[i];
		struct stay *stay = stay_of(stays, group);

		if (!group->is_lost)
			enabled = smaller(enabled, time_enabled(group));
		if (time_running(group) > stay->at_least)
			stay->at_least = time_running(group);
		if (!group->counters[0].encoding->view.pinned)
			stay->likely += time_running(group);
	}
	for (; kinds < MAX_CORE_KINDS && stays[kinds].pmu; kinds++) {
		if (stays[kinds].likely < stays[kinds].at_least)
			stays[kinds].likely = stays[kinds].at_least;
		all.at_least += stays[kinds].at_least;
		all.likely += stays[kinds].likely;
	}
	for (size_t i = 0; i < groups->count; i++) {
		struct group *group = groups->items[i];
		const struct stay *stay = stay_of(stays, group);
		uint64_t running = time_running(group);
		uint64_t at_most = enabled - smaller(enabled, all.at_least - stay->at_least);
		uint64_t likely = kinds == counters->core_kinds
					  ? scaled(stay->likely, enabled, all.likely)
					  : stay->likely;

		group->missed_nothing =
			has_begun(counters, group) && !group->is_lost &&
			running + smaller(enabled / MAX_SKEW_SHARE, MAX_SKEW_NS) >= at_most;
		group->window = smaller(likely, at_most);
		if (group->missed_nothing || group->window < running)
			group->window = running;
	}
}

static void explain(const struct tally_counters *counters, const struct group *group,
		    struct tally_value *value)
{
	bool ran = value->status == TALLY_ESTIMATED;

	value->hint = "`tally doctor` shows how many counters are free";
	if (!has_begun(counters, group)) {
		value->cause = group->waits_for_exec ? "the program has not been executed"
						     : "the counters have not been started";
		value->hint = NULL;
	} else if (group->is_lost) {
		value->cause = "it is pinned, and no counter was free for it";
	} else if (group->takes_turns) {
		value->cause = ran ? "there are more events than counters, so they took turns"
				   : "there are more events than counters, and its turn never came";
		value->hint = "count fewer events at once, or use `tally stat --passes`";
	} else if (group->place->roaming.count && group->window == time_running(group)) {
		value->cause =
			ran ? "it counts on one kind of core, and covers only the time spent there"
			    : "the task never ran on its kind of core, or no counter was free there";
		value->hint = "keep the task on that kind of core, as with taskset";
	} else {
		value->cause =
			ran ? "others held the counters for a part of the time"
			    : "its group opened but never ran, since others hold counters that it needs";
	}
}

static void update_sum(struct tally_counters *counters, struct sum *sum)
{
	struct tally_value *value = &sum->view;
	const struct group *faulty = NULL;
	uint64_t window_counted = 0;
	uint64_t count = 0;

	if (!sum->counters.count)
		return;
	value->raw = value->enabled_ns = value->running_ns = 0;
	for (size_t i = 0; i < sum->counters.count; i++) {
		const struct counter *counter = sum->counters.items[i];
		const struct group *group = counter->group;
		uint64_t raw = group->now->values[counter - group->counters] - counter->base;
		uint64_t running = time_running(group);

		if (!group->missed_nothing)
			faulty = group;
		value->enabled_ns += group->window;
		if (!running && !group->missed_nothing)
			continue;
		value->raw += raw;
		value->running_ns += running;
		window_counted += group->window;
		count += counter->encoding->view.snapshot ? raw
							  : scaled(raw, group->window, running);
	}
	value->running = faulty ? 0 : 1;
	if (faulty && value->enabled_ns)
		value->running = (double)value->running_ns / (double)value->enabled_ns;
	/* The places where it ran stand in for those where it never did. */
	value->count = scaled(count, value->enabled_ns, window_counted);
	value->status = !faulty		    ? TALLY_EXACT
			: value->running_ns ? TALLY_ESTIMATED
					    : TALLY_NOT_COUNTED;
	value->cause = value->hint = NULL;
	counters->has_doubt |= faulty && counters->was_started;
	if (faulty)
		explain(counters, faulty, value);
}

void values_update_group(struct tally_counters *counters, struct group *group)
{
	judge_group(counters, group);
	group->is_exact = group->missed_nothing;
	for (size_t i = 0; i < group->count; i++)
		update_sum(counters, (struct sum *)group->counters[i].value);
}

void values_update(struct tally_counters *counters)
{
	for (struct group *group = counters->first; group; group = group->next) {
		judge_group(counters, group);
		group->is_exact = group->missed_nothing;
	}
	for (size_t i = 0; i < counters->roaming_places.count; i++)
		judge_roaming(counters,
			      &((struct place *)counters->roaming_places.items[i])->roaming);
	for (struct sum *sum = counters->sums; sum < counters->sums + counters->count; sum++) {
		update_sum(counters, sum);
		for (size_t i = 0; i < sum->parts.count; i++)
			update_sum(counters, sum->parts.items[i]);
	}
}
