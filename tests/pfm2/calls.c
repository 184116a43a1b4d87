/* Version 2. Skylake's codes are those of Intel's manual. */
#include <errno.h>

#include <perfmon/pfmlib.h>

#include "support/printed.h"
#include "support/test.h"

static pfmlib_param_t param;

static void start(const char *cpu)
{
	setenv("TALLY_CPU", cpu, 1);
	assert_int_equal(pfm_initialize(), PFMLIB_SUCCESS);
}

static const char *info(const char *text)
{
	assert_int_equal(pfm_print_event_info(text, print_to_memory), PFMLIB_SUCCESS);
	return take_printed();
}

static size_t occurrences(const char *text, const char *part)
{
	size_t count = 0;

	for (; (text = strstr(text, part)); text++)
		count++;
	return count;
}

/* This one has to be the first. */
TEST(before_initialization)
{
	unsigned int version;
	char *name;

	assert_int_equal(pfm_get_num_counters(), PFMLIB_ERR_NOINIT);
	assert_int_equal(pfm_get_pmu_name(&name), PFMLIB_ERR_NOINIT);
	assert_int_equal(pfm_print_event_info("0x12", print_to_memory), PFMLIB_ERR_NOINIT);
	assert_int_equal(pfm_dispatch_events(NULL), PFMLIB_ERR_NOINIT);
	assert_int_equal(pfm_get_next_event(0), -1);
	assert_int_equal(pfm_get_version(&version), 0);
	assert_int_equal(version, 0x20000);
}

TEST(any_host_has_the_generic_pmu)
{
	unsigned long set[4] = { 1, 1, 1, 1 };
	pfmlib_event_t event;
	char *name;
	int type;

	start("");
	assert_int_equal(pfm_get_pmu_type(&type), 0);
	assert_int_equal(pfm_get_pmu_name(&name), 0);
	assert_int_equal(type, PFMLIB_GENERIC_PMU);
	assert_string_equal(name, "generic");
	assert_int_equal(pfm_force_pmu(PFMLIB_ITANIUM2_PMU), PFMLIB_ERR_NOTSUPP);
	assert_int_equal(pfm_is_pmu_supported(PFMLIB_ITANIUM_PMU), PFMLIB_ERR_NOTSUPP);
	assert_int_equal(pfm_get_num_counters(), 4);
	assert_int_equal(pfm_get_impl_pmcs(set), 0);
	assert_true(set[0] == 0xff && !set[1] && !set[3]);
	assert_int_equal(pfm_get_impl_counters(set), 0);
	assert_int_equal(set[0], 0xf0);
	assert_int_equal(pfm_get_inst_retired_event(&event), 0);
	assert_int_equal(event.event, 1);
	pfm_list_supported_pmus(print_to_memory);
	assert_string_equal(take_printed(),
			    "supported PMU models: [generic] \ndetected host PMU: generic\n");
}

TEST(the_walk_ends_after_the_last_event)
{
	char *name;

	start("");
	assert_int_equal(pfm_get_first_event(), 0);
	assert_int_equal(pfm_get_next_event(0), 1);
	assert_int_equal(pfm_get_next_event(1), -1);
	assert_int_equal(pfm_get_next_event(-1), -1);
	assert_int_equal(pfm_get_next_event(INT32_MAX), -1);
	assert_int_equal(pfm_get_event_name(1, &name), 0);
	assert_string_equal(name, "IA64_INST_RETIRED");
	assert_int_equal(pfm_get_event_name(-1, &name), PFMLIB_ERR_INVAL);
	assert_int_equal(pfm_get_event_name(2, &name), PFMLIB_ERR_INVAL);
}

TEST(info_by_name)
{
	static const char cycles[] = "Name   : CPU_CYCLES\n"
				     "VCode  : 0x12\n"
				     "Code   : 0x12\n"
				     "PMD/PMC: [ 4 5 6 7 ]\n";

	start("");
	assert_string_equal(info("cpu_cycles"), cycles);
	assert_string_equal(info("18"), cycles);
	assert_int_equal(pfm_print_event_info_byindex(0, print_to_memory), 0);
	assert_string_equal(take_printed(), cycles);
	assert_int_equal(pfm_print_event_info("CPU_CYCLES:u", print_to_memory),
			 PFMLIB_ERR_NOTFOUND);
	assert_int_equal(pfm_print_event_info("0x13", print_to_memory), PFMLIB_ERR_NOTFOUND);
	assert_int_equal(pfm_print_event_info("0x12z", print_to_memory), PFMLIB_ERR_INVAL);
	assert_int_equal(pfm_print_event_info("0x80000000", print_to_memory), PFMLIB_ERR_INVAL);
	assert_int_equal(pfm_print_event_info("CPU_CYCLES", NULL), PFMLIB_ERR_INVAL);
	assert_string_equal(take_printed(), "");
}

TEST(info_by_a_code_that_events_share)
{
	start("skylake");
	assert_string_equal(info("0x2e"), "Name   : LONGEST_LAT_CACHE.MISS\n"
					  "VCode  : 0x412e\n"
					  "Code   : 0x2e\n"
					  "PMD/PMC: [ 0 1 2 3 ]\n"
					  "Name   : LONGEST_LAT_CACHE.REFERENCE\n"
					  "VCode  : 0x4f2e\n"
					  "Code   : 0x2e\n"
					  "PMD/PMC: [ 0 1 2 3 ]\n");
	/* 0xc4 is also one event's vcode, but the code comes first. */
	assert_true(occurrences(info("0xc4"), "Code   : 0xc4\n") > 5);
}

