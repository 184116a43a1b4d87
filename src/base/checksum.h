/*
 * A quick sum of bytes, for hash tables and to notice damage. Packs store it, so it never changes.
 */
#ifndef TALLY_BASE_CHECKSUM_H
#define TALLY_BASE_CHECKSUM_H

#include <stddef.h>
#include <stdint.h>

uint64_t checksum_of(const void *bytes, size_t size);

/* For a table in memory: its low bits are as good as any. */
static inline uint32_t hash_of(const void *bytes, size_t size)
{
	uint64_t sum = checksum_of(bytes, size);

	return (uint32_t)((sum ^ sum >> 32) * UINT64_C(0x9e3779b97f4a7c15) >> 32);
}

#endif
