/* Each call's answers and errors, mostly on the Pentium 4. */
#include <errno.h>

#include <perfmon/perfmon.h>

#include "client.h"
#include "support/printed.h"

#define INVAL PFMLIB_ERR_INVAL
#define UMASK PFMLIB_ERR_UMASK
#define INSTR_RETIRED 38
#define SNOOP 33

#define assert_all(expected, ...)                                                                  \
	do {                                                                                       \
		const int results[] = { __VA_ARGS__ };                                             \
                                                                                                   \
		for (size_t i = 0; i < sizeof(results) / sizeof(results[0]); i++)                  \
			if (results[i] != (expected))                                              \
				fail_msg("call %zu gave %d", i, results[i]);                       \
	} while (0)

#ifdef __LP64__
_Static_assert(sizeof(pfmlib_event_t) == 232 && sizeof(pfmlib_reg_t) == 32, "as in 3.10");
_Static_assert(sizeof(pfmlib_input_param_t) == 118912, "as in 3.10");
_Static_assert(sizeof(pfmlib_output_param_t) == 32832, "as in 3.10");
_Static_assert(sizeof(pfarg_reg_t) == 192, "as in Linux");
#endif

/* Every call with a pointer, given NULL for it. */
static void expect_of_null(int expected)
{
	unsigned int number;
	pfmlib_event_t event = { SNOOP };
	char name[8];

	assert_all(expected, pfm_get_pmu_name(NULL, 8), pfm_get_pmu_type(NULL),
		   pfm_find_event_byname(NULL, &number), pfm_find_event_byname("SNOOP", NULL),
		   pfm_find_event_bycode(1, NULL), pfm_find_event_bycode_next(1, 0, NULL),
		   pfm_find_event(NULL, &number), pfm_find_event_mask(0, NULL, &number),
		   pfm_find_event_mask(0, "DD", NULL), pfm_find_full_event(NULL, &event),
		   pfm_find_full_event("SNOOP", NULL), pfm_get_num_events(NULL),
		   pfm_get_num_event_masks(0, NULL), pfm_get_event_name(0, NULL, 8),
		   pfm_get_event_mask_name(0, 0, NULL, 8), pfm_get_full_event_name(NULL, name, 8),
		   pfm_get_full_event_name(&event, NULL, 8), pfm_get_max_event_name_len(NULL),
		   pfm_get_event_code(0, NULL), pfm_get_event_code_counter(0, 2, NULL),
		   pfm_get_event_mask_code(0, 0, NULL), pfm_get_event_description(0, NULL),
		   pfm_get_event_mask_description(0, 0, NULL), pfm_get_event_counters(0, NULL),
		   pfm_get_impl_pmcs(NULL), pfm_get_impl_pmds(NULL), pfm_get_impl_counters(NULL),
		   pfm_get_num_pmcs(NULL), pfm_get_num_pmds(NULL), pfm_get_num_counters(NULL),
		   pfm_get_hw_counter_width(NULL), pfm_get_cycle_event(NULL),
		   pfm_get_inst_retired_event(NULL), pfm_dispatch_events(NULL, NULL, &out, NULL),
		   pfm_dispatch_events(NULL, name, &out, NULL),
		   pfm_dispatch_events(&in, NULL, NULL, NULL));
}

/* This one has to be the first. */
TEST(before_initialization)
{
	unsigned int version;
	char name[8];

	expect_of_null(PFMLIB_ERR_NOINIT);
	assert_int_equal(pfm_is_pmu_supported(PFMLIB_CORE_PMU), PFMLIB_ERR_NOINIT);
	assert_int_equal(pfm_get_version(&version), 0);
	assert_int_equal(version, 0x3000a);
	assert_int_equal(PFMLIB_MAJ_VERSION(version) * 100 + PFMLIB_MIN_VERSION(version), 310);
	assert_int_equal(pfm_get_pmu_name_bytype(PFMLIB_CORE_PMU, name, sizeof(name)), 0);
	assert_string_equal(name, "Intel C");
	assert_all(INVAL, pfm_get_pmu_name_bytype(PFMLIB_CELL_PMU, name, sizeof(name)),
		   pfm_get_version(NULL), pfm_set_options(NULL), pfm_list_supported_pmus(NULL));
	assert_int_equal(pfm_list_supported_pmus(print_to_memory), 0);
	assert_string_equal(
		take_printed(),
		"supported PMU models: [AMD64] [Pentium4/Xeon/EM64T] [Intel Core] "
		"[Intel architectural PMU] [IA-64] \ndetected host PMU: not detected yet\n");
	for (int code = -23; code < 0; code++)
		assert_string_not_equal(pfm_strerror(code), pfm_strerror(code + 1));
	assert_string_equal(pfm_strerror(-24), pfm_strerror(1));
}

