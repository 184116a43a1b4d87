/* pfm2-event-info EVENT: what libpfm 2's interface knows of an event, by its name or its code. */
#include <err.h>
#include <stdio.h>

#include <perfmon/pfmlib.h>

int main(int argc, char **argv)
{
	if (argc != 2)
		errx(1, "name one event");
	int status = pfm_initialize();

	if (status == PFMLIB_SUCCESS)
		status = pfm_print_event_info(argv[1], printf);
	if (status != PFMLIB_SUCCESS)
		errx(1, "%s: %s", argv[1], pfm_strerror(status));
	return 0;
}
