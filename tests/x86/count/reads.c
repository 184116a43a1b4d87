/* Reads in user space, as root on two CPUs of one kind with no watchdog. */
#include <pthread.h>
#include <stdio.h>

#include "sets.h"
#include "support/single-step.h"

#define PAIR "instructions:u,cycles:u"

static void read_set(void *counters)
{
	tally_counters_read(counters, NULL);
}

static void assert_exact(const struct tally_counters *counters, size_t index, uint64_t count)
{
	const struct tally_value *value = tally_counters_value(counters, index);

	assert_int_equal(value->status, TALLY_EXACT);
	assert_int_equal(value->count, count);
	assert_int_equal(value->raw, count);
}

/* For a set that begins with PAIR. */
static void assert_reads_units(struct tally_counters *counters, uint64_t units)
{
	assert_int_equal(tally_counters_read(counters, NULL), 0);
	assert_exact(counters, 0, units * SIMPMU_INSTRUCTIONS);
	assert_exact(counters, 1, units * SIMPMU_CYCLES);
}

static void assert_read_takes(struct tally_counters *counters, long rdpmcs, long system_calls)
{
	struct steps steps = single_step(read_set, counters);

	assert_int_equal(steps.rdpmcs, rdpmcs);
	assert_int_equal(steps.system_calls, system_calls);
}

/* 27 instructions and the return: 3, then 3 passes of 6, then 3 that fill a buffer, and 3. */
static __attribute__((naked)) void known_length(void *buffer __attribute__((unused)))
{
	__asm__("mov $39, %eax; syscall; mov $3, %esi\n"
		"1: xor %ecx, %ecx; rdpmc; nop; rdpmc; dec %esi; jnz 1b\n"
		"mov $8, %ecx; xor %eax, %eax; rep stosb\n"
		"nop; nop; nop; ret");
}

TEST(single_stepping_counts_a_function_of_known_length)
{
	/* While a set is mapped, the process may use RDPMC. */
	struct tally_counters *counters = START(PAIR, 0);
	char buffer[8];
	struct steps steps = single_step(known_length, buffer);

	assert_int_equal(steps.instructions, 27);
	assert_int_equal(steps.rdpmcs, 6);
	assert_int_equal(steps.system_calls, 1);
	tally_counters_close(counters);
}

TEST(a_read_makes_no_system_call_and_equals_the_kernels)
{
	struct tally_counters *direct = START(PAIR, 0);
	struct tally_counters *kernels = START(PAIR, TALLY_COUNT_KERNEL_READS);

	for (uint64_t i = 1; i <= 5; i++) {
		simpmu_work(1000, SIMPMU_USER);
		simpmu_work(7, SIMPMU_KERNEL);
		assert_reads_units(direct, i * 1000);
		assert_reads_units(kernels, i * 1000);
	}
	assert_read_takes(direct, 2, 0);
	assert_read_takes(kernels, 0, 1);
	tally_counters_close(direct);
	tally_counters_close(kernels);
}

TEST(only_the_software_events_of_a_set_need_the_kernel)
{
	struct tally_counters *counters = START(PAIR ",page-faults", 0);

	simpmu_work(1000, SIMPMU_USER);
	assert_reads_units(counters, 1000);
	assert_read_takes(counters, 2, 1);
	tally_counters_close(counters);
}

TEST(reads_follow_a_reset_a_stop_and_an_accumulation)
{
	struct tally_counters *counters = START(PAIR, 0);
	uint64_t totals[2] = { 0 };

	simpmu_work(1000, SIMPMU_USER);
	tally_counters_reset(counters, NULL);
	simpmu_work(200, SIMPMU_USER);
	assert_reads_units(counters, 200);
	tally_counters_stop(counters, NULL);
	simpmu_work(5000, SIMPMU_USER);
	assert_reads_units(counters, 200);
	tally_counters_start(counters, NULL);
	simpmu_work(30, SIMPMU_USER);
	assert_reads_units(counters, 230);
	tally_counters_accumulate(counters, totals, NULL);
	simpmu_work(4, SIMPMU_USER);
	assert_reads_units(counters, 4);
	assert_int_equal(totals[0], 230 * SIMPMU_INSTRUCTIONS);
	assert_read_takes(counters, 2, 0);
	tally_counters_close(counters);
}

/* On AMD the third event has a merged pair of counters, for which RDPMC gives 64 bits. */
TEST(reads_go_on_through_the_wrap_of_48_bits)
{
	const uint64_t step = (1ULL << 36) + 12345;
	const uint32_t rate = 1001;

	assert_true(simpmu_set_rate(0x0f03, rate));
	struct tally_counters *counters = START(PAIR ",r0f03:u", 0);
	uint64_t units = 0;

	while (units * SIMPMU_CYCLES < 3ULL << 48) {
		simpmu_work(step, SIMPMU_USER);
		units += step;
		assert_reads_units(counters, units);
		assert_exact(counters, 2, units * rate);
	}
	assert_read_takes(counters, 3, 0);
	tally_counters_stop(counters, NULL);
	assert_reads_units(counters, units);
	assert_exact(counters, 2, units * rate);
	tally_counters_close(counters);
}

