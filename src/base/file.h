/* Reading a text file that a person wrote, and making a place for one of ours. */
#ifndef TALLY_BASE_FILE_H
#define TALLY_BASE_FILE_H

#include "base/arena.h"

/* "-" is standard input. The text is terminated, and has no byte-order mark or no-break space. */
int file_read_text(struct arena *arena, const char *path, struct span *text,
		   struct tally_error *err);

/* Makes the folder and its parents. Returns 0, or the errno that rules out a file there. */
int folder_prepare(const char *folder);

#endif
