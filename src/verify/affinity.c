#include "verify/affinity.h"

void affinity_save(struct affinity *affinity)
{
	if (sched_getaffinity(0, sizeof(affinity->sets), affinity->sets) != 0)
		CPU_ZERO_S(sizeof(affinity->sets), affinity->sets);
}

void affinity_restore(const struct affinity *affinity)
{
	sched_setaffinity(0, sizeof(affinity->sets), affinity->sets);
}

int affinity_choose(const struct affinity *affinity, const char *list, int except)
{
	struct span rest = span_of(list ? list : "0-65535");
	int present = sched_getcpu();
	int chosen = -1;
	uint64_t first;
	uint64_t last;

	while (number_next_range(&rest, &first, &last) > 0)
		for (uint64_t cpu = first; cpu <= last && cpu < MAX_CPUS; cpu++)
			if (CPU_ISSET_S(cpu, sizeof(affinity->sets), affinity->sets) &&
			    (int)cpu != except && (chosen < 0 || (int)cpu == present))
				chosen = (int)cpu;
	return chosen;
}

bool affinity_pin(int cpu)
{
	struct affinity only = { 0 };

	if (cpu < 0)
		return false;
	CPU_SET_S((size_t)cpu, sizeof(only.sets), only.sets);
	return sched_setaffinity(0, sizeof(only.sets), only.sets) == 0;
}
