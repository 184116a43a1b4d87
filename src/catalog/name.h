/* Event names compare without case, and with ':' equal to '.'. Packs depend on the hash. */
#ifndef TALLY_CATALOG_NAME_H
#define TALLY_CATALOG_NAME_H

#include <stdint.h>

#include "base/span.h"

uint32_t name_hash(struct span name);

/* Both must have `length` readable bytes. */
bool name_equal(const char *a, const char *b, size_t length);

#endif
