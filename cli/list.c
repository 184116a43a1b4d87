#include <inttypes.h>

#include "base/text.h"
#include "cli/commands.h"
#include "cli/pattern.h"
#include "cli/table.h"

/* One kind of thing that can be listed. */
struct listing {
	const char *key; /* in JSON, and in "no ... match" */
	const char *columns;
	const char *heading;
	bool (*matches)(const struct list *patterns, const void *item);
	void (*add_row)(struct table *table, const void *item);
	void (*write_json)(struct json *json, const void *item);
};

static bool entry_matches(const struct list *patterns, const void *item)
{
	const struct tally_entry *entry = item;

	return patterns_match(patterns,
			      (const char *[]){ entry->name, entry->pmu, entry->description,
						entry->details, NULL });
}

static void add_entry(struct table *table, const void *item)
{
	const struct tally_entry *entry = item;

	table_add(table, entry->deprecated ? STYLE_FAINT : STYLE_NAME, entry->name);
	table_add(table, STYLE_FAINT, entry->pmu);
	table_printf(table, STYLE_PLAIN, "%s%s", entry->refusal ? "[cannot be encoded] " : "",
		     entry->description);
}

static void write_entry(struct json *json, const void *item)
{
	const struct tally_entry *entry = item;

	json_string(json, "name", entry->name);
	json_string(json, "pmu", entry->pmu);
	json_string(json, "description", entry->description);
	json_string(json, "counters", entry->counters);
	json_bool(json, "deprecated", entry->deprecated);
	json_bool(json, "experimental", entry->experimental);
	json_string(json, "refusal", entry->refusal);
}

static bool cpu_matches(const struct list *patterns, const void *item)
{
	const struct tally_cpu *cpu = item;

	return patterns_match(patterns,
			      (const char *[]){ cpu->name, cpu->title, cpu->architecture, NULL }) ||
	       patterns_match(patterns, cpu->aliases) || patterns_match(patterns, cpu->ids);
}

static void add_cpu(struct table *table, const void *item)
{
	const struct tally_cpu *cpu = item;
	char number[GROUPED_SIZE];
	char buffer[512];
	struct text text = TEXT_IN(buffer);

	text_add(&text, cpu->title);
	for (size_t i = 0; cpu->aliases[i]; i++)
		text_printf(&text, "%s%s%s", i ? ", " : " [", cpu->aliases[i],
			    cpu->aliases[i + 1] ? "" : "]");
	table_add(table, STYLE_NAME, cpu->name);
	table_add(table, STYLE_FAINT, cpu->architecture);
	table_add(table, STYLE_PLAIN, grouped(cpu->event_count, number));
	table_add(table, STYLE_PLAIN, buffer);
}

static void write_cpu(struct json *json, const void *item)
{
	const struct tally_cpu *cpu = item;

	json_string(json, "name", cpu->name);
	json_string(json, "title", cpu->title);
	json_string(json, "architecture", cpu->architecture);
	json_strings(json, "aliases", cpu->aliases);
	json_strings(json, "ids", cpu->ids);
	json_unsigned(json, "event_count", cpu->event_count);
	json_bool(json, "fallback", cpu->fallback);
}

static const char *const kind_names[] = {
	[TALLY_PMU_CORE] = "core",
	[TALLY_PMU_UNCORE] = "uncore",
	[TALLY_PMU_KERNEL] = "kernel",
};

static bool pmu_matches(const struct list *patterns, const void *item)
{
	const struct tally_pmu *pmu = item;

	return patterns_match(patterns, (const char *[]){ pmu->name, kind_names[pmu->kind], NULL });
}

static void add_pmu(struct table *table, const void *item)
{
	const struct tally_pmu *pmu = item;
	char number[GROUPED_SIZE];
	char buffer[1024];
	struct text terms = TEXT_IN(buffer);
	size_t instances = 0;

	while (pmu->instances[instances])
		instances++;
	for (const struct tally_field *const *field = pmu->fields; *field; field++)
		text_printf(&terms, "%s%s", terms.length ? " " : "", (*field)->name);
	table_add(table, STYLE_NAME, pmu->name);
	table_add(table, STYLE_FAINT, kind_names[pmu->kind]);
	table_add(table, STYLE_PLAIN,
		  pmu->type == TALLY_TYPE_UNKNOWN ? "?" : grouped((uint64_t)pmu->type, number));
	table_add(table, STYLE_PLAIN, instances ? grouped(instances, number) : "-");
	table_add(table, STYLE_PLAIN, grouped(pmu->event_count, number));
	table_add(table, STYLE_PLAIN, buffer);
}

