#include "cli/stat/results.h"

#include <math.h>

#include "base/text.h"

#define MAX_NAMES_IN_NOTE 4

/* Welford's method, which loses no precision when the spread is small beside the mean. */
void series_add(struct series *series, long double sample)
{
	long double distance = sample - series->mean;

	if (!series->count || sample < series->least)
		series->least = sample;
	if (!series->count || sample > series->most)
		series->most = sample;
	series->mean += distance / (long double)++series->count;
	series->squares += distance * (sample - series->mean);
}

double series_deviation(const struct series *series)
{
	return sqrt((double)series->squares / (double)(series->count - 1));
}

double series_spread(const struct series *series)
{
	return series->mean > 0 ? 100 * series_deviation(series) / (double)series->mean : 0;
}

bool figure_is_shown(const struct figure *figure)
{
	return !figure->is_optional || figure->status != TALLY_UNAVAILABLE;
}

bool figure_has_value(const struct figure *figure)
{
	return figure->status == TALLY_EXACT || figure->status == TALLY_ESTIMATED;
}

bool figure_is_whole(const struct figure *figure)
{
	return figure->scale == 1;
}

uint64_t figure_count(const struct figure *figure)
{
	return (uint64_t)roundl(figure->counts.mean);
}

double figure_value(const struct figure *figure)
{
	return figure_has_value(figure) ? (double)figure->counts.mean * figure->scale : NAN;
}

static bool is_of_whole_host(const struct tally_counters_options *counting)
{
	return counting->target == TALLY_TARGET_CPUS && !counting->cpus && !counting->cgroup;
}

void results_init(struct results *results, struct arena *arena, const struct settings *settings,
		  const struct tally_events *events)
{
	size_t count = tally_events_count(events);
	size_t metrics = tally_events_metric_count(events);

	*results = (struct results){
		.arena = arena,
		.settings = settings,
		.events = events,
		.figures = need(arena_new(arena, struct figure, count)),
		.figure_count = count,
		.outcomes = need(arena_new(arena, struct outcome, metrics + 1)),
		.outcome_count = metrics,
		.passes = 1,
	};
	for (size_t i = 0; i < metrics; i++)
		results->outcomes[i].metric = tally_events_metric(events, i);
	for (size_t i = 0; i < count; i++) {
		const struct tally_event *event = tally_events_get(events, i);

		results->figures[i] = (struct figure){
			.name = event->name,
			.unit = event->encodings[0]->unit,
			.scale = event->encodings[0]->scale,
			.is_shared = event->shared || is_of_whole_host(&settings->counting),
			.cause = "the runs ended before the pass for it",
		};
	}
}

static void clear_figure(struct figure *figure)
{
	figure->status = TALLY_NOT_COUNTED;
	figure->counts = figure->running = figure->running_ns = (struct series){ 0 };
}

void results_clear(struct results *results)
{
	results->elapsed_ns = results->user_ns = results->system_ns = (struct series){ 0 };
	for (size_t i = 0; i < results->outcome_count; i++)
		results->outcomes[i].values = (struct series){ 0 };
	for (size_t i = 0; i < results->figure_count; i++) {
		clear_figure(&results->figures[i]);
		EACH(struct figure, part, &results->figures[i].parts)
			clear_figure(part);
	}
}

/* The set's strings die with it. Mostly they repeat, and then take no more memory. */
static void update_text(struct arena *arena, const char **kept, const char *text)
{
	if (!text || !*kept || strcmp(*kept, text) != 0)
		*kept = text ? keep(arena, span_of(text)) : NULL;
}

static void take_value(struct arena *arena, struct figure *figure, const struct tally_value *value)
{
	bool is_first = !figure->running.count;

	series_add(&figure->running, value->running);
	series_add(&figure->running_ns, (long double)value->running_ns);
	if (value->status == TALLY_EXACT || value->status == TALLY_ESTIMATED)
		series_add(&figure->counts, (long double)value->count);
	figure->narrowed |= value->narrowed;
	figure->cpu_count = value->cpu_count;
	if (is_first || value->status != TALLY_EXACT) {
		update_text(arena, &figure->cause, value->cause);
		update_text(arena, &figure->hint, value->hint);
	}
	if (is_first)
		figure->status = value->status;
	else if (figure->status != value->status && figure->counts.count)
		figure->status = TALLY_ESTIMATED;
}

