/* Short ways into libpfm.so.3, for tests that are linked with it. */
#ifndef TALLY_TESTS_PFM3_CLIENT_H
#define TALLY_TESTS_PFM3_CLIENT_H

#include <perfmon/pfmlib.h>

#include "support/test.h"

/* Too large for the stack. */
static pfmlib_input_param_t in;
static pfmlib_output_param_t out;

static inline void start_with(const char *variable, const char *value)
{
	unsetenv("TALLY_CPU");
	unsetenv("LIBPFM_FORCE_PMU");
	setenv(variable, value, 1);
	assert_int_equal(pfm_initialize(), PFMLIB_SUCCESS);
}

static inline void force(const char *pmu)
{
	start_with("LIBPFM_FORCE_PMU", pmu);
}

/*
 * Fills `in` from texts such as "EVENT:MASK@0x8 EVENT", where @ gives the event's own levels. An
 * event that lacks a mask goes in as it is, for the dispatch to refuse.
 */
static inline void ask(const char *events, unsigned int levels)
{
	char *copy = strdup(events);

	memset(&in, 0, sizeof(in));
	in.pfp_dfl_plm = levels;
	for (char *rest = copy, *text; (text = strsep(&rest, " ")) && text[0];) {
		pfmlib_event_t *event = &in.pfp_events[in.pfp_event_count++];
		const char *name = strsep(&text, "@");

		if (strchr(name, ':'))
			assert_int_equal(pfm_find_full_event(name, event), PFMLIB_SUCCESS);
		else
			assert_int_equal(pfm_find_event_byname(name, &event->event),
					 PFMLIB_SUCCESS);
		event->plm = text ? (unsigned int)strtoul(text, NULL, 0) : 0;
	}
	free(copy);
}

/* As in tests/cases/dispatch.tsv: "PMC=VALUE ...", a tab, and "PMD,...". Or the error's number. */
static inline const char *answer_with(void *model_in)
{
	static char text[2048];
	int result = pfm_dispatch_events(&in, model_in, &out, NULL);
	FILE *stream = fmemopen(text, sizeof(text), "w");

	if (result)
		fprintf(stream, "%d", result);
	for (unsigned int i = 0; !result && i < out.pfp_pmc_count; i++)
		fprintf(stream, "%s%u=0x%llx", i ? " " : "", out.pfp_pmcs[i].reg_num,
			out.pfp_pmcs[i].reg_value);
	for (unsigned int i = 0; !result && i < out.pfp_pmd_count; i++)
		fprintf(stream, "%s%u", i ? "," : "\t", out.pfp_pmds[i].reg_num);
	fputc('\0', stream);
	fclose(stream);
	return text;
}

static inline const char *answer(const char *events)
{
	ask(events, PFM_PLM3);
	return answer_with(NULL);
}

/* "0 1 16" */
static inline const char *members(const pfmlib_regmask_t *set)
{
	static char text[2048];
	size_t length = 0;

	text[0] = '\0';
	for (unsigned int i = 0; i < PFMLIB_REG_MAX; i++)
		if (pfm_regmask_isset(set, i))
			length += (size_t)snprintf(text + length, sizeof(text) - length, "%s%u",
						   length ? " " : "", i);
	return text;
}

#endif
