/*
 * Prints the reset value of each control register, through libpfm 3's interface.
 *
 *	cc pfm3-reset-values.c $(pkg-config --cflags --libs tally-pfm3)
 *	LIBPFM_FORCE_PMU=1 ./a.out
 */
#include <stdio.h>

#include <perfmon/perfmon.h>
#include <perfmon/pfmlib.h>

int main(void)
{
	static pfarg_reg_t registers[PFMLIB_MAX_PMCS];
	pfmlib_regmask_t pmcs;
	pfm_err_t result = pfm_initialize();
	int count = 0;

	if (result == PFMLIB_SUCCESS)
		result = pfm_get_impl_pmcs(&pmcs);
	if (result != PFMLIB_SUCCESS) {
		fprintf(stderr, "libpfm: %s\n", pfm_strerror(result));
		return 1;
	}
	for (unsigned int pmc = 0; pmc < PFMLIB_MAX_PMCS; pmc++)
		if (pfm_regmask_isset(&pmcs, pmc))
			registers[count++].reg_num = pmc;
	if (perfmonctl(0, PFM_GET_PMC_RESET_VAL, registers, count) != 0) {
		perror("perfmonctl");
		return 1;
	}
	for (int i = 0; i < count; i++)
		printf("PMC%u 0x%lx\n", registers[i].reg_num, registers[i].reg_value);
	return 0;
}
