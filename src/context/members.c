/* Which encodings are opened as one group, and in what order. */
#include <stdlib.h>

#include <tally/metric.h>
#include <tally/plan.h>

#include "context/context.h"
#include "context/counting.h"

/* Groups are started in this order and stopped in the reverse, so hardware sees least of tally. */
enum rank {
	RANK_SOFTWARE,
	RANK_KERNEL,
	RANK_UNCORE,
	RANK_CORE
};

/* A member with the key of its group. */
struct candidate {
	struct member member;
	enum rank rank;
	const char *pmu;
	size_t apart; /* from 1 for a pinned or exclusive event and the rest of its {group} */
	size_t pass;
	size_t position;
};

struct arranger {
	const struct tally_events *events;
	const struct count_request *request;
	struct arena *arena;
	struct tally_error *err;
	size_t *apart; /* for each event */
	size_t apart_count;
	struct tally_error *foreign; /* the refusal of another CPU's hardware events */
	struct list candidates;
};

static enum rank rank_of(const struct encoding *encoding)
{
	int64_t type = encoding->view.type;

	if (encoding->pmu->kind != TALLY_PMU_KERNEL)
		return encoding->pmu->kind == TALLY_PMU_CORE ? RANK_CORE : RANK_UNCORE;
	return type == PERF_TYPE_SOFTWARE || type == PERF_TYPE_TRACEPOINT ||
			       type == PERF_TYPE_BREAKPOINT
		       ? RANK_SOFTWARE
		       : RANK_KERNEL;
}

/*
 * Software events make one group whatever the plan or the braces say: they need no counter, so
 * beside hardware events they could only lose time, and one read() then serves them all.
 */
static int add(struct arranger *arranger, size_t index, const struct tally_encoding *view,
	       size_t pass, const struct tally_error *refusal)
{
	const struct encoding *encoding = (const struct encoding *)view;
	struct candidate *candidate = arena_new(arranger->arena, struct candidate, 1);
	enum rank rank = rank_of(encoding);
	size_t apart = index == NO_VALUE ? 0 : arranger->apart[index];

	if (!list_push(arranger->arena, &arranger->candidates, candidate))
		return fail_memory(arranger->err);
	if (arranger->foreign &&
	    (rank == RANK_CORE || (rank == RANK_UNCORE && encoding->pmu->cpu[0])))
		refusal = arranger->foreign;
	*candidate = (struct candidate){
		.member = { encoding, index, .refusal = refusal },
		.rank = rank,
		.pmu = rank == RANK_SOFTWARE && !encoding->site ? "" : encoding_place(encoding),
		.apart = apart,
		.pass = rank == RANK_SOFTWARE || apart ? 0 : pass,
		.position = arranger->candidates.count,
	};
	if (index != NO_VALUE && rank != RANK_SOFTWARE)
		candidate->member.bond = arranger->request->events[index]->group;
	return 0;
}

static int add_unplanned(struct arranger *arranger)
{
	const struct count_request *request = arranger->request;
	int status = 0;

	for (size_t i = 0; i < request->event_count; i++)
		for (size_t j = 0; !status && j < request->events[i]->encoding_count; j++)
			status = add(arranger, i, request->events[i]->encodings[j], 0, NULL);
	return status;
}

/* `indexes` leads from the plan's list to ours, unless it is NULL. */
static int add_pass(struct arranger *arranger, const struct tally_pass *pass, size_t number,
		    const size_t *indexes, const struct tally_error *refusal)
{
	const struct count_request *request = arranger->request;
	int status = 0;

	for (const struct tally_group *const *group = pass->groups; *group; group++) {
		for (size_t i = 0; !status && i < (*group)->member_count; i++) {
			const struct tally_member *member = (*group)->members[i];
			size_t index = member->index;

			if (index == TALLY_NO_INDEX) {
				status = add(arranger, NO_VALUE, member->encoding, number, refusal);
				continue;
			}
			index = indexes ? indexes[index] : index;
			if (index >= request->event_count ||
			    request->events[index] != member->event)
				return fail(arranger->err, TALLY_ERR_USAGE,
					    "the pass was planned for another list of events");
			if (number == 0 || !arranger->apart[index])
				status = add(arranger, index, member->encoding, number, refusal);
		}
	}
	return status;
}

