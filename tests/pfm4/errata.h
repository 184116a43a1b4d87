/* The differences from libpfm4 that data/libpfm/errata.tsv allows. */
#ifndef TALLY_TESTS_PFM4_ERRATA_H
#define TALLY_TESTS_PFM4_ERRATA_H

#include <stdbool.h>

#include "answers.h"

void errata_read(void);

/* Rewrites what the `mended` rows speak of, so that the rest of the answers is still compared. */
void errata_mend(const char *text, struct answer *ours, struct answer *theirs);

/* `text` starts with the PMU. */
bool errata_allow(const char *text, const struct answer *ours, const struct answer *theirs);

#endif