/* A part mostly has the same place in each run, but threads come and go. */
static struct figure *part_named(struct arena *arena, struct figure *whole, const char *name,
				 size_t likely)
{
	for (size_t i = 0; whole->running.count > 1 && i < whole->parts.count; i++) {
		struct figure *part = whole->parts.items[(likely + i) % whole->parts.count];

		if (strcmp(part->name, name) == 0)
			return part;
	}
	if (whole->running.count == 1 && likely < whole->parts.count)
		return whole->parts.items[likely];
	struct figure *part = make(arena, struct figure);

	*part = (struct figure){ keep(arena, span_of(name)), whole->unit, whole->scale };
	append(arena, &whole->parts, part);
	return part;
}

static bool *events_in(const struct tally_pass *pass, size_t count, struct arena *arena)
{
	bool *is_in = need(arena_new(arena, bool, count));

	for (const struct tally_group *const *group = pass->groups; *group; group++)
		for (size_t i = 0; i < (*group)->member_count; i++)
			if ((*group)->members[i]->index != TALLY_NO_INDEX)
				is_in[(*group)->members[i]->index] = true;
	return is_in;
}

void results_take(struct results *results, const struct tally_counters *counters,
		  const struct tally_pass *pass, struct tally_measurement run, bool was_cut_short)
{
	struct arena *arena = results->arena;
	struct arena scratch = { 0 };
	const bool *is_in = pass ? events_in(pass, results->figure_count, &scratch) : NULL;
	const struct tally_error *warning;

	for (size_t i = 0; i < results->figure_count; i++) {
		const struct tally_value *value = tally_counters_value(counters, i);
		struct figure *figure = &results->figures[i];

		if ((is_in && !is_in[i]) || (was_cut_short && figure->running.count))
			continue;
		take_value(arena, figure, value);
		for (size_t j = 0; value->parts[j]; j++)
			take_value(arena, part_named(arena, figure, value->parts[j]->name, j),
				   value->parts[j]);
	}
	if (!was_cut_short)
		outcomes_take(results, counters, is_in, run);
	for (size_t i = 0; (warning = tally_counters_warning(counters, i)); i++)
		results_note(results, warning->message, warning->hint);
	arena_free(&scratch);
}

void results_note(struct results *results, const char *message, const char *hint)
{
	EACH(const struct note, note, &results->notes)
		if (strcmp(note->message, message) == 0)
			return;
	struct note *note = make(results->arena, struct note);

	update_text(results->arena, &note->message, message);
	update_text(results->arena, &note->hint, hint);
	append(results->arena, &results->notes, note);
}

static bool share_a_note(const struct figure *a, const struct figure *b)
{
	return b->cause && strcmp(a->cause, b->cause) == 0 &&
	       figure_is_shown(a) == figure_is_shown(b);
}

/* Takes those with the cause of the first off `rest`. */
static void explain_first(struct results *results, struct list *rest)
{
	const struct figure *first = rest->items[0];
	const struct figure *named[MAX_NAMES_IN_NOTE];
	char buffer[2048];
	struct text text = TEXT_IN(buffer);
	size_t count = 0;
	size_t kept = 0;

	for (size_t i = 0; i < rest->count; i++) {
		if (!share_a_note(first, rest->items[i]))
			rest->items[kept++] = rest->items[i];
		else if (count++ < MAX_NAMES_IN_NOTE)
			named[count - 1] = rest->items[i];
	}
	list_truncate(rest, kept);
	size_t shown = count > MAX_NAMES_IN_NOTE ? MAX_NAMES_IN_NOTE - 1 : count;

	text_add(&text, figure_is_shown(first) ? "" : "no ");
	for (size_t i = 0; i < shown; i++) {
		text_add_joint(&text, i, shown + (shown < count),
			       figure_is_shown(first) ? " and " : " or ");
		text_printf(&text, "%.*s", SPAN_ARGS(span_of(named[i]->name)));
	}
	if (shown < count)
		text_printf(&text, " and %zu more", count - shown);
	text_printf(&text, ": %s%s", first->cause,
		    figure_is_shown(first) ? "" : "; see `tally doctor`");
	results_note(results, buffer, figure_is_shown(first) ? first->hint : NULL);
}

void results_explain(struct results *results)
{
	struct arena scratch = { 0 };
	struct list rest = { 0 };

	outcomes_settle(results);
	for (size_t i = 0; i < results->figure_count; i++)
		if (results->figures[i].cause)
			append(&scratch, &rest, &results->figures[i]);
	while (rest.count)
		explain_first(results, &rest);
	arena_free(&scratch);
}