static void write_pmu(struct json *json, const void *item)
{
	const struct tally_pmu *pmu = item;

	json_string(json, "name", pmu->name);
	json_string(json, "kind", kind_names[pmu->kind]);
	if (pmu->type == TALLY_TYPE_UNKNOWN)
		json_null(json, "type");
	else
		json_integer(json, "type", pmu->type);
	json_strings(json, "instances", pmu->instances);
	json_unsigned(json, "event_count", pmu->event_count);
	json_begin_array(json, "terms");
	for (const struct tally_field *const *field = pmu->fields; *field; field++)
		json_string(json, NULL, (*field)->name);
	json_end_array(json);
}

/* On this machine, whether it can also be counted is known. */
struct listed_metric {
	const struct tally_metric *metric;
	bool is_probed;
	const char *obstacle;
};

static bool listed_metric_matches(const struct list *patterns, const void *item)
{
	return metric_matches(patterns, ((const struct listed_metric *)item)->metric);
}

/* The widths of terminal from which a metric's lesser columns are shown. */
#define ROOM_FOR_ORIGIN 80
#define ROOM_FOR_GROUP 110

static const char *origin_of(const struct tally_metric *metric)
{
	if (metric->origin != TALLY_METRIC_BUILTIN)
		return metric->origin == TALLY_METRIC_VENDOR ? "vendor's" : "yours";
	if (metric->refusal)
		return "";
	return metric->approximation ? "approximate" : "exact";
}

static void add_metric(struct table *table, const void *item)
{
	const struct listed_metric *listed = item;
	const struct tally_metric *metric = listed->metric;
	size_t width = terminal_width(stdout);

	table_add(table, metric->refusal ? STYLE_FAINT : STYLE_NAME, metric->name);
	if (metric->refusal)
		table_add(table, STYLE_BAD, "unavailable");
	else if (!listed->is_probed)
		table_add(table, STYLE_PLAIN, "defined");
	else
		table_add(table, listed->obstacle ? STYLE_WARNING : STYLE_GOOD,
			  listed->obstacle ? "only defined" : "countable");
	table_add(table, STYLE_FAINT, width >= ROOM_FOR_ORIGIN ? origin_of(metric) : "");
	table_add(table, STYLE_FAINT, width >= ROOM_FOR_GROUP ? metric->groups[0] : "");
	table_add(table, STYLE_PLAIN, metric->refusal ? metric->refusal : metric->description);
}

static void write_metric(struct json *json, const void *item)
{
	const struct listed_metric *listed = item;

	metric_write_json(json, listed->metric);
	if (listed->is_probed)
		json_bool(json, "countable", !listed->obstacle);
	else
		json_null(json, "countable");
	json_string(json, "cause", listed->obstacle);
}

static const struct listing metrics = { "metrics",  "llllc",	 NULL, listed_metric_matches,
					add_metric, write_metric };
static const struct listing events = {
	"events", "llc", NULL, entry_matches, add_entry, write_entry
};
static const struct listing cpus = {
	"cpus", "llrw", "name\tarch\tevents\ttitle [other names]", cpu_matches, add_cpu, write_cpu
};
static const struct listing pmus = {
	"pmus",	     "llrrrw", "name\tkind\ttype\tin sysfs\tevents\tterms",
	pmu_matches, add_pmu,  write_pmu
};

static void print_json(struct cli *cli, const struct listing *listing, const struct list *items)
{
	struct json json = cli_json(cli, stdout);

	json_begin_array(&json, listing->key);
	EACH(const void, item, items) {
		json_begin_object(&json, NULL);
		listing->write_json(&json, item);
		json_end_object(&json);
	}
	json_end_array(&json);
	json_end_object(&json);
}

static void print_table(const struct listing *listing, const struct list *items)
{
	struct table table = { .columns = listing->columns };

	if (listing->heading && items->count)
		table_heading(&table, listing->heading);
	EACH(const void, item, items)
		listing->add_row(&table, item);
	table_print(&table, stdout);
}

static const char *hint_for_no_match(const struct cli *cli)
{
	EACH(const char, word, &cli->arguments)
		if (strcasestr(word, "tracepoint") || strchr(word, ':'))
			return "tracepoints are listed only where tracefs can be read; see `tally doctor`";
	return "every word must occur; try fewer or shorter ones, or a pattern such as 'l2*miss*'";
}

static int show(struct cli *cli, const struct listing *listing, const void *all,
		const struct tally_cpu *cpu)
{
	struct list items = { 0 };

	for (const void *const *item = all; *item; item++)
		if (listing->matches(&cli->arguments, *item))
			append(&cli->arena, &items, *item);
	if (cli->json)
		print_json(cli, listing, &items);
	else
		print_table(listing, &items);
	if (items.count)
		return EXIT_DONE;
	error_set(&cli->err, TALLY_ERR_UNKNOWN, "no %s%s%s match", listing->key,
		  listing == &cpus ? "" : " of ", listing == &cpus ? "" : cpu->name);
	error_hint(&cli->err, "%s", hint_for_no_match(cli));
	return cli_fail(cli);
}

