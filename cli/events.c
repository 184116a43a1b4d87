#include "cli/events.h"

#include <inttypes.h>

#include "base/file.h"

#define MAX_FAILURES_SHOWN 20

static int split_list(struct cli *cli, const char *list, const char *origin, struct list *texts)
{
	size_t size = strlen(list);
	size_t offset = 0;
	size_t length = 0;
	int found;

	while ((found = tally_events_split(list, size, &offset, &length, &cli->err)) > 0) {
		struct event_text *text = make(&cli->arena, struct event_text);

		*text = (struct event_text){
			keep(&cli->arena, (struct span){ list + offset, length }), origin
		};
		append(&cli->arena, texts, text);
	}
	return found < 0 ? cli_fail_in(cli, list, origin) : EXIT_DONE;
}

/* Blanks out a comment, and the double quotes and no-break spaces that spreadsheets leave. */
static void clean_line(char *line)
{
	bool quoted = false;

	for (char *next = line; *next; next++) {
		quoted ^= *next == '\'';
		if (quoted)
			continue;
		if (*next == '#') {
			*next = '\0';
			return;
		}
		if (*next == '"')
			*next = ' ';
		if (next[0] == '\xc2' && next[1] == '\xa0')
			next[0] = next[1] = ' ';
	}
}

/* A column's title, as a spreadsheet or a script writes it. No event has such a name. */
static bool is_title(const char *line)
{
	static const char *const titles[] = { "event",	    "events",	  "name",
					      "event name", "event_name", "eventname" };

	for (size_t i = 0; i < COUNT_OF(titles); i++)
		if (span_is(span_trim((struct span){ line, strcspn(line, ",;") }), titles[i]) &&
		    !line[strcspn(line, ",;") + strspn(line + strcspn(line, ",;"), ",; \t")])
			return true;
	return false;
}

static int split_file(struct cli *cli, const char *path, struct list *texts)
{
	size_t before = texts->count;
	struct span text;
	int status =
		file_read_text(&cli->arena, path, &text, &cli->err) ? cli_fail(cli) : EXIT_DONE;
	const char *next = status ? "" : text.start;

	for (size_t number = 1; *next && !status; number++) {
		size_t length = strcspn(next, "\r\n");
		char *line = keep(&cli->arena, (struct span){ next, length });

		clean_line(line);
		if (line[0] && (texts->count > before || !is_title(line)))
			status = split_list(cli, line,
					    need(arena_printf(&cli->arena, "%s:%zu", path, number)),
					    texts);
		next += length;
		next += next[0] == '\r' && next[1] == '\n' ? 2 : next[0] != '\0';
	}
	if (!status && texts->count == before)
		return cli_fail_usage(cli, "write one or more a line", "%s names no event", path);
	return status;
}

int cli_split_events(struct cli *cli, const char *argument, struct list *texts)
{
	size_t before = texts->count;
	int status = argument[0] == '@' ? split_file(cli, argument + 1, texts)
					: split_list(cli, argument, NULL, texts);

	if (!status && texts->count == before)
		return cli_fail_usage(cli, "name one, such as cycles; `tally list` shows them all",
				      "'%.*s' names no event", SPAN_ARGS(span_of(argument)));
	return status;
}

int cli_split_arguments(struct cli *cli, struct list *texts)
{
	int status = EXIT_DONE;

	if (!cli->arguments.count)
		return cli_fail_usage(cli, "name one, such as cycles; `tally list` shows them all",
				      "no event is given");
	EACH(const char, argument, &cli->arguments)
		status = worse(status, cli_split_events(cli, argument, texts));
	return status;
}

int cli_add_event(struct cli *cli, struct tally_events *events, const struct event_text *text)
{
	if ((text->is_metric ? tally_events_add_metrics : tally_events_add)(events, text->text,
									    &cli->err) != 0)
		return cli_fail_in(cli, text->text, text->origin);
	return EXIT_DONE;
}

int cli_add_events(struct cli *cli, struct tally_events *events, const struct list *texts)
{
	size_t failures = 0;
	int status = EXIT_DONE;

	EACH(const struct event_text, text, texts) {
		int result = cli_add_event(cli, events, text);

		status = worse(status, result);
		if (result && ++failures == MAX_FAILURES_SHOWN) {
			cli_note("tally", "too many events failed to go on", NULL);
			break;
		}
	}
	return status;
}

int cli_new_events(struct cli *cli, const struct list *texts, struct tally_events **events)
{
	if (tally_events_new(cli->context, events, &cli->err) != 0)
		return cli_fail(cli);
	return cli_add_events(cli, *events, texts);
}

int cli_add_option(struct cli *cli, struct tally_events *events, const char *option, bool metrics)
{
	struct list texts = { 0 };
	int status = EXIT_DONE;

	EACH(const struct given, given, &cli->given)
		if (given_is(given, option))
			status = worse(status, cli_split_events(cli, given->value, &texts));
	EACH(struct event_text, text, &texts)
		text->is_metric = metrics;
	return worse(status, cli_add_events(cli, events, &texts));
}

void cli_note_refused_metrics(struct cli *cli, const struct tally_events *events)
{
	const struct tally_metric *metric;

	for (size_t i = 0; (metric = tally_events_metric(events, i)); i++)
		if (metric->refusal)
			cli_note("note",
				 need(arena_printf(&cli->arena, "%s is left out: %s", metric->name,
						   metric->refusal)),
				 NULL);
}

/* What r<hex> would not say of the encoding, or NULL. */
static const char *lost_in_raw(struct cli *cli, const struct tally_event *event, const char *form)
{
	const struct tally_encoding *encoding = event->encodings[0];
	const char *lost = "it is no code of a core PMU";
	struct tally_events *raw = NULL;

	for (size_t i = 1; i < event->encoding_count; i++)
		if (event->encodings[i]->config[0] != encoding->config[0])
			return "its code differs between the kinds of core";
	if (tally_events_new(cli->context, &raw, NULL) == 0 &&
	    tally_events_add(raw, form, NULL) == 0) {
		const struct tally_encoding *core = tally_events_get(raw, 0)->encodings[0];

		if (strcmp(core->pmu, encoding->pmu) == 0 && core->type == encoding->type)
			lost = NULL;
	}
	tally_events_free(raw);
	if (!lost && (encoding->config[1] || encoding->config[2] || encoding->config[3]))
		return "it needs config1 too";
	return lost;
}

int cli_raw_form(struct cli *cli, const struct tally_event *event, const char **form)
{
	*form = need(arena_printf(&cli->arena, "r%" PRIx64, event->encodings[0]->config[0]));
	const char *lost = lost_in_raw(cli, event, *form);

	if (!lost)
		return EXIT_DONE;
	return cli_fail_usage(cli, "without --raw, tally shows the whole encoding",
			      "%.*s has no raw form: %s", SPAN_ARGS(span_of(event->name)), lost);
}
