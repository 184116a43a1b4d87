/* Values that live in some bits of a word, which need not be adjacent. */
#ifndef TALLY_BASE_BITS_H
#define TALLY_BASE_BITS_H

#include <stdint.h>

#include "base/span.h"

#define CONFIG_WORDS 4

static inline unsigned int bits_count(uint64_t mask)
{
	return (unsigned int)__builtin_popcountll(mask);
}

/* `mask` must not be 0. */
static inline unsigned int bits_lowest(uint64_t mask)
{
	return (unsigned int)__builtin_ctzll(mask);
}

/* A word with its lowest `count` bits set. */
static inline uint64_t bits_below(unsigned int count)
{
	return count >= 64 ? UINT64_MAX : (UINT64_C(1) << count) - 1;
}

/* The largest value that the bits of `mask` can hold. */
static inline uint64_t bits_capacity(uint64_t mask)
{
	return bits_below(bits_count(mask));
}

uint64_t bits_deposit(uint64_t value, uint64_t mask);
uint64_t bits_extract(uint64_t word, uint64_t mask);

bool bits_parse(struct span list, uint64_t *mask);				/* "0-7,32-35" */
bool bits_parse_word(struct span name, unsigned int *word);			/* "config1" */
bool bits_parse_format(struct span format, unsigned int *word, uint64_t *mask); /* "config1:0-7" */
const char *bits_word_name(unsigned int word);

#endif
