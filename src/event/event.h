/* Events and encodings with what planning and counting need beyond the public view. */
#ifndef TALLY_EVENT_EVENT_H
#define TALLY_EVENT_EVENT_H

#include <tally/event.h>

#include "base/arena.h"
#include "catalog/pmu.h"

struct encoding {
	struct tally_encoding view; /* first, so that the two pointers convert */
	/*
	 * Never NULL. A generic event (type PERF_TYPE_HARDWARE or _HW_CACHE) has the core PMU that
	 * will count it; on a hybrid its config also has that PMU's type in bits 32-63, if known.
	 */
	const struct pmu *pmu;
	const struct device *device; /* NULL if the kernel lacks the PMU or was not asked */
	struct entry entry;	     /* what the name meant before any terms */
};

struct event {
	struct tally_event view; /* first, so that the two pointers convert */
	const char *label;	 /* or NULL */
};

static inline const struct encoding *event_encoding(const struct event *event, size_t index)
{
	return (const struct encoding *)event->view.encodings[index];
}

#endif
