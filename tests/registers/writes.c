/* The register level through the public API. */
#include <inttypes.h>
#include <stdio.h>

#include "setups.h"

static void describe(const struct tally_setup *setup, char *text, size_t size)
{
	FILE *out = fmemopen(text, size, "w");

	for (size_t i = 0; setup->writes[i]; i++)
		fprintf(out, "%s%" PRIx64 "=%" PRIx64, i ? " " : "",
			setup->writes[i]->target->address, setup->writes[i]->value);
	for (size_t i = 0; setup->readouts[i]; i++)
		fprintf(out, "%s%" PRIx64, i ? " " : "\t", setup->readouts[i]->counter->address);
	fclose(out);
}

TEST(worked_cases)
{
	struct tsv *row = tsv_open("tests/cases/writes.tsv");
	char wanted[512];
	char got[512];

	while (tsv_next(row)) {
		struct tally_context *context = open_context(tsv_text(row, "cpu"), NULL);
		struct planned planned = plan_registers(
			context, tsv_text(row, "events"),
			tsv_is(row, "unavailable", "-") ? NULL : tsv_text(row, "unavailable"));

		snprintf(wanted, sizeof(wanted), "%s\t%s", tsv_text(row, "writes"),
			 tsv_text(row, "reads"));
		if (planned.setup)
			describe(planned.setup, got, sizeof(got));
		else
			snprintf(got, sizeof(got), "%s",
				 planned.plan ? planned.plan->plan->conflict->reason
					      : planned.err.message);
		tsv_expect(row,
			   wanted[0] == '!' ? strstr(got, tsv_text(row, "writes") + 1) != NULL
					    : !strcmp(got, wanted),
			   "got %s", got);
		planned_free(&planned);
		tally_context_close(context);
	}
	assert_int_equal(tsv_close(row), 0);
}

static const struct tally_registers *list_registers(struct tally_context *context)
{
	struct tally_error err = TALLY_ERROR_INIT;
	const struct tally_registers *registers;

	assert_ok(tally_registers_list(context, &registers, &err), err);
	return registers;
}

TEST(the_pentium_4_has_the_registers_of_its_table)
{
	struct tally_context *context = open_context("netburst", NULL);
	const struct tally_registers *all = list_registers(context);
	struct tsv *row = tsv_open("tests/cases/pentium4-registers.tsv");
	size_t count = 0;

	for (; tsv_next(row); count++) {
		const struct tally_register *const *reg = all->registers;
		bool is_counter = tsv_is(row, "kind", "pmd");

		while (*reg && !tsv_is(row, "name", (*reg)->name))
			reg++;
		tsv_expect(
			row,
			*reg && (*reg)->address == tsv_number(row, "msr") &&
				(*reg)->number == (int)tsv_number(row, "number") &&
				(*reg)->is_counter == is_counter &&
				(*reg)->rdpmc ==
					(is_counter ? (int64_t)tsv_number(row, "hw_counter") : -1),
			"it is absent or differs");
	}
	assert_int_equal(tsv_close(row), 0);
	assert_null(all->registers[count]);
	tally_registers_free(all);
	tally_context_close(context);
}

static uint64_t field_bits(const struct tally_register *reg)
{
	uint64_t bits = 0;

	for (const struct tally_field *const *field = reg->fields; *field; field++) {
		assert_false(bits & (*field)->mask);
		bits |= (*field)->mask;
	}
	assert_true(reg->width == 64 || !(bits >> reg->width));
	return bits;
}

static void check_distinct(const struct tally_register *a, const struct tally_register *b)
{
	if (strcmp(a->pmu, b->pmu) != 0)
		return;
	assert_string_not_equal(a->name, b->name);
	assert_false(a->space == b->space && a->address == b->address);
	assert_false(a->is_counter == b->is_counter && a->number == b->number && a->number >= 0);
}

static void check_setup(const struct tally_setup *setup, const char *unavailable)
{
	for (const struct tally_write *const *write = setup->writes; *write; write++) {
		assert_false((*write)->value & ~field_bits((*write)->target));
		assert_string_not_equal((*write)->target->name, unavailable);
		for (const struct tally_write *const *other = setup->writes; other < write; other++)
			assert_ptr_not_equal((*write)->target, (*other)->target);
	}
	for (const struct tally_readout *const *read = setup->readouts; *read; read++) {
		assert_string_not_equal((*read)->counter->name, unavailable);
		for (const struct tally_readout *const *other = setup->readouts; other < read;
		     other++)
			assert_false((*read)->counter == (*other)->counter &&
				     (*read)->mask & (*other)->mask);
	}
}

static bool is_of_a_core(const struct tally_entry *entry)
{
	return !strncmp(entry->pmu, "cpu", 3) && !entry->refusal;
}

static size_t count_items(const void *list)
{
	size_t count = 0;

	while (((const void *const *)list)[count])
		count++;
	return count;
}

