/*
 * Regions in an OpenMP program. Thread 0 is given three times the work of the others.
 *
 *   cc -fopenmp regions-openmp.c $(pkg-config --cflags --libs tally)
 *   TALLY_OUTPUT=out ./a.out && tally report out
 */
#include <tally/tally.h>

#include "pages.h"

int main(void)
{
#pragma omp parallel
	for (int step = 0; step < 5; step++) {
		tally_region_begin("step");

		tally_region_begin("prepare");
		touch_pages(200);
		tally_region_end("prepare");

		tally_region_begin("solve");
		touch_pages(1000);
#pragma omp master
		touch_pages(2000);
		tally_region_end("solve");

		tally_region_end("step");
	}
	return 0;
}
