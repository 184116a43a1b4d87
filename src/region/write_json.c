/* A process's results as a file of format 1. */
#include <errno.h>
#include <math.h>
#include <unistd.h>

#include "base/job.h"
#include "region/results.h"

/* What is known of one region of the thread that is being written. */
struct share {
	size_t number; /* among those that are written */
	uint64_t inner_ns;
	uint64_t *inner_counts;
};

struct writer {
	struct json json;
	const struct results *results;
	const struct tally_events *events;
	const struct region_thread *thread;
	struct share *shares;
	struct region_figure *figures; /* of the region that is being written */
	double *amounts;
};

static uint64_t less(uint64_t whole, uint64_t part)
{
	return whole > part ? whole - part : 0;
}

static void write_amount(struct writer *writer, const char *key, size_t event, uint64_t count)
{
	double scale = tally_events_get(writer->events, event)->encodings[0]->scale;
	enum tally_status status = writer->figures[event].status;

	if (status != TALLY_EXACT && status != TALLY_ESTIMATED)
		json_null(&writer->json, key);
	else if (scale == 1)
		json_unsigned(&writer->json, key, count);
	else
		json_real(&writer->json, key, (double)count * scale);
}

static void write_state(struct json *json, const char *unit, const struct region_figure *figure)
{
	json_string(json, "unit", unit);
	json_string(json, "status", tally_status_name(figure->status));
	json_real(json, "running", figure->running);
	json_string(json, "cause", figure->cause);
}

static void write_event(struct writer *writer, const struct share *share, size_t index)
{
	const struct tally_event *event = tally_events_get(writer->events, index);
	const struct region_figure *figure = &writer->figures[index];
	struct json *json = &writer->json;

	json_begin_object(json, NULL);
	json_string(json, "name", event->name);
	write_amount(writer, "value", index, figure->count);
	write_amount(writer, "exclusive", index, less(figure->count, share->inner_counts[index]));
	write_state(json, event->encodings[0]->unit, figure);
	if (writer->thread->verdicts[index].narrowed)
		json_bool(json, "narrowed", true);
	if (event->shared)
		json_bool(json, "shared", true);
	json_end_object(json);
}

static void write_rejection(struct json *json, const struct rejection *rejection)
{
	json_begin_object(json, NULL);
	json_string(json, "name", rejection->name);
	json_null(json, "value");
	json_null(json, "exclusive");
	write_state(json, "",
		    &(struct region_figure){ 0, TALLY_UNAVAILABLE, 0, rejection->why.message });
	json_end_object(json);
}

static void write_metric(struct writer *writer, const struct tally_metric *metric,
			 uint64_t nanoseconds)
{
	const struct region_figure *weakest = results_weakest(metric, writer->figures);
	double value = results_metric(writer->results->recorder, metric, writer->figures,
				      nanoseconds, writer->amounts);
	struct json *json = &writer->json;

	json_begin_object(json, NULL);
	json_string(json, "name", metric->name);
	json_amount(json, "value", metric->preset ? round(value) : value);
	json_string(json, "unit", metric->unit);
	json_string(json, "status",
		    tally_status_name(metric->refusal ? TALLY_UNAVAILABLE : weakest->status));
	json_string(json, "cause", metric->refusal ? metric->refusal : weakest->cause);
	json_end_object(json);
}

