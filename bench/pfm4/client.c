/* client TASK ours|"": does the task on the library that was loaded, and prints its cost. */
#include <dlfcn.h>
#include <err.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <perfmon/pfmlib_perf_event.h>

#define MAX_NAMES 1000
#define SWEEPS 20

static double now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

static int encode(const char *text)
{
	struct perf_event_attr attr = { .size = sizeof(attr) };
	pfm_perf_encode_arg_t request = { .attr = &attr };

	return pfm_get_os_event_encoding(text, PFM_PLM0 | PFM_PLM3, PFM_OS_PERF_EVENT, &request);
}

static double start(void)
{
	now(); /* the clock's own first use takes page faults */
	double before = now();

	if (pfm_initialize() || encode("instructions"))
		errx(1, "the library does not start");
	return now() - before;
}

static size_t list_masks(int index, char (*names)[200], size_t count)
{
	pfm_event_info_t event = { 0 };

	pfm_get_event_info(index, PFM_OS_NONE, &event);
	for (int i = 0; i < event.nattrs && count < MAX_NAMES; i++) {
		pfm_event_attr_info_t mask = { 0 };

		pfm_get_event_attr_info(index, i, PFM_OS_NONE, &mask);
		snprintf(names[count], sizeof(*names), "%s:%s", event.name, mask.name);
		count += mask.type == PFM_ATTR_UMASK && encode(names[count]) == 0;
	}
	return count;
}

static double encode_all(void)
{
	static char names[MAX_NAMES][200];
	pfm_pmu_info_t pmu = { 0 };
	size_t count = 0;

	setenv("LIBPFM_FORCE_PMU", "spr", 1);
	if (pfm_initialize() || pfm_get_pmu_info(PFM_PMU_INTEL_SPR, &pmu))
		errx(1, "the library has no Sapphire Rapids");
	for (int index = pmu.first_event; index != -1; index = pfm_get_event_next(index))
		count = list_masks(index, names, count);
	double before = now();

	for (size_t i = 0; i < SWEEPS * count; i++)
		encode(names[i % count]);
	return (now() - before) / (double)(SWEEPS * count);
}

static void walk_event(int index)
{
	pfm_event_info_t event = { 0 };

	if (pfm_get_event_info(index, PFM_OS_PERF_EVENT_EXT, &event))
		return;
	for (int i = 0; i < event.nattrs; i++)
		pfm_get_event_attr_info(index, i, PFM_OS_PERF_EVENT_EXT,
					&(pfm_event_attr_info_t){ 0 });
}

static double walk(void)
{
	int id;

	start();
	double before = now();

	pfm_for_all_pmus(id)
	{
		pfm_pmu_info_t pmu = { .first_event = -1 };

		pfm_get_pmu_info((pfm_pmu_t)id, &pmu);
		for (int index = pmu.first_event; index != -1; index = pfm_get_event_next(index))
			walk_event(index);
	}
	return now() - before;
}

static double resident(void)
{
	char line[200] = "";

	start();
	FILE *file = fopen("/proc/self/smaps_rollup", "re");

	while (file && strncmp(line, "Rss:", 4) != 0 && fgets(line, sizeof(line), file))
		continue;
	if (file)
		fclose(file);
	return strtod(line + 4, NULL);
}

int main(int argc, char **argv)
{
	Dl_info library;

	if (argc != 3)
		return 1;
	printf("%f\n", !strcmp(argv[1], "start")    ? start()
		       : !strcmp(argv[1], "encode") ? encode_all()
		       : !strcmp(argv[1], "walk")   ? walk()
						    : resident());
	if (!dladdr(pfm_strerror(0), &library) ||
	    !strstr(library.dli_fname, "/tally/pfm4/") != !argv[2][0])
		errx(1, "the wrong library was loaded");
	return 0;
}
