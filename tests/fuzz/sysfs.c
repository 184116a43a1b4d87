/* What sysfs and tracefs say of PMUs and their events. */
#include "base/arena.h"
#include "fuzz/fuzz.h"

#define DEVICES "sys/bus/event_source/devices/"

static const struct fuzz_file files[] = {
	{ "proc/cpuinfo", "vendor_id : Unknown\ncpu family : 6\nmodel : 1\n" },
	{ DEVICES "cpu/type", "4\n" },
	{ DEVICES "cpu/format/event", "config:0-7\n" },
	{ DEVICES "cpu/format/umask", "config:8-15\n" },
	{ DEVICES "cpu/events/sample", "event=0x3c,umask=1\n" },
	{ DEVICES "box_0/type", "20\n" },
	{ DEVICES "box_0/cpumask", "0,2\n" },
	{ DEVICES "box_0/format/event", "config:0-7,32-35\n" },
	{ DEVICES "box_0/format/filter", "config1:0-8\n" },
	{ DEVICES "box_0/events/sample", "event=4,filter=3\n" },
	{ DEVICES "box_0/events/sample.scale", "6.103515625e-5\n" },
	{ DEVICES "box_0/events/sample.unit", "MiB\n" },
	{ DEVICES "box_0/identifier", "0x00000030\n" },
	{ "sys/devices/system/cpu/online", "0-3\n" },
	{ "sys/kernel/tracing/events/sched/sched_switch/id", "316\n" },
	{ DEVICES "box_0/events/sample.per-pkg", "1\n" },
	{ DEVICES "box_0/events/sample.snapshot", "0\n" },
	{ DEVICES "cpu/cpus", "0-3\n" },
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct tally_context_options options = {
		.size = sizeof(options),
		.flags = TALLY_IGNORE_ENVIRONMENT,
		.sysroot = fuzz_write_files(files, COUNT_OF(files), data, size),
	};

	fuzz_use_context(&options);
	return 0;
}
