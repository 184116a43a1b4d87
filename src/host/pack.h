/* Finding and mapping packs. */
#ifndef TALLY_HOST_PACK_H
#define TALLY_HOST_PACK_H

#include "base/error.h"
#include "base/text.h"

#define MAX_PACK_MB 1024

/* The error does not name the file. */
int pack_map(const char *path, struct span *bytes, struct tally_error *err);
void pack_unmap(struct span bytes);

/* Where the user's pack belongs; false if there is no home for it. */
bool pack_name_users(struct text *path);

/* False if there is no such file. */
bool pack_find_users(struct text *path);
bool pack_find_installed(struct text *path);

#endif
