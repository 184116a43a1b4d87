#include "import/map.h"

#include "base/checksum.h"

struct map_slot {
	struct span key;
	uintptr_t value;
};

static struct map_slot *find(const struct map *map, struct span key)
{
	for (uint32_t hash = hash_of(key.start, key.length);; hash++) {
		struct map_slot *slot = &map->slots[hash & (map->size - 1)];

		if (!slot->key.start || (slot->key.length == key.length &&
					 memcmp(slot->key.start, key.start, key.length) == 0))
			return slot;
	}
}

static void grow(struct arena *arena, struct map *map)
{
	struct map old = *map;

	map->size = old.size ? 2 * old.size : 64;
	map->slots = need(arena_new(arena, struct map_slot, map->size));
	for (size_t i = 0; i < old.size; i++)
		if (old.slots[i].key.start)
			*find(map, old.slots[i].key) = old.slots[i];
}

uintptr_t *map_at(struct arena *arena, struct map *map, struct span key)
{
	if (2 * map->count >= map->size)
		grow(arena, map);
	struct map_slot *slot = find(map, key);

	if (!slot->key.start) {
		slot->key = (struct span){ keep(arena, key), key.length };
		map->count++;
	}
	return &slot->value;
}

uintptr_t map_get(const struct map *map, struct span key)
{
	return map->size ? find(map, key)->value : 0;
}
