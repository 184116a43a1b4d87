/* The smallest part of a set that is to blame, and the cure. */
#include "plan/conflict.h"

static void lane_drop(struct lane *lane, size_t index)
{
	lane->count--;
	for (size_t i = index; i < lane->count; i++) {
		lane->parts[i] = lane->parts[i + 1];
		lane->demands[i] = lane->demands[i + 1];
	}
}

static bool keep_only_refused(struct lane *lane, const struct part *const *parts, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		if (parts[i]->demand.refusal) {
			lane_gather(lane, &parts[i], 1, parts[i]);
			return true;
		}
	}
	return false;
}

/*
 * Drops every event without which the rest still conflict, the last ones first. A partner is not
 * asked for unless its absence is the trouble, or any event that needs one would take the blame.
 */
static void minimise(struct lane *lane)
{
	unsigned int waivers = lane_fits(lane, WAIVE_PARTNER) ? 0 : WAIVE_PARTNER;

	for (size_t i = lane->count; i--;) {
		struct lane without = *lane;

		lane_drop(&without, i);
		if (!lane_fits(&without, waivers))
			*lane = without;
	}
}

/* Whether the lane would fit if one assumption were otherwise. */
static bool fits_assuming(const struct lane *lane, const struct shelf *shelf,
			  enum assumption_key key, uint8_t value)
{
	struct assumptions assumptions = shelf->assumptions;
	struct demand demands[COUNT_OF(lane->parts)];
	const struct demand *list[COUNT_OF(lane->parts)];
	struct rulebook book;

	if (assumptions.values[key] == value)
		return false;
	assumptions.values[key] = value;
	/* Switching SMT off in the firmware changes the number of counters. */
	if (key == ASSUME_SMT && assumptions.origins[ASSUME_COUNTERS] == ORIGIN_MEASURED)
		assumptions.values[ASSUME_COUNTERS] = 0;
	shelf_open(shelf, &book, lane->book->pmu, &assumptions);
	if (key == ASSUME_SMT && !rulebook_heeds(&book, SITUATION_SMT))
		return false;
	for (size_t i = 0; i < lane->count; i++) {
		demand_derive(&demands[i], &book, lane->parts[i]->encoding);
		list[i] = &demands[i];
	}
	return solver_fits(&book, list, lane->count, 0);
}

static bool suggest_twin(const struct lane *lane, struct text *hint)
{
	for (size_t i = 0; i < lane->count; i++) {
		const struct image_rule *twin = lane->demands[i]->twin;
		struct demand demand;

		if (!twin)
			continue;
		struct lane changed = *lane;

		demand_derive_twin(&demand, lane->book, lane->parts[i]->encoding, twin);
		changed.demands[i] = &demand;
		if (lane_fits(&changed, 0)) {
			text_printf(hint,
				    "use %s in place of %s: it counts the same, and can have ",
				    image_text(lane->book->image, twin->text),
				    lane->parts[i]->event->name);
			text_add_counters(hint,
					  demand_reach(&demand) & ~demand_reach(lane->demands[i]));
			return true;
		}
	}
	return false;
}

/* A cure is offered only if it makes the whole lane fit, not just the conflict. */
static void suggest_cure(const struct lane *lane, const struct shelf *shelf, struct text *hint)
{
	static const struct {
		enum assumption_key key;
		uint8_t value;
		const char *words;
	} settings[] = {
		{ ASSUME_HELD, 0, "stop the profilers and monitoring agents that hold counters" },
		{ ASSUME_WATCHDOG, 0, "turn the watchdog off: sysctl kernel.nmi_watchdog=0" },
		{ ASSUME_TSX_FORCE_ABORT, 1,
		  "get counter 3 back: echo 1 > /sys/devices/cpu/allow_tsx_force_abort" },
		{ ASSUME_SCOPE, 0, "count for a task, where Linux may use the run-time counters" },
		{ ASSUME_SMT, 0, "they fit with SMT turned off in the firmware" },
	};

	if (lane->demands[0]->is_lacking) {
		text_add(hint, demand_cure(lane->demands[0]));
		return;
	}
	if (suggest_twin(lane, hint))
		return;
	if (lane_fits(lane, WAIVE_PARTNER)) {
		text_add(hint, "add an event with the same low byte whose code names PMC4");
		return;
	}
	for (size_t i = 0; i < COUNT_OF(settings); i++) {
		if (fits_assuming(lane, shelf, settings[i].key, settings[i].value)) {
			text_add(hint, settings[i].words);
			return;
		}
	}
}

void conflict_find(struct conflict *conflict, const struct shelf *shelf,
		   const struct part *const *parts, size_t count, unsigned int waivers)
{
	struct text reason = TEXT_IN(conflict->reason);
	struct text hint = TEXT_IN(conflict->hint);
	struct lane *lane = &conflict->lane;

	if (!keep_only_refused(lane, parts, count))
		parts_fit(parts, count, waivers, lane);
	suggest_cure(lane, shelf, &hint);
	minimise(lane);
	conflict_explain(lane, &reason);
}