/* Returns how many setups it saw. */
static size_t check_random_sets(struct rng *rng, struct tally_context *context,
				const struct tally_register *const *registers)
{
	const struct tally_catalog *catalog = list_catalog(context, TALLY_LIST_EVENTS);
	size_t entry_count = count_items(catalog->entries);
	size_t seen = 0;

	for (size_t round = test_rounds(20, 500); round; round--) {
		const char *unavailable = registers[rng_below(rng, count_items(registers))]->name;
		char text[4096] = "cycles";

		for (size_t left = 1 + rng_below(rng, 12); left;) {
			const struct tally_entry *entry =
				catalog->entries[rng_below(rng, entry_count)];
			size_t length = strlen(text);

			if (!is_of_a_core(entry))
				continue;
			snprintf(text + length, sizeof(text) - length, ",%s/%s/", entry->pmu,
				 entry->name);
			left--;
		}
		struct planned planned = plan_registers(context, text, unavailable);

		if (!planned.plan)
			fail_msg("%s: %s", catalog->cpu->name, planned.err.message);
		for (size_t i = 0; planned.plan && planned.plan->setups[i]; i++, seen++)
			check_setup(planned.plan->setups[i], unavailable);
		planned_free(&planned);
	}
	tally_catalog_free(catalog);
	return seen;
}

static void for_each_cpu(void (*check)(struct tally_context *context))
{
	struct tally_context *first = open_context("spr", NULL);
	const struct tally_catalog *catalog = list_catalog(first, TALLY_LIST_CPUS);

	for (const struct tally_cpu *const *cpu = catalog->cpus; *cpu; cpu++) {
		if (strcmp((*cpu)->architecture, "x86") != 0 && strcmp((*cpu)->name, "ia64") != 0)
			continue;
		struct tally_context *context = open_context((*cpu)->name, NULL);

		check(context);
		tally_context_close(context);
	}
	tally_catalog_free(catalog);
	tally_context_close(first);
}

static void check_registers(struct tally_context *context)
{
	const struct tally_registers *all = list_registers(context);
	struct rng rng = rng_seeded(8);

	for (const struct tally_register *const *reg = all->registers; *reg; reg++) {
		assert_false((*reg)->reset & ~field_bits(*reg));
		for (const struct tally_register *const *other = all->registers; other < reg;
		     other++)
			check_distinct(*reg, *other);
	}
	assert_true(check_random_sets(&rng, context, all->registers) >= 10);
	tally_registers_free(all);
}

TEST(every_cpu_has_sound_registers_and_uses_each_once)
{
	for_each_cpu(check_registers);
}

static bool linux_counts(const struct tally_events *events)
{
	const struct tally_plan *plan;

	assert_int_equal(tally_plan_new(events, NULL, &plan, NULL), 0);
	bool counts = plan->pass_count;

	tally_plan_free(plan);
	return counts;
}

static void check_events(struct tally_context *context)
{
	const struct tally_catalog *catalog = list_catalog(context, TALLY_LIST_EVENTS);
	size_t missing = 0;
	char text[300];

	for (const struct tally_entry *const *entry = catalog->entries; *entry; entry++) {
		if (!is_of_a_core(*entry))
			continue;
		snprintf(text, sizeof(text), "%s/%s/", (*entry)->pmu, (*entry)->name);
		struct planned planned = plan_registers(context, text, NULL);

		if (!planned.setup && planned.events && linux_counts(planned.events)) {
			print_message("# %s %s: %s\n", catalog->cpu->name, text,
				      planned.err.message);
			missing++;
		}
		planned_free(&planned);
	}
	tally_catalog_free(catalog);
	assert_int_equal(missing, 0);
}

TEST(every_core_event_that_linux_counts_has_its_writes)
{
	for_each_cpu(check_events);
}

TEST(bad_arguments_are_refused)
{
	struct tally_register_options options = { sizeof(options), .flags = 2 };
	struct tally_context *context = open_context("skylake", NULL);
	struct tally_events *events = make_events(context, "cycles");
	struct tally_error err = TALLY_ERROR_INIT;
	const struct tally_register_plan *plan;

	assert_int_equal(tally_registers_list(context, NULL, NULL), TALLY_ERR_USAGE);
	assert_int_equal(tally_register_plan_new(NULL, NULL, &plan, NULL), TALLY_ERR_USAGE);
	assert_int_equal(tally_register_plan_new(events, &options, &plan, NULL), TALLY_ERR_USAGE);
	options = (struct tally_register_options){ sizeof(options), 0, "0x186, IA32_PMX1" };
	assert_int_equal(tally_register_plan_new(events, &options, &plan, &err), TALLY_ERR_UNKNOWN);
	assert_true(!plan && err.offset == 7 && err.length == 9);
	assert_contains(err.hint, "IA32_PMC1");
	tally_registers_free(NULL);
	tally_events_free(events);
	tally_context_close(context);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(worked_cases),
		cmocka_unit_test(the_pentium_4_has_the_registers_of_its_table),
		cmocka_unit_test(every_cpu_has_sound_registers_and_uses_each_once),
		cmocka_unit_test(every_core_event_that_linux_counts_has_its_writes),
		cmocka_unit_test(bad_arguments_are_refused),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
