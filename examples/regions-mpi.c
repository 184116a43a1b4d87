/*
 * Regions in an MPI program. Rank 2 is given four times the work of the others.
 *
 *   mpicc regions-mpi.c $(pkg-config --cflags --libs tally)
 *   TALLY_OUTPUT=out mpirun -n 4 ./a.out && tally report out
 */
#include <mpi.h>
#include <tally/tally.h>

#include "pages.h"

static void step(int rank)
{
	tally_region_begin("assemble");
	touch_pages(1000);
	tally_region_end("assemble");

	tally_region_begin("solve");
	touch_pages(rank == 2 ? 8000 : 2000);
	tally_region_end("solve");

	tally_region_begin("exchange");
	MPI_Barrier(MPI_COMM_WORLD);
	tally_region_end("exchange");
}

int main(int argc, char **argv)
{
	int rank;

	MPI_Init(&argc, &argv);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	for (int i = 0; i < 5; i++) {
		tally_region_begin("step");
		step(rank);
		tally_region_end("step");
	}
	return MPI_Finalize();
}
