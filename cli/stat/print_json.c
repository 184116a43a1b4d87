#include <math.h>

#include "cli/stat/output.h"

static void write_amount(struct json *json, const char *key, const struct figure *figure,
			 long double count)
{
	if (!figure_has_value(figure))
		json_null(json, key);
	else if (figure_is_whole(figure))
		json_unsigned(json, key, (uint64_t)roundl(count));
	else
		json_real(json, key, (double)count * figure->scale);
}

static void write_figure(struct json *json, const struct figure *figure)
{
	json_string(json, "name", figure->name);
	write_amount(json, "value", figure, figure->counts.mean);
	json_string(json, "unit", figure->unit);
	json_string(json, "status", tally_status_name(figure->status));
	json_real(json, "running", (double)figure->running.mean);
	json_string(json, "cause", figure->cause);
	if (figure->hint)
		json_string(json, "hint", figure->hint);
	if (figure->narrowed)
		json_bool(json, "narrowed", true);
	if (figure->is_shared)
		json_bool(json, "shared", true);
	if (figure->counts.count < 2)
		return;
	json_unsigned(json, "samples", figure->counts.count);
	json_real(json, "stddev", series_deviation(&figure->counts) * figure->scale);
	write_amount(json, "min", figure, figure->counts.least);
	write_amount(json, "max", figure, figure->counts.most);
}

static void write_event(struct json *json, const struct figure *figure)
{
	json_begin_object(json, NULL);
	write_figure(json, figure);
	if (figure->parts.count) {
		json_begin_array(json, "parts");
		EACH(const struct figure, part, &figure->parts) {
			json_begin_object(json, NULL);
			write_figure(json, part);
			json_end_object(json);
		}
		json_end_array(json);
	}
	json_end_object(json);
}

static void write_metric(struct json *json, const struct outcome *outcome)
{
	const struct tally_metric *metric = outcome->metric;

	json_begin_object(json, NULL);
	json_string(json, "name", metric->name);
	json_amount(json, "value", metric->preset ? round(outcome->value) : outcome->value);
	json_string(json, "unit", metric->unit);
	json_string(json, "status", tally_status_name(outcome->status));
	json_string(json, "cause", outcome->cause);
	json_string(json, "approximation", metric->approximation);
	json_string(json, "parent", metric->parent);
	json_string(json, "expansion", metric->expansion);
	json_bool(json, "stands_out", outcome->stands_out);
	json_bool(json, "spans_passes", outcome->spans_passes);
	if (outcome->values.count > 1)
		json_real(json, "stddev", series_deviation(&outcome->values));
	json_end_object(json);
}

static void write_time(struct json *json, const char *key, const struct series *time)
{
	if (time->count)
		json_integer(json, key, llroundl(time->mean));
}

static void write_notes(struct json *json, const struct list *notes)
{
	json_begin_array(json, "notes");
	EACH(const struct note, note, notes)
		json_string(json, NULL, note->message);
	json_end_array(json);
}

void stat_print_json(struct json *json, const struct results *results)
{
	if (results->settings->command)
		json_strings(json, "command", (const char *const *)results->settings->command);
	if (results->settings->interval_ms)
		json_integer(json, "time_ns", results->time_ns);
	write_time(json, "elapsed_ns", &results->elapsed_ns);
	write_time(json, "user_ns", &results->user_ns);
	write_time(json, "system_ns", &results->system_ns);
	json_unsigned(json, "runs", results->elapsed_ns.count);
	json_unsigned(json, "passes", results->passes);
	json_begin_array(json, "events");
	for (size_t i = 0; i < results->figure_count; i++)
		if (figure_is_shown(&results->figures[i]))
			write_event(json, &results->figures[i]);
	json_end_array(json);
	json_begin_array(json, "metrics");
	for (size_t i = 0; i < results->outcome_count; i++)
		write_metric(json, &results->outcomes[i]);
	json_end_array(json);
	write_notes(json, &results->notes);
}
