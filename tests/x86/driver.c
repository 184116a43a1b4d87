/* The rig itself, without tally: the other x86 tests mean nothing unless these hold. */
#include <linux/perf_event.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "simpmu.h"
#include "support/test.h"

#define UNITS 1000
#define BRANCHES 0xc4 /* any counter of either vendor can take this code */

static int open_event(uint32_t type, uint64_t config, int leader)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = type,
		.config = config,
		.disabled = leader < 0,
		.exclude_kernel = 1,
	};

	return (int)syscall(SYS_perf_event_open, &attr, 0, -1, leader, 0);
}

static uint64_t count_work(uint32_t type, uint64_t config, enum simpmu_level level)
{
	int fd = open_event(type, config, -1);
	uint64_t count = 0;

	assert_true(fd >= 0);
	ioctl(fd, PERF_EVENT_IOC_ENABLE, 0);
	simpmu_work(UNITS, level);
	ioctl(fd, PERF_EVENT_IOC_DISABLE, 0);
	assert_int_equal(read(fd, &count, sizeof(count)), sizeof(count));
	close(fd);
	return count;
}

TEST(cycles_and_instructions_are_exact)
{
	assert_int_equal(count_work(PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES, SIMPMU_USER),
			 UNITS * SIMPMU_CYCLES);
	assert_int_equal(count_work(PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS, SIMPMU_USER),
			 UNITS * SIMPMU_INSTRUCTIONS);
}

TEST(an_excluded_level_is_not_counted)
{
	assert_int_equal(count_work(PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES, SIMPMU_KERNEL),
			 0);
}

TEST(a_raw_event_has_the_documented_rate)
{
	assert_int_equal(count_work(PERF_TYPE_RAW, 0x01c4, SIMPMU_USER),
			 UNITS * (1 + 0x01c4 % 199));
	assert_int_equal(simpmu_rate(0x01c4, 0), 1 + 0x01c4 % 199);
}

TEST(a_count_past_32_bits_is_exact)
{
	const uint32_t rate = 1U << 26;

	assert_true(simpmu_set_rate(0x02c4, rate));
	assert_int_equal(count_work(PERF_TYPE_RAW, 0x02c4, SIMPMU_USER), (uint64_t)UNITS * rate);
}

TEST(the_driver_refuses_more_events_than_counters)
{
	int leader = open_event(PERF_TYPE_RAW, BRANCHES, -1);
	int members = 1;

	assert_true(leader >= 0);
	while (members < 20 && open_event(PERF_TYPE_RAW, BRANCHES, leader) >= 0)
		members++;
	assert_in_range(members, 2, 10);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(cycles_and_instructions_are_exact),
		cmocka_unit_test(an_excluded_level_is_not_counted),
		cmocka_unit_test(a_raw_event_has_the_documented_rate),
		cmocka_unit_test(a_count_past_32_bits_is_exact),
		cmocka_unit_test(the_driver_refuses_more_events_than_counters),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
