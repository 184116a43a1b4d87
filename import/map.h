/* From strings of bytes to numbers. A zeroed struct is an empty map. */
#ifndef TALLY_IMPORT_MAP_H
#define TALLY_IMPORT_MAP_H

#include <stdint.h>

#include "import/memory.h"

struct map {
	struct map_slot *slots;
	size_t size;
	size_t count;
};

/*
 * The key's value, which starts as 0. The pointer is good until the next call. The key is copied.
 */
uintptr_t *map_at(struct arena *arena, struct map *map, struct span key);

/* 0 if there is no such key. */
uintptr_t map_get(const struct map *map, struct span key);

#endif
