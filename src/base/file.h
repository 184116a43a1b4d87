/* Reading a text file that a person wrote. */
#ifndef TALLY_BASE_FILE_H
#define TALLY_BASE_FILE_H

#include "base/arena.h"

/* "-" is standard input. The text is terminated, and has no byte-order mark. */
int file_read_text(struct arena *arena, const char *path, struct span *text,
		   struct tally_error *err);

#endif
