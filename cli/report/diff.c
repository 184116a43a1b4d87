/* Two runs side by side, and the check for regressions. */
#include <math.h>

#include "base/number.h"
#include "cli/report/report.h"
#include "cli/table.h"

struct limit {
	const char *name;
	double percent;
	bool was_applied;
};

/* One quantity of one region. A side that lacks it has no name. */
struct change {
	const char *region;
	struct figure old, new;
	long double percent; /* NaN if there is none */
	const struct limit *exceeded;
};

struct comparison {
	struct cli *cli;
	const struct report *old, *new;
	struct list limits, changes;
	int status;
};

/* An event's name may hold '=' and ',', so an item ends at its '%'. */
static int read_limits(struct comparison *comparison, const char *text)
{
	struct arena *arena = &comparison->cli->arena;

	for (struct span rest = span_trim(span_of(text)), item; span_split(&rest, '%', &item);) {
		const char *equals = memrchr(item.start, '=', item.length);
		struct limit *limit = make(arena, struct limit);

		if (!rest.start || !equals || equals == item.start ||
		    !number_parse_real(span_trim(span_between(equals + 1, span_end(item))),
				       &limit->percent))
			return cli_fail_usage(
				comparison->cli,
				"write it as in --fail-above 'instructions=2%,time=10%'",
				"'%.*s' is not a name and a percentage", SPAN_ARGS(span_of(text)));
		limit->name = keep(arena, span_trim(span_between(item.start, equals)));
		append(arena, &comparison->limits, limit);
		rest = span_skip(rest, strspn(rest.start, ", ") < rest.length
					       ? strspn(rest.start, ", ")
					       : rest.length);
		if (!rest.length)
			break;
	}
	return EXIT_DONE;
}

/* Threads run side by side, so the time that matters is the slowest one's. */
static bool next_amount(const struct report *report, const struct node *node, size_t *position,
			struct figure *figure)
{
	if (!node || !figure_next(report, node, position, figure))
		return false;
	if (figure->cell && figure->cell == node_cell(node, TIME))
		figure->total = figure->cell->threads.most;
	return true;
}

static struct figure find_twin(const struct report *report, const struct node *node,
			       const struct figure *like)
{
	struct figure figure;

	for (size_t position = 0; next_amount(report, node, &position, &figure);)
		if (!figure.cell == !like->cell && strcmp(figure.name, like->name) == 0)
			return figure;
	return (struct figure){ .unit = "", .total = NAN };
}

static void apply_limits(struct comparison *comparison, struct change *change, bool is_in_both)
{
	const char *name = change->new.name ? change->new.name : change->old.name;

	EACH(struct limit, limit, &comparison->limits) {
		if (!is_in_both || !span_is(span_of(name), limit->name))
			continue;
		limit->was_applied = true;
		if (change->percent > limit->percent) {
			change->exceeded = limit;
			comparison->status = worse(comparison->status, EXIT_NO);
		}
		/* A metric that is undefined in both, by a division by 0, has not changed. */
		if (isnan(change->percent) &&
		    (change->new.cell || change->old.cell || change->new.trust >= TRUST_PARTIAL ||
		     change->old.trust >= TRUST_PARTIAL || !isnan(change->old.total) ||
		     !isnan(change->new.total))) {
			cli_note("cannot check",
				 need(arena_printf(&comparison->cli->arena,
						   "%s in %s was not counted whole in both runs",
						   name, change->region)),
				 NULL);
			comparison->status = worse(comparison->status, EXIT_UNAVAILABLE);
		}
	}
}

static void add_change(struct comparison *comparison, struct change model, bool is_in_both)
{
	struct change *change = make(&comparison->cli->arena, struct change);
	long double old = model.old.total;
	bool compares =
		model.old.trust < TRUST_PARTIAL &&
		model.new.trust < TRUST_PARTIAL &&strcmp(model.old.unit, model.new.unit) == 0;

	*change = model;
	change->percent = !compares		   ? NAN
			  : old == model.new.total ? 0
						   : 100 * (model.new.total - old) / fabsl(old);
	apply_limits(comparison, change, is_in_both);
	append(&comparison->cli->arena, &comparison->changes, change);
}

/* Either may be NULL. */
static void compare_nodes(struct comparison *comparison, const struct node *old,
			  const struct node *new)
{
	const char *region = new || old ? node_path(&comparison->cli->arena, new ? new : old) : "";
	struct figure figure;

	for (size_t position = 0; next_amount(comparison->new, new, &position, &figure);)
		add_change(
			comparison,
			(struct change){ region, find_twin(comparison->old, old, &figure), figure },
			old);
	for (size_t position = 0; next_amount(comparison->old, old, &position, &figure);) {
		struct figure twin = find_twin(comparison->new, new, &figure);

		if (!twin.name)
			add_change(comparison, (struct change){ region, figure, twin }, new);
	}
}

