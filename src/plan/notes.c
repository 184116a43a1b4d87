/* What a plan rests on, and what its reader should beware of. */
#include "plan/planner.h"

static bool bears_on(const struct rulebook *book, enum assumption_key key)
{
	static const uint64_t situations[ASSUMPTION_KEYS] = {
		[ASSUME_SMT] = SITUATION_SMT,
		[ASSUME_PMUV3P5] = SITUATION_PMUV3P5,
		[ASSUME_TSX_FORCE_ABORT] = SITUATION_TSX_FORCE_ABORT,
		[ASSUME_SCOPE] = SITUATION_CPU_SCOPE,
	};

	if (key == ASSUME_WATCHDOG)
		return book->has_watchdog;
	if (key == ASSUME_COUNTERS)
		return book->pmu->kind == TALLY_PMU_CORE && book->counters;
	return rulebook_heeds(book, situations[key]);
}

/* Fills in what was left to the design. False if the key says nothing about these PMUs. */
static bool resolve(const struct shelf *shelf, enum assumption_key key,
		    struct assumptions *resolved)
{
	bool bears = resolved->of_formulas >> key & 1;

	for (const struct rulebook *book = shelf->books; book < shelf->books + shelf->count;
	     book++) {
		uint8_t general = (uint8_t)bits_count(
			(book->counters | book->barred | book->withheld) & GENERAL_COUNTERS);

		if (!bears_on(book, key))
			continue;
		if (key == ASSUME_COUNTERS && bears && resolved->values[key] != general)
			return false; /* each kind of core has its own number */
		if (key == ASSUME_COUNTERS)
			resolved->values[key] = general;
		if (key == ASSUME_PMUV3P5)
			resolved->values[key] = book->situation & SITUATION_PMUV3P5 ? 1 : 0;
		bears = true;
	}
	return bears;
}

static bool write_assumptions(const struct shelf *shelf, struct plan *plan)
{
	struct assumptions resolved = shelf->assumptions;
	struct list list = { 0 };

	for (enum assumption_key key = 0; key < ASSUMPTION_KEYS; key++)
		if ((resolve(shelf, key, &resolved) || resolved.origins[key] == ORIGIN_GIVEN) &&
		    !list_push(&plan->arena, &list,
			       assumptions_describe(&resolved, key, &plan->arena)))
			return false;
	plan->view.assumptions = list_items(&list);
	return true;
}

/* The general counters that Linux may choose and the vendor does not list. */
static uint64_t beyond_promise(const struct part *part, uint64_t usual)
{
	uint64_t promised = vendor_counters(&part->encoding->entry) & GENERAL_COUNTERS;

	/* A vendor lists a pair by its even counter. */
	if (demand_flags(&part->demand) & WAY_PAIR)
		promised |= promised << 1;
	if (!promised || !(usual & ~promised))
		return 0;
	return demand_reach(&part->demand) & GENERAL_COUNTERS & ~promised;
}

/* Vendors' tables are written for SMT on, and there "all counters" means these. */
static uint64_t usual_counters(const struct shelf *shelf, const struct rulebook *book)
{
	struct rulebook usual;

	rulebook_open(&usual, shelf->image, book->pmu, &DEFAULT_ASSUMPTIONS);
	return usual.counters & GENERAL_COUNTERS;
}

static bool warn_of_promises(struct planner *planner, const struct rulebook *book,
			     struct list *warnings)
{
	struct arena *arena = &planner->plan->arena;
	uint64_t usual = usual_counters(planner->shelf, book);

	for (size_t i = 0; i < planner->parts.count; i++) {
		const struct part *part = planner->parts.items[i];
		uint64_t beyond = part->book == book ? beyond_promise(part, usual) : 0;
		char buffer[512];

		if (!beyond)
			continue;
		struct text text = TEXT_IN(buffer);

		text_printf(&text, "Linux may put %.*s on ", SPAN_ARGS(span_of(part->event->name)));
		text_add_counters(&text, beyond);
		text_add(&text, "; its vendor promises a right count only on ");
		text_add_counters(&text, vendor_counters(&part->encoding->entry));
		if (!list_push(arena, warnings, arena_string(arena, text_span(&text))))
			return false;
	}
	return true;
}

bool planner_write_notes(struct planner *planner)
{
	const struct shelf *shelf = planner->shelf;
	struct plan *plan = planner->plan;
	struct list warnings = { 0 };

	plan->view.exact = true;
	for (const struct rulebook *book = shelf->books; book < shelf->books + shelf->count;
	     book++) {
		plan->view.exact &= !book->assumed;
		if (book->assumed &&
		    !list_push(&plan->arena, &warnings,
			       arena_printf(&plan->arena, "the answer for %s is an assumption: %s",
					    book->pmu->name, book->assumed)))
			return false;
		if (!book->is_bare && !warn_of_promises(planner, book, &warnings))
			return false;
	}
	plan->view.warnings = list_items(&warnings);
	return write_assumptions(shelf, plan);
}