TEST(info_by_a_vcode_that_is_no_code)
{
	int event;

	start("skylake");
	assert_int_equal(pfm_find_event_bycode(0x3f24, &event), PFMLIB_ERR_NOTFOUND);
	assert_string_equal(info("0x3f24"), "Name   : L2_RQSTS.MISS\n"
					    "VCode  : 0x3f24\n"
					    "Code   : 0x24\n"
					    "PMD/PMC: [ 0 1 2 3 ]\n");
}

TEST(look_ups_go_on_from_an_event)
{
	int first;
	int next;
	char *name;

	start("skylake");
	assert_int_equal(pfm_find_event("0x2e", &first), 0);
	assert_int_equal(pfm_find_event_bycode_next(0x2e, first, &next), 0);
	assert_int_equal(pfm_find_event_byvcode(0x4f2e, &first), 0);
	assert_int_equal(first, next);
	assert_int_equal(pfm_find_event_byvcode_next(0x4f2e, first, &next), PFMLIB_ERR_NOTFOUND);
	assert_int_equal(pfm_get_event_name(first, &name), 0);
	assert_int_equal(pfm_force_pmu(PFMLIB_GENERIC_PMU), 0);
	assert_string_equal(name, "LONGEST_LAT_CACHE.REFERENCE");
	assert_int_equal(pfm_force_pmu(PFMLIB_TALLY_PMU), 0);
	assert_int_equal(pfm_get_event_description(first, &name), 0);
	assert_non_null(name);
	free(name);
}

TEST(a_dispatch_writes_only_numbers_and_values)
{
	start("");
	param = (pfmlib_param_t){
		2, 77, PFM_PLM3, PFMLIB_PFP_SYSTEMWIDE, { { 1, PFM_PLM1 }, { 0 } }
	};
	param.pfp_pc[0].reg_flags = 5;
	assert_int_equal(pfm_dispatch_events(&param), 0);
	assert_int_equal(param.pfp_pc_count, 2);
	assert_true(param.pfp_pc[0].reg_num == 4 && param.pfp_pc[0].reg_value == 0x862);
	assert_true(param.pfp_pc[1].reg_num == 5 && param.pfp_pc[1].reg_value == 0x1268);
	assert_int_equal(param.pfp_pc[0].reg_flags, 5);
	param.pfp_event_count = 5;
	assert_int_equal(pfm_dispatch_events(&param), PFMLIB_ERR_TOOMANY);
	assert_int_equal(param.pfp_pc_count, 0);
	param.pfp_events[4].event = -1;
	assert_int_equal(pfm_dispatch_events(&param), PFMLIB_ERR_INVAL);
	param = (pfmlib_param_t){ 256, 0, PFM_PLM3 };
	assert_int_equal(pfm_dispatch_events(&param), PFMLIB_ERR_INVAL);
	param = (pfmlib_param_t){ 1 };
	assert_int_equal(pfm_dispatch_events(&param), PFMLIB_ERR_INVAL);
}

TEST(a_named_cpu_is_dispatched_if_its_registers_are_known)
{
	start("core2");
	param = (pfmlib_param_t){ 1, 0, PFM_PLM3 };
	assert_int_equal(pfm_find_event("MUL", &param.pfp_events[0].event), 0);
	assert_int_equal(pfm_dispatch_events(&param), 0);
	assert_true(param.pfp_pc_count == 1 && param.pfp_pc[0].reg_num == 1 &&
		    param.pfp_pc[0].reg_value == 0x510012);
	param.pfp_events[param.pfp_event_count++] = param.pfp_events[0];
	assert_int_equal(pfm_dispatch_events(&param), PFMLIB_ERR_NOASSIGN);
	start("neoverse-n1");
	assert_contains(info("CPU_CYCLES"), "VCode  : 0x11\n");
	param = (pfmlib_param_t){ 1, 0, PFM_PLM3 };
	assert_int_equal(pfm_dispatch_events(&param), PFMLIB_ERR_NOTSUPP);
}

TEST(reset_values)
{
	pfarg_reg_t registers[] = { { 0 }, { 4, 0, 99 } };

	start("");
	assert_int_equal(perfmonctl(0, PFM_GET_PMC_RESET_VAL, registers, 2), 0);
	assert_true(registers[0].reg_value == 1 && registers[1].reg_value == 0);
	assert_true(perfmonctl(0, PFM_CREATE_CONTEXT, registers, 1) == -1 && errno == ENOSYS);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(before_initialization),
		cmocka_unit_test(any_host_has_the_generic_pmu),
		cmocka_unit_test(the_walk_ends_after_the_last_event),
		cmocka_unit_test(info_by_name),
		cmocka_unit_test(info_by_a_code_that_events_share),
		cmocka_unit_test(info_by_a_vcode_that_is_no_code),
		cmocka_unit_test(look_ups_go_on_from_an_event),
		cmocka_unit_test(a_dispatch_writes_only_numbers_and_values),
		cmocka_unit_test(a_named_cpu_is_dispatched_if_its_registers_are_known),
		cmocka_unit_test(reset_values),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
