/* Events across PMUs. What an event asks of one PMU is a part; parts that compete share a lane. */
#ifndef TALLY_PLAN_PARTS_H
#define TALLY_PLAN_PARTS_H

#include "plan/solver.h"

#define MAX_BOOKS 64
#define MAX_EVENT_PARTS 8

/* What may not be used of a PMU. */
struct barring {
	const struct pmu *pmu;
	uint64_t counters, registers;
};

/* The rulebooks of the PMUs met so far. */
struct shelf {
	const struct image *image;
	/*
	 * NULL for the kernel's rules. Else the hardware's hold, less these, up to one with no PMU.
	 */
	const struct barring *bars;
	struct assumptions assumptions;
	bool keeps_going; /* an event that cannot be counted even alone has no part */
	size_t count;
	struct rulebook books[MAX_BOOKS];
};

/* NULL when memory runs out. It is released with free(). */
struct shelf *shelf_new(const struct image *image, const struct assumptions *assumptions);

/* Opens a book of the shelf's kind under other assumptions. It is not put on the shelf. */
void shelf_open(const struct shelf *shelf, struct rulebook *book, const struct pmu *pmu,
		const struct assumptions *assumptions);

/* Opens it if need be; NULL if the shelf is full. */
const struct rulebook *shelf_book(struct shelf *shelf, const struct pmu *pmu);

struct part {
	const struct tally_event *event;
	const struct encoding *encoding; /* the first of those on this PMU */
	const struct rulebook *book;
	const char *instance; /* NULL if the event is on all instances of the PMU */
	size_t pressure;      /* the most passes that a shortage which it suffers from forces */
	struct demand demand;
};

/* Writes a part for each PMU on which the event needs a counter, and returns their number. */
int parts_of_event(struct shelf *shelf, const struct tally_event *event,
		   struct part parts[MAX_EVENT_PARTS], struct tally_error *err);

/* Whether `part` is among those that compete on the PMU instance that `anchor` is on. */
static inline bool part_in_lane(const struct part *part, const struct part *anchor)
{
	return part->book == anchor->book &&
	       (!part->instance || (anchor->instance && !strcmp(part->instance, anchor->instance)));
}

/* Whether parts[index] is the first in the list to stand for its lane. */
bool part_is_anchor(const struct part *const *parts, size_t index);

/* The parts on one PMU instance; of too many for any PMU, only enough to show that. */
struct lane {
	const struct rulebook *book;
	size_t count;
	const struct part *parts[MAX_COUNTERS + 1];
	const struct demand *demands[MAX_COUNTERS + 1];
};

void lane_gather(struct lane *lane, const struct part *const *parts, size_t count,
		 const struct part *anchor);

static inline bool lane_fits(const struct lane *lane, unsigned int waivers)
{
	return solver_fits(lane->book, lane->demands, lane->count, waivers);
}

/* Whether all lanes fit. If not, `lane` is one that does not. */
bool parts_fit(const struct part *const *parts, size_t count, unsigned int waivers,
	       struct lane *lane);

#endif
