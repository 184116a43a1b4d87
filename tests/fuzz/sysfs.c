/* The files of /proc and /sys. Each part of the input, up to a "|", replaces a sound file. */
#include <string.h>

#include "fuzz/fuzz.h"

#define DEVICES "sys/bus/event_source/devices/"

static const struct {
	const char *name, *sound;
} files[] = {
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
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct tree *tree = fuzz_tree();
	struct tally_context_options options = {
		.size = sizeof(options),
		.flags = TALLY_IGNORE_ENVIRONMENT,
		.sysroot = tree->root,
	};

	for (size_t i = 0; i < sizeof(files) / sizeof(files[0]); i++) {
		const uint8_t *bar = memchr(data, '|', size);
		size_t length = bar ? (size_t)(bar - data) : size;

		if (length)
			tree_write_bytes(tree, files[i].name, data, length);
		else
			tree_write(tree, files[i].name, files[i].sound);
		data += length + (bar != NULL);
		size -= length + (bar != NULL);
	}
	fuzz_use_context(&options);
	return 0;
}
