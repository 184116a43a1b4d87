/* The summary at exit: a process's threads added up. `tally report` tells more. */
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <unistd.h>

#include "base/text.h"
#include "region/results.h"

#define MAX_NAME_SHOWN 48
#define CELL_SIZE 128
#define OWN_COLUMNS 3

/* A region of the merged tree. */
struct row {
	const struct region *region;
	struct row *first_child, *last_child, *next;
	uint64_t calls, threads, longest_ns;
	struct region_figure figures[];
};

struct table {
	const struct recorder *recorder;
	struct region_thread merged; /* lends its tree */
	struct row *top;
	struct list rows; /* by the position in that tree */
	double *amounts;
	int *widths;
	int name_width;
	size_t columns;
	bool has_estimates;
	bool has_threads; /* several in one region */
};

static struct row *row_for(struct table *table, struct row *parent, const char *name)
{
	struct region_thread *merged = &table->merged;
	struct region *region = tree_find(merged, parent->region, name);
	size_t events = tally_events_count(table->recorder->events);

	if (region)
		return table->rows.items[region->position];
	struct row *row =
		arena_array(&merged->arena, 1, sizeof(*row) + events * sizeof(*row->figures));

	if (!list_push(&merged->arena, &table->rows, row))
		return NULL;
	row->region = tree_add(merged, (struct region *)parent->region, name);
	*(parent->last_child ? &parent->last_child->next : &parent->first_child) = row;
	parent->last_child = row;
	return row->region ? row : NULL;
}

static void add_region(struct row *row, const struct region_thread *thread,
		       const struct region *region)
{
	uint64_t nanoseconds = tallypriv_region_nanoseconds(region);

	for (size_t i = 0; i < thread->event_count; i++) {
		struct region_figure figure = tallypriv_region_figure(thread, region, i);
		struct region_figure *sum = &row->figures[i];

		sum->count += figure.count;
		if (row->threads && tally_events_get(thread->recorder->events, i)->shared)
			sum->status = TALLY_NOT_COUNTED;
		else if (!row->threads || sum->status == TALLY_EXACT ||
			 (sum->status == TALLY_ESTIMATED && figure.status != TALLY_EXACT))
			sum->status = figure.status;
	}
	row->calls += region->calls;
	row->threads++;
	if (nanoseconds > row->longest_ns)
		row->longest_ns = nanoseconds;
}

static bool add_thread(struct table *table, const struct region_thread *thread)
{
	struct row **rows =
		arena_new(&table->merged.arena, struct row *, thread->regions.count + 1);

	for (size_t i = 0; rows && i < thread->regions.count; i++) {
		const struct region *region = thread->regions.items[i];

		if (!region->calls)
			continue;
		rows[i] = row_for(table,
				  region->depth > 1 ? rows[region->parent->position] : table->top,
				  region->name);
		if (!rows[i])
			return false;
		add_region(rows[i], thread, region);
		table->has_threads |= rows[i]->threads > 1;
	}
	return rows;
}

static void format_real(struct text *cell, double value, enum tally_status status)
{
	if (isnan(value) || (status != TALLY_EXACT && status != TALLY_ESTIMATED))
		text_add(cell, "-");
	else
		text_printf(cell, "%s%.*f", status == TALLY_ESTIMATED ? "~" : "",
			    value == floor(value) || fabs(value) >= 1000 ? 0 : 3, value);
}

static bool is_narrowed(const struct recorder *recorder, size_t event)
{
	for (size_t i = 0; i < recorder->threads.count; i++) {
		const struct region_thread *thread = recorder->threads.items[i];

		if (event < thread->event_count && thread->verdicts[event].narrowed)
			return true;
	}
	return false;
}

static void format_heading(const struct table *table, size_t column, struct text *cell)
{
	static const char *const own[OWN_COLUMNS] = { "calls", "threads", "seconds" };
	const struct tally_events *events = table->recorder->events;
	const struct tally_event *event = tally_events_get(events, column - OWN_COLUMNS);
	const struct tally_metric *metric =
		tally_events_metric(events, column - OWN_COLUMNS - tally_events_count(events));
	const char *unit = event ? event->encodings[0]->unit : metric ? metric->unit : "";

	text_add(cell, event ? event->name : metric ? metric->name : own[column]);
	if (event && is_narrowed(table->recorder, column - OWN_COLUMNS))
		text_add(cell, ":u");
	if (unit[0])
		text_printf(cell, " (%s)", unit);
}

