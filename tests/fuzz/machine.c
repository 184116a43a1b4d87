/* What /proc and /sys say of the machine: its CPUs, caches, nodes and settings. */
#include <papi.h>

#include "fuzz/fuzz.h"
#include "host/machine.h"
#include "host/measure.h"
#include "host/shape.h"

#define CPUS "sys/devices/system/cpu/"
#define NODES "sys/devices/system/node/"

static const struct fuzz_file files[] = {
	{ "proc/cpuinfo", "vendor_id : GenuineIntel\ncpu family : 6\nmodel : 28\ncpu MHz : 1.5\n" },
	{ CPUS "cpu0/regs/identification/midr_el1", "none\n" },
	{ CPUS "online", "0-3\n" },
	{ CPUS "present", "0-7\n" },
	{ CPUS "cpu0/topology/thread_siblings_list", "0,2\n" },
	{ CPUS "cpu0/topology/core_siblings_list", "0-3\n" },
	{ CPUS "cpu0/topology/die_cpus_list", "0-3\n" },
	{ CPUS "cpu0/topology/physical_package_id", "0\n" },
	{ CPUS "cpu0/cpufreq/cpuinfo_max_freq", "3000000\n" },
	{ CPUS "cpu0/cache/index0/type", "Data\n" },
	{ CPUS "cpu0/cache/index0/level", "1\n" },
	{ CPUS "cpu0/cache/index0/size", "32K\n" },
	{ CPUS "cpu0/cache/index0/coherency_line_size", "64\n" },
	{ CPUS "cpu0/cache/index0/ways_of_associativity", "8\n" },
	{ NODES "online", "0\n" },
	{ NODES "node0/cpulist", "0-3\n" },
	{ NODES "node0/meminfo", "Node 0 MemTotal: 4096 kB\n" },
	{ CPUS "smt/active", "1\n" },
	{ "proc/sys/kernel/nmi_watchdog", "1\n" },
	{ "proc/sys/kernel/perf_event_paranoid", "2\n" },
	{ "proc/cmdline", "quiet\n" },
	{ "proc/self/status", "Name:\ta\nCapEff:\t0\nSeccomp:\t0\n" },
	{ "proc/self/uid_map", "0 0 4294967295\n" },
};

static void ask_engine(const struct host *host)
{
	struct assumptions assumptions = DEFAULT_ASSUMPTIONS;
	struct shape shape = host_shape(host);
	struct machine machine;

	FUZZ_CHECK(shape.cores <= shape.cpus_online && shape.packages <= shape.cores);
	FUZZ_CHECK(machine_read(host, &machine) == 0);
	FUZZ_CHECK(machine_topology(host, 0, "physical_package_id") >= 0);
	host_measure(host, true, &assumptions);
}

static void ask_papi(const char *root)
{
	void *device;

	setenv("TALLY_SYSROOT", root, 1);
	FUZZ_CHECK(PAPI_library_init(PAPI_VER_CURRENT) > 0);
	const PAPI_hw_info_t *info = PAPI_get_hardware_info();

	/* Programs divide by these. */
	FUZZ_CHECK(info->cpu_max_mhz > 0 && info->sockets > 0 && info->cores > 0 && info->ncpu > 0);
	FUZZ_CHECK(PAPI_enum_dev_type(PAPI_DEV_TYPE_ENUM__FIRST, &device) == PAPI_OK);
	for (unsigned int i = 0; i <= PAPI_DEV_ATTR__CPU_UINT_THR_PER_NUMA; i++) {
		const char *room;

		PAPI_get_dev_attr(device, 0, (PAPI_dev_attr_e)i, &room);
	}
	PAPI_shutdown();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct host host = { fuzz_write_files(files, COUNT_OF(files), data, size) };

	ask_engine(&host);
	ask_papi(host.root);
	return 0;
}
