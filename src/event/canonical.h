/* From an encoding back to a text that parses to it. */
#ifndef TALLY_EVENT_CANONICAL_H
#define TALLY_EVENT_CANONICAL_H

#include "event/parse.h"

/* Room for the longest: every field of a PMU with a full value, and a label. */
#define CANONICAL_SIZE (MAX_EVENT_LENGTH + 1)

/*
 * The text for `count` encodings that came from one event: either all of them, or one of several
 * (`is_part`), which then names its PMU. `label` may be NULL.
 */
int canonical_format(const struct scope *scope, const struct encoding *const *encodings,
		     size_t count, bool is_part, const char *label, struct text *text,
		     struct tally_error *err);

/* A field's value as people write it: codes in hex, counts and switches in decimal. */
void field_format(const struct tally_field *field, uint64_t value, struct text *text);

#endif
