/* A thread's regions, and finding one by its parent and name. */
#include "base/checksum.h"
#include "region/region.h"

#define FIRST_TABLE_SIZE 16

static struct region **place_of(const struct region_thread *thread, const struct region *parent,
				const char *name)
{
	uint64_t hash = checksum_of(name, strlen(name)) + (uintptr_t)parent;

	for (hash = (hash ^ hash >> 32) * UINT64_C(0x9e3779b97f4a7c15) >> 32;; hash++) {
		struct region **place = &thread->table[hash & (thread->table_size - 1)];

		if (!*place || ((*place)->parent == parent && strcmp((*place)->name, name) == 0))
			return place;
	}
}

struct region *tree_find(const struct region_thread *thread, const struct region *parent,
			 const char *name)
{
	return thread->table ? *place_of(thread, parent, name) : NULL;
}

static bool make_room(struct region_thread *thread)
{
	size_t size = thread->table ? 2 * thread->table_size : FIRST_TABLE_SIZE;

	if (2 * thread->regions.count < thread->table_size)
		return true;
	struct region **table = arena_new(&thread->arena, struct region *, size);

	if (!table)
		return false;
	thread->table = table;
	thread->table_size = size;
	for (size_t i = 0; i < thread->regions.count; i++) {
		struct region *region = thread->regions.items[i];

		*place_of(thread, region->parent, region->name) = region;
	}
	return true;
}

struct region *tree_add(struct region_thread *thread, struct region *parent, const char *name)
{
	bool is_sought = !thread->recorder->keeps_calls_apart;
	struct region *region = arena_array(
		&thread->arena, 1, sizeof(*region) + thread->event_count * sizeof(struct slot));

	if (!region || (is_sought && !make_room(thread)))
		return NULL;
	region->name = arena_string(&thread->arena, span_of(name));
	region->parent = parent;
	region->depth = parent->depth + 1;
	region->position = thread->regions.count;
	if (!region->name || !list_push(&thread->arena, &thread->regions, region))
		return NULL;
	if (is_sought)
		*place_of(thread, parent, name) = region;
	return region;
}