static void write_region(struct writer *writer, const struct region *region)
{
	const struct share *share = &writer->shares[region->position];
	uint64_t nanoseconds = tallypriv_region_nanoseconds(region);
	struct json *json = &writer->json;

	json_begin_object(json, NULL);
	json_string(json, "name", region->name);
	if (region->depth > 1)
		json_unsigned(json, "parent", writer->shares[region->parent->position].number);
	else
		json_null(json, "parent");
	json_unsigned(json, "calls", region->calls);
	if (region->unclosed)
		json_unsigned(json, "unclosed", region->unclosed);
	json_unsigned(json, "time_ns", nanoseconds);
	json_unsigned(json, "exclusive_ns", less(nanoseconds, share->inner_ns));
	json_begin_array(json, "events");
	for (size_t i = 0; i < writer->thread->event_count; i++) {
		writer->figures[i] = tallypriv_region_figure(writer->thread, region, i);
		write_event(writer, share, i);
	}
	for (size_t i = 0; i < writer->results->rejected.count; i++)
		write_rejection(json, writer->results->rejected.items[i]);
	json_end_array(json);
	json_begin_array(json, "metrics");
	for (size_t i = 0; i < tally_events_metric_count(writer->events); i++)
		write_metric(writer, tally_events_metric(writer->events, i), nanoseconds);
	json_end_array(json);
	json_end_object(json);
}

static struct share *find_shares(const struct region_thread *thread, struct arena *arena)
{
	struct share *shares = arena_new(arena, struct share, thread->regions.count + 1);
	size_t written = 0;

	for (size_t i = 0; shares && i < thread->regions.count; i++) {
		const struct region *region = thread->regions.items[i];
		struct share *parent = &shares[region->parent->position];

		shares[i].inner_counts = arena_new(arena, uint64_t, thread->event_count + 1);
		if (!shares[i].inner_counts)
			return NULL;
		shares[i].number = written;
		written += region->calls != 0;
		if (region->depth == 1)
			continue;
		parent->inner_ns += tallypriv_region_nanoseconds(region);
		for (size_t j = 0; j < thread->event_count; j++)
			parent->inner_counts[j] += tallypriv_region_figure(thread, region, j).count;
	}
	return shares;
}

static bool write_thread(struct writer *writer, const struct region_thread *thread)
{
	struct arena arena = { 0 };
	struct json *json = &writer->json;

	writer->thread = thread;
	writer->shares = find_shares(thread, &arena);
	writer->figures = arena_new(&arena, struct region_figure, thread->event_count + 1);
	writer->amounts = arena_new(&arena, double, thread->event_count + 1);
	bool has_room = writer->shares && writer->figures && writer->amounts;

	json_begin_object(json, NULL);
	json_integer(json, "tid", thread->id);
	json_string(json, "name", thread->name);
	json_begin_array(json, "regions");
	for (size_t i = 0; has_room && i < thread->regions.count; i++)
		if (((const struct region *)thread->regions.items[i])->calls)
			write_region(writer, thread->regions.items[i]);
	json_end_array(json);
	json_end_object(json);
	arena_free(&arena);
	return has_room;
}

/* Once for all regions: what a report needs in order to compute the metrics from merged counts. */
static void write_formulas(struct json *json, const struct tally_events *events)
{
	const struct tally_metric *metric;

	json_begin_array(json, "formulas");
	for (size_t i = 0; (metric = tally_events_metric(events, i)); i++) {
		json_begin_object(json, NULL);
		json_string(json, "name", metric->name);
		json_string(json, "unit", metric->unit);
		json_string(json, "parent", metric->parent);
		json_string(json, "expansion", metric->expansion);
		json_end_object(json);
	}
	json_end_array(json);
}

bool results_write_json(const struct results *results, FILE *out)
{
	const struct recorder *recorder = results->recorder;
	struct writer writer = { { out }, results, recorder->events };
	struct json *json = &writer.json;
	struct job job = job_identify();
	bool is_whole = true;

	json_begin_object(json, NULL);
	json_integer(json, "format", REPORT_FORMAT);
	job_write_json(&job, json);
	json_integer(json, "pid", getpid());
	json_string(json, "program", program_invocation_short_name);
	write_formulas(json, recorder->events);
	json_begin_array(json, "threads");
	for (size_t i = 0; is_whole && i < recorder->threads.count; i++) {
		const struct region_thread *thread = recorder->threads.items[i];

		if (thread->regions.count)
			is_whole = write_thread(&writer, thread);
	}
	json_end_array(json);
	json_strings(json, "notes", list_items(&results->notes));
	json_end_object(json);
	return is_whole;
}
