/* Short ways into the drop-in, for tests that are linked with it. */
#ifndef TALLY_TESTS_PFM4_CLIENT_H
#define TALLY_TESTS_PFM4_CLIENT_H

#include <perfmon/pfmlib_perf_event.h>

#include "support/test.h"

/* Starts afresh as another CPU, or with one PMU forced. Either may be NULL. */
static inline void restart(const char *cpu, const char *forced)
{
	pfm_terminate();
	unsetenv("TALLY_CPU");
	unsetenv("LIBPFM_FORCE_PMU");
	if (cpu)
		setenv("TALLY_CPU", cpu, 1);
	if (forced)
		setenv("LIBPFM_FORCE_PMU", forced, 1);
	assert_int_equal(pfm_initialize(), PFM_SUCCESS);
}

/* `spelling` may be NULL. */
static inline int encode(const char *text, struct perf_event_attr *attr, char **spelling)
{
	pfm_perf_encode_arg_t arg = { .attr = attr, .fstr = spelling };

	*attr = (struct perf_event_attr){ .size = sizeof(*attr) };
	return pfm_get_os_event_encoding(text, PFM_PLM0 | PFM_PLM3, PFM_OS_PERF_EVENT_EXT, &arg);
}

#endif
