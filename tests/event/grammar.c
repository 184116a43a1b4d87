/* How events are spelled, and what is said of a text that is wrong. */
#include <inttypes.h>
#include <linux/hw_breakpoint.h>
#include <linux/perf_event.h>
#include <stdio.h>

#include "support/library.h"

static void check_meaning(struct tsv *row, struct tally_context *context)
{
	struct tally_error err = TALLY_ERROR_INIT;
	struct perf_event_attr attr;
	int status = tally_encode(context, tsv_text(row, "text"), &attr, sizeof(attr), &err);

	if (tsv_is(row, "type", "error")) {
		tsv_expect(row, status < 0 && err.length && err.hint[0], "no cause and cure");
		return;
	}
	if (!tsv_expect(row, status == 0, "%s", err.message))
		return;
	tsv_expect(row,
		   attr.type == tsv_number(row, "type") && attr.config == tsv_number(row, "config"),
		   "got %u, %#llx", attr.type, attr.config);
	tsv_expect(row,
		   attr.exclude_user == !strchr(tsv_text(row, "levels"), 'u') &&
			   attr.exclude_kernel == !strchr(tsv_text(row, "levels"), 'k'),
		   "other levels");
}

TEST(meanings)
{
	struct tsv *cases = tsv_open("tests/cases/grammar.tsv");

	while (tsv_next(cases)) {
		struct tally_context *context = open_context(tsv_text(cases, "cpu"), NULL);

		check_meaning(cases, context);
		tally_context_close(context);
	}
	assert_int_equal(tsv_close(cases), 0);
}

static void check_mistake(struct tsv *row, struct tally_context *context)
{
	const char *text = tsv_text(row, "text");
	const char *place = tsv_text(row, "place");
	struct tally_error err = TALLY_ERROR_INIT;
	struct tally_events *events = try_events(context, text, &err);
	int code = tsv_is(row, "code", "unknown") ? TALLY_ERR_UNKNOWN : TALLY_ERR_USAGE;

	tally_events_free(events);
	if (!tsv_expect(row, !events, "accepted"))
		return;
	tsv_expect(row, err.code == code, "code %d: %s", err.code, err.message);
	tsv_expect(row,
		   err.length == strlen(place) &&
			   strncmp(text + err.offset, place, err.length) == 0,
		   "points at '%.*s'", (int)err.length, text + err.offset);
	tsv_expect(row,
		   strstr(err.message, tsv_text(row, "says")) ||
			   strstr(err.hint, tsv_text(row, "says")),
		   "%s; %s", err.message, err.hint);
}

TEST(mistakes)
{
	struct tsv *cases = tsv_open("tests/cases/mistakes.tsv");

	while (tsv_next(cases)) {
		struct tally_context *context = open_context(tsv_text(cases, "cpu"), NULL);

		check_mistake(cases, context);
		tally_context_close(context);
	}
	assert_int_equal(tsv_close(cases), 0);
}

TEST(lists_groups_and_labels)
{
	struct tally_context *context = open_context("skl", NULL);
	struct tally_events *events = make_events(
		context,
		"cycles, cpu/event=0xc0,cmask=1/,{branches,r1c2:k}:u,CYCLES,cycles:name=b");

	assert_int_equal(tally_events_count(events), 5);
	assert_string_equal(tally_events_get(events, 1)->name, "cpu/event=0xc0,cmask=1/");
	assert_string_equal(tally_events_get(events, 4)->name, "b");
	assert_int_equal(tally_events_get(events, 1)->group, 0);
	assert_int_not_equal(tally_events_get(events, 2)->group, 0);
	assert_int_equal(tally_events_get(events, 2)->group, tally_events_get(events, 3)->group);
	assert_true(tally_events_get(events, 2)->encodings[0]->exclude_kernel);
	assert_null(tally_events_get(events, 5));
	tally_events_free(events);
	tally_context_close(context);
}

