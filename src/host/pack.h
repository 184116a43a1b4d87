/* Finding and mapping packs. */
#ifndef TALLY_HOST_PACK_H
#define TALLY_HOST_PACK_H

#include "base/text.h"
#include "catalog/image.h"

/* Maps a pack and checks it as image_check() does. The error does not name the file. */
int pack_open(const char *path, bool whole, struct image *image, struct tally_error *err);
void pack_close(const struct image *image);

/* Where the user's pack belongs; false if there is no home for it. */
bool pack_name_users(struct text *path);

/* False if there is no such file. */
bool pack_find_users(struct text *path);
bool pack_find_installed(struct text *path);

#endif
