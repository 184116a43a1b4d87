/*
 * Which process each of a file's values is from. A file mostly has one, but the ranks of a job may
 * have appended to the same file, or someone may have joined several.
 */
#include "cli/report/members.h"
#include "cli/report/report.h"

static const struct process *identify(struct report *report, struct json_object *record,
				      const char *path)
{
	struct process *process = make(&report->arena, struct process);
	long double rank = number_of(record, "rank");

	process->host = report_text(report, text_of(record, "host", NULL));
	process->rank = isnan(rank) ? -1 : (int)rank;
	process->column = isnan(rank) ? report->process_count : (size_t)rank;
	process->label = isnan(rank) ? keep(&report->arena, span_of(basename(path)))
				     : need(arena_printf(&report->arena, "rank %d", process->rank));
	report->has_ranks |= !isnan(rank);
	if (!isnan(rank) && (*map_at(&report->arena, &report->ranks, span_of(process->label)))++)
		report_note(
			report,
			"some ranks have several files: children that they forked, or runs that share a folder");
	return process;
}

/* Regions are written once for a process; `stat` writes a value for each interval or run. */
static struct list *sort_by_process(const struct list *records, struct arena *arena)
{
	struct list *processes = make(arena, struct list);
	struct map by_place = { 0 };

	EACH(struct json_object, record, records) {
		const char *place = need(arena_printf(arena, "%.0Lf %s", number_of(record, "rank"),
						      text_of(record, "host", "")));
		uintptr_t *own = member_of(record, "threads", json_type_array)
					 ? &(uintptr_t){ 0 }
					 : map_at(arena, &by_place, span_of(place));

		if (!*own) {
			*own = (uintptr_t)make(arena, struct list);
			append(arena, processes, (struct list *)*own);
		}
		append(arena, (struct list *)*own, record);
	}
	return processes;
}

void report_add_records(struct report *report, const struct list *records, const char *path)
{
	struct arena arena = { 0 };

	EACH(const struct list, own, sort_by_process(records, &arena)) {
		const struct process *process = identify(report, own->items[0], path);

		EACH(struct json_object, record, own)
			report_add_record(report, process, record);
		report_end_thread(report, process, (struct thread){ 0 });
		report_end_process(report, process);
	}
	arena_free(&arena);
}
