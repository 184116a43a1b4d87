#include "catalog/layers.h"

int layers_open(struct span pack, bool whole, struct arena *arena, struct list *layers,
		struct tally_error *err)
{
	do {
		struct image *image = arena_new(arena, struct image, 1);

		if (layers->count == MAX_LAYERS)
			return fail(err, TALLY_ERR_FILE, "it has more than %d layers", MAX_LAYERS);
		if (!list_push(arena, layers, image))
			return fail_memory(err);
		int status = image_open(image, pack.start, pack.length, err);

		if (!status)
			status = image_check(image, whole, err);
		if (status)
			return status;
		pack = span_skip(pack, image->size);
	} while (pack.length);
	return 0;
}
