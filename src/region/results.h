/* Giving out what a finished recorder holds. */
#ifndef TALLY_REGION_RESULTS_H
#define TALLY_REGION_RESULTS_H

#include <stdio.h>
#include <tally/metric.h>

#include "region/region.h"

struct results {
	const struct recorder *recorder;
	struct list rejected; /* struct rejection: what TALLY_EVENTS named in vain */
	struct list notes;    /* strings, of all threads, each once */
	struct arena arena;
};

struct rejection {
	const char *name;
	struct tally_error why;
};

/* choose.c. The list lives for good; it is NULL if none can be made. */
const struct tally_events *region_choose_events(struct results *results);

/* notes.c. A note is told once, and kept for the file. `hint` may be NULL. */
void region_tell(const char *message, const char *hint);
void region_note(struct results *results, const char *message, const char *hint);
void region_note_uncounted(struct results *results, const char *name, const char *cause,
			   const char *hint);

/* A metric's value from a figure for each of the list's events. `amounts` has room for as many. */
double results_metric(const struct recorder *recorder, const struct tally_metric *metric,
		      const struct region_figure *figures, uint64_t nanoseconds, double *amounts);

/* The worst among the metric's events. */
const struct region_figure *results_weakest(const struct tally_metric *metric,
					    const struct region_figure *figures);

/* Both return false if memory runs out. */
bool results_write_json(const struct results *results, FILE *out);
bool results_write_table(const struct results *results, FILE *out);

/* Gives the file a name that no other has, and only once it is whole. Returns 0 or an errno. */
int tallypriv_file_publish(const char *folder, const char *stem,
			   bool (*write)(const void *data, FILE *out), const void *data);

#endif
