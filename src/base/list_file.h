/* A file of events, as `@FILE` names one to the command and to TALLY_EVENTS. */
#ifndef TALLY_BASE_LIST_FILE_H
#define TALLY_BASE_LIST_FILE_H

#include "base/arena.h"

/* Of a list as it is written, so that an event which is repeated counts each time. */
#define MAX_LIST_ITEMS 100000

/*
 * Leaves only the events, on the lines that they were on, with '\n' between lines. Comments, a
 * column's title and a spreadsheet's quotes become spaces. A file with no event is refused.
 */
int list_file_read(struct arena *arena, const char *path, struct span *text,
		   struct tally_error *err);

int fail_long_list(struct tally_error *err);

#endif
