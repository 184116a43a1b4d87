/* Counting without tally, for the clients of libpfm, which leaves that to them. */
#ifndef TALLY_TESTS_X86_COUNT_WORK_H
#define TALLY_TESTS_X86_COUNT_WORK_H

#include <err.h>
#include <inttypes.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "simpmu.h"

/* Prints the event's count for 1,000 units of work at user level and 10 in the kernel. */
static inline void count_work(struct perf_event_attr *attr, const char *name)
{
	int fd = (int)syscall(SYS_perf_event_open, attr, 0, -1, -1, 0);
	uint64_t count;

	if (fd < 0)
		err(1, "%s", name);
	simpmu_work(1000, SIMPMU_USER);
	simpmu_work(10, SIMPMU_KERNEL);
	if (read(fd, &count, sizeof(count)) != sizeof(count))
		err(1, "%s", name);
	close(fd);
	printf("%" PRIu64 " ", count);
}

#endif
