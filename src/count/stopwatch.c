/*
 * The time that a set has run, for metrics that are rates. A task's own times leave out its sleep.
 */
#include <math.h>
#include <time.h>

#include "count/set.h"

static int64_t clock_now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return (int64_t)time.tv_sec * 1000000000 + time.tv_nsec;
}

uint64_t stopwatch_elapsed(const struct tally_counters *counters)
{
	const struct stopwatch *watch = &counters->stopwatch;

	return (uint64_t)(watch->total + (counters->is_running ? clock_now() - watch->last : 0));
}

void stopwatch_lap(struct tally_counters *counters)
{
	struct stopwatch *watch = &counters->stopwatch;
	int64_t now = clock_now();

	if (counters->is_running)
		watch->total += now - watch->last;
	watch->last = now;
	watch->shown = watch->total;
}

int stopwatch_read(struct tally_counters *counters, struct tally_error *err)
{
	int status = counters->stopwatch.read(counters, err);

	stopwatch_lap(counters);
	return status;
}

const struct tally_events *count_measure(struct tally_counters *counters,
					 struct tally_measurement *measurement)
{
	for (size_t i = 0; i < counters->count; i++) {
		const struct tally_value *value = &counters->sums[i].view;
		bool has_count = value->status == TALLY_EXACT || value->status == TALLY_ESTIMATED;

		counters->amounts[i] = has_count ? (double)value->count * value->scale : NAN;
	}
	*measurement = (struct tally_measurement){ sizeof(*measurement), counters->amounts,
						   counters->count,
						   (double)counters->stopwatch.shown / 1e9 };
	return counters->list;
}
