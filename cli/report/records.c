/* From a file's JSON to the merged report. A run of `tally stat` is a thread with one region. */
#include "cli/report/members.h"
#include "cli/report/report.h"

#define WHOLE_RUN "(whole run)"
#define THREAD_NAME_LENGTH 15

static void add_amount(struct cell *cell, long double amount, long double exclusive)
{
	cell->is_in_thread = true;
	cell->of_thread += amount;
	cell->exclusive += isnan(exclusive) ? amount : exclusive;
}

static void add_own(struct report *report, struct node *node, size_t quantity, long double amount,
		    long double exclusive)
{
	if (!isnan(amount))
		add_amount(report_cell(report, node, quantity), amount, exclusive);
}

static void note_limit(struct report *report, int limit, const char *things)
{
	if (report_is_full(report)) {
		limit = MAX_FIGURES;
		things = "figures (regions times events and metrics)";
	}
	report_note(report, "there are more than %d %s, and the rest are left out", limit, things);
	report->is_cut = true;
}

static struct quantity *quantity_of(struct report *report, struct json_object *event,
				    bool has_value)
{
	const char *unit = text_of(event, "unit", "");
	struct quantity *quantity = report_quantity(report, text_of(event, "name", ""), unit);

	if (!quantity)
		note_limit(report, MAX_EVENTS, "events");
	if (!quantity || !has_value)
		return quantity;
	/* One that had no value may not have known its unit. */
	if (!quantity->is_narrowed && !quantity->is_wide && strcmp(quantity->unit, unit) != 0)
		quantity->unit = keep(&report->arena, span_of(unit));
	if (strcmp(quantity->unit, unit) != 0) {
		report_note(report, "%s is left out where its unit is not '%s'", quantity->name,
			    quantity->unit);
		return NULL;
	}
	*(flag_of(event, "narrowed") ? &quantity->is_narrowed : &quantity->is_wide) = true;
	quantity->is_shared |= flag_of(event, "shared");
	return quantity;
}

/* Counts of a shared event add up over hosts, but not within one. */
static void check_repeat(struct report *report, const struct process *process, struct cell *cell,
			 const char *name)
{
	const void *key[] = { cell, process->host };
	uintptr_t thread = report->thread_count + 1;
	uintptr_t *first = map_at(&report->arena, &report->watchers,
				  (struct span){ (const char *)key, sizeof(key) });

	if (!*first)
		*first = thread;
	cell->is_repeated = *first != thread;
	if (cell->is_repeated)
		report_note(report,
			    "%s has no total where several threads or ranks of a host counted it, "
			    "since each saw the same",
			    name);
}

static void add_event(struct report *report, const struct process *process, struct node *node,
		      struct json_object *event)
{
	const char *cause = text_of(event, "cause", NULL);
	bool has_value = event_has_value(event);
	const struct quantity *quantity = quantity_of(report, event, has_value);
	struct cell *cell = quantity ? report_cell(report, node, quantity->index) : NULL;

	/* An event that was counted in two groups is still the one event. */
	if (!cell || cell->stamp == report->stamp)
		return;
	if (has_value) {
		cell->stamp = report->stamp;
		add_amount(cell, number_of(event, "value"), number_of(event, "exclusive"));
	} else {
		cell->absence =
			event_is(event, TALLY_UNAVAILABLE) ? TALLY_UNAVAILABLE : TALLY_NOT_COUNTED;
		cell->has_gap = true;
	}
	if (has_value && quantity->is_shared && !cell->is_repeated)
		check_repeat(report, process, cell, quantity->name);
	cell->is_estimated |= event_is(event, TALLY_ESTIMATED);
	if (cause && !cell->cause)
		cell->cause = report_text(report, cause);
}

/* Those with values go first, so that a group which never ran leaves no gap beside one that did. */
static void add_events(struct report *report, const struct process *process, struct node *node,
		       struct json_object *owner)
{
	struct json_object *events = member_of(owner, "events", json_type_array);

	report->stamp++;
	for (size_t i = 0; i < length_of(events); i++) {
		struct json_object *event = json_object_array_get_idx(events, i);

		if (event_has_value(event))
			add_event(report, process, node, event);
		else
			quantity_of(report, event, false); /* which keeps its place in the order */
	}
	for (size_t i = 0; i < length_of(events); i++)
		if (!event_has_value(json_object_array_get_idx(events, i)))
			add_event(report, process, node, json_object_array_get_idx(events, i));
}

static struct node *find_node(struct report *report, struct node *parent, const char *name)
{
	struct node *node = report_node(report, parent, name);

