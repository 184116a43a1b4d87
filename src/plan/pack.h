/* Packing units into the fewest passes. */
#ifndef TALLY_PLAN_PACK_H
#define TALLY_PLAN_PACK_H

#include "plan/parts.h"

/* Events that go into one pass together: a lone one, a {group} or a bundle. */
struct unit {
	struct list parts;
	const size_t *events; /* their indexes in the list */
	size_t event_count;
	bool overlaps; /* another unit may have some of the same parts */
	size_t pass;   /* the result */

	/* For pack(): */
	size_t trial;
	size_t rank, pressure, size;
	size_t position;
	bool like_previous; /* the two could swap passes in any plan */
};

struct packing {
	struct unit **units; /* each fits beside `repeated`, partners aside; pack() reorders them */
	size_t unit_count;
	const struct list *repeated; /* parts that are in every pass */
	size_t lower_bound;	     /* pack() stops when it gets there, and raises it by proof */
	size_t pass_count;	     /* the result; 0 if no plan was found */
	const struct unit *stranded; /* then, one that found no partner */
};

/* False if memory runs out. */
bool pack(struct packing *packing, struct arena *arena);

#endif
