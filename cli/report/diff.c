/* Two runs side by side, and the check for regressions. */
#include <math.h>

#include "base/number.h"
#include "cli/report/diff.h"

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
static struct figure as_compared(struct figure figure)
{
	if (figure.quantity && figure.quantity->index == TIME)
		figure.total = figure.cell->threads.most;
	return figure;
}

static struct figure find_twin(const struct report *report, const struct node *node,
			       const struct figure *like)
{
	struct figure twin;

	if (node && figure_find(report, node, like, &twin))
		return twin;
	return (struct figure){ .unit = "", .total = NAN };
}

/* A metric that is undefined in both, by a division by 0, has not changed. */
static bool is_undefined(const struct figure *figure)
{
	return !figure->cell && figure->trust < TRUST_PARTIAL && isnan(figure->total);
}

static bool are_alike(const struct figure *old, const struct figure *new)
{
	return old->trust < TRUST_PARTIAL && TRUST_PARTIAL > new->trust &&
	       old->is_narrowed == new->is_narrowed &&strcmp(old->unit, new->unit) == 0;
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
		if (isnan(change->percent) &&
		    !(is_undefined(&change->old) && is_undefined(&change->new))) {
			cli_note(
				"cannot check",
				need(arena_printf(
					&comparison->cli->arena,
					"%s in %s was not counted whole, and at the same levels, in both runs",
					name,
					node_path(&comparison->cli->arena, change->region,
						  PATH_FOR_PEOPLE))),
				NULL);
			comparison->status = worse(comparison->status, EXIT_UNAVAILABLE);
		}
	}
}

static void add_change(struct comparison *comparison, struct change model, bool is_in_both)
{
	struct change *change = make(&comparison->cli->arena, struct change);

	*change = (struct change){ model.region, as_compared(model.old), as_compared(model.new),
				   NAN };
	long double growth = change->new.total - change->old.total;

	if (are_alike(&change->old, &change->new))
		change->percent = growth == 0 ? 0 : 100 * growth / fabsl(change->old.total);
	apply_limits(comparison, change, is_in_both);
	append(&comparison->cli->arena, &comparison->changes, change);
}

/* Either may be NULL. */
static void compare_nodes(struct comparison *comparison, const struct node *old,
			  const struct node *new)
{
	const struct node *region = new ? new : old;
	struct figure figure;

	for (size_t position = 0;
	     new != NULL &&figure_next(comparison->new, new, &position, &figure);)
		add_change(
			comparison,
			(struct change){ region, find_twin(comparison->old, old, &figure), figure },
			old);
	for (size_t position = 0; old && figure_next(comparison->old, old, &position, &figure);) {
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
		if (new != NULL && report_find_child(comparison->new, new, child->name))
			continue;
		compare_nodes(comparison, child, NULL);
		compare_children(comparison, child, NULL);
	}
}

/* A check that could not fail must not pass. */
static int check_limits(struct comparison *comparison)
{
	const struct report *old = comparison->old;
	const struct report *new = comparison->new;

	EACH(const struct limit, limit, &comparison->limits)
		if (!limit->was_applied)
			return cli_fail_usage(
				comparison->cli,
				"name an event, a metric, `calls` or `time` of a region that both have",
				"the two runs have no '%.*s' to compare",
				SPAN_ARGS(span_of(limit->name)));
	if (comparison->limits.count &&
	    (old->damaged.count || new->damaged.count || old->is_cut || new->is_cut)) {
		cli_note("cannot check", "the sums lack what was left out", NULL);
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
	comparison_print(&comparison);
	return comparison.status;
}
