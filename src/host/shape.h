/* How many of each thing the machine has. */
#ifndef TALLY_HOST_SHAPE_H
#define TALLY_HOST_SHAPE_H

#include "host/host.h"

/* The counts are 0 if they cannot be told. */
struct shape {
	unsigned int cpus, cpus_online;
	unsigned int cores, dies, packages; /* that have a CPU online */
	bool has_persistent_memory;
};

struct shape host_shape(const struct host *host);

/* tsc.c. In hertz; 0 if there is no such counter. It takes two milliseconds. */
double host_tsc_frequency(const struct host *host);

#endif
