/* client TASK [ours]: prints what a task costs on the libpapi that is loaded, which it checks. */
#include <dlfcn.h>
#include <err.h>
#include <papi.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "support/bench.h"

#define REPEATS 2000

static int set = PAPI_NULL;
static long long values[2];

static void check(int status)
{
	if (status < 0)
		errx(1, "%s", PAPI_strerror(status));
}

static void initialise(const char *first, const char *second)
{
	check(PAPI_library_init(PAPI_VER_CURRENT));
	check(PAPI_create_eventset(&set));
	check(PAPI_add_named_event(set, first));
	check(PAPI_add_named_event(set, second));
}

static void read_set(void *unused)
{
	(void)unused;
	PAPI_read(set, values);
}

static void start_and_stop(void *unused)
{
	(void)unused;
	PAPI_start(set);
	PAPI_stop(set, values);
}

static void mark_region(void *unused)
{
	(void)unused;
	PAPI_hl_region_begin("region");
	PAPI_hl_region_end("region");
}

static double time_work(void (*work)(void *))
{
	work(NULL);
	double started = bench_now();

	for (int i = 0; i < REPEATS; i++)
		work(NULL);
	return (bench_now() - started) / REPEATS;
}

static double measure(const char *task)
{
	double started = bench_now();

	if (strcmp(task, "regions") == 0) {
		check(PAPI_hl_region_begin("outer"));
		return time_work(mark_region);
	}
	if (strcmp(task, "instructions") == 0)
		initialise("PAPI_TOT_INS", "PAPI_TOT_CYC");
	else
		initialise("perf::TASK-CLOCK", "perf::PAGE-FAULTS");
	if (strcmp(task, "initialise") == 0)
		return bench_now() - started;
	if (strcmp(task, "start") == 0)
		return time_work(start_and_stop);
	check(PAPI_start(set));
	return strcmp(task, "read") == 0 ? time_work(read_set)
					 : bench_instructions(read_set, NULL, 1000);
}

int main(int argc, char **argv)
{
	if (argc != 3)
		return 1;
	bench_now();
	printf("%f\n", measure(argv[1]));
	if ((dlsym(RTLD_DEFAULT, "tally_version") != NULL) != (strcmp(argv[2], "ours") == 0))
		errx(1, "the wrong libpapi was loaded");
	/* Without the regions' report. */
	fflush(stdout);
	_exit(0);
}
