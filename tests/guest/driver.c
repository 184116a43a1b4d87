/* The rig itself, without tally: the other guest tests mean nothing unless these hold. */
#include <linux/perf_event.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "support/spin.h"
#include "support/test.h"

static __attribute__((noinline)) uint64_t count_passes(uint64_t config, uint64_t passes)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_HARDWARE,
		.config = config,
		.disabled = 1,
		.exclude_kernel = 1,
	};
	int fd = (int)syscall(SYS_perf_event_open, &attr, 0, -1, -1, 0);
	uint64_t count = 0;

	assert_true(fd >= 0);
	ioctl(fd, PERF_EVENT_IOC_ENABLE, 0);
	spin(passes);
	ioctl(fd, PERF_EVENT_IOC_DISABLE, 0);
	assert_int_equal(read(fd, &count, sizeof(count)), sizeof(count));
	close(fd);
	return count;
}

static void assert_exact(uint64_t config)
{
	uint64_t one_pass = count_passes(config, 1);

	assert_int_equal(count_passes(config, 5000001) - one_pass, 10000000);
}

TEST(instructions_are_exact)
{
	assert_exact(PERF_COUNT_HW_INSTRUCTIONS);
}

TEST(a_cycle_is_an_instruction)
{
	assert_exact(PERF_COUNT_HW_CPU_CYCLES);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(instructions_are_exact),
		cmocka_unit_test(a_cycle_is_an_instruction),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
