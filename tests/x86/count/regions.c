/*
 * Regions of known work. `main` has 100 units. Thread N of three calls `solve` ten times, each with
 * N * 1,000 units of its own, and an `inner` of 7 on another CPU.
 */
#include <pthread.h>

#include "sets.h"

#define THREADS 3
#define CALLS 10

static void *solve(void *units)
{
	for (size_t call = 0; call < CALLS; call++) {
		simpmu_work(55, SIMPMU_USER); /* in no region */
		tally_region_begin("solve");
		simpmu_work(*(const uint64_t *)units, SIMPMU_USER);
		tally_region_begin("inner");
		move_to_cpu(call);
		simpmu_work(7, SIMPMU_USER);
		tally_region_end("inner");
		tally_region_end("solve");
	}
	return NULL;
}

int main(void)
{
	uint64_t units[THREADS] = { 1000, 2000, 3000 };
	pthread_t threads[THREADS];

	tally_region_begin("main");
	for (int i = 0; i < THREADS; i++)
		pthread_create(&threads[i], NULL, solve, &units[i]);
	simpmu_work(100, SIMPMU_USER);
	for (int i = 0; i < THREADS; i++)
		pthread_join(threads[i], NULL);
	tally_region_end("main");
	return 0;
}
