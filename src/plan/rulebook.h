/* The rules of one PMU under given assumptions, and what they make of an event. */
#ifndef TALLY_PLAN_RULEBOOK_H
#define TALLY_PLAN_RULEBOOK_H

#include "catalog/rules.h"
#include "event/event.h"
#include "plan/assumptions.h"

#define MAX_WAYS 4
#define MAX_CLAIMS 7

/* One way to count an event: on any one of some counters, with some registers. */
struct way {
	uint64_t counters;	     /* of a pair, the even ones */
	uint64_t holds;		     /* registers that it must have to itself */
	uint64_t values[MAX_CLAIMS]; /* what it needs in registers that others may share */
	uint8_t registers[MAX_CLAIMS];
	uint8_t claim_count;
	uint16_t flags; /* enum way_flags */
	uint64_t code;	/* the config that is programmed */
};

/* An event's ways, best first. With none and no refusal, it needs no counter. */
struct demand {
	const char *refusal; /* why it cannot be counted at all: a clause that follows its name */
	const struct image_rule *twin; /* gives an event that counts the same on other counters */
	bool is_lacking;	       /* the refusal is this machine's, and not the design's */
	/* Linux does not check what refuses it, or what it claims, and would count wrongly. */
	bool is_unchecked;
	const char *instead; /* the cure for that, or NULL */
	/* The RULE_LISTED or RULE_ARCHITECTURAL by which a machine tells that, or NULL. */
	const struct image_rule *evidence;
	uint64_t listed_code; /* what the first looks for */
	unsigned int way_count;
	struct way ways[MAX_WAYS];
};

struct rulebook {
	const struct pmu *pmu;
	const struct image *image;
	const struct image_rule_table *table;
	uint64_t situation;
	uint64_t counters;	   /* those that can be used */
	uint64_t barred;	   /* those that the assumptions rule out */
	uint64_t hidden;	   /* those of the design that this machine lacks */
	unsigned int held;	   /* how many general ones other programs hold */
	uint64_t withheld;	   /* those that the caller rules out */
	uint64_t barred_registers; /* likewise */
	const char *assumed;	   /* why the rules are a guess, or NULL */
	bool is_bare;		   /* the hardware's rules, not the kernel's */
	bool in_order;		   /* the driver places events as they come, and never moves one */
	bool has_watchdog;	   /* whether or not it is on */
	struct demand watchdog;	   /* no ways if it is off */
	struct demand leader;	   /* for WAY_NEEDS_LEADER */
	const char *leader_name;
	const struct image_rule *gauge;
	bool has_generic_driver;
	struct witness witness;
};

/* `image` is the built-in one, whose rules are trusted. Every PMU has a rulebook. */
void rulebook_open(struct rulebook *book, const struct image *image, const struct pmu *pmu,
		   const struct assumptions *assumptions);

/*
 * For those who program the hardware themselves: the table DESIGN@bare, or else the kernel's with
 * no watchdog, narrowed to the counters that the vendor promises.
 */
void rulebook_open_bare(struct rulebook *book, const struct image *image, const struct pmu *pmu,
			const struct assumptions *assumptions);

/* Makes counters and registers unavailable to the demands that are derived from now on. */
void rulebook_bar(struct rulebook *book, uint64_t counters, uint64_t registers);

/* A register's name or title by its number; its number by its name, or -1. */
const char *rulebook_register_name(const struct rulebook *book, unsigned int number);
const char *rulebook_register_title(const struct rulebook *book, unsigned int number);
int rulebook_find_register(const struct rulebook *book, const char *name);

/* The registers that any of the PMU's rules gives out. */
uint64_t rulebook_registers(const struct rulebook *book);

/* Whether any of the PMU's rules tests these bits of the situation. */
bool rulebook_heeds(const struct rulebook *book, uint64_t situation);

/* With no witness, it reads only the encoding's view, `generic` and `entry`. */
void demand_derive(struct demand *demand, const struct rulebook *book,
		   const struct encoding *encoding);

/* Turns it into the refusal of an event that this machine lacks. */
void demand_deny(struct demand *demand, const char *refusal);

/* For one that the machine lacks. */
const char *demand_cure(const struct demand *demand);

/* That of the event which a RULE_TWIN makes of the encoding. */
void demand_derive_twin(struct demand *demand, const struct rulebook *book,
			const struct encoding *encoding, const struct image_rule *twin);

/* An order in which only demands that the solver cannot tell apart are equal. */
int demand_compare(const struct demand *a, const struct demand *b);

#define ORDER_OF(a, b) (((a) > (b)) - ((a) < (b)))

/* Every counter that any of the ways may take. */
static inline uint64_t demand_reach(const struct demand *demand)
{
	uint64_t reach = 0;

	for (const struct way *way = demand->ways; way < demand->ways + demand->way_count; way++)
		reach |= way->counters | (way->flags & WAY_PAIR ? way->counters << 1 : 0);
	return reach;
}

/* Whether a driver that knows no rule could put it on a counter where it counts wrongly. */
static inline bool demand_may_stray(const struct demand *demand, const struct rulebook *book)
{
	uint64_t general = demand_reach(demand) & GENERAL_COUNTERS;

	return book->has_generic_driver && general &&
	       (book->counters & GENERAL_COUNTERS & ~general);
}

/* The flags that all its ways have. */
static inline unsigned int demand_flags(const struct demand *demand)
{
	unsigned int flags = demand->way_count ? demand->ways[0].flags : 0;

	for (unsigned int i = 1; i < demand->way_count; i++)
		flags &= demand->ways[i].flags;
	return flags;
}

/* The fewest counters that it takes. */
static inline unsigned int demand_width(const struct demand *demand)
{
	return demand_flags(demand) & WAY_PAIR ? 2 : 1;
}

/* The registers in one of which it needs ways[0].values[claim]; 0 if some way does without. */
static inline uint64_t demand_registers(const struct demand *demand, unsigned int claim)
{
	uint64_t registers = 0;

	for (const struct way *way = demand->ways; way < demand->ways + demand->way_count; way++) {
		if (claim >= way->claim_count ||
		    way->values[claim] != demand->ways[0].values[claim])
			return 0;
		registers |= UINT64_C(1) << way->registers[claim];
	}
	return registers;
}

static inline uint64_t vendor_counters(const struct entry *entry)
{
	return (entry->counters & bits_below(FIRST_FIXED)) |
	       (uint64_t)(entry->counters >> FIRST_FIXED) << COUNTER_FIXED;
}

#endif
