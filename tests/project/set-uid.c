/* Uses whatever the environment can point at a file, and prints what comes of it. */
#include <stdio.h>
#include <sys/auxv.h>

#include <tally/tally.h>

static void describe(struct tally_context *context, const char *text)
{
	struct tally_error err = TALLY_ERROR_INIT;
	const struct tally_metrics *metrics;
	struct tally_events *events = NULL;

	if (tally_events_new(context, &events, &err) || tally_events_add(events, text, &err))
		puts(err.message);
	tally_events_free(events);
	if (tally_metrics_list(context, TALLY_LIST_VENDOR_METRICS, &metrics, &err))
		puts(err.message);
	else
		tally_metrics_free(metrics);
}

int main(void)
{
	struct tally_error err = TALLY_ERROR_INIT;
	const struct tally_error *warning;
	struct tally_context *context;

	printf("raised: %lu\n", getauxval(AT_SECURE));
	if (tally_context_open(NULL, &context, &err)) {
		puts(err.message);
		return 1;
	}
	describe(context, "faults_per_second");
	for (size_t i = 0; (warning = tally_context_warning(context, i)); i++)
		puts(warning->message);
	tally_context_close(context);
	return tally_region_begin("all") || tally_region_end("all");
}
