/* What a plan rests on, and what its reader should beware of. */
#include "plan/planner.h"

#define GENERIC_DRIVER "this kernel is older than the CPU, and drives its PMU as a generic one"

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
	if (key == ASSUME_HELD)
		return book->held;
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

void warn_of_straying(const char *event, const struct demand *demand, struct text *text)
{
	text_printf(text, "%.*s counts rightly only on ", SPAN_ARGS(span_of(event)));
	text_add_counters(text, demand_reach(demand));
	text_add(text, ", and this kernel, which is older than the CPU, may put it on another");
}

static void warn_of_promise(const struct part *part, uint64_t usual, struct text *text)
{
	uint64_t beyond = beyond_promise(part, usual);

	if (!beyond)
		return;
	text_printf(text, "Linux may put %.*s on ", SPAN_ARGS(span_of(part->event->name)));
	text_add_counters(text, beyond);
	text_add(text, "; its vendor promises a right count only on ");
	text_add_counters(text, vendor_counters(&part->encoding->entry));
}

bool plan_warn(const struct tally_plan *view, const char *warning)
{
	struct plan *plan = (struct plan *)view;
	bool is_added = list_push(&plan->arena, &plan->warnings, warning);

	plan->view.warnings = list_items(&plan->warnings);
	return is_added;
}

static bool warn_of_counters(struct planner *planner, const struct rulebook *book)
{
	struct arena *arena = &planner->plan->arena;
	uint64_t usual = usual_counters(planner->shelf, book);

	for (size_t i = 0; i < planner->parts.count; i++) {
		const struct part *part = planner->parts.items[i];
		char buffer[512];
		struct text text = TEXT_IN(buffer);

		if (part->book != book)
			continue;
		if (demand_may_stray(&part->demand, book))
			warn_of_straying(part->event->name, &part->demand, &text);
		else
			warn_of_promise(part, usual, &text);
		if (text.length &&
		    !plan_warn(&planner->plan->view, arena_string(arena, text_span(&text))))
			return false;
	}
	return true;
}

bool planner_write_notes(struct planner *planner)
{
	const struct shelf *shelf = planner->shelf;
	struct plan *plan = planner->plan;

	plan->view.warnings = list_items(&plan->warnings);
	plan->is_crowded = shelf->assumptions.values[ASSUME_HELD];
	plan->view.exact = true;
	for (const struct rulebook *book = shelf->books; book < shelf->books + shelf->count;
	     book++) {
		const char *assumed = book->has_generic_driver ? GENERIC_DRIVER : book->assumed;

		plan->view.exact &= !assumed;
		if (assumed &&
		    !plan_warn(&plan->view,
			       arena_printf(&plan->arena, "the answer for %s is an assumption: %s",
					    book->pmu->name, assumed)))
			return false;
		if (!book->is_bare && !warn_of_counters(planner, book))
			return false;
	}
	return write_assumptions(shelf, plan);
}
