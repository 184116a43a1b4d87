/* Short work after long work has top-down shares of its own, however the two are parted. */
#include "../count/sets.h"

/* Retiring and the back end change places with the rig's own shares. */
#define OTHER_SHARES 0x0c19646444221188
#define LONG_WORK 255000000
#define SHORT_WORK 255000

static struct tally_counters *do_long_work(struct tally_counters_options options)
{
	move_to_cpu(0);
	simpmu_set_shares(SIMPMU_SHARES);
	struct tally_counters *counters = start_set("topdown1", options);

	simpmu_work(LONG_WORK, SIMPMU_USER);
	usleep(1000);
	simpmu_set_shares(OTHER_SHARES);
	return counters;
}

/* The sleep has Linux save and restore the register. */
static void expect_new_shares(struct tally_counters *counters)
{
	simpmu_work(SHORT_WORK, SIMPMU_USER);
	usleep(1000);
	simpmu_work(SHORT_WORK, SIMPMU_USER);
	assert_int_equal(tally_counters_stop(counters, NULL), 0);
	assert_float_equal(tally_counters_amount(counters, "retiring"), 100.0 * 136 / 255, 0.5);
	assert_float_equal(tally_counters_amount(counters, "backend_bound"), 100.0 * 68 / 255, 0.5);
	for (size_t i = 0; i < tally_counters_count(counters); i++)
		assert_int_equal(tally_counters_value(counters, i)->status, TALLY_EXACT);
	tally_counters_close(counters);
	simpmu_set_shares(SIMPMU_SHARES);
}

static void restart(struct tally_counters_options options)
{
	struct tally_counters *counters = do_long_work(options);

	assert_int_equal(tally_counters_stop(counters, NULL), 0);
	assert_int_equal(tally_counters_reset(counters, NULL), 0);
	assert_int_equal(tally_counters_start(counters, NULL), 0);
	expect_new_shares(counters);
}

TEST(after_a_stop_and_a_reset)
{
	restart((struct tally_counters_options){ 0 });
}

TEST(after_a_stop_and_a_reset_of_a_whole_cpu)
{
	restart((struct tally_counters_options){ .target = TALLY_TARGET_CPUS, .cpus = "0" });
}

TEST(after_a_reset_while_running)
{
	struct tally_counters *counters = do_long_work((struct tally_counters_options){ 0 });

	assert_int_equal(tally_counters_reset(counters, NULL), 0);
	expect_new_shares(counters);
}

TEST(in_the_next_interval)
{
	struct tally_counters *counters = do_long_work((struct tally_counters_options){ 0 });

	assert_int_equal(tally_counters_accumulate(counters, NULL, NULL), 0);
	expect_new_shares(counters);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(after_a_stop_and_a_reset),
		cmocka_unit_test(after_a_stop_and_a_reset_of_a_whole_cpu),
		cmocka_unit_test(after_a_reset_while_running),
		cmocka_unit_test(in_the_next_interval),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
