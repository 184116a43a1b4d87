/* Adding up threads and processes. */
#include <stdarg.h>

#include "cli/report/report.h"

#define MAX_NOTES 50
#define MAX_HEAT_MAPS 20000

static struct cell absent = { .absence = TALLY_NOT_COUNTED };

void report_start(struct report *report)
{
	static const char *const own[FIRST_EVENT][2] = {
		{ "calls", "" }, { "time", "ns" }, { "user_time", "ns" }, { "system_time", "ns" }
	};

	/* They are not entered by name, so that no event can be taken for one. */
	for (size_t i = 0; i < FIRST_EVENT; i++) {
		struct quantity *quantity = make(&report->arena, struct quantity);

		*quantity = (struct quantity){ own[i][0], own[i][1], i };
		append(&report->arena, &report->quantities, quantity);
	}
}

void report_free(struct report *report)
{
	EACH(struct formula, formula, &report->formulas)
		tally_formula_free(formula->parsed);
	arena_free(&report->arena);
}

void report_note(struct report *report, const char *format, ...)
{
	char note[1024];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(note, sizeof(note), format, arguments);
	va_end(arguments);
	EACH(const char, known, &report->notes)
		if (strcmp(known, note) == 0)
			return;
	if (report->notes.count <= MAX_NOTES)
		append(&report->arena, &report->notes,
		       report->notes.count == MAX_NOTES ? "there are more notes than are shown"
							: keep(&report->arena, span_of(note)));
}

const char *report_text(struct report *report, const char *text)
{
	if (!text)
		return NULL;
	uintptr_t *kept = map_at(&report->arena, &report->texts, span_of(text));

	if (!*kept)
		*kept = (uintptr_t)keep(&report->arena, span_of(text));
	return (const char *)*kept;
}

/* The caller frees it. */
static char *key_of(const struct node *parent, const char *name)
{
	char *key = NULL;

	return need(asprintf(&key, "%zu %s", parent->parent ? parent->number + 1 : 0, name) < 0
			    ? NULL
			    : key);
}

const struct node *report_find_child(const struct report *report, const struct node *parent,
				     const char *name)
{
	char *key = key_of(parent, name);
	uintptr_t found = map_get(&report->nodes_by_path, span_of(key));

	free(key);
	return (const struct node *)found;
}

bool report_is_full(const struct report *report)
{
	size_t columns = report->quantities.count - FIRST_EVENT + report->formulas.count;

	return report->node_count * (columns + 1) > MAX_FIGURES ||
	       (report->node_count + 1) * columns > MAX_FIGURES;
}

struct node *report_node(struct report *report, struct node *parent, const char *name)
{
	struct node *node = (struct node *)report_find_child(report, parent, name);

	if (node || report->node_count == MAX_NODES || report_is_full(report))
		return node;
	char *key = key_of(parent, name);

	node = make(&report->arena, struct node);
	*node = (struct node){ keep(&report->arena, span_of(name)), parent,
			       .number = report->node_count++, .depth = parent->depth + 1 };
	*(parent->last_child ? &parent->last_child->next : &parent->first_child) = node;
	parent->last_child = node;
	*map_at(&report->arena, &report->nodes_by_path, span_of(key)) = (uintptr_t)node;
	free(key);
	return node;
}

const struct node *node_after(const struct node *node)
{
	if (node->first_child)
		return node->first_child;
	while (node && !node->next)
		node = node->parent;
	return node ? node->next : NULL;
}

struct quantity *report_quantity(struct report *report, const char *name, const char *unit)
{
	struct quantity *quantity =
		(struct quantity *)map_get(&report->quantities_by_name, span_of(name));

	if (quantity || report->quantities.count == FIRST_EVENT + MAX_EVENTS ||
	    report_is_full(report))
		return quantity;
	quantity = make(&report->arena, struct quantity);
	*quantity =
		(struct quantity){ keep(&report->arena, span_of(name)),
				   keep(&report->arena, span_of(unit)), report->quantities.count };
	append(&report->arena, &report->quantities, quantity);
	*map_at(&report->arena, &report->quantities_by_name, span_of(name)) = (uintptr_t)quantity;
	return quantity;
}

