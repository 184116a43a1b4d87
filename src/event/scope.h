/* All that the parser may know of the machine. context/ supplies it. */
#ifndef TALLY_EVENT_SCOPE_H
#define TALLY_EVENT_SCOPE_H

#include "catalog/pmu.h"

#define MAX_FIELDS 64

struct encoding;

struct fields {
	const struct tally_field *const *list; /* at most MAX_FIELDS */
	uint64_t kernel_bits; /* of config, that the running kernel has fields for; all if absent */
	uint64_t unheeded; /* bit N: field N lies beyond config, and the running kernel lacks it */
};

/* Lists end with NULL. All that is handed out lives as long as the scope. */
struct scope {
	const struct image *builtin;
	const struct pmu *const *cores; /* at least one */
	const struct pmu *const
		*catalogued;  /* the cores, Linux's own PMUs, then the CPU's others */
	bool cores_are_plain; /* one core PMU of a fixed type: its device need not be asked for */

	/* These may read files, once. */
	int (*pmus)(const struct scope *scope, const struct pmu *const **pmus,
		    struct tally_error *err); /* the catalogued ones and the kernel's */
	int (*devices)(const struct scope *scope, const struct pmu *pmu,
		       const struct device *const **devices, struct tally_error *err);
	int (*fields)(const struct scope *scope, const struct pmu *pmu, struct fields *fields,
		      struct tally_error *err);

	/* These two return 1 if there is one of that name, else 0 or an error. */
	int (*sysfs_event)(const struct scope *scope, const struct pmu *pmu, struct span name,
			   struct entry *entry, struct tally_error *err);
	int (*tracepoint)(const struct scope *scope, struct span system, struct span name,
			  struct entry *entry, struct tally_error *err);

	/*
	 * True if the kernel cannot be told which kind of core a generic event is for. `code` is
	 * then the one that this kind has for it, or 0.
	 */
	bool (*own_code)(const struct scope *scope, const struct encoding *encoding,
			 uint64_t *code);

	/* Sets the error for a text that names nothing. `pmu` is where it was sought, or NULL. */
	void (*report_unknown)(const struct scope *scope, const struct pmu *pmu, struct span text,
			       struct tally_error *err);
};

#endif
