/*
 * check-event NAME: a program for libpfm4's interface, which runs on that library or on tally's.
 * It prints the event's code as r<hex> if this machine can count it.
 *
 * Exit status: 0, 1 for an unknown event, 2 for one that cannot be counted, 255 for other failures.
 */
#include <err.h>
#include <stdio.h>

#include <perfmon/pfmlib_perf_event.h>

int main(int argc, char **argv)
{
	const int every_level = PFM_PLM0 | PFM_PLM1 | PFM_PLM2 | PFM_PLM3;
	struct perf_event_attr attr = { .size = sizeof(attr) };
	pfm_perf_encode_arg_t request = { .attr = &attr, .size = sizeof(request) };
	pfm_event_info_t event = { .size = sizeof(event) };

	if (argc != 2)
		errx(255, "name one event");
	int status = pfm_initialize();

	if (status == PFM_SUCCESS)
		status = pfm_get_os_event_encoding(argv[1], every_level, PFM_OS_PERF_EVENT,
						   &request);
	if (status == PFM_SUCCESS)
		status = pfm_get_event_info(request.idx, PFM_OS_PERF_EVENT, &event);
	pfm_terminate();
	if (status != PFM_SUCCESS)
		errx(status == PFM_ERR_NOTFOUND ? 1 : 255, "%s: %s", argv[1], pfm_strerror(status));

	attr.disabled = 1;
	int descriptor = perf_event_open(&attr, 0, -1, -1, 0);

	if (descriptor < 0)
		err(2, "%s cannot be counted", argv[1]);
	close(descriptor);
	printf("r%" PRIx64 "\n", event.code);
	return 0;
}
