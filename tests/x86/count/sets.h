/* What the tests of the library on the simulated PMU share. */
#ifndef TALLY_TESTS_X86_COUNT_SETS_H
#define TALLY_TESTS_X86_COUNT_SETS_H

#include <sched.h>
#include <unistd.h>

#include "simpmu.h"
#include "support/library.h"

static inline struct tally_counters *start_set(const char *events,
					       struct tally_counters_options options)
{
	struct tally_error err = TALLY_ERROR_INIT;
	struct tally_counters *counters;

	options.size = sizeof(options);
	assert_ok(tally_counters_open(NULL, events, &options, &counters, &err), err);
	assert_ok(tally_counters_start(counters, &err), err);
	return counters;
}

#define START(events, ...) start_set(events, (struct tally_counters_options){ 0, __VA_ARGS__ })

/* Counting `turn` up visits every CPU. */
static inline void move_to_cpu(size_t turn)
{
	cpu_set_t set;

	CPU_ZERO(&set);
	CPU_SET(turn % (size_t)sysconf(_SC_NPROCESSORS_ONLN), &set);
	assert_int_equal(sched_setaffinity(0, sizeof(set), &set), 0);
}

#endif