const struct cell *node_cell(const struct node *node, size_t quantity)
{
	return quantity < node->cells.count ? node->cells.items[quantity] : &absent;
}

struct cell *report_cell(struct report *report, struct node *node, size_t quantity)
{
	while (node->cells.count <= quantity)
		append(&report->arena, &node->cells, &absent);
	if (node->cells.items[quantity] == &absent)
		node->cells.items[quantity] = make(&report->arena, struct cell);
	if (!node->is_in_thread)
		append(&report->arena, &report->in_thread, node);
	node->is_in_thread = true;
	return node->cells.items[quantity];
}

static void spread_add(struct spread *spread, long double amount, const struct process *process,
		       struct thread thread)
{
	if (!spread->count || amount < spread->least)
		spread->least = amount;
	if (!spread->count || amount > spread->most) {
		spread->most = amount;
		spread->process = process;
		spread->thread = thread;
	}
	spread->sum += amount;
	spread->count++;
}

/* Threads run side by side, so a process takes the time of its slowest, and sees a chip once. */
static void settle_thread(struct cell *cell, const struct quantity *quantity,
			  const struct process *process, struct thread thread)
{
	spread_add(&cell->threads, cell->of_thread, process, thread);
	if (quantity->index != TIME && !quantity->is_shared)
		cell->of_process += cell->of_thread;
	else if (cell->of_thread > cell->of_process)
		cell->of_process = cell->of_thread;
	cell->is_in_process = true;
	cell->is_in_thread = false;
	cell->of_thread = 0;
}

void report_end_thread(struct report *report, const struct process *process, struct thread thread)
{
	EACH(struct node, node, &report->in_thread) {
		for (size_t i = 0; i < node->cells.count; i++)
			if (node_cell(node, i)->is_in_thread)
				settle_thread(node->cells.items[i], report->quantities.items[i],
					      process, thread);
		if (!node->is_in_process)
			append(&report->arena, &report->in_process, node);
		node->is_in_process = true;
		node->is_in_thread = false;
	}
	report->thread_count += report->in_thread.count != 0;
	list_truncate(&report->in_thread, 0);
}

/* A bin keeps the most of its processes, so that one slow rank among thousands still shows. */
static void widen_bins(struct report *report)
{
	EACH(struct cell, cell, &report->heated) {
		float *heat = cell->heat;

		for (size_t i = 0; i < HEAT_BINS; i++)
			heat[i] = i >= HEAT_BINS / 2
					  ? -1
					  : heat[2 * i + (heat[2 * i + 1] > heat[2 * i])];
	}
	report->heat_shift++;
}

static void add_heat(struct report *report, struct cell *cell, size_t column)
{
	if (!cell->processes.count && report->wants_heat && report->heated.count < MAX_HEAT_MAPS) {
		cell->heat = need(arena_new(&report->arena, float, HEAT_BINS));
		for (size_t i = 0; i < HEAT_BINS; i++)
			cell->heat[i] = -1;
		append(&report->arena, &report->heated, cell);
	}
	if (cell->heat && cell->heat[column >> report->heat_shift] < (float)cell->of_process)
		cell->heat[column >> report->heat_shift] = (float)cell->of_process;
}

void report_end_process(struct report *report, const struct process *process)
{
	while (process->column >> report->heat_shift >= HEAT_BINS)
		widen_bins(report);
	if (process->column > report->last_column)
		report->last_column = process->column;
	EACH(struct node, node, &report->in_process) {
		EACH(struct cell, cell, &node->cells) {
			if (!cell->is_in_process)
				continue;
			add_heat(report, cell, process->column);
			spread_add(&cell->processes, cell->of_process, process,
				   (struct thread){ 0 });
			cell->is_in_process = false;
			cell->of_process = 0;
		}
		node->is_in_process = false;
	}
	list_truncate(&report->in_process, 0);
	report->process_count++;
}
