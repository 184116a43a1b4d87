/* The facts about this machine that plans depend on. */
#ifndef TALLY_HOST_MEASURE_H
#define TALLY_HOST_MEASURE_H

#include "host/host.h"
#include "plan/assumptions.h"

/*
 * Records what can be found out. CPUID speaks for one core, so it is asked only if all are alike.
 */
void host_measure(const struct host *host, bool cores_are_alike, struct assumptions *assumptions);

/* Bit N: the running processor's CPUID denies Intel's architectural event N. */
uint8_t host_absent_events(bool cores_are_alike);

/* Whether the kernel does not know this model, and so has none of its rules for counters. */
bool host_has_generic_driver(const struct host *host);

#endif