static void report_conflict(const struct tally_conflict *conflict, struct tally_error *err)
{
	error_set(err, TALLY_ERR_CONFLICT, "%s", conflict->reason);
	error_hint(err, "%s",
		   conflict->hint[0] ? conflict->hint : "`tally plan` shows what fits together");
}

static int add_plan(struct arranger *arranger, const struct tally_plan *plan, const size_t *indexes)
{
	uint64_t flags = arranger->request->options.flags;
	struct tally_error *surplus = NULL;
	int status = 0;

	if (!plan->pass_count || (plan->pass_count > 1 && (flags & TALLY_COUNT_TOGETHER))) {
		if (!(flags & TALLY_COUNT_KEEP_GOING)) {
			report_conflict(plan->conflict, arranger->err);
			return TALLY_ERR_CONFLICT;
		}
		if (!plan->pass_count)
			return add_unplanned(arranger);
		surplus = arena_new(arranger->arena, struct tally_error, 1);
		if (!surplus)
			return fail_memory(arranger->err);
		surplus->size = sizeof(*surplus);
		report_conflict(plan->conflict, surplus);
	}
	for (size_t i = 0; !status && i < plan->pass_count; i++)
		status = add_pass(arranger, plan->passes[i], i, indexes, i ? surplus : NULL);
	return status;
}

/*
 * An event in two groups would be added up twice, so each goes with the first metric that needs it.
 * `indexes` leads from the planner's list to ours. NULL if memory runs out.
 */
static const size_t *const *bundle_metrics(struct arranger *arranger, const size_t *indexes)
{
	const struct tally_events *events = arranger->events;
	size_t *unclaimed = arena_new(arranger->arena, size_t, events->events.count);
	struct list bundles = { 0 };

	if (!unclaimed)
		return NULL;
	for (size_t i = 0; i < events->events.count; i++)
		unclaimed[indexes[i]] = tally_events_get(events, indexes[i])->group ? 0 : i + 1;
	for (size_t i = 0; i < events->metrics.count; i++) {
		const struct tally_metric *metric = events->metrics.items[i];
		size_t *bundle = arena_new(arranger->arena, size_t, metric->event_count + 1);

		if (!list_push(arranger->arena, &bundles, bundle))
			return NULL;
		for (size_t j = 0; j < metric->event_count; j++) {
			if (unclaimed[metric->events[j]])
				*bundle++ = unclaimed[metric->events[j]] - 1;
			unclaimed[metric->events[j]] = 0;
		}
		*bundle = TALLY_NO_INDEX;
	}
	return list_items(&bundles);
}

/* Pinned events never leave their counters, which to the planner is being in every pass. */
static int add_planned(struct arranger *arranger, const struct tally_plan **plan)
{
	const struct count_request *request = arranger->request;
	struct tally_plan_options options = { sizeof(options), .repeated = arranger->apart_count };
	struct tally_events sorted = { .context = arranger->events->context,
				       .group_count = arranger->events->group_count };
	size_t *indexes = arena_new(arranger->arena, size_t, request->event_count);
	size_t next[2] = { arranger->apart_count, 0 };

	if (!indexes)
		return fail_memory(arranger->err);
	for (size_t i = 0; i < request->event_count; i++)
		indexes[next[arranger->apart[i] != 0]++] = i;
	for (size_t i = 0; i < request->event_count; i++)
		if (!list_push(arranger->arena, &sorted.events, request->events[indexes[i]]))
			return fail_memory(arranger->err);
	options.bundles = bundle_metrics(arranger, indexes);
	if (!options.bundles)
		return fail_memory(arranger->err);
	int status = tally_plan_new(&sorted, &options, plan, arranger->err);

	return status ? status : add_plan(arranger, *plan, indexes);
}

