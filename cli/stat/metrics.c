/* From the counts of `tally stat` to its metrics. */
#include <math.h>

#include "base/text.h"
#include "cli/stat/results.h"

static bool has_all_events(const struct tally_metric *metric, const bool *is_in)
{
	for (size_t i = 0; is_in && i < metric->event_count; i++)
		if (!is_in[metric->events[i]])
			return false;
	return true;
}

void outcomes_take(struct results *results, const struct tally_counters *counters,
		   const bool *is_in, struct tally_measurement run)
{
	struct arena scratch = { 0 };
	double *counts = need(arena_new(&scratch, double, results->figure_count));

	for (size_t i = 0; i < results->figure_count; i++) {
		const struct tally_value *value = tally_counters_value(counters, i);
		bool has_count = value->status == TALLY_EXACT || value->status == TALLY_ESTIMATED;

		counts[i] = has_count ? (double)value->count * value->scale : NAN;
	}
	run.counts = counts;
	run.count = results->figure_count;
	for (size_t i = 0; i < results->outcome_count; i++) {
		struct outcome *outcome = &results->outcomes[i];
		double value = tally_metric_value(outcome->metric, &run);

		if (has_all_events(outcome->metric, is_in) && !isnan(value))
			series_add(&outcome->values, value);
	}
	arena_free(&scratch);
}

static const char *why_undefined(const struct tally_metric *metric, const struct results *results)
{
	const char *formula = metric->expansion ? metric->expansion : "";

	if ((strstr(formula, "user_time") || strstr(formula, "system_time")) &&
	    (!results->user_ns.count || isnan((double)results->user_ns.mean)))
		return "user and system time are known only for a command's whole run";
	return strchr(formula, '#') ? "it divides by zero, or needs a #fact that is unknown here"
				    : "it divides by zero, or overflows";
}

/* It is as good as the worst of its counts. */
static void judge(struct outcome *outcome, const struct results *results)
{
	const struct tally_metric *metric = outcome->metric;

	outcome->status = metric->refusal ? TALLY_UNAVAILABLE : TALLY_EXACT;
	outcome->cause = metric->refusal;
	for (size_t i = 0; i < metric->event_count; i++) {
		const struct figure *figure = &results->figures[metric->events[i]];

		if (figure->status == TALLY_ESTIMATED && outcome->status == TALLY_EXACT) {
			outcome->status = TALLY_ESTIMATED;
			outcome->cause = figure->cause;
		} else if (!figure_has_value(figure) && isnan(outcome->value)) {
			outcome->status = figure->status;
			outcome->cause = "a count that it needs is missing";
		}
	}
	if (isnan(outcome->value) &&
	    (outcome->status == TALLY_EXACT || outcome->status == TALLY_ESTIMATED)) {
		outcome->status = TALLY_NOT_COUNTED;
		outcome->cause = why_undefined(metric, results);
	}
}

void outcomes_settle(struct results *results)
{
	struct arena scratch = { 0 };
	double *counts = need(arena_new(&scratch, double, results->figure_count));
	struct tally_measurement means = {
		sizeof(means),
		counts,
		results->figure_count,
		(double)results->elapsed_ns.mean / 1e9,
		(double)results->user_ns.mean / 1e9,
		(double)results->system_ns.mean / 1e9,
	};

	for (size_t i = 0; i < results->figure_count; i++)
		counts[i] = figure_value(&results->figures[i]);
	for (size_t i = 0; i < results->outcome_count; i++) {
		struct outcome *outcome = &results->outcomes[i];

		outcome->value = outcome->values.count
					 ? (double)outcome->values.mean
					 : tally_metric_value(outcome->metric, &means);
		outcome->stands_out = tally_metric_stands_out(outcome->metric, &means);
		judge(outcome, results);
	}
	arena_free(&scratch);
}

const char *outcome_remark(const struct outcome *outcome, struct arena *arena)
{
	const char *remarks[] = {
		outcome->stands_out && !outcome->metric->parent ? "past its threshold" : NULL,
		outcome->metric->approximation ? "approximate" : NULL,
		outcome->status == TALLY_ESTIMATED ? "estimated" : NULL,
		outcome->spans_passes ? "from several passes" : NULL,
	};
	char buffer[96];
	struct text text = TEXT_IN(buffer);

	if (isnan(outcome->value))
		return outcome->cause;
	for (size_t i = 0; i < COUNT_OF(remarks); i++)
		if (remarks[i])
			text_printf(&text, "%s%s", text.length ? ", " : "", remarks[i]);
	return keep(arena, text_span(&text));
}
