/* The planner, given a context's rules and assumptions. */
#include "context/assume.h"
#include "context/events.h"
#include "plan/planner.h"

static bool needs_hardware(const struct tally_event *const *events)
{
	for (; *events; events++)
		if (((const struct encoding *)(*events)->encodings[0])->pmu->kind !=
		    TALLY_PMU_KERNEL)
			return true;
	return false;
}

int tally_plan_new(const struct tally_events *list, const struct tally_plan_options *given,
		   const struct tally_plan **plan, struct tally_error *err)
{
	struct tally_plan_options options;

	if (!list || !plan)
		return fail_null(err);
	*plan = NULL;
	int status = options_copy(&options, sizeof(options), given, err);

	if (status)
		return status;
	const struct tally_event *const *events = list_items(&list->events);
	struct assumptions assumptions =
		needs_hardware(events) ? context_assumptions(list->context) : DEFAULT_ASSUMPTIONS;

	return plan_new(&list->context->builtin, &assumptions, events, list->events.count, &options,
			plan, err);
}

int tally_set_new(struct tally_context *context, size_t capacity, struct tally_set **set,
		  struct tally_error *err)
{
	if (!context || !set)
		return fail_null(err);
	struct assumptions assumptions = context_assumptions(context);

	return set_new(&context->builtin, &assumptions, capacity, set, err);
}
