#include "host/shape.h"

#include <errno.h>
#include <time.h>

#include "base/number.h"
#include "host/machine.h"

#define MAX_CPUS 65536

/* Whether the CPU is the first of those that a file of its topology lists. */
static bool comes_first(const struct host *host, uint64_t cpu, const char *file)
{
	char buffer[SYSFS_TEXT_SIZE];
	uint64_t first;
	uint64_t last;

	host_read(host, buffer, sizeof(buffer), SYSFS_CPUS "/cpu%u/topology/%s", (unsigned int)cpu,
		  file);
	struct span list = span_of(buffer);

	return number_next_range(&list, &first, &last) > 0 && first == cpu;
}

/* With a `shape`, also counts what these CPUs belong to. */
static unsigned int count_cpus(const struct host *host, const char *which, struct shape *shape)
{
	char buffer[SYSFS_TEXT_SIZE];
	unsigned int count = 0;
	uint64_t cpu;
	uint64_t last;

	host_read(host, buffer, sizeof(buffer), SYSFS_CPUS "/%s", which);
	struct span list = span_of(buffer);

	while (number_next_range(&list, &cpu, &last) > 0) {
		for (; cpu <= last && count < MAX_CPUS; cpu++) {
			count++;
			if (!shape || !comes_first(host, cpu, "thread_siblings_list"))
				continue;
			shape->cores++;
			shape->dies += comes_first(host, cpu, "die_cpus_list");
			shape->packages += comes_first(host, cpu, "core_siblings_list");
		}
	}
	return count;
}

struct shape host_shape(const struct host *host)
{
	struct shape shape = { .cpus = count_cpus(host, "present", NULL) };
	char table[2];

	shape.cpus_online = count_cpus(host, "online", &shape);
	if (!shape.dies)
		shape.dies = shape.packages;
	/* Only root can read the table, but anyone can see that it is there. */
	shape.has_persistent_memory =
		host_read(host, table, sizeof(table), "/sys/firmware/acpi/tables/NFIT") != -ENOENT;
	return shape;
}

#if defined(__x86_64__) || defined(__i386__)
struct instant {
	double seconds, ticks;
};

/* Of several tries the one that took least, since an interrupt may fall between the clocks. */
static struct instant read_both_clocks(void)
{
	struct instant best = { 0 };
	uint64_t least = UINT64_MAX;
	struct timespec now;

	for (int attempt = 0; attempt < 8; attempt++) {
		uint64_t before = __builtin_ia32_rdtsc();

		clock_gettime(CLOCK_MONOTONIC_RAW, &now);
		uint64_t taken = __builtin_ia32_rdtsc() - before;

		if (taken < least)
			best = (struct instant){ (double)now.tv_sec + (double)now.tv_nsec / 1e9,
						 (double)before + (double)taken / 2 };
		least = taken < least ? taken : least;
	}
	return best;
}

double host_tsc_frequency(const struct host *host)
{
	if (host_is_copy(host))
		return 0;
	struct instant start = read_both_clocks();
	struct instant end = start;

	while (end.seconds - start.seconds < 0.002)
		end = read_both_clocks();
	return (end.ticks - start.ticks) / (end.seconds - start.seconds);
}
#else
double host_tsc_frequency(const struct host *host)
{
	(void)host;
	return 0;
}
#endif
