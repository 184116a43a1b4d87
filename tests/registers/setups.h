/* Short ways to a plan's register writes. */
#ifndef TALLY_TESTS_REGISTERS_SETUPS_H
#define TALLY_TESTS_REGISTERS_SETUPS_H

#include "support/library.h"

struct planned {
	struct tally_events *events; /* NULL if the text was refused */
	const struct tally_register_plan *plan;
	const struct tally_setup *setup; /* the first, or NULL */
	struct tally_error err;
};

static inline struct planned plan_registers(struct tally_context *context, const char *text,
					    const char *unavailable)
{
	struct tally_register_options options = { sizeof(options), .unavailable = unavailable };
	struct planned planned = { .err = TALLY_ERROR_INIT };

	planned.events = try_events(context, text, &planned.err);
	if (planned.events &&
	    tally_register_plan_new(planned.events, &options, &planned.plan, &planned.err) == 0)
		planned.setup = planned.plan->setups[0];
	return planned;
}

static inline void planned_free(struct planned *planned)
{
	tally_register_plan_free(planned->plan);
	tally_events_free(planned->events);
}

#endif
