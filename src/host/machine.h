/* The settings and the shape of the machine, as far as they bear on counting. */
#ifndef TALLY_HOST_MACHINE_H
#define TALLY_HOST_MACHINE_H

#include "host/host.h"

#define SYSFS_CPUS "/sys/devices/system/cpu"

struct machine {
	bool has_paranoid; /* a kernel without perf events lacks the setting */
	int64_t paranoid;
	bool cap_perfmon, cap_sys_admin; /* in effect for the whole machine */
	bool in_user_namespace;
	bool has_seccomp_filter;
	bool lists_pmus;     /* sysfs can be read */
	bool lacks_core_pmu; /* it can, and none of its PMUs is a core's */
};

/* Returns 0 or -ENOMEM. What cannot be read is left false. */
int machine_read(const struct host *host, struct machine *machine);

bool machine_is_virtual(const struct host *host);

/* A file of /proc/sys/kernel, or `otherwise`. */
int64_t machine_setting(const struct host *host, const char *name, int64_t otherwise);

/* Whether the hard-lockup watchdog is on, and is the kind that holds a counter. */
bool machine_watchdog_counts(const struct host *host);

/* A file of a CPU's topology folder, such as physical_package_id; 0 if there is none. */
int machine_topology(const struct host *host, int cpu, const char *name);

/* Returns a descriptor for the cgroup's folder, or -errno. */
int machine_open_cgroup(const struct host *host, const char *name);

#endif
