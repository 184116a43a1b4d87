/* The Pentium 4 as tests/cases has it, with an exhaustive search that shares nothing with tally. */
#ifndef TALLY_TESTS_PFM3_CHIP_H
#define TALLY_TESTS_PFM3_CHIP_H

#include <perfmon/pfmlib.h>

#include "support/test.h"

#define CHIP_EVENTS 46
#define CHIP_PMCS 65
#define CHIP_PMDS 18

struct chip_mask {
	char name[32];
	unsigned int bit;
	uint64_t pebs_enable, pebs_matrix;
};

struct chip_event {
	char name[32];
	unsigned int event_select, escr_select;
	unsigned int escr_count, escrs[2];
	unsigned int mask_count;
	struct chip_mask masks[16];
};

struct chip_pmc {
	char name[32];
	uint64_t msr;
	unsigned int cccr_count, cccrs[3]; /* of an ESCR */
	unsigned int pmd;		   /* of a CCCR */
};

extern struct chip {
	struct chip_event events[CHIP_EVENTS];
	struct chip_pmc pmcs[CHIP_PMCS];
	uint64_t pmd_msrs[CHIP_PMDS];
} chip;

void chip_read(void);

/* The first assignment in the tables' order of preference, as libpfm 3 would write it down. */
bool chip_search(const pfmlib_input_param_t *request, pfmlib_output_param_t *found);

#endif
