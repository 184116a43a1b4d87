/* The names nearest to one that was mistyped. */
#ifndef TALLY_BASE_SUGGEST_H
#define TALLY_BASE_SUGGEST_H

#include "base/error.h"
#include "base/span.h"

#define MAX_SUGGESTIONS 3

/* Start with { .typed = ... }, offer every candidate, then ask for the hint. */
struct suggestions {
	struct span typed;
	size_t count;
	const char *names[MAX_SUGGESTIONS]; /* best first; the strings are borrowed */
	unsigned int distances[MAX_SUGGESTIONS];
};

void suggestions_offer(struct suggestions *suggestions, const char *name);

/* Sets the hint to "did you mean ...?"; false if no candidate came close. */
bool suggestions_hint(const struct suggestions *suggestions, struct tally_error *err);

#endif
