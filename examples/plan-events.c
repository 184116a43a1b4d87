/* plan-events CPU EVENTS: tells whether they fit together on that CPU, from any machine. */
#include <stdio.h>

#include <tally/tally.h>

int main(int argc, char **argv)
{
	if (argc != 3) {
		fputs("usage: plan-events CPU EVENTS\n", stderr);
		return 2;
	}
	struct tally_context_options options = { .size = sizeof(options), .cpu = argv[1] };
	struct tally_error error = TALLY_ERROR_INIT;
	struct tally_context *context = NULL;
	struct tally_events *events = NULL;
	const struct tally_plan *plan = NULL;

	if (tally_context_open(&options, &context, &error) ||
	    tally_events_new(context, &events, &error) ||
	    tally_events_add(events, argv[2], &error) ||
	    tally_plan_new(events, NULL, &plan, &error))
		fprintf(stderr, "%s\nhint: %s\n", error.message, error.hint);
	else if (plan->conflict)
		printf("%zu passes: %s\n", plan->pass_count, plan->conflict->reason);
	else
		puts("They fit.");
	tally_plan_free(plan);
	tally_events_free(events);
	tally_context_close(context);
	return error.code != 0;
}
