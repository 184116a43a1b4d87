/* Overflow callbacks, on any model. 1,000 units are one period of either event. */
#include <pthread.h>

#include "sets.h"

#define INSTRUCTIONS "instructions/period=450000/u"
#define CYCLES "cycles/period=300000/u"
#define MAX_FUNCTION_BYTES 32

struct calls {
	int by_event[2];
	int elsewhere; /* than in the function that works */
};

static __attribute__((noinline)) void work(uint64_t units)
{
	simpmu_work(units, SIMPMU_USER);
}

static void note(const struct tally_overflow *overflow)
{
	struct calls *calls = overflow->data;

	calls->by_event[overflow->index]++;
	calls->elsewhere += overflow->address - (uintptr_t)work >= MAX_FUNCTION_BYTES;
}

static struct tally_counters *start_noting(const char *events, struct calls *calls)
{
	return START(events, .on_overflow = note, .overflow_data = calls);
}

TEST(a_call_comes_for_each_period_from_the_place_of_the_work)
{
	struct calls calls = { 0 };

	move_to_cpu(0);
	struct tally_counters *counters = start_noting(INSTRUCTIONS, &calls);

	work(999);
	assert_int_equal(calls.by_event[0], 0);
	work(1);
	assert_int_equal(calls.by_event[0], 1);
	work(19500);
	assert_int_equal(calls.by_event[0], 20);
	assert_int_equal(calls.elsewhere, 0);
	tally_counters_read(counters, NULL);
	assert_int_equal(tally_counters_value(counters, 0)->count, 20500 * SIMPMU_INSTRUCTIONS);
	tally_counters_stop(counters, NULL);
	work(5000);
	assert_int_equal(calls.by_event[0], 20);
	tally_counters_close(counters);
}

TEST(each_event_has_its_own_period)
{
	struct calls calls = { 0 };
	struct tally_counters *counters =
		start_noting("cycles/period=750000/u," INSTRUCTIONS, &calls);

	work(10100);
	tally_counters_close(counters);
	assert_int_equal(calls.by_event[0], 4);
	assert_int_equal(calls.by_event[1], 10);
	assert_int_equal(calls.elsewhere, 0);
}

TEST(calls_go_on_after_a_migration)
{
	struct calls calls = { 0 };
	struct tally_counters *counters = start_noting(CYCLES, &calls);

	for (size_t turn = 0; turn < 6; turn++) {
		move_to_cpu(turn);
		work(3000);
	}
	tally_counters_stop(counters, NULL);
	assert_int_equal(calls.by_event[0], 18);
	assert_int_equal(calls.elsewhere, 0);
	assert_int_equal(tally_counters_value(counters, 0)->count, 18000 * SIMPMU_CYCLES);
	tally_counters_close(counters);
}

static void *work_seven_periods(void *calls)
{
	struct tally_counters *counters = start_noting(INSTRUCTIONS, calls);

	work(7000);
	tally_counters_close(counters);
	return NULL;
}

TEST(each_thread_is_called_for_its_own_work)
{
	struct calls ours = { 0 };
	struct calls theirs = { 0 };
	struct tally_counters *counters = start_noting(INSTRUCTIONS, &ours);
	pthread_t thread;

	pthread_create(&thread, NULL, work_seven_periods, &theirs);
	work(3000);
	pthread_join(thread, NULL);
	tally_counters_close(counters);
	assert_int_equal(ours.by_event[0], 3);
	assert_int_equal(theirs.by_event[0], 7);
	assert_int_equal(ours.elsewhere + theirs.elsewhere, 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_call_comes_for_each_period_from_the_place_of_the_work),
		cmocka_unit_test(each_event_has_its_own_period),
		cmocka_unit_test(calls_go_on_after_a_migration),
		cmocka_unit_test(each_thread_is_called_for_its_own_work),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
