#include "context/assume.h"

#include "host/measure.h"

/* A named CPU has the defaults even on a machine of that model, so that its plans travel. */
static void measure(struct tally_context *context)
{
	if (context->is_host && !context->is_named)
		host_measure(&context->host, !context->scope.cores[1], &context->assumptions);
	context->is_measured = true;
}

struct assumptions context_assumptions(struct tally_context *context)
{
	/* Should this fail, the catalogue's cores stand. */
	context_scope(context, NULL);
	context_lock(context);
	if (!context->is_measured)
		measure(context);
	struct assumptions assumptions = context->assumptions;

	context_unlock(context, 0);
	return assumptions;
}

int tally_context_assume(struct tally_context *context, const char *text, struct tally_error *err)
{
	if (!context || !text)
		return fail_null(err);
	context_lock(context);
	struct assumptions changed = context->assumptions;
	int status = assumptions_parse(&changed, text, err);

	/* The number of counters that was measured goes with the SMT setting that was. */
	if (changed.origins[ASSUME_COUNTERS] == ORIGIN_MEASURED) {
		changed.values[ASSUME_COUNTERS] = 0;
		changed.origins[ASSUME_COUNTERS] = ORIGIN_DEFAULT;
	}
	if (!status) {
		context->assumptions = changed;
		context->is_measured = false;
	}
	return context_unlock(context, status);
}
