/* The inside of a list of events. */
#ifndef TALLY_CONTEXT_EVENTS_H
#define TALLY_CONTEXT_EVENTS_H

#include "event/event.h"

struct tally_events {
	struct tally_context *context;
	struct arena arena;
	struct list events; /* struct event, in the order given */
	size_t group_count;
	const struct event **index; /* a hash table of the events outside groups */
	size_t index_size;
};

#endif
