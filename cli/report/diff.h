/* A comparison of two runs. */
#ifndef TALLY_CLI_REPORT_DIFF_H
#define TALLY_CLI_REPORT_DIFF_H

#include "cli/report/report.h"

struct limit {
	const char *name;
	double percent;
	bool was_applied;
};

/* One quantity of one region. A side that lacks it has no name. */
struct change {
	const struct node *region;
	struct figure old, new;
	long double percent; /* NaN if there is none */
	const struct limit *exceeded;
};

struct comparison {
	struct cli *cli;
	const struct report *old, *new;
	struct list limits, changes;
	int status;
};

/* As a table, CSV or JSON, whichever the options ask for. */
void comparison_print(const struct comparison *comparison);

#endif
