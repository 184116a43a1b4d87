/* pfm4-count EVENT...: opens what libpfm4 makes of each name, and counts known work. */
#include <perfmon/pfmlib_perf_event.h>

#include "count-work.h"

int main(int argc, char **argv)
{
	if (pfm_initialize())
		errx(1, "libpfm4 does not start");
	for (int i = 1; i < argc; i++) {
		struct perf_event_attr attr = { .size = sizeof(attr) };
		pfm_perf_encode_arg_t request = { .attr = &attr, .size = sizeof(request) };
		int status =
			pfm_get_os_event_encoding(argv[i], PFM_PLM3, PFM_OS_PERF_EVENT, &request);

		if (status)
			errx(1, "%s: %s", argv[i], pfm_strerror(status));
		count_work(&attr, argv[i]);
	}
	return 0;
}