static const char *find_obstacle(struct cli *cli, const struct tally_metric *metric)
{
	struct tally_events *needed = NULL;
	const char *obstacle = metric->refusal;

	if (!obstacle &&
	    (tally_events_new(cli->context, &needed, &cli->err) != 0 ||
	     tally_events_add_metrics(needed, metric->name, &cli->err) != 0 ||
	     (tally_events_count(needed) && probe_open(cli, needed, TALLY_COUNT_NARROW) != 0)))
		obstacle = keep(&cli->arena, span_of(cli->err.message));
	tally_events_free(needed);
	return obstacle;
}

/* Of ours, one that a CPU has no events for would be padding. A vendor's is for this very CPU. */
static int show_metrics(struct cli *cli, const struct tally_catalog *catalog)
{
	unsigned int parts =
		(cli_flag(cli, "presets") ? TALLY_LIST_PRESETS : 0U) |
		(cli_flag(cli, "metrics") ? TALLY_LIST_METRICS | TALLY_LIST_VENDOR_METRICS : 0U);
	const struct tally_metrics *all;
	struct list items = { 0 };

	if (tally_metrics_list(cli->context, parts, &all, &cli->err) != 0)
		return cli_fail(cli);
	for (const struct tally_metric *const *next = all->metrics; *next; next++) {
		struct listed_metric *listed = make(&cli->arena, struct listed_metric);

		if (((*next)->refusal && (*next)->origin == TALLY_METRIC_BUILTIN &&
		     !cli_flag(cli, "all")) ||
		    !metric_matches(&cli->arguments, *next))
			continue;
		*listed =
			(struct listed_metric){ *next, catalog->is_this_machine,
						catalog->is_this_machine ? find_obstacle(cli, *next)
									 : NULL };
		append(&cli->arena, &items, listed);
	}
	int status = show(cli, &metrics, list_items(&items), catalog->cpu);

	tally_metrics_free(all);
	return status;
}

/* There are thousands of tracepoints, so they are listed only when they are searched for. */
static unsigned int parts_wanted(const struct cli *cli)
{
	if (cli_flag(cli, "presets") || cli_flag(cli, "metrics"))
		return 0;
	if (cli_flag(cli, "cpus"))
		return TALLY_LIST_CPUS;
	if (cli_flag(cli, "pmus"))
		return TALLY_LIST_PMUS;
	return TALLY_LIST_EVENTS | (cli->arguments.count ? TALLY_LIST_TRACEPOINTS : 0U);
}

static int run(struct cli *cli)
{
	const struct tally_catalog *catalog;
	unsigned int parts = parts_wanted(cli);
	int status;

	if (cli_flag(cli, "cpus") + cli_flag(cli, "pmus") + !parts > 1)
		return cli_fail_usage(cli, "ask for one of them",
				      "CPUs, PMUs and metrics are different lists");
	if (tally_catalog_list(cli->context, parts, &catalog, &cli->err) != 0)
		return cli_fail(cli);
	if (!parts)
		status = show_metrics(cli, catalog);
	else if (parts == TALLY_LIST_CPUS)
		status = show(cli, &cpus, catalog->cpus, catalog->cpu);
	else if (parts == TALLY_LIST_PMUS)
		status = show(cli, &pmus, catalog->pmus, catalog->cpu);
	else
		status = show(cli, &events, catalog->entries, catalog->cpu);
	tally_catalog_free(catalog);
	return status;
}

const struct command list_command = {
	.name = "list",
	.arguments = "[PATTERN...]",
	.summary = "List a CPU's events, or search their names and descriptions",
	.details =
		"Every word must occur, in any letter case. One with * or ? must match a whole name.\n"
		"Tracepoints are searched too; `tally list tracepoint` shows them all. For example:\n"
		"  tally list --cpu zen4 l2 miss",
	.options =
		(const struct cli_option[]){
			{ "cpus", 0, NULL, "list the CPUs that tally knows" },
			{ "pmus", 0, NULL, "list the CPU's and the kernel's PMUs" },
			{ "presets", 0, NULL, "list the counts that have PAPI's standard names" },
			{ "metrics", 0, NULL, "list metrics: yours, tally's and the vendor's" },
			{ "all", 0, NULL, "with those two, also what the CPU has no events for" },
			{ NULL },
		},
	.run = run,
};
