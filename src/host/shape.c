#include "host/shape.h"

#include <errno.h>

#include "base/number.h"
#include "host/machine.h"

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

static void count_online(const struct host *host, struct span list, struct shape *shape)
{
	uint64_t cpu;
	uint64_t last;

	while (number_next_range(&list, &cpu, &last) > 0 && last < MAX_CPUS) {
		for (; cpu <= last && shape->cpus_online < MAX_CPUS; cpu++) {
			shape->cpus_online++;
			if (!comes_first(host, cpu, "thread_siblings_list"))
				continue;
			shape->cores++;
			shape->dies += comes_first(host, cpu, "die_cpus_list");
			shape->packages += comes_first(host, cpu, "core_siblings_list");
		}
	}
}

struct shape host_shape(const struct host *host)
{
	char list[SYSFS_TEXT_SIZE];
	char table[2];

	host_read(host, list, sizeof(list), SYSFS_CPUS "/present");
	struct shape shape = { .cpus = (unsigned int)number_count_cpus(span_of(list)) };

	host_read(host, list, sizeof(list), SYSFS_CPUS "/online");
	count_online(host, span_of(list), &shape);
	if (!shape.dies)
		shape.dies = shape.packages;
	/* Only root can read the table, but anyone can see that it is there. */
	shape.has_persistent_memory =
		host_read(host, table, sizeof(table), "/sys/firmware/acpi/tables/NFIT") != -ENOENT;
	return shape;
}