TEST(choosing_a_pmu)
{
	static const char *const refused[] = { "2", "core", "33,", "33,x", "16,1,2,3,4", "-1" };
	int type;

	for (size_t i = 0; i < sizeof(refused) / sizeof(refused[0]); i++) {
		setenv("LIBPFM_FORCE_PMU", refused[i], 1);
		assert_int_equal(pfm_initialize(), PFMLIB_ERR_NOTSUPP);
	}
	unsetenv("LIBPFM_FORCE_PMU");
	setenv("TALLY_CPU", "neoverse-n1", 1);
	assert_int_equal(pfm_initialize(), PFMLIB_ERR_NOTSUPP);
	assert_int_equal(pfm_force_pmu(PFMLIB_ITANIUM2_PMU), PFMLIB_ERR_NOTSUPP);
	assert_int_equal(pfm_force_pmu(PFMLIB_GEN_IA64_PMU), 0);
	assert_string_equal(answer("CPU_CYCLES"), "4=0x1228\t4");
	start_with("TALLY_CPU", "GenuineIntel-6-17");
	assert_int_equal(pfm_get_pmu_type(&type), 0);
	assert_int_equal(type, PFMLIB_CORE_PMU);
	assert_int_equal(pfm_is_pmu_supported(PFMLIB_AMD64_PMU), PFMLIB_SUCCESS);
	assert_int_equal(pfm_is_pmu_supported(PFMLIB_POWER7_PMU), PFMLIB_ERR_NOTSUPP);
	pfm_list_supported_pmus(print_to_memory);
	assert_contains(take_printed(), "\ndetected host PMU: Intel Core\n");
}

TEST(bad_arguments)
{
	unsigned int number;
	pfmlib_regmask_t set;
	char name[8];
	char *text;
	int code;

	force("33");
	expect_of_null(INVAL);
	assert_all(INVAL, pfm_get_event_name(46, name, 8), pfm_get_event_code(46, &code),
		   pfm_get_num_event_masks(46, &number), pfm_get_event_counters(46, &set),
		   pfm_get_event_description(46, &text), pfm_find_event_mask(46, "DD", &number),
		   pfm_get_pmu_name(name, 0), pfm_get_event_name(SNOOP, name, 0),
		   pfm_get_event_mask_name(0, 8, name, 8), pfm_get_event_mask_code(0, 8, &number),
		   pfm_get_event_mask_code(SNOOP, 0, &number),
		   pfm_get_event_mask_description(0, 8, &text),
		   pfm_get_event_code_counter(0, 0, &code),
		   pfm_get_event_code_counter(0, 999, &code));
	assert_int_equal(pfm_get_event_code_counter(0, 11, &code), 0);
	assert_int_equal(pfm_get_event_mask_name(SNOOP, 0, name, 8), PFMLIB_ERR_NOTSUPP);
}

TEST(finding_events)
{
	unsigned int event;

	force("33");
	assert_int_equal(pfm_find_event_byname("instr_Retired:anything", &event), 0);
	assert_int_equal(event, INSTR_RETIRED);
	assert_int_equal(pfm_find_event("64BIT_MMX_UOP", &event), 0);
	assert_int_equal(event, 20);
	assert_int_equal(pfm_find_event("032", &event), 0);
	assert_int_equal(event, 11);
	assert_int_equal(pfm_find_event_bycode_next(0x1a, event, &event), 0);
	assert_int_equal(event, 21);
	assert_all(PFMLIB_ERR_NOTFOUND, pfm_find_event_bycode_next(0x1a, 21, &event),
		   pfm_find_event_bycode_next(1, ~0U, &event), pfm_find_event_bycode(0x77, &event),
		   pfm_find_event("INSTR", &event), pfm_find_event("", &event));
	assert_all(INVAL, pfm_find_event("1x", &event), pfm_find_event("0x80000000", &event));
}

static const char *full_name(const char *text)
{
	static char name[256];
	pfmlib_event_t event;

	assert_int_equal(pfm_find_full_event(text, &event), 0);
	assert_int_equal(pfm_get_full_event_name(&event, name, sizeof(name)), 0);
	return name;
}

