/* The Pentium 4 against its tables of facts, and against an exhaustive search. */
#include "chip.h"
#include "client.h"

static void check_event(unsigned int index, const struct chip_event *event)
{
	pfmlib_regmask_t wired = { 0 };
	pfmlib_regmask_t counters;
	unsigned int number;
	char name[32];
	int code;

	assert_int_equal(pfm_get_event_name(index, name, sizeof(name)), 0);
	assert_string_equal(name, event->name);
	assert_int_equal(pfm_get_event_code(index, &code), 0);
	assert_int_equal(code, event->event_select);
	assert_int_equal(pfm_get_num_event_masks(index, &number), 0);
	assert_int_equal(number, event->mask_count);
	for (unsigned int mask = 0; mask < event->mask_count; mask++) {
		assert_int_equal(pfm_get_event_mask_name(index, mask, name, sizeof(name)), 0);
		assert_string_equal(name, event->masks[mask].name);
		assert_int_equal(pfm_get_event_mask_code(index, mask, &number), 0);
		assert_int_equal(number, 1U << event->masks[mask].bit);
	}
	for (unsigned int i = 0; i < event->escr_count; i++) {
		const struct chip_pmc *escr = &chip.pmcs[event->escrs[i]];

		for (unsigned int j = 0; j < escr->cccr_count; j++)
			pfm_regmask_set(&wired, chip.pmcs[escr->cccrs[j]].pmd);
	}
	assert_int_equal(pfm_get_event_counters(index, &counters), 0);
	assert_true(pfm_regmask_eq(&counters, &wired));
}

TEST(all_46_events_have_their_names_codes_masks_and_counters)
{
	unsigned int count;

	force("33");
	assert_int_equal(pfm_get_num_events(&count), 0);
	assert_int_equal(count, CHIP_EVENTS);
	for (unsigned int i = 0; i < count; i++)
		check_event(i, &chip.events[i]);
}

TEST(models_differ_in_one_event_and_two_registers)
{
	static const char *const models[] = { "33,0", "33,1", "33,2", "33,3", "33,4", "33,6" };
	pfmlib_regmask_t pmcs;
	pfmlib_event_t event;
	unsigned int count;
	char name[64];

	for (size_t i = 0; i < 6; i++) {
		bool is_late = i >= 3;

		force(models[i]);
		assert_string_equal(answer("INSTR_COMPLETED:NBOGUS"),
				    is_late ? "20=0xe000204 29=0x4039000\t6" : "-11");
		assert_int_equal(pfm_get_inst_retired_event(&event), 0);
		assert_int_equal(pfm_get_full_event_name(&event, name, sizeof(name)), 0);
		assert_string_equal(name, is_late ? "INSTR_COMPLETED:NBOGUS"
						  : "INSTR_RETIRED:NBOGUSNTAG:NBOGUSTAG");
		assert_int_equal(pfm_get_impl_pmcs(&pmcs), 0);
		assert_int_equal(pfm_get_num_pmcs(&count), 0);
		assert_int_equal(count, is_late ? CHIP_PMCS - 2 : CHIP_PMCS);
		assert_int_equal(pfm_regmask_isset(&pmcs, 16) + pfm_regmask_isset(&pmcs, 48),
				 is_late ? 0 : 2);
		assert_true(pfm_regmask_isset(&pmcs, 63) && pfm_regmask_isset(&pmcs, 64));
	}
}

TEST(the_first_event_with_a_fault_decides_the_error)
{
	force("33,2");
	assert_string_equal(answer("INSTR_COMPLETED:NBOGUS SNOOP@0x2"), "-11");
	assert_string_equal(answer("SNOOP@0x2 INSTR_COMPLETED:NBOGUS"), "-2");
	assert_string_equal(answer("SNOOP BNR RESPONSE INSTR_COMPLETED:NBOGUS"), "-5");
	assert_string_equal(answer("SNOOP BNR RESPONSE B2B_CYCLES@0x2"), "-5");
	assert_string_equal(answer("SNOOP BNR INSTR_COMPLETED:NBOGUS RESPONSE"), "-11");
}

static void draw_event(struct rng *rng, pfmlib_event_t *given)
{
	static const unsigned int levels[] = { 0, 0, PFM_PLM0, PFM_PLM3, PFM_PLM0 | PFM_PLM3 };
	static const unsigned int replay_event = 37;

	given->event =
		rng_one_in(rng, 12) ? replay_event : (unsigned int)rng_below(rng, CHIP_EVENTS);
	given->plm = RNG_PICK(rng, levels);
	unsigned int mask_count = chip.events[given->event].mask_count;

	while (mask_count && (!given->num_masks || rng_one_in(rng, 3)))
		given->unit_masks[given->num_masks++] = (unsigned int)rng_below(rng, mask_count);
}

static void check_no_register_twice(void)
{
	pfmlib_regmask_t pmcs = in.pfp_unavail_pmcs;
	pfmlib_regmask_t pmds = { 0 };

	for (unsigned int i = 0; i < out.pfp_pmc_count; i++) {
		assert_false(pfm_regmask_isset(&pmcs, out.pfp_pmcs[i].reg_num));
		pfm_regmask_set(&pmcs, out.pfp_pmcs[i].reg_num);
	}
	for (unsigned int i = 0; i < out.pfp_pmd_count; i++) {
		assert_false(pfm_regmask_isset(&pmds, out.pfp_pmds[i].reg_num));
		pfm_regmask_set(&pmds, out.pfp_pmds[i].reg_num);
	}
}

TEST(random_sets_get_the_answer_of_an_exhaustive_search)
{
	static pfmlib_output_param_t found;
	struct rng rng = rng_seeded(4);
	size_t rounds = test_rounds(10000, 200000) / (getenv("TEST_FEWER") ? 10 : 1);
	size_t feasible = 0;

	force("33,3");
	for (size_t round = 0; round < rounds; round++) {
		ask("", PFM_PLM3);
		in.pfp_event_count = 1 + (unsigned int)rng_below(&rng, round % 50 ? 12 : CHIP_PMDS);
		for (unsigned int i = 0; i < in.pfp_event_count; i++)
			draw_event(&rng, &in.pfp_events[i]);
		for (size_t left = round % 2 ? rng_below(&rng, 10) : 0; left; left--)
			pfm_regmask_set(&in.pfp_unavail_pmcs, (unsigned int)rng_below(&rng, 70));
		bool fits = chip_search(&in, &found);

		assert_int_equal(pfm_dispatch_events(&in, NULL, &out, NULL),
				 fits ? PFMLIB_SUCCESS : PFMLIB_ERR_NOASSIGN);
		if (!fits)
			continue;
		assert_int_equal(memcmp(&out, &found, sizeof(out)), 0);
		check_no_register_twice();
		feasible++;
	}
	print_message("# %zu of %zu sets are feasible\n", feasible, rounds);
	assert_in_range(feasible, rounds / 3, rounds * 5 / 6);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(all_46_events_have_their_names_codes_masks_and_counters),
		cmocka_unit_test(models_differ_in_one_event_and_two_registers),
		cmocka_unit_test(the_first_event_with_a_fault_decides_the_error),
		cmocka_unit_test(random_sets_get_the_answer_of_an_exhaustive_search),
	};

	chip_read();
	return cmocka_run_group_tests(tests, NULL, NULL);
}
