/* reads [instructions]: two events, beside the bare system calls. The argument is for the guests.
 */
#include <err.h>
#include <linux/perf_event.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <tally/tally.h>

#include "support/bench.h"

#define REPEATS 2000

#ifdef __x86_64__
#define MAX_INSTRUCTIONS 70
#else
#define MAX_INSTRUCTIONS 100
#endif

static struct tally_counters *counters;
static int leader;

static void open_both(const char *first, const char *second, uint64_t flags)
{
	struct tally_counters_options options = { sizeof(options), flags };
	struct tally_error error = TALLY_ERROR_INIT;
	struct tally_context *context;
	struct tally_events *events;
	struct perf_event_attr attr;

	if (tally_context_open(NULL, &context, &error) ||
	    tally_events_new(context, &events, &error) || tally_events_add(events, first, &error) ||
	    tally_events_add(events, second, &error) ||
	    tally_counters_open_events(events, &options, &counters, &error))
		errx(1, "%s", error.message);
	for (size_t i = 0; i < 2; i++) {
		tally_encoding_to_attr(tally_events_get(events, i)->encodings[0], &attr,
				       sizeof(attr), NULL);
		attr.read_format = PERF_FORMAT_GROUP | PERF_FORMAT_TOTAL_TIME_ENABLED |
				   PERF_FORMAT_TOTAL_TIME_RUNNING;
		attr.disabled = i == 0;
		int fd = (int)syscall(SYS_perf_event_open, &attr, 0, -1, i ? leader : -1, 0);

		if (fd < 0)
			err(1, "perf_event_open");
		leader = i ? leader : fd;
	}
}

static void tally_read(void *unused)
{
	(void)unused;
	tally_counters_read(counters, NULL);
}

static void bare_read(void *unused)
{
	uint64_t values[5];

	(void)unused;
	if (read(leader, values, sizeof(values)) < 0)
		err(1, "read");
}

static void tally_start_stop(void *unused)
{
	(void)unused;
	tally_counters_start(counters, NULL);
	tally_counters_stop(counters, NULL);
}

static void bare_start_stop(void *unused)
{
	ioctl(leader, PERF_EVENT_IOC_ENABLE, 0);
	ioctl(leader, PERF_EVENT_IOC_DISABLE, 0);
	bare_read(unused);
}

struct work {
	void (*once)(void *unused);
};

static double time_work(const void *argument)
{
	const struct work *work = argument;
	double started = bench_now();

	for (int i = 0; i < REPEATS; i++)
		work->once(NULL);
	return (bench_now() - started) / REPEATS;
}

static void compare(const char *what, struct work ours, struct work bare, double target)
{
	bench_compare(&(struct comparison){ what,
					    { "tally", time_work, &ours },
					    { "system calls", time_work, &bare },
					    TIMES_COST,
					    target });
}

int main(int argc, char **argv)
{
	(void)argv;
	if (argc > 1) {
		open_both("instructions:u", "cycles:u", 0);
		tally_counters_start(counters, NULL);
		bench_print_figure("a read of two events in user space",
				   bench_instructions(tally_read, NULL, 1000), "instructions",
				   MAX_INSTRUCTIONS);
		return 0;
	}
	open_both("task-clock:u", "page-faults:u", TALLY_COUNT_KERNEL_READS);
	compare("start and stop", (struct work){ tally_start_stop },
		(struct work){ bare_start_stop }, 1.1);
	tally_counters_start(counters, NULL);
	ioctl(leader, PERF_EVENT_IOC_ENABLE, 0);
	compare("a read through the kernel", (struct work){ tally_read },
		(struct work){ bare_read }, 1.05);
	return 0;
}
