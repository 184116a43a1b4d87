/* The images that a pack is made of. */
#ifndef TALLY_CATALOG_LAYERS_H
#define TALLY_CATALOG_LAYERS_H

#include "base/arena.h"
#include "catalog/image.h"

/* In one pack, and in all the packs of a context together. */
#define MAX_LAYERS 32

/* Fills `layers` with a struct image for each, checked as by image_check(). */
int layers_open(struct span pack, bool whole, struct arena *arena, struct list *layers,
		struct tally_error *err);

#endif
