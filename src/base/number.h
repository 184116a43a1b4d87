/* Numbers from text: all of the text, with no sign, no overflow and no locale. */
#ifndef TALLY_BASE_NUMBER_H
#define TALLY_BASE_NUMBER_H

#include <stdint.h>

#include "base/span.h"

bool number_parse(struct span text, uint64_t *value); /* decimal, or hex after 0x */
bool number_parse_base(struct span text, unsigned int base, uint64_t *value); /* digits alone */
bool number_parse_real(struct span text, double *value); /* finite; may have an exponent */

/* Takes the next "N" or "N-M" off a comma list such as "0-3,8". Returns 1, 0 at the end, or -1. */
int number_next_range(struct span *list, uint64_t *first, uint64_t *last);

bool number_list_has(struct span list, uint64_t number);

#define MAX_CPUS 65536

/* How many CPUs such a list has, up to its first fault; at most MAX_CPUS. */
int number_count_cpus(struct span list);

#endif
