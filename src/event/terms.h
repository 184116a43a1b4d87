/* Terms such as cmask=1, placed by a PMU's fields. */
#ifndef TALLY_EVENT_TERMS_H
#define TALLY_EVENT_TERMS_H

#include "event/parse.h"

/* Applies all terms of the request. */
int terms_apply(struct request *request, struct encoding *encoding);

/* Whether the name is a term that every PMU has: name, period, config1... */
bool term_is_general(struct span name);

/* The field's position, or -1. */
int fields_find(const struct fields *fields, struct span name);

/* Whether a comma list holds the name. */
bool list_has_name(const char *list, const char *name);

/*
 * Sets the config of an event that sysfs defines as `terms`. Those with the value '?' go to
 * `parameters`. False if the terms do not fit the fields.
 */
bool terms_define_entry(const struct fields *fields, const char *terms, struct entry *entry,
			struct text *parameters);

#endif
