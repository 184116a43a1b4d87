/* "EVENTS;UNAVAILABLE" at the register level. The first byte picks the CPU. */
#include <string.h>

#include "fuzz/fuzz.h"

static struct tally_context *context_for(uint8_t choice)
{
	/* In the seeds: 0, 1, 2 and 3. */
	static const char *const cpus[] = { "prescott", "lunarlake", "zen4", "ia64" };
	static struct tally_context *contexts[4];
	struct tally_context_options options = { sizeof(options), TALLY_IGNORE_ENVIRONMENT,
						 cpus[choice % 4] };

	if (!contexts[choice % 4])
		FUZZ_CHECK(tally_context_open(&options, &contexts[choice % 4], NULL) == 0);
	return contexts[choice % 4];
}

static void check_setup(const struct tally_setup *setup)
{
	for (const struct tally_write *const *write = setup->writes; *write; write++)
		for (const struct tally_write *const *other = setup->writes; other < write; other++)
			FUZZ_CHECK((*write)->target != (*other)->target);
	for (const struct tally_readout *const *readout = setup->readouts; *readout; readout++)
		FUZZ_CHECK((*readout)->counter->is_counter && (*readout)->mask);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct tally_register_options options = { sizeof(options) };
	struct tally_error err = TALLY_ERROR_INIT;
	const struct tally_register_plan *plan = NULL;
	struct tally_events *events;

	if (size == 0)
		return 0;
	char *text = fuzz_string(data + 1, size - 1);
	char *unavailable = text;

	strsep(&unavailable, ";");
	options.unavailable = unavailable;
	FUZZ_CHECK(tally_events_new(context_for(data[0]), &events, NULL) == 0);
	tally_events_add(events, text, NULL);
	fuzz_check_status(tally_register_plan_new(events, &options, &plan, &err), &err);
	for (size_t i = 0; plan && plan->setups[i]; i++)
		check_setup(plan->setups[i]);
	tally_register_plan_free(plan);
	tally_events_free(events);
	free(text);
	return 0;
}
