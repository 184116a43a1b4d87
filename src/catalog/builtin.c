#include "base/embed.h"
#include "catalog/catalog.h"
#include "data/builtin_image.h"

EMBED(builtin);

/* This file is linked last, and "hot" puts its code back beside the rest of start-up's. */
__attribute__((hot)) int builtin_image_open(struct image *image, struct tally_error *err)
{
	return image_open(image, builtin_start, EMBEDDED_SIZE(builtin), err);
}
