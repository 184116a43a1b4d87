/*
 * Prints the register values that count some events in user mode, through libpfm 3's interface.
 *
 *	cc pfm3-dispatch.c $(pkg-config --cflags --libs tally-pfm3)
 *	LIBPFM_FORCE_PMU=36 ./a.out INSTRUCTIONS_RETIRED MEM_LOAD_RETIRED:L2_MISS
 */
#include <stdio.h>
#include <stdlib.h>

#include <perfmon/pfmlib.h>

static void check(pfm_err_t result, const char *subject)
{
	if (result == PFMLIB_SUCCESS)
		return;
	fprintf(stderr, "%s: %s\n", subject, pfm_strerror(result));
	exit(1);
}

int main(int argc, char **argv)
{
	static pfmlib_input_param_t in = { .pfp_dfl_plm = PFM_PLM3 };
	static pfmlib_output_param_t out;
	char **names = argv + 1;

	if (argc < 2 || argc > PFMLIB_MAX_PMCS) {
		fprintf(stderr, "usage: %s EVENT[:MASK...]...\n", argv[0]);
		return 2;
	}
	check(pfm_initialize(), "this CPU");
	for (char **name = names; *name; name++)
		check(pfm_find_full_event(*name, &in.pfp_events[in.pfp_event_count++]), *name);
	check(pfm_dispatch_events(&in, NULL, &out, NULL), "these events");

	for (const pfmlib_reg_t *pmc = out.pfp_pmcs; pmc < out.pfp_pmcs + out.pfp_pmc_count; pmc++)
		printf("PMC%u at 0x%llx = 0x%llx\n", pmc->reg_num, pmc->reg_addr, pmc->reg_value);
	for (unsigned int i = 0; i < out.pfp_pmd_count; i++)
		printf("PMD%u at 0x%llx counts %s\n", out.pfp_pmds[i].reg_num,
		       out.pfp_pmds[i].reg_addr, names[i]);
	return 0;
}
