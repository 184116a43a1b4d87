/* Finding a PMU's table, and reading what it says of the PMU as a whole. */
#include "plan/rulebook.h"

#include "base/text.h"
#include "catalog/name.h"
#include "plan/walk.h"

static const struct image_rule_table *find_table(const struct rulebook *book, const char *design,
						 const char *variant)
{
	char buffer[128];
	struct text name = TEXT_IN(buffer);

	text_add(&name, design);
	if (variant) {
		text_add(&name, "@");
		text_add(&name, variant);
	}
	const struct image_rule_table *tables = book_tables(book);
	uint32_t hash = name_hash(text_span(&name));

	for (uint32_t i = 0; i < image_count(book->image, SECTION_RULE_TABLES); i++)
		if (tables[i].hash == hash &&
		    !strcmp(image_text(book->image, tables[i].name), buffer))
			return &tables[i];
	return NULL;
}

static const struct image_rule_table *choose_table(const struct rulebook *book)
{
	const struct pmu *pmu = book->pmu;
	const struct image_rule_table *table = NULL;

	if (book->is_bare)
		table = find_table(book, pmu->design, "bare");
	if (!table)
		table = find_table(book, pmu->design, pmu->cpu);
	if (!table)
		table = find_table(book, pmu->design, NULL);
	if (!table)
		table = find_table(
			book, pmu->record || pmu->kind == TALLY_PMU_CORE ? "unknown" : "unlisted",
			NULL);
	return table;
}

/* Every counter that the vendor gives to any event, if that includes a general one. */
static uint64_t counters_of_events(const struct pmu *pmu, uint64_t otherwise)
{
	struct pmu_cursor cursor = { .layer = pmu };
	struct entry entry;
	uint64_t counters = 0;

	while (pmu_next(pmu, &cursor, &entry))
		counters |= vendor_counters(&entry);
	return counters & GENERAL_COUNTERS ? counters | (otherwise & ~GENERAL_COUNTERS) : otherwise;
}

struct reading {
	struct rulebook *book;
	const struct assumptions *assumptions;
	struct subject subject;
	const struct image_rule *leader;
};

static void take_rule(struct reading *reading, const struct image_rule *rule)
{
	struct rulebook *book = reading->book;

	switch (rule->kind) {
	case RULE_COUNTERS:
		if (!book->counters)
			book->counters = rule->flags & WAY_VENDOR
						 ? counters_of_events(book->pmu, rule->value)
						 : rule->value;
		break;
	case RULE_WITHOUT:
		book->barred |= rule->value;
		break;
	case RULE_WATCHDOG:
		book->has_watchdog = !book->is_bare;
		break;
	case RULE_LEADER:
		reading->leader = rule;
		break;
	case RULE_GAUGE:
		book->gauge = rule;
		break;
	case RULE_IN_ORDER:
		book->in_order = true;
		break;
	case RULE_DEFAULT: /* pmuv3p5 is the one assumption whose default depends on the design */
		if (reading->assumptions->origins[ASSUME_PMUV3P5] == ORIGIN_DEFAULT)
			rule_rewrite(rule, book_terms(book), &reading->subject);
		break;
	default:
		book->assumed = image_text(book->image, rule->text);
	}
}

/* NOLINTNEXTLINE(misc-no-recursion): a table uses only those before it. */
static void read_table(struct reading *reading, const struct image_rule_table *table)
{
	const struct rulebook *book = reading->book;
	const struct image_rule *rule = book_rules(book) + table->rules.first;

	for (uint32_t left = table->rules.count; left; left--, rule++) {
		if (rule->kind >= RULE_REFUSE ||
		    !rule_applies(rule, book_terms(book), &reading->subject))
			continue;
		if (rule->kind == RULE_USE)
			read_table(reading, &book_tables(book)[rule->value]);
		else
			take_rule(reading, rule);
	}
}

static uint64_t situation_of(const struct assumptions *assumptions)
{
	const uint8_t *values = assumptions->values;

	return (values[ASSUME_SMT] ? SITUATION_SMT : 0) |
	       (values[ASSUME_PMUV3P5] ? SITUATION_PMUV3P5 : 0) |
	       (values[ASSUME_TSX_FORCE_ABORT] ? SITUATION_TSX_FORCE_ABORT : 0) |
	       (values[ASSUME_SCOPE] ? SITUATION_CPU_SCOPE : 0);
}

/* 0 for as many as the design has. */
static unsigned int general_counters(const struct pmu *pmu, const struct assumptions *assumptions)
{
	for (size_t i = 0; !assumptions->values[ASSUME_COUNTERS] && i < MAX_GAUGED; i++)
		if (assumptions->gauged[i].pmu == pmu)
			return assumptions->gauged[i].counters;
	return assumptions->values[ASSUME_COUNTERS];
}

