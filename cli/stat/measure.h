/* One run of `tally stat`, from opening the counters to closing them. */
#ifndef TALLY_CLI_STAT_MEASURE_H
#define TALLY_CLI_STAT_MEASURE_H

#include "cli/stat/output.h"
#include "cli/stat/workload.h"

struct session {
	struct cli *cli;
	struct settings settings;
	struct workload workload;
	struct output output;
	struct results results;
};

/* Both count the events of `pass`, or all if it is NULL, and return tally's own exit status. */

/* Only finds out whether the counters open. */
int measure_rehearse(struct session *session, const struct tally_pass *pass);

/* Adds to the results; with -I, prints them as it goes. */
int measure(struct session *session, const struct tally_pass *pass);

/* Whether the last run ended in such a way that no other should follow. */
bool measure_was_cut_short(const struct session *session);

#endif
