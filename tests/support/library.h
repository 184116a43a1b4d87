/* Short ways to a context and its events, for tests that expect them to work. */
#ifndef TALLY_SUPPORT_LIBRARY_H
#define TALLY_SUPPORT_LIBRARY_H

#include <tally/tally.h>

#include "support/test.h"

/* Either may be NULL. The developer's environment and packs stay out. */
static inline struct tally_context *open_context(const char *cpu, const char *sysroot)
{
	struct tally_context_options options = { sizeof(options), TALLY_IGNORE_ENVIRONMENT, cpu,
						 sysroot };
	struct tally_error err = TALLY_ERROR_INIT;
	struct tally_context *context;

	assert_ok(tally_context_open(&options, &context, &err), err);
	return context;
}

static inline const struct tally_catalog *list_catalog(struct tally_context *context,
						       unsigned int parts)
{
	struct tally_error err = TALLY_ERROR_INIT;
	const struct tally_catalog *catalog;

	assert_ok(tally_catalog_list(context, parts, &catalog, &err), err);
	return catalog;
}

/* NULL, with `err` set, if the text is refused. */
static inline struct tally_events *try_events(struct tally_context *context, const char *text,
					      struct tally_error *err)
{
	struct tally_events *events;

	assert_int_equal(tally_events_new(context, &events, NULL), 0);
	if (tally_events_add(events, text, err) == 0)
		return events;
	tally_events_free(events);
	return NULL;
}

static inline struct tally_events *make_events(struct tally_context *context, const char *text)
{
	struct tally_error err = TALLY_ERROR_INIT;
	struct tally_events *events = try_events(context, text, &err);

	if (!events)
		fail_msg("%s: %s", text, err.message);
	return events;
}

static inline const struct tally_encoding *first_encoding(const struct tally_events *events)
{
	return tally_events_get(events, 0)->encodings[0];
}

#endif
