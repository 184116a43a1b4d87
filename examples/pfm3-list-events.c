/*
 * Lists every event of a PMU with its code, counters and masks, through libpfm 3's interface.
 *
 *	cc pfm3-list-events.c $(pkg-config --cflags --libs tally-pfm3)
 *	LIBPFM_FORCE_PMU=33,3 ./a.out
 */
#include <stdio.h>
#include <stdlib.h>

#include <perfmon/pfmlib.h>

static void check(pfm_err_t result)
{
	if (result == PFMLIB_SUCCESS)
		return;
	fprintf(stderr, "libpfm: %s\n", pfm_strerror(result));
	exit(1);
}

static void print_event(unsigned int event, char *name, size_t size)
{
	pfmlib_regmask_t counters;
	unsigned int mask_count;
	int code;

	check(pfm_get_event_name(event, name, size));
	check(pfm_get_event_code(event, &code));
	check(pfm_get_event_counters(event, &counters));
	check(pfm_get_num_event_masks(event, &mask_count));
	printf("%s code 0x%x counters", name, (unsigned int)code);
	for (unsigned int pmd = 0; pmd < PFMLIB_MAX_PMDS; pmd++)
		if (pfm_regmask_isset(&counters, pmd))
			printf(" %u", pmd);
	putchar('\n');
	for (unsigned int mask = 0; mask < mask_count; mask++) {
		unsigned int mask_code;

		check(pfm_get_event_mask_name(event, mask, name, size));
		check(pfm_get_event_mask_code(event, mask, &mask_code));
		printf("\t:%s 0x%x\n", name, mask_code);
	}
}

int main(void)
{
	unsigned int event_count;
	size_t longest;
	char pmu[64];

	check(pfm_initialize());
	check(pfm_get_pmu_name(pmu, sizeof(pmu)));
	check(pfm_get_num_events(&event_count));
	check(pfm_get_max_event_name_len(&longest));
	char *name = malloc(longest + 1);

	check(name ? PFMLIB_SUCCESS : PFMLIB_ERR_NOMEM);
	printf("%s: %u events\n", pmu, event_count);
	for (unsigned int event = 0; event < event_count; event++)
		print_event(event, name, longest + 1);
	free(name);
	return 0;
}
