/* The events that a machine's sets are drawn from. */
#ifndef TALLY_TESTS_POOL_H
#define TALLY_TESTS_POOL_H

#include "support/library.h"

#define MAX_SET 24
#define MAX_TEXT 160
#define MAX_FAMILIES 64

/* Events that are likely to want the same counters or registers. */
struct family {
	char key[64];
	size_t count;
	const struct tally_entry **entries;
};

struct pool {
	struct tally_context *context;
	const struct tally_catalog *catalog;
	const char *pmu; /* NULL for bare names, which on a hybrid count on every kind of core */
	size_t family_count;
	struct family families[MAX_FAMILIES];
};

struct set {
	size_t count;
	char texts[MAX_SET][MAX_TEXT];
};

/* A few families that most of a set's events come from, so that they compete. */
struct theme {
	const struct family *families[3];
	const char *suffix;
};

/* Modifiers that change where an event can be counted; the list ends with NULL. */
extern const char *const suffixes[];

struct pool pool_open(struct tally_context *context, const char *pmu);
void pool_close(struct pool *pool);

/* Adds the event, unless it cannot be encoded or the rig cannot judge it. */
bool set_add(struct set *set, const struct pool *pool, const char *name, const char *suffix);

struct theme theme_draw(const struct pool *pool, struct rng *rng);
void set_grow(struct set *set, const struct pool *pool, const struct theme *theme, struct rng *rng);

/* NULL if this context does not know one of the names. */
struct tally_events *set_events(const struct set *set, struct tally_context *context);

#endif
