/* What the running kernel does with a group of events. Only system calls are used, not tally's. */
#ifndef TALLY_TESTS_ASK_H
#define TALLY_TESTS_ASK_H

#include <linux/perf_event.h>

#include "support/library.h"

#define MAX_GROUP 32

/* Events in the order in which they are opened. */
struct group {
	size_t count;
	struct perf_event_attr attrs[MAX_GROUP];
};

struct answer {
	enum tally_verdict verdict; /* a group fits only if it runs all the time */
	uint64_t counts[MAX_GROUP];
};

void group_add(struct group *group, const struct tally_encoding *encoding);
struct group group_of_plan(const struct tally_group *planned);
void group_swap(struct group *group, size_t a, size_t b);
void group_shuffle(struct group *group, struct rng *rng);

/* Opens the group for this thread, and counts a call of `work`. */
struct answer ask_kernel(const struct group *group, void (*work)(void));

#endif
