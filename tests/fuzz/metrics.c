/* Files of metrics and their formulas. A ';' stands for a line end, so that a seed is one line. */
#include <math.h>
#include <string.h>

#include "fuzz/fuzz.h"

static double count_of(const char *name, void *data)
{
	(void)data;
	return (double)(strlen(name) % 5);
}

/* The expansion must compute what the metric does. */
static void check_expansion(const struct tally_events *events, const struct tally_metric *metric)
{
	size_t count = tally_events_count(events);
	double *counts = calloc(count + 1, sizeof(*counts));
	struct tally_measurement measurement = {
		sizeof(measurement),
		counts,
		count,
		count_of("duration_time", NULL),
		count_of("user_time", NULL),
		count_of("system_time", NULL),
	};
	struct tally_formula *formula;

	FUZZ_CHECK(counts);
	for (size_t i = 0; i < count; i++)
		counts[i] = count_of(tally_events_get(events, i)->name, NULL);
	double value = tally_metric_value(metric, &measurement);

	tally_metric_stands_out(metric, &measurement);
	/* Only the limit on depth may refuse it, since a unit's factor adds a level. */
	if (tally_formula_parse(metric->expansion, &formula, NULL) == 0) {
		double again = tally_formula_value(formula, count_of, NULL);

		FUZZ_CHECK(value == again || (isnan(value) && isnan(again)));
	} else {
		FUZZ_CHECK(strlen(metric->expansion) > 500);
	}
	tally_formula_free(formula);
	free(counts);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct tally_context_options options = { sizeof(options), TALLY_IGNORE_ENVIRONMENT,
						 size % 2 ? "adl" : "n2" };
	struct tally_error err = TALLY_ERROR_INIT;
	struct tally_context *context;
	struct tally_events *events;
	char *text = fuzz_string(data, size);

	for (char *end = text; (end = strchr(end, ';'));)
		*end = '\n';
	FUZZ_CHECK(tally_context_open(&options, &context, NULL) == 0);
	FUZZ_CHECK(tally_events_new(context, &events, NULL) == 0);
	if (fuzz_check_status(tally_metrics_define(context, text, &err), &err) == 0 &&
	    fuzz_check_status(tally_events_add_metrics(events, "x", &err), &err) == 0)
		for (size_t i = 0; i < tally_events_metric_count(events); i++)
			if (!tally_events_metric(events, i)->refusal)
				check_expansion(events, tally_events_metric(events, i));
	tally_events_free(events);
	tally_context_close(context);
	free(text);
	return 0;
}
