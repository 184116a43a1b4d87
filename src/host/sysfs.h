/* The kernel's own account of its PMUs and tracepoints. */
#ifndef TALLY_HOST_SYSFS_H
#define TALLY_HOST_SYSFS_H

#include "catalog/pmu.h"
#include "host/host.h"

#define SYSFS_DEVICES "/sys/bus/event_source/devices"

/* What these allocate is in `arena`. A folder that does not exist is an empty one. */
int sysfs_list_devices(const struct host *host, struct arena *arena, struct list *names,
		       struct tally_error *err);
enum tally_pmu_kind sysfs_device_kind(const struct host *host, const char *device);
bool sysfs_has_file(const struct host *host, const char *device, const char *name);
int sysfs_read_device(const struct host *host, struct arena *arena, const char *name,
		      struct device *device, struct tally_error *err);

/* Appends a struct tally_field for each file in format/. */
int sysfs_read_fields(const struct host *host, struct arena *arena, const char *device,
		      struct list *fields, struct tally_error *err);

int sysfs_list_events(const struct host *host, struct arena *arena, const char *device,
		      struct list *names, struct tally_error *err);

/* Fills all of `entry` but its config, for which `terms` gets the kernel's text. */
int sysfs_read_event(const struct host *host, struct arena *arena, const char *device,
		     const char *name, struct entry *entry, const char **terms,
		     struct tally_error *err);

/* The events/ folder of tracefs, or NULL with `reason` saying why none can be read. */
const char *tracefs_find(const struct host *host, const char **reason);
bool tracefs_read_id(const struct host *host, const char *tracefs, struct span system,
		     struct span name, uint64_t *id);

/* Appends "system:name" for every tracepoint. */
int tracefs_list(const struct host *host, struct arena *arena, const char *tracefs,
		 struct list *names, struct tally_error *err);

#endif
