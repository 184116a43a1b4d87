/* The catalogue joined to made-up machines. */
#include <linux/perf_event.h>

#include "support/library.h"

static struct tree machine;

static int create_machine(void **state)
{
	(void)state;
	tree_create(&machine);
	return 0;
}

static int remove_machine(void **state)
{
	(void)state;
	tree_remove(&machine);
	return 0;
}

/* The context and the list of the last call are kept until the next. NULL frees them. */
static const struct tally_event *resolve(const char *text)
{
	static struct tally_context *context;
	static struct tally_events *events;

	tally_events_free(events);
	tally_context_close(context);
	context = text ? open_context(NULL, machine.root) : NULL;
	events = text ? make_events(context, text) : NULL;
	return text ? tally_events_get(events, 0) : NULL;
}

static void assert_encoding(const struct tally_encoding *encoding, const char *pmu, int64_t type,
			    uint64_t config)
{
	assert_string_equal(encoding->pmu, pmu);
	assert_int_equal(encoding->type, type);
	assert_int_equal(encoding->config[0], config);
}

static void add_intel_core(const char *name, int type, const char *cpus)
{
	tree_add_pmu(&machine, name, type, "format/event config:0-7", "format/umask config:8-15",
		     "format/cmask config:24-31", "format/offcore_rsp config1:0-63", cpus, NULL);
}

TEST(an_uncore_event_is_on_every_instance)
{
	tree_add_x86_cpus(&machine, "GenuineIntel", 6, 0x8f, 4);
	for (int i = 0; i < 3; i++) {
		char name[] = "uncore_cha_N";

		name[strlen(name) - 1] = (char)('0' + i);
		tree_add_pmu(&machine, name, 20 + i, "cpumask 0,2", "format/event config:0-7",
			     "format/umask config:8-15,32-63", NULL);
	}
	const struct tally_event *event = resolve("UNC_CHA_TOR_INSERTS.IA_MISS");

	assert_int_equal(event->encoding_count, 3);
	assert_encoding(event->encodings[0], "uncore_cha_0", 20, 0xc001fe00000135);
	assert_encoding(event->encodings[2], "uncore_cha_2", 22, 0xc001fe00000135);
	assert_string_equal(event->encodings[1]->cpus, "0,2");
	assert_null(event->encodings[1]->obstacle);
	event = resolve("cha_1/UNC_CHA_TOR_INSERTS.IA_MISS/");
	assert_int_equal(event->encoding_count, 1);
	assert_encoding(event->encodings[0], "uncore_cha_1", 21, 0xc001fe00000135);
}

TEST(a_hybrid_has_an_encoding_for_each_kind_of_core)
{
	tree_add_x86_cpus(&machine, "GenuineIntel", 6, 0x97, 8);
	add_intel_core("cpu_core", 4, "cpus 0-3");
	add_intel_core("cpu_atom", 10, "cpus 4-7");
	const struct tally_event *event = resolve("instructions");

	assert_int_equal(event->encoding_count, 2);
	assert_encoding(event->encodings[0], "cpu_core", PERF_TYPE_HARDWARE, 0x400000001);
	assert_encoding(event->encodings[1], "cpu_atom", PERF_TYPE_HARDWARE, 0xa00000001);
	event = resolve("BACLEARS.ANY");
	assert_encoding(event->encodings[0], "cpu_core", 4, 0x160);
	assert_encoding(event->encodings[1], "cpu_atom", 10, 0x1e6);
	assert_string_equal(event->encodings[1]->cpus, "4-7");
	event = resolve("cpu_atom/BACLEARS.ANY/");
	assert_int_equal(event->encoding_count, 1);
	assert_encoding(event->encodings[0], "cpu_atom", 10, 0x1e6);
}

