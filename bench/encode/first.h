/* The frame of a program that times its first use of a library, and prints the nanoseconds. */
#ifndef TALLY_BENCH_FIRST_H
#define TALLY_BENCH_FIRST_H

#include <stdbool.h>
#include <stdio.h>
#include <time.h>

static inline int time_first_use(bool (*use)(const char *event), const char *event)
{
	struct timespec start, end;

	/* The clock's own first use takes page faults. */
	clock_gettime(CLOCK_MONOTONIC, &start);
	clock_gettime(CLOCK_MONOTONIC, &start);
	if (!use(event))
		return 1;
	clock_gettime(CLOCK_MONOTONIC, &end);
	printf("%ld\n", (end.tv_sec - start.tv_sec) * 1000000000 + end.tv_nsec - start.tv_nsec);
	return 0;
}

#endif
