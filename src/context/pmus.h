/* The context's PMUs: the catalogue's, joined to the running kernel's on demand. */
#ifndef TALLY_CONTEXT_PMUS_H
#define TALLY_CONTEXT_PMUS_H

#include "context/context.h"

#define TRACEPOINT_WORDS "Hits of a tracepoint in the kernel"

struct known_pmu {
	struct pmu pmu; /* first, so that the two pointers convert */
	bool devices_read, events_listed;
	atomic_bool fields_read; /* once it is set, `fields` can be read without the lock */
	struct list devices;
	struct fields fields;
	struct list event_names;     /* in sysfs */
	const struct entry **events; /* by the same index, each read when it is first wanted */
};

/* Binds the CPU's PMUs and fills in the scope. */
int pmus_init(struct tally_context *context, struct tally_error *err);

/* Whether the running kernel's PMUs of this kind have anything to do with the context's CPU. */
bool kernel_has_say(const struct tally_context *context, enum tally_pmu_kind kind);

/* Whether a device in sysfs is an instance of the PMU. */
bool pmu_owns_device(const struct pmu *pmu, const char *device);

/* These need the lock. */
int pmus_list_devices(struct tally_context *context, struct tally_error *err);
int pmu_read_devices(struct tally_context *context, struct known_pmu *pmu, struct tally_error *err);
int pmus_add_device(struct tally_context *context, struct list *devices, const char *name,
		    struct tally_error *err);
bool pmus_bind(struct tally_context *context, struct cpu cpu, struct list *pmus);

/* A PMU that the catalogue does not have; NULL if memory runs out or `name` is NULL. */
struct known_pmu *pmus_new(struct tally_context *context, const char *name,
			   enum tally_pmu_kind kind, int64_t type);

/* cores.c */
bool cores_are_plain(const struct tally_context *context);

/* With no cores given, the catalogue's; failing those, one that takes raw and generic events. */
int cores_publish(struct tally_context *context, struct list *cores, struct tally_error *err);

/* kernel.c: the scope's look-ups, which take the lock. */
int kernel_devices(const struct scope *scope, const struct pmu *pmu,
		   const struct device *const **devices, struct tally_error *err);
int kernel_fields(const struct scope *scope, const struct pmu *pmu, struct fields *fields,
		  struct tally_error *err);
int kernel_event_names(const struct scope *scope, const struct pmu *pmu, const char *const **names,
		       struct tally_error *err);
int kernel_event(const struct scope *scope, const struct pmu *pmu, struct span name,
		 struct entry *entry, struct tally_error *err);
int kernel_tracepoint(const struct scope *scope, struct span system, struct span name,
		      struct entry *entry, struct tally_error *err);

#endif