TEST(finding_masks)
{
	pfmlib_event_t event;
	unsigned int mask;

	force("33");
	assert_int_equal(pfm_find_event_mask(INSTR_RETIRED, "8", &mask), 0);
	assert_int_equal(mask, 3);
	assert_int_equal(pfm_find_event_mask(INSTR_RETIRED, "3", &mask), UMASK);
	assert_string_equal(full_name("memory_cancel:64k_conf"), "MEMORY_CANCEL:64K_CONF");
	assert_string_equal(full_name("instr_retired:bogustag:0xb:1"),
			    "INSTR_RETIRED:BOGUSTAG:NBOGUSNTAG:NBOGUSTAG");
	assert_all(UMASK, pfm_find_full_event("INSTR_RETIRED", &event),
		   pfm_find_full_event("INSTR_RETIRED:", &event),
		   pfm_find_full_event("INSTR_RETIRED:0", &event),
		   pfm_find_full_event("INSTR_RETIRED:0x11", &event),
		   pfm_find_full_event("INSTR_RETIRED:NO", &event),
		   pfm_find_full_event("SNOOP:1", &event));
	assert_int_equal(pfm_find_full_event("0x6:FLUSH", &event), PFMLIB_ERR_NOTFOUND);
}

TEST(more_than_48_masks_are_too_many)
{
	char text[8192] = "OFFCORE_RESPONSE";
	pfmlib_event_t event;
	unsigned int index;
	unsigned int count;

	start_with("TALLY_CPU", "icelakex");
	assert_int_equal(pfm_find_event("OCR", &index), 0);
	assert_int_equal(pfm_get_num_event_masks(index, &count), 0);
	assert_true(count > PFMLIB_MAX_MASKS_PER_EVENT);
	pfm_get_event_name(index, text, sizeof(text));
	for (unsigned int i = 0; i <= PFMLIB_MAX_MASKS_PER_EVENT; i++) {
		size_t length = strlen(text);

		assert_int_equal(pfm_find_full_event(text, &event), i ? 0 : UMASK);
		text[length] = ':';
		pfm_get_event_mask_name(index, i, text + length + 1, sizeof(text) - length - 1);
	}
	assert_int_equal(pfm_find_full_event(text, &event), PFMLIB_ERR_TOOMANY);
}

/* On the heap, so that a sanitizer sees a byte too many. */
TEST(names_fill_their_buffers_exactly)
{
	pfmlib_event_t event = { INSTR_RETIRED, .unit_masks = { 3 }, 1 };
	char *name = malloc(sizeof("INSTR_RETIRED"));
	size_t longest;

	force("33");
	assert_int_equal(pfm_get_event_name(INSTR_RETIRED, name, sizeof("INSTR_RETIRED")), 0);
	assert_int_equal(pfm_get_event_name(INSTR_RETIRED, name, strlen("INSTR_RETIRED")), INVAL);
	assert_int_equal(pfm_get_event_mask_name(INSTR_RETIRED, 3, name, sizeof("BOGUSTAG")), 0);
	assert_all(PFMLIB_ERR_FULL, pfm_get_event_mask_name(INSTR_RETIRED, 3, name, 8),
		   pfm_get_full_event_name(&event, name, sizeof("INSTR_RETIRED")));
	free(name);
	assert_int_equal(pfm_get_max_event_name_len(&longest), 0);
	assert_int_equal(longest, strlen(full_name("BSQ_ACTIVE_ENTRIES:0x3fef")));
}

TEST(descriptions_are_the_callers)
{
	unsigned int code = 1;
	char *text;

	force("1");
	assert_int_equal(pfm_get_event_description(0, &text), 0);
	assert_contains(text, "cycles");
	free(text);
	assert_int_equal(pfm_get_event_mask_description(0, 5, &text), 0);
	free(text);
	assert_int_equal(pfm_get_event_mask_code(0, 5, &code), 0);
	assert_int_equal(code, 0);
}

TEST(a_dispatch_checks_in_order)
{
	force("36");
	ask("MUL@0x8", 0);
	assert_string_equal(answer_with(NULL), "-2");
	ask("", PFM_PLM3);
	in.pfp_events[0].event = 9999;
	in.pfp_event_count = 512;
	assert_string_equal(answer_with(NULL), "-2");
	in.pfp_event_count = 6;
	assert_string_equal(answer_with(NULL), "-5");
	in.pfp_event_count = 5;
	assert_string_equal(answer_with(NULL), "-2");
	ask("MUL@0x2 MEM_LOAD_RETIRED:L2_MISS", PFM_PLM3);
	in.pfp_events[1].unit_masks[0] = 5;
	assert_string_equal(answer_with(NULL), "-22");
	in.pfp_events[1].num_masks = 1000;
	assert_string_equal(answer_with(NULL), "-22");
}

