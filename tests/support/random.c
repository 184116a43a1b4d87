#include "support/random.h"

#include <stdlib.h>

struct rng rng_seeded(uint64_t seed)
{
	const char *shift = getenv("TEST_SEED");

	return (struct rng){ seed + (shift ? strtoull(shift, NULL, 0) : 0) };
}

/* SplitMix64: any seed is a good one, also 0 and its neighbours. */
uint64_t rng_next(struct rng *rng)
{
	uint64_t mixed = rng->state += 0x9e3779b97f4a7c15;

	mixed = (mixed ^ (mixed >> 30)) * 0xbf58476d1ce4e5b9;
	mixed = (mixed ^ (mixed >> 27)) * 0x94d049bb133111eb;
	return mixed ^ (mixed >> 31);
}

size_t rng_below(struct rng *rng, size_t bound)
{
	return (size_t)(rng_next(rng) % bound);
}

bool rng_one_in(struct rng *rng, size_t odds)
{
	return rng_below(rng, odds) == 0;
}

size_t test_rounds(size_t quick, size_t full)
{
	return getenv("TEST_FULL") ? full : quick;
}
