/* What the merged counts come to. Metrics are computed from the sums, never averaged. */
#include <math.h>

#include "cli/report/report.h"

long double spread_mean(const struct spread *spread)
{
	return spread->count ? spread->sum / (long double)spread->count : NAN;
}

long double spread_imbalance(const struct spread *spread)
{
	return spread->sum > 0 ? spread->most / spread_mean(spread) - 1 : spread->count ? 0 : NAN;
}

const char *trust_name(enum trust trust)
{
	static const char *const names[] = { "exact", "estimated", "partial", "not_counted",
					     "unavailable" };

	return names[trust];
}

static struct figure figure_of(const struct node *node, const struct quantity *quantity)
{
	const struct cell *cell = node_cell(node, quantity->index);
	struct figure figure = { quantity->name,
				 quantity->unit,
				 cell,
				 .total = cell->threads.sum,
				 .is_narrowed = quantity->is_narrowed,
				 .quantity = quantity };

	if (!cell->threads.count)
		figure.trust =
			cell->absence == TALLY_UNAVAILABLE ? TRUST_UNAVAILABLE : TRUST_NOT_COUNTED;
	else if (cell->has_gap || cell->threads.count < node_cell(node, CALLS)->threads.count)
		figure.trust = TRUST_PARTIAL;
	else
		figure.trust = cell->is_estimated ? TRUST_ESTIMATED : TRUST_EXACT;
	if (!cell->threads.count || cell->is_repeated)
		figure.total = NAN;
	return figure;
}

struct evaluation {
	const struct report *report;
	const struct node *node;
	enum trust trust;
	bool is_narrowed;
};

/* A sum that lacks some threads would upset a ratio, so it counts as missing. */
static double look_up(const char *name, void *data)
{
	struct evaluation *evaluation = data;
	const struct report *report = evaluation->report;
	const struct quantity *quantity =
		(const struct quantity *)map_get(&report->quantities_by_name, span_of(name));

	for (size_t i = TIME; !quantity && i < FIRST_EVENT; i++)
		if (strcmp(name,
			   i == TIME ? "duration_time"
				     : ((struct quantity *)report->quantities.items[i])->name) == 0)
			quantity = report->quantities.items[i];
	struct figure figure = quantity ? figure_of(evaluation->node, quantity)
					: (struct figure){ .trust = TRUST_NOT_COUNTED };

	if (figure.trust > evaluation->trust)
		evaluation->trust = figure.trust;
	evaluation->is_narrowed |= figure.is_narrowed;
	if (figure.trust >= TRUST_PARTIAL)
		return NAN;
	if (quantity->index == TIME)
		return (double)figure.cell->threads.most * 1e-9;
	return (double)figure.total * (quantity->index < FIRST_EVENT ? 1e-9 : 1);
}

static struct figure figure_of_metric(const struct report *report, const struct node *node,
				      const struct formula *formula)
{
	struct evaluation evaluation = { report, node };
	double value =
		formula->parsed ? tally_formula_value(formula->parsed, look_up, &evaluation) : NAN;

	return (struct figure){ formula->name,
				formula->unit,
				NULL,
				formula,
				isfinite(value) ? value : NAN,
				formula->parsed ? evaluation.trust : TRUST_UNAVAILABLE,
				evaluation.is_narrowed };
}

static bool is_listed(const struct node *node, const struct quantity *quantity)
{
	const struct cell *cell = node_cell(node, quantity->index);

	return quantity->index != USER_TIME && quantity->index != SYSTEM_TIME &&
	       (cell->threads.count || cell->has_gap);
}

bool figure_next(const struct report *report, const struct node *node, size_t *position,
		 struct figure *figure)
{
	while (*position < report->quantities.count) {
		const struct quantity *quantity = report->quantities.items[(*position)++];

		if (is_listed(node, quantity)) {
			*figure = figure_of(node, quantity);
			return true;
		}
	}
	size_t index = (*position)++ - report->quantities.count;

	if (index < report->formulas.count)
		*figure = figure_of_metric(report, node, report->formulas.items[index]);
	return index < report->formulas.count;
}

bool figure_find(const struct report *report, const struct node *node, const struct figure *like,
		 struct figure *figure)
{
	if (like->formula) {
		const struct formula *formula = (const struct formula *)map_get(
			&report->formulas_by_name, span_of(like->name));

		if (formula)
			*figure = figure_of_metric(report, node, formula);
		return formula;
	}
	const struct quantity *quantity =
		like->quantity->index < FIRST_EVENT
			? report->quantities.items[like->quantity->index]
			: (const struct quantity *)map_get(&report->quantities_by_name,
							   span_of(like->name));

	if (!quantity || !is_listed(node, quantity))
		return false;
	*figure = figure_of(node, quantity);
	return true;
}

const struct node *report_culprit(const struct report *report, bool over_threads)
{
	const struct node *culprit = NULL;
	long double worst = 0;

	for (const struct node *node = node_after(&report->root); node; node = node_after(node)) {
		const struct cell *time = node_cell(node, TIME);
		const struct spread *spread = over_threads ? &time->threads : &time->processes;
		long double loss = spread->most - spread_mean(spread);

		/* A region inside the worst one, with nearly all of its loss, says more. */
		if (loss > worst || (culprit && node->parent == culprit && loss > 0.9L * worst)) {
			culprit = node;
			worst = loss > worst ? loss : worst;
		}
	}
	return culprit;
}

const char *node_path(struct arena *arena, const struct node *node, size_t room)
{
	static const char joint[] = " / ";
	const struct node *above = node;
	size_t size = 1;

	for (; above->parent && (above == node || size + strlen(above->name) <= room);
	     above = above->parent)
		size += strlen(above->name) + strlen(joint);
	char *start = (char *)need(arena_new(arena, char, size)) + size - 1;

	for (; node != above; node = node->parent) {
		start -= strlen(node->name);
		memcpy(start, node->name, strlen(node->name));
		start -= strlen(joint);
		memcpy(start, joint, sizeof(joint) - 1);
	}
	return above->parent ? need(arena_printf(arena, "...%s", start)) : start + strlen(joint);
}
