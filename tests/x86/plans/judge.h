/* Whether the driver does what a plan says. */
#ifndef TALLY_TESTS_JUDGE_H
#define TALLY_TESTS_JUDGE_H

#include "support/library.h"

/* Call it once, first. */
void judge_start(void);

/* NULL if the driver agrees, else how it differs. It moves the thread between CPUs. */
const char *judge_plan(const struct tally_events *events, const struct tally_plan *plan,
		       struct rng *rng);

#endif
