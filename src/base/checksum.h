/* A quick sum of bytes, for hash tables and to notice damage. Packs store it, so it never changes.
 */
#ifndef TALLY_BASE_CHECKSUM_H
#define TALLY_BASE_CHECKSUM_H

#include <stddef.h>
#include <stdint.h>

uint64_t checksum_of(const void *bytes, size_t size);

#endif
