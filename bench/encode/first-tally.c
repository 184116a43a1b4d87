#include <linux/perf_event.h>

#include <tally/tally.h>

#include "first.h"

static struct tally_context *context;

static bool open_and_encode(const char *event)
{
	struct perf_event_attr attr;

	return tally_context_open(NULL, &context, NULL) == 0 &&
	       tally_encode(context, event, &attr, sizeof(attr), NULL) == 0;
}

int main(int argc, char **argv)
{
	return argc == 2 ? time_first_use(open_and_encode, argv[1]) : 1;
}
