/* What the runs of `tally stat` have measured, ready to be printed. */
#ifndef TALLY_CLI_STAT_RESULTS_H
#define TALLY_CLI_STAT_RESULTS_H

#include "cli/stat/settings.h"

/* Samples of one quantity. A long double holds any count exactly. */
struct series {
	uint64_t count;
	long double mean, least, most;
	long double squares; /* of the distances from the mean */
};

void series_add(struct series *series, long double sample);
double series_deviation(const struct series *series); /* the sample standard deviation */
double series_spread(const struct series *series);    /* that, in percent of the mean */

/* An event, or a part of one, over all the runs that it was open in. */
struct figure {
	const char *name;
	const char *unit;
	double scale;
	bool narrowed;
	bool is_shared;	  /* any other run on this host at the same time saw the same */
	size_t cpu_count; /* of a CPU's or a socket's part */
	bool is_optional; /* tally chose it, so it is left out if it is unavailable */
	enum tally_status status;
	const char *cause, *hint;
	struct series counts;
	struct series running, running_ns;
	struct list parts; /* struct figure */
};

bool figure_is_shown(const struct figure *figure);
bool figure_has_value(const struct figure *figure);
bool figure_is_whole(const struct figure *figure); /* it has no scale, so it is an integer */
uint64_t figure_count(const struct figure *figure);
double figure_value(const struct figure *figure); /* in its unit; NaN if it has none */

/* A metric over all the runs that had all its events. */
struct outcome {
	const struct tally_metric *metric;
	bool spans_passes;
	struct series values;
	/* These are settled before each report. */
	double value; /* NaN if it is undefined */
	enum tally_status status;
	const char *cause;
	bool stands_out;
};

/* What a reader should know beside the value, such as "approximate, estimated"; or "". */
const char *outcome_remark(const struct outcome *outcome, struct arena *arena);

struct note {
	const char *message;
	const char *hint; /* may be NULL */
};

struct results {
	struct arena *arena;
	const struct settings *settings;
	const struct tally_events *events;
	struct figure *figures; /* one for each of the events */
	size_t figure_count;
	struct outcome *outcomes; /* one for each of the metrics */
	size_t outcome_count;
	struct series elapsed_ns, user_ns, system_ns; /* the last two only of a command */
	int64_t time_ns;			      /* of an interval's end, from the start */
	size_t passes;
	struct list notes; /* struct note */
};

void results_init(struct results *results, struct arena *arena, const struct settings *settings,
		  const struct tally_events *events);

/* Forgets the samples, as at the start of an interval. */
void results_clear(struct results *results);

/*
 * Adds the values of one run: those in `pass`, or all if that is NULL. A run that was cut short
 * would spoil a mean, so it counts only for events that have nothing else.
 */
void results_take(struct results *results, const struct tally_counters *counters,
		  const struct tally_pass *pass, struct tally_measurement run, bool was_cut_short);

/* Adds a note, unless it is there already. */
void results_note(struct results *results, const char *message, const char *hint);

/* Settles the metrics, and adds a note for each cause that keeps events from being exact. */
void results_explain(struct results *results);

/*
 * metrics.c. The first adds one run's values, of the metrics whose events it all counted; `is_in`
 * is NULL if it counted every event. `run` has that run's times.
 */
void outcomes_take(struct results *results, const struct tally_counters *counters,
		   const bool *is_in, struct tally_measurement run);
void outcomes_settle(struct results *results);

#endif
