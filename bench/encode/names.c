/* Encoding every Sapphire Rapids core event that both libraries know by the vendor's name. */
#include <err.h>
#include <string.h>

#include <perfmon/pfmlib_perf_event.h>
#include <tally/tally.h>

#include "support/bench.h"

#define MAX_NAMES 1024
/* In each sample, so that neither side is timed on caches that the other filled. */
#define SWEEPS 8

struct names {
	struct tally_context *context;
	const char *texts[MAX_NAMES];
	size_t count;
};

static bool tally_encodes(struct tally_context *context, const char *text)
{
	struct perf_event_attr attr;

	return tally_encode(context, text, &attr, sizeof(attr), NULL) == 0;
}

static bool libpfm_encodes(const char *text)
{
	struct perf_event_attr attr = { .size = sizeof(attr) };
	pfm_perf_encode_arg_t request = { .attr = &attr, .size = sizeof(request) };

	return pfm_get_os_event_encoding(text, PFM_PLM0 | PFM_PLM3, PFM_OS_PERF_EVENT, &request) ==
	       PFM_SUCCESS;
}

static double time_tally(const void *argument)
{
	const struct names *names = argument;
	double started = bench_now();

	for (int sweep = 0; sweep < SWEEPS; sweep++)
		for (size_t i = 0; i < names->count; i++)
			tally_encodes(names->context, names->texts[i]);
	return (bench_now() - started) / (double)(SWEEPS * names->count);
}

static double time_libpfm(const void *argument)
{
	const struct names *names = argument;
	double started = bench_now();

	for (int sweep = 0; sweep < SWEEPS; sweep++)
		for (size_t i = 0; i < names->count; i++)
			libpfm_encodes(names->texts[i]);
	return (bench_now() - started) / (double)(SWEEPS * names->count);
}

/* No encoder can do less than read the name and write the attr. */
static double time_floor(const void *argument)
{
	const struct names *names = argument;
	struct perf_event_attr attr;
	double started = bench_now();

	for (int sweep = 0; sweep < SWEEPS; sweep++) {
		for (size_t i = 0; i < names->count; i++) {
			attr = (struct perf_event_attr){ .config = strlen(names->texts[i]) };
			__asm__ volatile("" : : "m"(attr));
		}
	}
	return (bench_now() - started) / (double)(SWEEPS * names->count);
}

static void gather(struct names *names, const struct tally_entry *const *entry)
{
	for (; *entry && names->count < MAX_NAMES; entry++)
		if (strcmp((*entry)->pmu, "cpu") == 0 &&
		    tally_encodes(names->context, (*entry)->name) && libpfm_encodes((*entry)->name))
			names->texts[names->count++] = (*entry)->name;
	if (names->count < 100)
		errx(1, "the libraries share only %zu names", names->count);
}

int main(void)
{
	struct tally_context_options options = { .size = sizeof(options), .cpu = "spr" };
	struct tally_error error = TALLY_ERROR_INIT;
	const struct tally_catalog *catalog;
	struct names names = { 0 };

	if (tally_context_open(&options, &names.context, &error) ||
	    tally_catalog_list(names.context, TALLY_LIST_EVENTS, &catalog, &error))
		errx(1, "%s", error.message);
	if (pfm_initialize() != PFM_SUCCESS)
		errx(1, "libpfm4 does not start");
	gather(&names, catalog->entries);
	bench_compare(&(struct comparison){
		.what = "encoding a Sapphire Rapids name",
		.ours = { "tally", time_tally, &names },
		.peer = { "libpfm4", time_libpfm, &names },
		.goal = TIMES_FASTER,
		.target = 70,
	});
	bench_compare(&(struct comparison){
		.what = "the same, beside its floor",
		.ours = { "tally", time_tally, &names },
		.peer = { "strlen and clearing", time_floor, &names },
		.goal = TIMES_COST,
	});
	bench_print_figure("names that both know", (double)names.count, "", 0);
	tally_catalog_free(catalog);
	tally_context_close(names.context);
	return 0;
}