static void compare_children(struct comparison *comparison, const struct node *old,
			     const struct node *new)
{
	for (const struct node *child = new ? new->first_child : NULL; child; child = child->next) {
		const struct node *twin =
			old ? report_find_child(comparison->old, old, child->name) : NULL;

		compare_nodes(comparison, twin, child);
		compare_children(comparison, twin, child);
	}
	for (const struct node *child = old ? old->first_child : NULL; child; child = child->next) {
		if (new &&report_find_child(comparison->new, new, child->name))
			continue;
		compare_nodes(comparison, child, NULL);
		compare_children(comparison, child, NULL);
	}
}

static const struct figure *either(const struct change *change)
{
	return change->new.name ? &change->new : &change->old;
}

static void print_table(const struct comparison *comparison)
{
	struct table table = { .columns = "llrrrl" };
	const char *region = NULL;

	table_heading(&table, "region\t\told\tnew\tchange\t");
	EACH(const struct change, change, &comparison->changes) {
		table_add(&table, STYLE_NAME, change->region == region ? "" : change->region);
		region = change->region;
		table_add(&table, STYLE_PLAIN, either(change)->name);
		table_add(&table, STYLE_PLAIN,
			  amount_text(&table.arena, change->old.total, change->old.unit,
				      change->old.trust));
		table_add(&table, STYLE_PLAIN,
			  amount_text(&table.arena, change->new.total, change->new.unit,
				      change->new.trust));
		if (isfinite(change->percent))
			table_printf(&table, change->exceeded ? STYLE_BAD : STYLE_PLAIN, "%+.1Lf%%",
				     change->percent);
		else
			table_add(&table, STYLE_WARNING,
				  isinf(change->percent) ? "from 0"
				  : !change->old.name	 ? "new"
				  : !change->new.name	 ? "gone"
							 : "");
		if (change->exceeded)
			table_printf(&table, STYLE_BAD, "above %g%%", change->exceeded->percent);
		else
			table_add(&table, STYLE_PLAIN, "");
	}
	table_print(&table, stdout);
}

static void print_csv(const struct comparison *comparison)
{
	struct csv csv = { stdout, "," };

	puts("region,name,unit,old,old_status,new,new_status,change_percent,fails");
	EACH(const struct change, change, &comparison->changes) {
		csv_text(&csv, change->region);
		csv_text(&csv, either(change)->name);
		csv_text(&csv, either(change)->unit);
		amount_write_csv(&csv, change->old.total);
		csv_text(&csv, change->old.name ? trust_name(change->old.trust) : NULL);
		amount_write_csv(&csv, change->new.total);
		csv_text(&csv, change->new.name ? trust_name(change->new.trust) : NULL);
		amount_write_csv(&csv, change->percent);
		csv_text(&csv, change->exceeded ? "yes" : "no");
		csv_end_row(&csv);
	}
}

static void print_json(const struct comparison *comparison)
{
	struct json json = cli_json(comparison->cli, stdout);

	json_bool(&json, "passes", comparison->status == EXIT_DONE);
	json_begin_array(&json, "changes");
	EACH(const struct change, change, &comparison->changes) {
		json_begin_object(&json, NULL);
		json_string(&json, "region", change->region);
		json_string(&json, "name", either(change)->name);
		json_string(&json, "unit", either(change)->unit);
		json_amount(&json, "old", change->old.total);
		json_string(&json, "old_status",
			    change->old.name ? trust_name(change->old.trust) : NULL);
		json_amount(&json, "new", change->new.total);
		json_string(&json, "new_status",
			    change->new.name ? trust_name(change->new.trust) : NULL);
		json_amount(&json, "change_percent", change->percent);
		json_bool(&json, "fails", change->exceeded);
		json_end_object(&json);
	}
	json_end_array(&json);
	json_end_object(&json);
}

/* A check that could not fail must not pass. */
static int check_limits(struct comparison *comparison)
{
	EACH(const struct limit, limit, &comparison->limits)
		if (!limit->was_applied)
			return cli_fail_usage(
				comparison->cli,
				"name an event, a metric, `calls` or `time` of a region that both have",
				"the two runs have no '%.*s' to compare",
				SPAN_ARGS(span_of(limit->name)));
	if (comparison->limits.count &&
	    comparison->old->damaged.count + comparison->new->damaged.count) {
		cli_note("cannot check", "the sums lack the files that were left out", NULL);
		comparison->status = worse(comparison->status, EXIT_UNAVAILABLE);
	}
	return EXIT_DONE;
}

int report_diff(struct cli *cli, const struct report *old, const struct report *new)
{
	struct comparison comparison = { cli, old, new };

	EACH(const struct given, given, &cli->given)
		if (given_is(given, "fail-above") && read_limits(&comparison, given->value))
			return EXIT_TROUBLE;
	if (old->process_count != new->process_count)
		cli_note("note", "the two runs have different numbers of files", NULL);
	compare_children(&comparison, &old->root, &new->root);
	if (check_limits(&comparison))
		return EXIT_TROUBLE;
	if (cli->json)
		print_json(&comparison);
	else if (cli_flag(cli, "csv"))
		print_csv(&comparison);
	else
		print_table(&comparison);
	return comparison.status;
}