TEST(a_failed_list_adds_nothing)
{
	struct tally_context *context = open_context("skl", NULL);
	struct tally_events *events = make_events(context, "cycles");

	assert_int_equal(tally_events_add(events, "branches,nonsense", NULL), TALLY_ERR_UNKNOWN);
	assert_int_equal(tally_events_count(events), 1);
	assert_int_equal(tally_events_add(events, "branches", NULL), 0);
	assert_int_equal(tally_events_count(events), 2);
	tally_events_free(events);
	tally_context_close(context);
}

TEST(modifiers_reach_the_attr)
{
	struct tally_context *context = open_context("skl", NULL);
	struct perf_event_attr attr;

	assert_int_equal(tally_encode(context, "cycles:period=9:ppDHI", &attr, sizeof(attr), NULL),
			 0);
	assert_int_equal(attr.precise_ip, 2);
	assert_int_equal(attr.sample_period, 9);
	assert_true(attr.pinned && attr.exclude_guest && attr.exclude_idle);
	assert_false(attr.exclude_host || attr.exclude_user || attr.exclude_kernel || attr.freq);
	assert_int_equal(tally_encode(context, "mem:0x1000/2:w", &attr, sizeof(attr), NULL), 0);
	assert_int_equal(attr.type, PERF_TYPE_BREAKPOINT);
	assert_int_equal(attr.bp_type, HW_BREAKPOINT_W);
	assert_int_equal(attr.bp_addr, 0x1000);
	assert_int_equal(attr.bp_len, 2);
	assert_int_equal(tally_encode(context, "mem:0x1000/2:w", &attr, PERF_ATTR_SIZE_VER0, NULL),
			 TALLY_ERR_USAGE);
	assert_int_equal(tally_encode(context, "dTLB-store-misses", &attr, sizeof(attr), NULL), 0);
	assert_int_equal(attr.type, PERF_TYPE_HW_CACHE);
	assert_int_equal(attr.config, PERF_COUNT_HW_CACHE_DTLB | PERF_COUNT_HW_CACHE_OP_WRITE << 8 |
					      PERF_COUNT_HW_CACHE_RESULT_MISS << 16);
	tally_context_close(context);
}

TEST(an_overlong_event_is_refused)
{
	struct tally_context *context = open_context("skl", NULL);
	struct tally_error err = TALLY_ERROR_INIT;
	size_t size = 1 << 20;
	char *text = test_calloc(size, 1);

	memset(text, 'a', size - 1);
	assert_null(try_events(context, text, &err));
	assert_contains(err.message, "limit");
	memset(text, '{', size - 1);
	assert_null(try_events(context, text, &err));
	assert_int_equal(err.code, TALLY_ERR_USAGE);
	test_free(text);
	tally_context_close(context);
}

static void assert_spelled(const char *cpu, const char *text, const char *expected)
{
	struct tally_context *context = open_context(cpu, NULL);
	struct tally_events *events = make_events(context, text);
	const struct tally_explanation *explanation;

	assert_int_equal(
		tally_encoding_explain(context, first_encoding(events), &explanation, NULL), 0);
	assert_string_equal(explanation->spelling, expected);
	tally_explanation_free(explanation);
	tally_events_free(events);
	tally_context_close(context);
}

TEST(encoding_runs_backwards)
{
	assert_spelled("spr", "r2a4", "TOPDOWN.BACKEND_BOUND_SLOTS");
	assert_spelled("skl", "cpu/event=0x24,umask=0x3f,cmask=2/", "L2_RQSTS.MISS:cmask=2");
	assert_spelled("zen4", "r20000048f", "op_cache_hit_miss.op_cache_miss");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(meanings),
		cmocka_unit_test(mistakes),
		cmocka_unit_test(lists_groups_and_labels),
		cmocka_unit_test(a_failed_list_adds_nothing),
		cmocka_unit_test(modifiers_reach_the_attr),
		cmocka_unit_test(an_overlong_event_is_refused),
		cmocka_unit_test(encoding_runs_backwards),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
