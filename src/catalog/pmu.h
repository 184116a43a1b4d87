/* A PMU as the rest of tally sees it: its tables of events and its fields. */
#ifndef TALLY_CATALOG_PMU_H
#define TALLY_CATALOG_PMU_H

#include <tally/catalog.h>

#include "base/bits.h"
#include "catalog/image.h"

/* A named event, from a table or from sysfs. */
struct entry {
	const char *name;	 /* NULL in the encoding of a raw code */
	const char *description; /* as in struct image_event; may be "" */
	uint64_t config[CONFIG_WORDS];
	uint32_t counters; /* see FIRST_FIXED */
	uint32_t flags;	   /* enum entry_flags */
	double scale;
	const char *unit;
	/* The rest are NULL if there is none. */
	const char *config1_field; /* which of the fields that share config1 is meant */
	const char *parameters;	   /* terms that the user must give, separated by commas */
	const char *refusal;
	const char *obstacle;
};

/* An entry that says nothing. */
#define NO_ENTRY ((struct entry){ .description = "", .scale = 1, .unit = "" })

/* One image's events for one PMU, with its ranges already checked. */
struct table {
	const struct image *image;
	struct image_range events;
	struct image_range slots;
};

/* One instance of a PMU in the running kernel. */
struct device {
	const char *name;
	uint32_t type;
	const char *cpus; /* its `cpumask` or `cpus` file; NULL with neither */
};

struct pmu {
	const char *name;
	const char *design; /* "" for a PMU that only the kernel knows */
	const char *cpu;    /* the name of the CPU whose facts these are, or "" */
	enum tally_pmu_kind kind;
	int64_t type; /* where it is the same on every kernel; else TALLY_TYPE_UNKNOWN */
	const struct image *image; /* holds `record`; both are NULL if only the kernel knows it */
	const struct image_pmu *record;
	uint64_t dropped_bits; /* of config, that the driver clears without an error */
	struct table table;
	const struct pmu *beneath; /* the same PMU in the next image down, or NULL */
};

/* An event in an upper image hides one of the same name beneath. `hash` is name_hash(name). */
bool pmu_find(const struct pmu *pmu, struct span name, uint32_t hash, struct entry *entry);

/* config and config1, if the top image has the name and they are all that there is to it. */
bool pmu_find_plain(const struct pmu *pmu, struct span name, uint64_t config[2]);

/* Start with { .layer = pmu }. Yields each name once. */
struct pmu_cursor {
	const struct pmu *layer;
	uint32_t position;
};
bool pmu_next(const struct pmu *pmu, struct pmu_cursor *cursor, struct entry *entry);

/* The catalogue's fields; false past the last. */
bool pmu_field(const struct pmu *pmu, uint32_t position, struct tally_field *field);

/* Fills `pmu` from a record, with nothing beneath it. */
void pmu_bind(struct pmu *pmu, const struct image *image, const struct image_cpu *cpu,
	      const struct image_pmu *record);

/* Whether the PMU's events are as they were written. */
bool pmu_is_intact(const struct pmu *pmu);

#endif
