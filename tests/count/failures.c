/* Each system call and each allocation fails in its turn. LeakSanitizer watches the memory. */
#include <errno.h>
#include <stdio.h>

#include "fake.h"

static long allocations, failing_allocation;
static struct tally_error err = TALLY_ERROR_INIT;

static bool allocation_fails(void)
{
	return ++allocations == failing_allocation;
}

/* NOLINTBEGIN(*-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,*-identifier-naming) */
#define WRAP(type, name, parameters, arguments)                                                    \
	type __real_##name parameters;                                                             \
	type __wrap_##name parameters;                                                             \
	type __wrap_##name parameters                                                              \
	{                                                                                          \
		return allocation_fails() ? 0 : __real_##name arguments;                           \
	}

WRAP(void *, malloc, (size_t size), (size))
WRAP(void *, calloc, (size_t count, size_t size), (count, size))
WRAP(void *, arena_array, (struct arena * arena, size_t count, size_t size), (arena, count, size))
WRAP(char *, arena_string, (struct arena * arena, struct span text), (arena, text))
WRAP(bool, list_push, (struct arena * arena, struct list *list, const void *item),
     (arena, list, item))

PRINTF_LIKE(2, 3) char *__wrap_arena_printf(struct arena *arena, const char *format, ...);
char *__wrap_arena_printf(struct arena *arena, const char *format, ...)
{
	char buffer[4096];
	va_list args;

	va_start(args, format);
	vsnprintf(buffer, sizeof(buffer), format, args);
	va_end(args);
	return __wrap_arena_string(arena, span_of(buffer));
}
/* NOLINTEND(*-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,*-identifier-naming) */

static const struct scenario {
	void (*make_machine)(struct tree *tree);
	const char *events;
	struct tally_counters_options options;
} scenarios[] = {
	{ machine_plain,
	  "{cycles,r101},r102,r104,r108,r110,page-faults,mine",
	  { sizeof(scenarios[0].options) } },
	{ machine_hybrid,
	  "instructions,cpu_atom/r101/,PAPI_BR_CN",
	  { sizeof(scenarios[0].options), TALLY_COUNT_KEEP_GOING, .split = TALLY_SPLIT_PMU } },
	{ machine_server,
	  "UNC_CHA_CLOCKTICKS,power/energy-pkg/,r8000",
	  { sizeof(scenarios[0].options), 0, TALLY_TARGET_CPUS, TALLY_SPLIT_SOCKET } },
};

static int use(struct tally_counters *counters)
{
	int status = tally_counters_start(counters, &err);
	long before = allocations;

	status = status ? status : tally_counters_read(counters, &err);
	status = status ? status : tally_counters_accumulate(counters, NULL, &err);
	status = status ? status : tally_counters_reset(counters, &err);
	status = status ? status : tally_counters_stop(counters, &err);
	assert_int_equal(allocations, before);
	return status;
}

static int run(const struct scenario *scenario, const struct tree *machine)
{
	struct tally_context_options options = { sizeof(options), TALLY_IGNORE_ENVIRONMENT, NULL,
						 machine->root };
	struct tally_context *context = NULL;
	struct tally_events *events = NULL;
	struct tally_counters *counters = NULL;
	int status = tally_context_open(&options, &context, &err);

	status = status ? status
			: tally_metrics_define(context, "mine = 2 * ipc + PAPI_L2_DCM", &err);
	status = status ? status : tally_events_new(context, &events, &err);
	status = status ? status : tally_events_add(events, scenario->events, &err);
	status = status ? status
			: counting_open(&fake_kernel, events, &scenario->options, &counters, &err);
	if (status)
		assert_int_equal(fake_count_held(), 0);
	status = status ? status : use(counters);
	tally_counters_close(counters);
	tally_events_free(events);
	tally_context_close(context);
	assert_int_equal(fake_count_held(), 0);
	assert_true(!status || (err.code == status && err.message[0]));
	return status;
}

TEST(a_failed_call_is_an_error_and_leaves_nothing_open)
{
	static const int failures[] = { EINVAL, EACCES, EMFILE, ENOMEM, EIO };

	for (const struct scenario *scenario = scenarios;
	     scenario < scenarios + COUNT_OF(scenarios); scenario++) {
		struct tree machine;
		int errors = 0;

		tree_create(&machine);
		scenario->make_machine(&machine);
		fake = (struct fake){ .allows_user_reads = true };
		assert_int_equal(run(scenario, &machine), 0);
		for (int call = fake.calls; call; call--) {
			for (size_t i = 0; i < COUNT_OF(failures); i++) {
				fake = (struct fake){ .allows_user_reads = true,
						      .failing_call = call,
						      failures[i] };
				errors += run(scenario, &machine) != 0;
			}
		}
		assert_true(errors > 20);
		tree_remove(&machine);
	}
}

TEST(a_failed_allocation_is_out_of_memory_and_leaves_nothing_open)
{
	for (const struct scenario *scenario = scenarios;
	     scenario < scenarios + COUNT_OF(scenarios); scenario++) {
		/* Most of them read tally's own metrics, one like the next. */
		long step = (long)test_rounds(7, 1);
		struct tree machine;
		int errors = 0;

		tree_create(&machine);
		scenario->make_machine(&machine);
		for (failing_allocation = 1; failing_allocation <= allocations + step;
		     failing_allocation += step) {
			fake = (struct fake){ .allows_user_reads = true };
			allocations = 0;
			int status = run(scenario, &machine);

			if (status && status != TALLY_ERR_MEMORY)
				fail_msg("allocation %ld gives: %s", failing_allocation,
					 err.message);
			errors += status != 0;
		}
		failing_allocation = 0;
		assert_true(errors > 20);
		tree_remove(&machine);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_failed_call_is_an_error_and_leaves_nothing_open),
		cmocka_unit_test(a_failed_allocation_is_out_of_memory_and_leaves_nothing_open),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