/* Returns 1 if any event needs a counter. */
static int survey(struct arranger *arranger)
{
	const struct count_request *request = arranger->request;
	bool needs_counter = false;

	arranger->apart = arena_new(arranger->arena, size_t, request->event_count);
	if (!arranger->apart)
		return fail_memory(arranger->err);
	for (size_t i = 0; i < request->event_count; i++) {
		const struct tally_event *event = request->events[i];
		const struct encoding *first = (const struct encoding *)event->encodings[0];

		if (i && event->group && event->group == request->events[i - 1]->group)
			arranger->apart[i] = arranger->apart[i - 1];
		else if (first->view.pinned || first->view.exclusive)
			arranger->apart[i] = i + 1;
		arranger->apart_count += arranger->apart[i] != 0;
		needs_counter |= rank_of(first) >= RANK_UNCORE;
	}
	return needs_counter;
}

static int refuse_foreign_cpu(struct arranger *arranger)
{
	struct tally_error *refusal = arena_new(arranger->arena, struct tally_error, 1);

	if (!refusal)
		return fail_memory(arranger->err);
	refusal->size = sizeof(*refusal);
	error_set(refusal, TALLY_ERR_UNAVAILABLE,
		  "it is encoded for %s, which is not this machine's CPU",
		  cpu_name(arranger->events->context->cpu));
	error_hint(refusal, "another CPU can be listed, encoded and planned for; to count, leave "
			    "out --cpu and TALLY_CPU");
	arranger->foreign = refusal;
	return 0;
}

static int compare_sizes(size_t a, size_t b)
{
	return (a > b) - (a < b);
}

static int compare_groups(const struct candidate *a, const struct candidate *b)
{
	int order = compare_sizes(a->rank, b->rank);

	if (!order)
		order = strverscmp(a->pmu, b->pmu);
	if (!order)
		order = compare_sizes(a->apart, b->apart);
	return order ? order : compare_sizes(a->pass, b->pass);
}

static int compare_candidates(const void *first, const void *second)
{
	const struct candidate *a = *(struct candidate *const *)first;
	const struct candidate *b = *(struct candidate *const *)second;
	int order = compare_groups(a, b);

	return order ? order : compare_sizes(a->position, b->position);
}

static int hand_over(struct arranger *arranger, struct count_request *request)
{
	struct candidate **candidates = (struct candidate **)arranger->candidates.items;
	size_t count = arranger->candidates.count;
	struct member *members = arena_new(arranger->arena, struct member, count);

	if (!members)
		return fail_memory(arranger->err);
	if (count)
		qsort(candidates, count, sizeof(*candidates), compare_candidates);
	for (size_t i = 0; i < count; i++) {
		members[i] = candidates[i]->member;
		members[i].leads = i == 0 || compare_groups(candidates[i - 1], candidates[i]) != 0;
	}
	request->members = members;
	request->member_count = count;
	return 0;
}

int members_arrange(const struct tally_events *events, struct count_request *request,
		    struct arena *arena, const struct tally_plan **plan, struct tally_error *err)
{
	struct arranger arranger = { events, request, arena, err };
	int needs_counter = survey(&arranger);
	int status = needs_counter < 0 ? needs_counter : 0;

	if (!status && !events->context->is_host)
		status = refuse_foreign_cpu(&arranger);
	if (status)
		return status;
	if (request->options.pass)
		status = add_pass(&arranger, request->options.pass, 0, NULL, NULL);
	else if (needs_counter && events->context->is_host)
		status = add_planned(&arranger, plan);
	else
		status = add_unplanned(&arranger);
	return status ? status : hand_over(&arranger, request);
}
