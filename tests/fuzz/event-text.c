/* Event lists. The first byte picks the CPU, and the rest is the text. */
#include <linux/perf_event.h>
#include <string.h>

#include "fuzz/fuzz.h"

static struct tally_context *context_for(uint8_t choice)
{
	/* In the seeds: 0, 1, 2 and 3. */
	static const char *const cpus[] = { "skylakex", "alderlake", "zen4", "neoverse-n1" };
	static struct tally_context *contexts[4];
	struct tally_context_options options = {
		.size = sizeof(options),
		.flags = TALLY_IGNORE_ENVIRONMENT,
		.cpu = cpus[choice % 4],
	};

	if (!contexts[choice % 4])
		FUZZ_CHECK(tally_context_open(&options, &contexts[choice % 4], NULL) == 0);
	return contexts[choice % 4];
}

static void check_canonical(struct tally_context *context, const struct tally_encoding *encoding)
{
	const struct tally_encoding *again;
	struct tally_events *events;

	FUZZ_CHECK(tally_events_new(context, &events, NULL) == 0);
	FUZZ_CHECK(tally_events_add(events, encoding->canonical, NULL) == 0);
	FUZZ_CHECK(tally_events_count(events) == 1);
	FUZZ_CHECK(tally_events_get(events, 0)->encoding_count == 1);
	again = tally_events_get(events, 0)->encodings[0];
	FUZZ_CHECK(again->type == encoding->type);
	FUZZ_CHECK(memcmp(again->config, encoding->config, sizeof(again->config)) == 0);
	FUZZ_CHECK(again->exclude_user == encoding->exclude_user);
	FUZZ_CHECK(again->exclude_kernel == encoding->exclude_kernel);
	FUZZ_CHECK(again->precise_ip == encoding->precise_ip);
	FUZZ_CHECK(again->period == encoding->period);
	tally_events_free(events);
}

static void check_round_trip(struct tally_context *context, const char *text)
{
	const struct tally_event *event;
	struct tally_events *events;

	FUZZ_CHECK(tally_events_new(context, &events, NULL) == 0);
	if (tally_events_add(events, text, NULL) == 0)
		for (size_t i = 0; (event = tally_events_get(events, i)); i++)
			for (size_t j = 0; j < event->encoding_count; j++)
				check_canonical(context, event->encodings[j]);
	tally_events_free(events);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct perf_event_attr attr;

	if (size == 0)
		return 0;
	struct tally_context *context = context_for(data[0]);
	char *text = fuzz_string(data + 1, size - 1);

	tally_encode(context, text, &attr, sizeof(attr), NULL);
	fuzz_use_events(context, text);
	check_round_trip(context, text);
	free(text);
	return 0;
}
