/* From bits back to the event that they are, or come nearest to. */
#ifndef TALLY_EVENT_DECODE_H
#define TALLY_EVENT_DECODE_H

#include "base/text.h"
#include "event/scope.h"

/* Whether the two agree in every bit that a field covers (with no fields, in every bit). */
bool decode_same(const struct fields *fields, const uint64_t *a, const uint64_t *b);

/*
 * The PMU's event that takes the fewest terms to turn into `config`. Terms that choose what is
 * counted, such as event and umask, must be equal. False if there is none.
 */
bool decode_nearest(const struct pmu *pmu, const struct fields *fields, const uint64_t *config,
		    struct entry *nearest);

/* Several fields can share config1. Whether this one is what `entry` uses it for. */
bool decode_field_applies(const struct fields *fields, const struct tally_field *field,
			  const struct entry *entry);

/* The entry's name with the terms that turn it into `config`. */
void decode_spell(const struct fields *fields, const struct entry *entry, const uint64_t *config,
		  struct text *text);

#endif
