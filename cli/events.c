#include "cli/events.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#define MAX_FILE_SIZE (16 << 20)
#define MAX_FAILURES_SHOWN 20
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static int fail_file(struct cli *cli, const char *path, const char *reason, const char *hint)
{
	error_set(&cli->err, TALLY_ERR_FILE, "cannot read %.*s: %s", SPAN_ARGS(span_of(path)),
		  reason);
	error_hint(&cli->err, "%s", hint);
	return cli_fail(cli);
}

int cli_read_file(struct cli *cli, const char *path, struct span *text)
{
	FILE *in = strcmp(path, "-") == 0 ? stdin : fopen(path, "re");

	if (!in)
		return fail_file(cli, path, strerror(errno), "");
	/* Pages that the file does not reach are never touched. */
	char *bytes = need(malloc(MAX_FILE_SIZE + 1));
	size_t size = fread(bytes, 1, MAX_FILE_SIZE + 1, in);
	int number = ferror(in) ? errno : 0;

	*text = (struct span){ keep(&cli->arena, (struct span){ bytes, size }), size };
	free(bytes);
	if (in != stdin)
		fclose(in);
	if (number)
		return fail_file(cli, path, strerror(number), "");
	if (size > MAX_FILE_SIZE)
		return fail_file(cli, path, "it is past the limit of 16 MB", "split it");
	if (memchr(text->start, '\0', size))
		return fail_file(cli, path, "it is UTF-16, or no text at all",
				 "save it as plain UTF-8 text");
	if (span_starts_with(*text, BYTE_ORDER_MARK))
		*text = span_skip(*text, strlen(BYTE_ORDER_MARK));
	return EXIT_DONE;
}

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
	int status = cli_read_file(cli, path, &text);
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
	if (tally_events_add(events, text->text, &cli->err) != 0)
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
