/* Why the kernel will not count something, in words that the doctor shares. */
#ifndef TALLY_COUNT_REFUSAL_H
#define TALLY_COUNT_REFUSAL_H

#include "count/set.h"
#include "host/machine.h"

/* The highest perf_event_paranoid that allows each. */
enum access {
	ACCESS_CPUS = 0,
	ACCESS_KERNEL = 1,
	ACCESS_USER = 2
};

struct examiner {
	const struct kernel *kernel;
	const struct host *host;
	bool has_read; /* the rest, which is read when the first open fails */
	struct machine machine;
	bool is_virtual;
};

/* Returns 0 or TALLY_ERR_MEMORY. */
int examiner_prepare(struct examiner *examiner, struct tally_error *err);

/* Each is true if it found that obstacle, and has then set `why`. */
bool examine_system_call(const struct examiner *examiner, struct tally_error *why);
bool examine_core_pmu(const struct examiner *examiner, struct tally_error *why);
bool examine_paranoid(const struct examiner *examiner, enum access access, struct tally_error *why);

/* An open that has failed. */
struct attempt {
	const struct encoding *encoding;
	const struct place *place;
	const struct tally_counters_options *options;
	int number; /* the errno */
};

/* Sets `why`, and returns its code. */
int refusal_explain(struct examiner *examiner, const struct attempt *attempt,
		    struct tally_error *why);

int refusal_of_descriptors(size_t needed, int number, struct tally_error *why);

/* Whether it happens only in the kernel, so that counting user level gives 0. */
bool happens_only_in_kernel(const struct encoding *encoding);

bool is_clock(const struct encoding *encoding);

/* What the kernel counts although the modifiers leave a part of it out; or NULL. */
const char *ignored_modifiers(const struct encoding *encoding);

#endif