TEST(formats_place_every_bit)
{
	tree_add_x86_cpus(&machine, "AuthenticAMD", 25, 0x11, 1);
	tree_add_pmu(&machine, "odd", 17, "format/event config:0-7,32-35",
		     "format/wide config1:0-63", "events/named event=0x1c7,wide=5",
		     "events/named.scale 2.5e-1", "events/named.unit Joules",
		     "events/open event=1,wide=?", NULL);
	const struct tally_encoding *encoding =
		resolve("odd/event=0x1c7,wide=0xffffffffffffffff/")->encodings[0];

	assert_encoding(encoding, "odd", 17, 0x1000000c7);
	assert_int_equal(encoding->config[1], UINT64_MAX);
	encoding = resolve("NAMED")->encodings[0];
	assert_encoding(encoding, "odd", 17, 0x1000000c7);
	assert_int_equal(encoding->config[1], 5);
	assert_true(encoding->scale == 0.25);
	assert_string_equal(encoding->unit, "Joules");
	assert_int_equal(resolve("odd/open,wide=3/")->encodings[0]->config[1], 3);

	struct tally_context *context = open_context(NULL, machine.root);
	struct tally_error err = TALLY_ERROR_INIT;

	assert_null(try_events(context, "odd/open/", &err));
	assert_contains(err.message, "wide");
	tally_context_close(context);
}

TEST(an_unknown_model_keeps_what_needs_no_table)
{
	tree_add_x86_cpus(&machine, "GenuineIntel", 6, 0xfe, 1);
	add_intel_core("cpu", 4, "events/novel event=0x77,umask=0x1");
	assert_encoding(resolve("cycles")->encodings[0], "cpu", PERF_TYPE_HARDWARE, 0);
	assert_encoding(resolve("INST_RETIRED.ANY_P")->encodings[0], "cpu", 4, 0xc0);
	assert_encoding(resolve("novel")->encodings[0], "cpu", 4, 0x177);
	assert_encoding(resolve("r1c2")->encodings[0], "cpu", 4, 0x1c2);

	struct tally_context *context = open_context(NULL, machine.root);
	const struct tally_error *warning = tally_context_warning(context, 0);

	assert_non_null(warning);
	assert_contains(warning->message, "GenuineIntel-6-FE");
	assert_contains(warning->hint, "tally import");
	tally_context_close(context);
}

/* An older driver would take these without an error, and count something else. */
TEST(bits_that_the_running_kernel_lacks_are_an_obstacle)
{
	tree_add_x86_cpus(&machine, "GenuineIntel", 6, 0x8f, 1);
	add_intel_core("cpu", 4, NULL);
	tree_add_pmu(&machine, "uncore_cha_0", 20, "cpumask 0", "format/event config:0-7",
		     "format/umask config:8-15", NULL);
	assert_null(resolve("OCR.DEMAND_DATA_RD.L3_MISS")->encodings[0]->obstacle);
	assert_non_null(resolve("FRONTEND_RETIRED.DSB_MISS")->encodings[0]->obstacle);
	assert_non_null(resolve("cpu/event=0xcd,umask=1,ldlat=9/")->encodings[0]->obstacle);

	struct tally_context *context = open_context(NULL, machine.root);
	struct perf_event_attr attr;

	assert_int_equal(
		tally_encode(context, "UNC_CHA_TOR_INSERTS.IA_MISS", &attr, sizeof(attr), NULL),
		TALLY_ERR_UNAVAILABLE);
	tally_context_close(context);
}

TEST(tracepoints_come_from_tracefs)
{
	tree_add_x86_cpus(&machine, "AuthenticAMD", 25, 0x11, 1);
	tree_write(&machine, "sys/kernel/tracing/events/sched/sched_switch/id", "321\n");
	assert_encoding(resolve("sched:sched_switch")->encodings[0], "tracepoint",
			PERF_TYPE_TRACEPOINT, 321);
	resolve(NULL);
}

#define ON_A_MACHINE(name) cmocka_unit_test_setup_teardown(name, create_machine, remove_machine)

int main(void)
{
	const struct CMUnitTest tests[] = {
		ON_A_MACHINE(an_uncore_event_is_on_every_instance),
		ON_A_MACHINE(a_hybrid_has_an_encoding_for_each_kind_of_core),
		ON_A_MACHINE(formats_place_every_bit),
		ON_A_MACHINE(an_unknown_model_keeps_what_needs_no_table),
		ON_A_MACHINE(bits_that_the_running_kernel_lacks_are_an_obstacle),
		ON_A_MACHINE(tracepoints_come_from_tracefs),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
