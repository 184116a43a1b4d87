/* From a file's JSON to the merged report. A run of `tally stat` is a thread with one region. */
#include "cli/report/members.h"
#include "cli/report/report.h"

#define WHOLE_RUN "(whole run)"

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

static struct quantity *quantity_of(struct report *report, struct json_object *event,
				    bool has_value)
{
	const char *unit = text_of(event, "unit", "");
	struct quantity *quantity = report_quantity(report, text_of(event, "name", ""), unit);

	if (!quantity)
		report_note(report, "there are more than %d events, and the rest are left out",
			    MAX_QUANTITIES - FIRST_EVENT);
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

static void add_event(struct report *report, struct node *node, struct json_object *event)
{
	const char *status = text_of(event, "status", "");
	const char *cause = text_of(event, "cause", NULL);
	bool is_estimated = strcmp(status, "estimated") == 0;
	bool has_value = is_estimated || strcmp(status, "exact") == 0;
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
			strcmp(status, "unavailable") == 0 ? TALLY_UNAVAILABLE : TALLY_NOT_COUNTED;
		cell->has_gap = true;
	}
	cell->is_estimated |= is_estimated;
	if (cause && !cell->cause)
		cell->cause = keep(&report->arena, span_of(cause));
}

static void add_events(struct report *report, struct node *node, struct json_object *owner)
{
	struct json_object *events = member_of(owner, "events", json_type_array);

	report->stamp++;
	for (size_t i = 0; i < length_of(events); i++)
		add_event(report, node, json_object_array_get_idx(events, i));
}

static struct node *find_node(struct report *report, struct node *parent, const char *name)
{
	struct node *node = parent ? report_node(report, parent, name) : NULL;

	if (!node)
		report_note(report, "there are more than %d regions, and the rest are left out",
			    MAX_NODES);
	return node;
}

static void add_thread(struct report *report, const struct process *process,
		       struct json_object *thread)
{
	struct json_object *regions = member_of(thread, "regions", json_type_array);
	struct arena arena = { 0 };
	struct node **nodes = need(arena_new(&arena, struct node *, length_of(regions) + 1));

	for (size_t i = 0; i < length_of(regions); i++) {
		struct json_object *region = json_object_array_get_idx(regions, i);
		long double parent = number_of(region, "parent");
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
		add_events(report, node, region);
	}
	arena_free(&arena);
	report_end_thread(report, process,
			  json_object_get_int64(member_of(thread, "tid", json_type_int)));
}

static void add_run(struct report *report, struct json_object *run)
{
	struct node *node = find_node(report, &report->root, WHOLE_RUN);

	if (!node)
		return;
	add_own(report, node, CALLS, 1, NAN);
	add_own(report, node, TIME, number_of(run, "elapsed_ns"), NAN);
	add_own(report, node, USER_TIME, number_of(run, "user_ns"), NAN);
	add_own(report, node, SYSTEM_TIME, number_of(run, "system_ns"), NAN);
	add_events(report, node, run);
}

static const char *keep_member(struct report *report, struct json_object *object, const char *key)
{
	const char *text = text_of(object, key, NULL);

	return text ? keep(&report->arena, span_of(text)) : NULL;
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
	if (formula || !name || !expansion || report->formulas.count == MAX_QUANTITIES)
		return;
	formula = make(&report->arena, struct formula);
	*formula = (struct formula){ keep_member(report, metric, "name"),
				     keep(&report->arena, span_of(text_of(metric, "unit", ""))),
				     keep_member(report, metric, "parent"),
				     keep_member(report, metric, "expansion") };
	if (tally_formula_parse(expansion, &formula->parsed, NULL))
		report_note(report, "the formula of %s cannot be read, so it has no value", name);
	append(&report->arena, &report->formulas, formula);
	*map_at(&report->arena, &report->formulas_by_name, span_of(name)) = (uintptr_t)formula;
}

static void add_record(struct report *report, const struct process *process,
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
		add_thread(report, process, json_object_array_get_idx(threads, i));
	if (!threads)
		add_run(report, record);
}

static const struct process *identify(struct report *report, struct json_object *record,
				      const char *path)
{
	struct process *process = make(&report->arena, struct process);
	long double rank = number_of(record, "rank");

	process->host = keep_member(report, record, "host");
	process->rank = isnan(rank) ? -1 : (int)rank;
	process->column = isnan(rank) ? report->process_count : (size_t)rank;
	process->label = isnan(rank) ? keep(&report->arena, span_of(basename(path)))
				     : need(arena_printf(&report->arena, "rank %d", process->rank));
	report->has_ranks |= !isnan(rank);
	if (!isnan(rank) && (*map_at(&report->arena, &report->seen, span_of(process->label)))++)
		report_note(
			report,
			"some ranks have several files: children that they forked, or runs that share a folder");
	return process;
}

void report_add_records(struct report *report, const struct list *records, const char *path)
{
	const struct process *process = identify(report, records->items[0], path);

	EACH(struct json_object, record, records)
		add_record(report, process, record);
	report_end_thread(report, process, 0);
	report_end_process(report, process);
}