static void count_counters(struct rulebook *book, const struct assumptions *assumptions)
{
	unsigned int general = general_counters(book->pmu, assumptions);

	if (book->pmu->kind == TALLY_PMU_CORE && book->counters & GENERAL_COUNTERS) {
		/* POWER numbers its counters from 1. */
		if (general)
			book->counters = (book->counters & ~GENERAL_COUNTERS) |
					 bits_below(general) << bits_lowest(book->counters);
		book->hidden = book->counters & (uint64_t)assumptions->absent_fixed
							<< COUNTER_FIXED;
		book->counters &= ~book->hidden;
		book->held = book->is_bare ? 0 : assumptions->values[ASSUME_HELD];
	}
	book->barred &= book->counters;
	book->counters &= ~book->barred;
}

/* The watchdog is a cycles event that came before all others. */
static void seat_watchdog(struct rulebook *book, struct subject subject)
{
	subject.words[WORD_SITUATION] |=
		bits_deposit(GENERIC_HARDWARE(PERF_COUNT_HW_CPU_CYCLES), SITUATION_GENERIC);
	demand_of_subject(&book->watchdog, book, &subject);
	if (book->in_order && book->watchdog.way_count)
		book->watchdog.way_count = 1;
}

static void open_book(struct rulebook *book, const struct assumptions *assumptions)
{
	struct reading reading = { book, assumptions };

	reading.subject.words[WORD_SITUATION] = situation_of(assumptions);
	book->table = choose_table(book);
	read_table(&reading, book->table);
	book->situation = reading.subject.words[WORD_SITUATION];
	count_counters(book, assumptions);
	if (book->has_watchdog && assumptions->values[ASSUME_WATCHDOG])
		seat_watchdog(book, reading.subject);
	if (reading.leader) {
		rule_rewrite(reading.leader, book_terms(book), &reading.subject);
		demand_of_subject(&book->leader, book, &reading.subject);
		/* It is opened at the levels of those that it leads, whatever they are. */
		book->leader.ways[0].claim_count = 0;
		book->leader_name = image_text(book->image, reading.leader->text);
	}
}

void rulebook_open(struct rulebook *book, const struct image *image, const struct pmu *pmu,
		   const struct assumptions *assumptions)
{
	*book = (struct rulebook){ .pmu = pmu, .image = image };
	open_book(book, assumptions);
	if (pmu->kind != TALLY_PMU_CORE)
		return;
	book->has_generic_driver = assumptions->has_generic_driver;
	book->witness = assumptions->witness;
}

void rulebook_open_bare(struct rulebook *book, const struct image *image, const struct pmu *pmu,
			const struct assumptions *assumptions)
{
	*book = (struct rulebook){ .pmu = pmu, .image = image, .is_bare = true };
	open_book(book, assumptions);
}

void rulebook_bar(struct rulebook *book, uint64_t counters, uint64_t registers)
{
	book->withheld |= book->counters & counters;
	book->counters &= ~counters;
	book->barred_registers |= registers;
	for (unsigned int i = 0; i < book->leader.way_count; i++)
		book->leader.ways[i].counters &= ~counters;
}

static const struct image_register *register_at(const struct rulebook *book, unsigned int number)
{
	return image_record(book->image, SECTION_RULE_REGISTERS,
			    book->table->registers.first + number);
}

const char *rulebook_register_name(const struct rulebook *book, unsigned int number)
{
	return image_text(book->image, register_at(book, number)->name);
}

const char *rulebook_register_title(const struct rulebook *book, unsigned int number)
{
	return image_text(book->image, register_at(book, number)->title);
}

int rulebook_find_register(const struct rulebook *book, const char *name)
{
	for (unsigned int i = 0; i < book->table->registers.count; i++)
		if (!strcmp(rulebook_register_name(book, i), name))
			return (int)i;
	return -1;
}

/* NOLINTNEXTLINE(misc-no-recursion): a table uses only those before it. */
static uint64_t table_registers(const struct rulebook *book, const struct image_rule_table *table)
{
	const struct image_rule *rule = book_rules(book) + table->rules.first;
	uint64_t registers = 0;

	for (uint32_t left = table->rules.count; left; left--, rule++) {
		if (rule->kind == RULE_USE)
			registers |= table_registers(book, &book_tables(book)[rule->value]);
		else if (rule->holds)
			registers |= UINT64_C(1) << (rule->holds - 1);
	}
	return registers;
}

uint64_t rulebook_registers(const struct rulebook *book)
{
	return table_registers(book, book->table);
}

/* NOLINTNEXTLINE(misc-no-recursion): a table uses only those before it. */
static bool table_heeds(const struct rulebook *book, const struct image_rule_table *table,
			uint64_t situation)
{
	const struct image_rule *rule = book_rules(book) + table->rules.first;

	for (uint32_t left = table->rules.count; left; left--, rule++) {
		const struct image_term *terms = book_terms(book) + rule->condition.first;

		for (uint32_t i = 0; i < rule->condition.count; i++)
			if (terms[i].word == WORD_SITUATION && terms[i].mask & situation)
				return true;
		if (rule->kind == RULE_USE &&
		    table_heeds(book, &book_tables(book)[rule->value], situation))
			return true;
	}
	return false;
}

bool rulebook_heeds(const struct rulebook *book, uint64_t situation)
{
	return table_heeds(book, book->table, situation);
}
