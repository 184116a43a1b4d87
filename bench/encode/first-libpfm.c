#include <perfmon/pfmlib_perf_event.h>

#include "first.h"

static bool initialise_and_encode(const char *event)
{
	struct perf_event_attr attr = { .size = sizeof(attr) };
	pfm_perf_encode_arg_t request = { .attr = &attr, .size = sizeof(request) };

	return pfm_initialize() == PFM_SUCCESS &&
	       pfm_get_os_event_encoding(event, PFM_PLM0 | PFM_PLM3, PFM_OS_PERF_EVENT, &request) ==
		       PFM_SUCCESS;
}

int main(int argc, char **argv)
{
	return argc == 2 ? time_first_use(initialise_and_encode, argv[1]) : 1;
}
