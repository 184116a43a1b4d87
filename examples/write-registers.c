/*
 * Prints the wrmsr and rdmsr commands that would count some events on a CPU with no kernel driver.
 *
 *	cc write-registers.c $(pkg-config --cflags --libs tally)
 *	./a.out skylake cycles:u,L2_RQSTS.MISS:u
 */
#include <inttypes.h>
#include <stdio.h>

#include <tally/tally.h>

static void print_setup(const struct tally_setup *setup)
{
	printf("# pass %zu on %s\n", setup->pass + 1, setup->pmu);
	for (const struct tally_write *const *write = setup->writes; *write; write++)
		printf("wrmsr 0x%" PRIx64 " 0x%" PRIx64 " # %s\n", (*write)->target->address,
		       (*write)->value, (*write)->target->name);
	for (const struct tally_readout *const *readout = setup->readouts; *readout; readout++)
		printf("rdmsr 0x%" PRIx64 " # %s\n", (*readout)->counter->address,
		       (*readout)->member->event->name);
}

int main(int argc, char **argv)
{
	struct tally_context_options cpu = { sizeof(cpu), .cpu = argc == 3 ? argv[1] : NULL };
	struct tally_register_options options = { sizeof(options), TALLY_NO_INTERRUPT };
	struct tally_error err = TALLY_ERROR_INIT;
	const struct tally_register_plan *plan = NULL;
	struct tally_context *context = NULL;
	struct tally_events *events = NULL;
	int status = 1;

	if (argc != 3)
		fprintf(stderr, "usage: %s CPU EVENTS\n", argv[0]);
	else if (tally_context_open(&cpu, &context, &err) ||
		 tally_events_new(context, &events, &err) ||
		 tally_events_add(events, argv[2], &err) ||
		 tally_register_plan_new(events, &options, &plan, &err))
		fprintf(stderr, "%s\nhint: %s\n", err.message, err.hint);
	else if (!plan->plan->pass_count)
		fprintf(stderr, "%s\n", plan->plan->conflict->reason);
	else
		status = 0;
	for (size_t i = 0; !status && plan->setups[i]; i++)
		print_setup(plan->setups[i]);
	tally_register_plan_free(plan);
	tally_events_free(events);
	tally_context_close(context);
	return status;
}