static bool a_dispatch_is_logged(pfmlib_options_t options)
{
	FILE *real = stderr;
	char log[256] = "";

	stderr = fmemopen(log, sizeof(log), "w");
	force("1");
	pfm_set_options(&options);
	answer("CPU_CYCLES");
	pfm_set_options(&(pfmlib_options_t){ 0 });
	fclose(stderr);
	stderr = real;
	return strstr(log, "=0x1228");
}

TEST(options_yield_to_the_environment)
{
	unsetenv("LIBPFM_DEBUG");
	unsetenv("LIBPFM_DEBUG_STDOUT");
	setenv("LIBPFM_VERBOSE", "yes", 1);
	assert_true(a_dispatch_is_logged((pfmlib_options_t){ .pfm_verbose = 1 }));
	assert_false(a_dispatch_is_logged((pfmlib_options_t){ 0 }));
	setenv("LIBPFM_VERBOSE", "0", 1);
	assert_false(a_dispatch_is_logged((pfmlib_options_t){ .pfm_verbose = 1 }));
}

TEST(operations_on_sets)
{
	pfmlib_regmask_t a = { { 0x3 } };
	pfmlib_regmask_t b = { { 0x6 } };
	pfmlib_regmask_t result;
	unsigned int weight;

	assert_int_equal(pfm_regmask_set(&a, 511), 0);
	assert_int_equal(pfm_regmask_or(&result, &a, &b), 0);
	assert_string_equal(members(&result), "0 1 2 511");
	assert_int_equal(pfm_regmask_and(&result, &a, &b), 0);
	assert_string_equal(members(&result), "1");
	assert_int_equal(pfm_regmask_andnot(&b, &a, &b), 0);
	assert_int_equal(pfm_regmask_clr(&a, 1), 0);
	assert_string_equal(members(&b), "0 511");
	assert_int_equal(pfm_regmask_eq(&a, &b), 1);
	assert_int_equal(pfm_regmask_copy(&result, &a), 0);
	assert_int_equal(pfm_regmask_not(&result), 0);
	assert_int_equal(pfm_regmask_weight(&result, &weight), 0);
	assert_int_equal(weight, 510);
	assert_all(0, pfm_regmask_eq(&a, &result), pfm_regmask_eq(&a, NULL),
		   pfm_regmask_isset(&result, 512));
	assert_all(INVAL, pfm_regmask_set(&a, 512), pfm_regmask_clr(&a, 512), pfm_regmask_not(NULL),
		   pfm_regmask_weight(&a, NULL), pfm_regmask_copy(&a, NULL),
		   pfm_regmask_and(&a, NULL, &b), pfm_regmask_or(NULL, &a, &b),
		   pfm_regmask_andnot(&a, &b, NULL));
}

TEST(reset_values)
{
	pfarg_reg_t registers[] = { { 7, 0, 99 }, { 0, 0, 99 }, { 8, 0, 99 } };

	force("1");
	assert_int_equal(perfmonctl(0, PFM_GET_PMC_RESET_VAL, registers, 2), 0);
	assert_int_equal(registers[0].reg_value, 0);
	assert_int_equal(registers[1].reg_value, 1);
	assert_true(perfmonctl(0, 0x0f, registers, 3) == -1 && errno == EINVAL);
	assert_true(PFM_REG_HAS_ERROR(registers[2].reg_flags) && !registers[1].reg_flags);
	assert_true(perfmonctl(0, 0x0f, NULL, 1) == -1 && errno == EFAULT);
	assert_true(perfmonctl(0, PFM_WRITE_PMCS, registers, 1) == -1 && errno == ENOSYS);
	force("33");
	assert_int_equal(perfmonctl(0, PFM_GET_PMC_RESET_VAL, registers, 3), 0);
	assert_true(!registers[1].reg_value && !registers[2].reg_flags);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(before_initialization),
		cmocka_unit_test(choosing_a_pmu),
		cmocka_unit_test(bad_arguments),
		cmocka_unit_test(finding_events),
		cmocka_unit_test(finding_masks),
		cmocka_unit_test(more_than_48_masks_are_too_many),
		cmocka_unit_test(names_fill_their_buffers_exactly),
		cmocka_unit_test(descriptions_are_the_callers),
		cmocka_unit_test(a_dispatch_checks_in_order),
		cmocka_unit_test(options_yield_to_the_environment),
		cmocka_unit_test(operations_on_sets),
		cmocka_unit_test(reset_values),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