static void format_cell(struct table *table, const struct row *row, size_t column,
			struct text *cell)
{
	const struct tally_events *events = table->recorder->events;
	size_t index = column - OWN_COLUMNS;
	const struct tally_event *event = tally_events_get(events, index);

	if (row == table->top) {
		format_heading(table, column, cell);
	} else if (column < 2) {
		text_printf(cell, "%" PRIu64, column ? row->threads : row->calls);
	} else if (column == 2) {
		text_printf(cell, "%.6f", (double)row->longest_ns * 1e-9);
	} else if (event) {
		format_real(cell, (double)row->figures[index].count * event->encodings[0]->scale,
			    row->figures[index].status);
	} else {
		const struct tally_metric *metric =
			tally_events_metric(events, index - tally_events_count(events));

		format_real(cell,
			    results_metric(table->recorder, metric, row->figures, row->longest_ns,
					   table->amounts),
			    results_weakest(metric, row->figures)->status);
	}
	table->has_estimates |= cell->buffer[0] == '~';
}

/* Returns its width in characters. Control characters would be commands to a terminal. */
static int print_name(const struct row *row, FILE *out)
{
	const char *name = row->region->parent ? row->region->name : "region";
	int indent = row->region->depth > 1 ? 2 * ((int)row->region->depth - 1) : 0;
	int width = indent < MAX_NAME_SHOWN ? indent : MAX_NAME_SHOWN;

	if (out)
		fprintf(out, "%*s", width, "");
	for (; *name; name++) {
		width += (*name & 0xc0) != 0x80;
		if (out)
			fputc((unsigned char)*name < ' ' || *name == 0x7f ? '?' : *name, out);
	}
	return width;
}

/* With no `out` it only measures. */
static void print_rows(struct table *table, const struct row *row, FILE *out)
{
	int width = print_name(row, out);

	if (width > table->name_width && width <= MAX_NAME_SHOWN)
		table->name_width = width;
	if (out && width < table->name_width)
		fprintf(out, "%*s", table->name_width - width, "");
	for (size_t i = 0; i < table->columns; i++) {
		char buffer[CELL_SIZE];
		struct text cell = TEXT_IN(buffer);

		format_cell(table, row, i, &cell);
		if ((int)cell.length > table->widths[i])
			table->widths[i] = (int)cell.length;
		if (out)
			fprintf(out, "  %*s", table->widths[i], buffer);
	}
	if (out)
		fputc('\n', out);
	for (const struct row *child = row->first_child; child; child = child->next)
		print_rows(table, child, out);
}

bool results_write_table(const struct results *results, FILE *out)
{
	const struct recorder *recorder = results->recorder;
	size_t events = tally_events_count(recorder->events);
	struct region root = { 0 };
	struct row top = { &root };
	struct table table = {
		.recorder = recorder,
		.merged.recorder = (struct recorder *)recorder,
		.top = &top,
		.columns = OWN_COLUMNS + events + tally_events_metric_count(recorder->events),
	};

	table.amounts = arena_new(&table.merged.arena, double, events + 1);
	table.widths = arena_new(&table.merged.arena, int, table.columns);
	bool is_whole = table.amounts && table.widths;

	for (size_t i = 0; is_whole && i < recorder->threads.count; i++)
		is_whole = add_thread(&table, recorder->threads.items[i]);
	if (is_whole && table.rows.count) {
		fprintf(out,
			"\nRegions of %s, process %d. Counts are sums; seconds are the slowest thread's.\n\n",
			program_invocation_short_name, getpid());
		print_rows(&table, &top, NULL);
		print_rows(&table, &top, out);
		if (table.has_estimates)
			fputs("\n~ marks an estimate, from a share of the time.\n", out);
		if (table.has_threads)
			fputs("\nTo compare the threads, set TALLY_OUTPUT=FOLDER and then run `tally report FOLDER`.\n",
			      out);
	}
	arena_free(&table.merged.arena);
	return is_whole;
}