	if (!node)
		note_limit(report, MAX_NODES, "regions");
	return node;
}

/* A thread that was given no name has the start of the program's. */
static struct thread identify(struct report *report, struct json_object *thread,
			      const char *program)
{
	const char *name = text_of(thread, "name", "");
	bool is_named = program && name[0] && strncmp(name, program, THREAD_NAME_LENGTH) != 0;

	return (struct thread){ json_object_get_int64(member_of(thread, "tid", json_type_int)),
				is_named ? report_text(report, name) : NULL };
}

static void add_thread(struct report *report, const struct process *process,
		       struct json_object *thread, const char *program)
{
	struct json_object *regions = member_of(thread, "regions", json_type_array);
	struct arena arena = { 0 };
	struct node **nodes = need(arena_new(&arena, struct node *, length_of(regions) + 1));

	for (size_t i = 0; i < length_of(regions); i++) {
		struct json_object *region = json_object_array_get_idx(regions, i);
		long double parent = number_of(region, "parent");

		if (!isnan(parent) && !nodes[(size_t)parent])
			continue;
		struct node *node = nodes[i] =
			find_node(report, isnan(parent) ? &report->root : nodes[(size_t)parent],
				  text_of(region, "name", ""));

		if (!node)
			continue;
		node->unclosed +=
			json_object_get_uint64(member_of(region, "unclosed", json_type_int));
		add_own(report, node, CALLS, number_of(region, "calls"), NAN);
		add_own(report, node, TIME, number_of(region, "time_ns"),
			number_of(region, "exclusive_ns"));
		add_events(report, process, node, region);
	}
	arena_free(&arena);
	report_end_thread(report, process, identify(report, thread, program));
}

static void add_run(struct report *report, const struct process *process, struct json_object *run)
{
	struct node *node = find_node(report, &report->root, WHOLE_RUN);

	if (!node)
		return;
	add_own(report, node, CALLS, 1, NAN);
	add_own(report, node, TIME, number_of(run, "elapsed_ns"), NAN);
	add_own(report, node, USER_TIME, number_of(run, "user_ns"), NAN);
	add_own(report, node, SYSTEM_TIME, number_of(run, "system_ns"), NAN);
	add_events(report, process, node, run);
}

/* Machines of two kinds may give one name two formulas, and then neither is right for the sum. */
static void add_formula(struct report *report, struct json_object *metric)
{
	const char *name = text_of(metric, "name", NULL);
	const char *expansion = text_of(metric, "expansion", NULL);
	struct formula *formula =
		name ? (struct formula *)map_get(&report->formulas_by_name, span_of(name)) : NULL;

	if (formula && formula->parsed && expansion && strcmp(formula->expansion, expansion) != 0) {
		report_note(report,
			    "%s has different formulas in different files, so it has no value",
			    name);
		tally_formula_free(formula->parsed);
		formula->parsed = NULL;
	}
	if (formula || !name || !expansion)
		return;
	if (report->formulas.count == MAX_METRICS || report_is_full(report)) {
		note_limit(report, MAX_METRICS, "metrics");
		return;
	}
	formula = make(&report->arena, struct formula);
	*formula = (struct formula){ report_text(report, name),
				     report_text(report, text_of(metric, "unit", "")),
				     report_text(report, text_of(metric, "parent", NULL)),
				     report_text(report, expansion) };
	if (tally_formula_parse(expansion, &formula->parsed, NULL))
		report_note(report, "the formula of %s cannot be read, so it has no value", name);
	append(&report->arena, &report->formulas, formula);
	*map_at(&report->arena, &report->formulas_by_name, span_of(name)) = (uintptr_t)formula;
}

void report_add_record(struct report *report, const struct process *process,
		       struct json_object *record)
{
	struct json_object *threads = member_of(record, "threads", json_type_array);
	struct json_object *formulas =
		member_of(record, threads ? "formulas" : "metrics", json_type_array);
	struct json_object *notes = member_of(record, "notes", json_type_array);

	for (size_t i = 0; i < length_of(formulas); i++)
		add_formula(report, json_object_array_get_idx(formulas, i));
	for (size_t i = 0; i < length_of(notes); i++)
		if (json_object_is_type(json_object_array_get_idx(notes, i), json_type_string))
			report_note(report, "%s",
				    json_object_get_string(json_object_array_get_idx(notes, i)));
	for (size_t i = 0; i < length_of(threads); i++)
		add_thread(report, process, json_object_array_get_idx(threads, i),
			   text_of(record, "program", NULL));
	if (!threads)
		add_run(report, process, record);
}
