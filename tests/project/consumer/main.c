/* A program outside the project; it is compiled as C and as C++. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include <tally/tally.h>

/* Names that the library uses inside. A static link must neither clash with them nor call them. */
int arena_free(void);
int span_trim(void);

int arena_free(void)
{
	return 0;
}

int span_trim(void)
{
	return 0;
}

int main(void)
{
	struct tally_error err = TALLY_ERROR_INIT;
	struct tally_context_options options;
	struct tally_context *context;
	struct tally_events *events;

	memset(&options, 0, sizeof(options));
	options.size = sizeof(options);
	options.cpu = "skylake";
	if (tally_context_open(&options, &context, &err) ||
	    tally_events_new(context, &events, &err) ||
	    tally_events_add(events, "L2_RQSTS.MISS", &err)) {
		fprintf(stderr, "%s\n", err.message);
		return 1;
	}
	printf("%#" PRIx64 "\n", tally_events_get(events, 0)->encodings[0]->config[0]);
	tally_events_free(events);
	tally_context_close(context);
	return arena_free() + span_trim();
}