/* It puts other events on the counters, and other counts. */
static void *compete(void *unused)
{
	struct tally_counters *counters = START("r1c4,cycles,instructions", 0);

	simpmu_work(77777, SIMPMU_USER);
	tally_counters_close(counters);
	return unused;
}

TEST(reads_are_right_across_switches_and_migrations)
{
	struct tally_counters *counters = START(PAIR, 0);
	pthread_t rival;

	for (uint64_t i = 1; i <= 10; i++) {
		simpmu_work(600, SIMPMU_USER);
		move_to_cpu(i);
		simpmu_work(400, SIMPMU_USER);
		pthread_create(&rival, NULL, compete, NULL);
		pthread_join(rival, NULL);
		assert_reads_units(counters, i * 1000);
	}
	assert_read_takes(counters, 2, 0);
	tally_counters_close(counters);
}

static void *work_and_read(void *counters)
{
	move_to_cpu(1);
	simpmu_work(77777, SIMPMU_USER);
	read_set(counters);
	return NULL;
}

TEST(another_thread_reads_the_owners_counts)
{
	struct tally_counters *counters = START(PAIR, 0);
	pthread_t thread;

	move_to_cpu(0);
	simpmu_work(1000, SIMPMU_USER);
	pthread_create(&thread, NULL, work_and_read, counters);
	/* While the owner runs, its pages point at counters, which on the other CPU are not its
	 * own. */
	while (pthread_tryjoin_np(thread, NULL) != 0)
		__builtin_ia32_pause();
	assert_exact(counters, 0, 1000UL * SIMPMU_INSTRUCTIONS);
	tally_counters_close(counters);
}

/* Pinned events of whole CPUs, enough for every general counter. They go before a task's. */
static struct tally_counters *holders[10];

static void hold_counters(void)
{
	for (size_t i = 0; i < sizeof(holders) / sizeof(holders[0]); i++)
		holders[i] = START("r1c5:uD", .target = TALLY_TARGET_CPUS);
}

static void release_counters(void)
{
	for (size_t i = 0; i < sizeof(holders) / sizeof(holders[0]); i++)
		tally_counters_close(holders[i]);
	/* The task's events return to the counters when it is next scheduled. */
	usleep(1000);
}

TEST(a_set_that_was_off_the_counters_is_estimated_until_a_reset)
{
	assert_true(simpmu_set_rate(0x1c4, 3));
	struct tally_counters *counters = START("r1c4:u", 0);
	const struct tally_value *value = tally_counters_value(counters, 0);

	simpmu_work(1000, SIMPMU_USER);
	hold_counters();
	simpmu_work(200, SIMPMU_USER);
	release_counters();
	simpmu_work(30, SIMPMU_USER);
	read_set(counters);
	assert_int_equal(value->status, TALLY_ESTIMATED);
	assert_int_equal(value->raw, 3 * 1030);
	assert_true(value->running_ns < value->enabled_ns);
	uint64_t scaled = value->raw * value->enabled_ns / value->running_ns;

	assert_in_range(value->count, scaled, scaled + 1);
	tally_counters_reset(counters, NULL);
	simpmu_work(4, SIMPMU_USER);
	read_set(counters);
	assert_exact(counters, 0, 12);
	assert_read_takes(counters, 1, 0);
	tally_counters_close(counters);
}

TEST(a_set_that_never_gets_a_counter_has_no_count)
{
	hold_counters();
	struct tally_counters *counters = START("r1c4:u", 0);

	simpmu_work(1000, SIMPMU_USER);
	read_set(counters);
	assert_int_equal(tally_counters_value(counters, 0)->status, TALLY_NOT_COUNTED);
	assert_contains(tally_counters_value(counters, 0)->cause, "never ran");
	tally_counters_close(counters);
	release_counters();
}

static void allow_rdpmc(int level)
{
	FILE *setting = fopen("/sys/bus/event_source/devices/cpu/rdpmc", "we");

	assert_non_null(setting);
	fprintf(setting, "%d\n", level);
	assert_int_equal(fclose(setting), 0);
}

TEST(with_rdpmc_switched_off_the_kernel_reads)
{
	allow_rdpmc(0);
	struct tally_counters *counters = START(PAIR, 0);

	simpmu_work(1000, SIMPMU_USER);
	assert_reads_units(counters, 1000);
	assert_read_takes(counters, 0, 1);
	tally_counters_close(counters);
	allow_rdpmc(1);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(single_stepping_counts_a_function_of_known_length),
		cmocka_unit_test(a_read_makes_no_system_call_and_equals_the_kernels),
		cmocka_unit_test(only_the_software_events_of_a_set_need_the_kernel),
		cmocka_unit_test(reads_follow_a_reset_a_stop_and_an_accumulation),
		cmocka_unit_test(reads_go_on_through_the_wrap_of_48_bits),
		cmocka_unit_test(reads_are_right_across_switches_and_migrations),
		cmocka_unit_test(another_thread_reads_the_owners_counts),
		cmocka_unit_test(a_set_that_was_off_the_counters_is_estimated_until_a_reset),
		cmocka_unit_test(a_set_that_never_gets_a_counter_has_no_count),
		cmocka_unit_test(with_rdpmc_switched_off_the_kernel_reads),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
