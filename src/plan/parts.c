#include "plan/parts.h"

#include <linux/perf_event.h>
#include <stdlib.h>

struct shelf *shelf_new(const struct image *image, const struct assumptions *assumptions)
{
	/* Not zeroed, so that the pages of books that are never opened are never touched. */
	struct shelf *shelf = malloc(sizeof(*shelf));

	if (shelf) {
		shelf->image = image;
		shelf->bars = NULL;
		shelf->assumptions = *assumptions;
		shelf->keeps_going = false;
		shelf->count = 0;
	}
	return shelf;
}

void shelf_open(const struct shelf *shelf, struct rulebook *book, const struct pmu *pmu,
		const struct assumptions *assumptions)
{
	(shelf->bars ? rulebook_open_bare : rulebook_open)(book, shelf->image, pmu, assumptions);
	for (const struct barring *bar = shelf->bars; bar && bar->pmu; bar++)
		if (bar->pmu == pmu)
			rulebook_bar(book, bar->counters, bar->registers);
}

const struct rulebook *shelf_book(struct shelf *shelf, const struct pmu *pmu)
{
	for (size_t i = 0; i < shelf->count; i++)
		if (shelf->books[i].pmu == pmu)
			return &shelf->books[i];
	if (shelf->count == MAX_BOOKS)
		return NULL;
	shelf_open(shelf, &shelf->books[shelf->count], pmu, &shelf->assumptions);
	return &shelf->books[shelf->count++];
}

static const char *instance_of(const struct tally_event *event, const struct encoding *encoding)
{
	if (encoding->pmu->kind == TALLY_PMU_UNCORE && encoding->site)
		return encoding->site;
	if (encoding->pmu->kind != TALLY_PMU_UNCORE || event->encoding_count > 1 ||
	    !strcmp(encoding->view.pmu, encoding->pmu->name))
		return NULL;
	return encoding->view.pmu;
}

static bool may_take_counter(const struct encoding *encoding)
{
	return encoding->pmu->kind != TALLY_PMU_KERNEL ||
	       encoding->view.type == PERF_TYPE_BREAKPOINT;
}

int parts_of_event(struct shelf *shelf, const struct tally_event *event,
		   struct part parts[MAX_EVENT_PARTS], struct tally_error *err)
{
	const struct pmu *previous = NULL;
	int count = 0;

	for (size_t i = 0; i < event->encoding_count; i++) {
		const struct encoding *encoding = (const struct encoding *)event->encodings[i];

		if (encoding->pmu == previous || !may_take_counter(encoding))
			continue;
		previous = encoding->pmu;
		const struct rulebook *book = shelf_book(shelf, encoding->pmu);

		if (!book || count == MAX_EVENT_PARTS)
			return fail(
				err, TALLY_ERR_USAGE,
				"%s is on too many kinds of PMU: an event may have %d, and a plan %d",
				event->name, MAX_EVENT_PARTS, MAX_BOOKS);
		struct part *part = &parts[count];

		part->event = event;
		part->encoding = encoding;
		part->book = book;
		part->instance = instance_of(event, encoding);
		part->pressure = 0;
		demand_derive(&part->demand, book, encoding);
		count += part->demand.way_count || (part->demand.refusal && !shelf->keeps_going);
	}
	return count;
}

bool part_is_anchor(const struct part *const *parts, size_t index)
{
	const struct part *part = parts[index];

	while (index--)
		if (part_in_lane(part, parts[index]) && part_in_lane(parts[index], part))
			return false;
	return true;
}

void lane_gather(struct lane *lane, const struct part *const *parts, size_t count,
		 const struct part *anchor)
{
	lane->book = anchor->book;
	lane->count = 0;
	for (size_t i = 0; i < count && lane->count < COUNT_OF(lane->parts); i++) {
		if (!part_in_lane(parts[i], anchor))
			continue;
		lane->parts[lane->count] = parts[i];
		lane->demands[lane->count++] = &parts[i]->demand;
	}
}

bool parts_fit(const struct part *const *parts, size_t count, unsigned int waivers,
	       struct lane *lane)
{
	for (size_t i = 0; i < count; i++) {
		if (!part_is_anchor(parts, i))
			continue;
		lane_gather(lane, parts, count, parts[i]);
		if (!lane_fits(lane, waivers))
			return false;
		if (lane->count == count)
			break;
	}
	return true;
}
