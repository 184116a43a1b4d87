/* A program for PAPI's interface: it touches 1,000 pages, and counts the faults. */
#include <err.h>
#include <stdio.h>

#include <papi.h>

#include "pages.h"

static void check(int status)
{
	if (status != PAPI_OK)
		errx(1, "%s", PAPI_strerror(status));
}

int main(void)
{
	int set = PAPI_NULL;
	long long faults;

	if (PAPI_library_init(PAPI_VER_CURRENT) != PAPI_VER_CURRENT)
		errx(1, "this is another version of PAPI");
	check(PAPI_create_eventset(&set));
	check(PAPI_add_named_event(set, "perf::PAGE-FAULTS"));
	check(PAPI_start(set));
	touch_pages(1000);
	check(PAPI_stop(set, &faults));
	printf("%lld page faults\n", faults);
	PAPI_shutdown();
	return 0;
}
