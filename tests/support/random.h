/* Random numbers that are the same on every run and machine, unless TEST_SEED says otherwise. */
#ifndef TALLY_SUPPORT_RANDOM_H
#define TALLY_SUPPORT_RANDOM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct rng {
	uint64_t state;
};

/* The number in TEST_SEED, if any, is added to `seed`. */
struct rng rng_seeded(uint64_t seed);

uint64_t rng_next(struct rng *rng);

/* From 0 to bound - 1. */
size_t rng_below(struct rng *rng, size_t bound);

bool rng_one_in(struct rng *rng, size_t odds);

#define RNG_PICK(rng, array) ((array)[rng_below(rng, sizeof(array) / sizeof((array)[0]))])

/* How much work to do: `full` under `make test-full`, which sets TEST_FULL, else `quick`. */
size_t test_rounds(size_t quick, size_t full);

#endif
