/* Moving the calling thread among the CPUs that it is allowed. */
#ifndef TALLY_VERIFY_AFFINITY_H
#define TALLY_VERIFY_AFFINITY_H

#include <sched.h>

#include "base/number.h"

/* Longer than one cpu_set_t, which the kernel refuses on a machine with more than 1,024 CPUs. */
struct affinity {
	cpu_set_t sets[MAX_CPUS / CPU_SETSIZE];
};

/* If the kernel does not tell, no CPU is allowed and the thread is never moved. */
void affinity_save(struct affinity *affinity);
void affinity_restore(const struct affinity *affinity);

/*
 * An allowed CPU of a list such as "0-3,8", or of all if that is NULL, other than `except`. The
 * present one is preferred, as the scheduler found room there. -1 if there is none.
 */
int affinity_choose(const struct affinity *affinity, const char *list, int except);

bool affinity_pin(int cpu);

#endif
