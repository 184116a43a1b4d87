/* Counts a loop. Try other events as the argument, such as instructions:u. */
#include <err.h>
#include <stdio.h>

#include <tally/tally.h>

int main(int argc, char **argv)
{
	const char *event = argc > 1 ? argv[1] : "task-clock:u";
	struct tally_error error = TALLY_ERROR_INIT;
	struct tally_counters *counters;

	if (tally_counters_open(NULL, event, NULL, &counters, &error))
		errx(1, "%s\nhint: %s", error.message, error.hint);
	tally_counters_start(counters, NULL);
	for (volatile int i = 0; i < 10000000; i++)
		continue;
	tally_counters_stop(counters, NULL);
	printf("%s: %.15g\n", event, tally_counters_amount(counters, event));
	tally_counters_close(counters);
	return 0;
}
