/* The report as CSV. */
#include <math.h>

#include "cli/report/report.h"

static void write_spread(struct csv *csv, const struct spread *spread)
{
	bool has_any = spread && spread->count;

	amount_write_csv(csv, has_any ? (long double)spread->count : NAN);
	amount_write_csv(csv, has_any ? spread->least : NAN);
	amount_write_csv(csv, has_any ? spread_mean(spread) : NAN);
	amount_write_csv(csv, has_any ? spread->most : NAN);
	amount_write_csv(csv, has_any ? spread_imbalance(spread) : NAN);
}

void report_print_csv(const struct report *report)
{
	struct csv csv = { stdout, "," };
	struct figure figure;

	puts("region,name,unit,status,total,exclusive,threads,thread_min,thread_mean,thread_max,thread_imbalance,"
	     "ranks,rank_min,rank_mean,rank_max,rank_imbalance,max_in");
	for (const struct node *node = node_after(&report->root); node; node = node_after(node)) {
		struct arena arena = { 0 };
		const char *path = node_path(&arena, node, SIZE_MAX);

		for (size_t position = 0; figure_next(report, node, &position, &figure);
		     csv_end_row(&csv)) {
			const struct cell *cell = figure.cell;

			csv_text(&csv, path);
			csv_text(&csv, figure.name);
			csv_text(&csv, figure.unit);
			csv_text(&csv, trust_name(figure.trust));
			amount_write_csv(&csv, figure.total);
			amount_write_csv(&csv,
					 cell && !isnan(figure.total) ? cell->exclusive : NAN);
			write_spread(&csv, cell ? &cell->threads : NULL);
			write_spread(&csv, cell ? &cell->processes : NULL);
			csv_text(&csv, cell && cell->processes.count
					       ? cell->processes.process->label
					       : NULL);
		}
		arena_free(&arena);
	}
}
