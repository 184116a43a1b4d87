#include "region/results.h"

#include <math.h>

double results_metric(const struct recorder *recorder, const struct tally_metric *metric,
		      const struct region_figure *figures, uint64_t nanoseconds, double *amounts)
{
	struct tally_measurement measurement = { sizeof(measurement), amounts,
						 tally_events_count(recorder->events),
						 (double)nanoseconds * 1e-9 };

	for (size_t i = 0; i < metric->event_count; i++) {
		size_t event = metric->events[i];
		enum tally_status status = figures[event].status;
		double scale = tally_events_get(recorder->events, event)->encodings[0]->scale;

		amounts[event] = status == TALLY_EXACT || status == TALLY_ESTIMATED
					 ? (double)figures[event].count * scale
					 : NAN;
	}
	return tally_metric_value(metric, &measurement);
}

const struct region_figure *results_weakest(const struct tally_metric *metric,
					    const struct region_figure *figures)
{
	static const struct region_figure exact = { .status = TALLY_EXACT };
	const struct region_figure *weakest = &exact;

	for (size_t i = 0; i < metric->event_count; i++) {
		const struct region_figure *figure = &figures[metric->events[i]];

		if (figure->status == TALLY_NOT_COUNTED || figure->status == TALLY_UNAVAILABLE)
			return figure;
		if (figure->status == TALLY_ESTIMATED)
			weakest = figure;
	}
	return weakest;
}
