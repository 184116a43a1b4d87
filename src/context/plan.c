/* The planner, given a context's rules and assumptions. */
#include "context/plan.h"

#include <sched.h>

#include <tally/metric.h>

#include "base/number.h"
#include "context/assume.h"
#include "count/trial.h"
#include "plan/planner.h"

static bool needs_hardware(const struct tally_event *const *events)
{
	for (; *events; events++)
		if (((const struct encoding *)(*events)->encodings[0])->pmu->kind !=
		    TALLY_PMU_KERNEL)
			return true;
	return false;
}

/* Vendors' and users' formulas may ask for #SMT_on and #core_wide. */
static bool has_foreign_formula(const struct tally_events *list)
{
	for (size_t i = 0; i < list->metrics.count; i++)
		if (tally_events_metric(list, i)->origin != TALLY_METRIC_BUILTIN)
			return true;
	return false;
}

/* NULL if memory runs out. */
static const size_t *const *bundles_of_metrics(const struct tally_events *list, struct arena *arena)
{
	static const size_t none[] = { TALLY_NO_INDEX };
	struct list bundles = { 0 };

	for (size_t i = 0; i < list->metrics.count; i++) {
		const struct tally_metric *metric = list->metrics.items[i];

		if (!list_push(arena, &bundles, metric->events ? metric->events : none))
			return NULL;
	}
	return list_items(&bundles);
}

/* The calling thread can try only the kind of core that it is on. */
static bool is_blocked(const struct tally_group *group)
{
	const struct encoding *first = (const struct encoding *)group->members[0]->encoding;
	const struct tally_encoding *encodings[MAX_TRIAL_GROUP];
	int cpu = sched_getcpu();
	size_t count = 0;

	if (first->pmu->kind != TALLY_PMU_CORE ||
	    (first->view.cpus && !number_list_has(span_of(first->view.cpus), (uint64_t)cpu)))
		return false;
	for (size_t i = 0; i < group->member_count && count < MAX_TRIAL_GROUP; i++)
		if (((const struct seat *)group->members[i])->choices)
			encodings[count++] = group->members[i]->encoding;
	/* A lone event waits for a counter as well as anything can. */
	return count > 1 && trial_is_blocked(&linux_kernel, encodings, count) &&
	       (!first->view.cpus || sched_getcpu() == cpu);
}

/* Returns whether there is any. */
static bool mark_blocked_groups(const struct tally_plan *plan)
{
	bool any = false;

	for (size_t i = 0; i < plan->pass_count; i++) {
		for (const struct tally_group *const *group = plan->passes[i]->groups; *group;
		     group++) {
			if (!is_blocked(*group))
				continue;
			for (size_t j = 0; j < (*group)->member_count; j++)
				((struct seat *)(*group)->members[j])->is_blocked = true;
			any = true;
		}
	}
	return any;
}

/* Whoever says what the counters are like asks about another machine than this one as it is. */
static bool is_hypothetical(const struct assumptions *assumptions)
{
	for (enum assumption_key key = 0; key < ASSUMPTION_KEYS; key++)
		if (key != ASSUME_SCOPE && assumptions->origins[key] == ORIGIN_GIVEN)
			return true;
	return false;
}

int context_plan_around_others(struct tally_context *context, struct assumptions assumptions,
			       const struct list *events, const struct tally_plan_options *options,
			       const struct tally_plan **plan, struct tally_error *err)
{
	int status = plan_new(&context->builtin, &assumptions, NULL, list_items(events),
			      events->count, options, plan, err);

	if (status || !context_is_live(context) || is_hypothetical(&assumptions) ||
	    !mark_blocked_groups(*plan))
		return status;
	/* Linux does not tell what others hold, so one counter after another is left to them. */
	for (unsigned int held = 1; held < COUNTER_FIXED; held++) {
		const struct tally_plan *smaller;

		assumptions_measure(&assumptions, ASSUME_HELD, held);
		if (plan_new(&context->builtin, &assumptions, NULL, list_items(events),
			     events->count, options, &smaller, NULL))
			break;
		bool has_passes = smaller->pass_count;

		if (has_passes && !mark_blocked_groups(smaller)) {
			tally_plan_free(*plan);
			*plan = smaller;
			return 0;
		}
		tally_plan_free(smaller);
		if (!has_passes)
			break;
	}
	if (plan_warn(*plan, "other programs hold counters that some of these events need"))
		return 0;
	tally_plan_free(*plan);
	*plan = NULL;
	return fail_memory(err);
}

int context_plan(const struct tally_events *list, const struct tally_plan_options *given,
		 const struct barring *bars, const struct tally_plan **plan,
		 struct tally_error *err)
{
	struct tally_plan_options options;
	int status = options_copy(&options, sizeof(options), given, err);

	if (status)
		return status;
	const struct tally_event *const *events = list_items(&list->events);
	struct tally_context *context = list->context;
	struct arena scratch = { 0 };
	struct assumptions assumptions =
		needs_hardware(events) ? context_gauged_assumptions(context) : DEFAULT_ASSUMPTIONS;

	if (needs_hardware(events) && has_foreign_formula(list))
		assumptions.of_formulas = 1 << ASSUME_SMT | 1 << ASSUME_SCOPE;
	if (!options.bundles)
		options.bundles = bundles_of_metrics(list, &scratch);
	if (!options.bundles)
		status = fail_memory(err);
	else if (bars || context->is_named)
		status = plan_new(&context->builtin, &assumptions, bars, events, list->events.count,
				  &options, plan, err);
	else
		status = context_plan_around_others(context, assumptions, &list->events, &options,
						    plan, err);
	arena_free(&scratch);
	return status;
}

int tally_plan_new(const struct tally_events *list, const struct tally_plan_options *options,
		   const struct tally_plan **plan, struct tally_error *err)
{
	if (!list || !plan)
		return fail_null(err);
	*plan = NULL;
	return context_plan(list, options, NULL, plan, err);
}

int tally_set_new(struct tally_context *context, size_t capacity, struct tally_set **set,
		  struct tally_error *err)
{
	if (!context || !set)
		return fail_null(err);
	struct assumptions assumptions = context_gauged_assumptions(context);

	return set_new(&context->builtin, &assumptions, capacity, set, err);
}
