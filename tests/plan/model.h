/*
 * A second opinion on what fits: rules written down event by event from the kernel's source, and a
 * search that tries everything. It shares no data and no code with the planner.
 */
#ifndef TALLY_TESTS_PLAN_MODEL_H
#define TALLY_TESTS_PLAN_MODEL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define MAX_SET 14
#define NO_PLAN SIZE_MAX

#define FIXED(number) (UINT64_C(1) << (32 + (number)))
#define METRIC(number) (UINT64_C(1) << (48 + (number))) /* a top-down event's place */

enum trait {
	HALVES = 1 << 0, /* beside it, only two general counters can be used */
	NEEDS_SLOTS = 1 << 1,
	IS_SLOTS = 1 << 2,
	NEEDS_PARTNER = 1 << 3,
	IS_PARTNER = 1 << 4,
};

struct option {
	uint64_t counters;
	bool is_pair;
	int shared; /* from 1, a register that must hold `value`; or 0 */
	uint64_t value;
};

struct kind {
	const char *text;
	struct option options[2]; /* the second may have no counters */
	unsigned int traits;
	int pmu;
};

struct pool {
	const char *cpu, *assumptions;
	const struct kind *kinds; /* ends with a NULL text */
	uint64_t counters;	  /* that exist */
	uint64_t watchdog;	  /* where it can be; 0 if it is off */
};

extern const struct pool pools[];
extern const size_t pool_count;

/* `members` has a bit for each of `set` that takes part. */
bool model_fits(const struct pool *pool, const struct kind *const *set, unsigned int members,
		bool heeds_partners);
size_t model_passes(const struct pool *pool, const struct kind *const *set, size_t count);

#endif
