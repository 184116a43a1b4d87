#include "base/list_file.h"

#include "base/file.h"

#define SEPARATORS ",; \t\n"

/* Quotes after '=' are a label's, which may hold anything. Others are a spreadsheet's or a
 * script's. */
static void clean_line(char *line, size_t length)
{
	char *end = line + length;
	char last = '\0'; /* that was not a space */

	for (char *at = line; at < end; at++) {
		bool is_quote = *at == '"' || *at == '\'';
		char *partner = is_quote && last == '='
					? memchr(at + 1, *at, (size_t)(end - at - 1))
					: NULL;

		if (partner)
			at = partner;
		else if (is_quote && last != '=')
			*at = ' ';
		else if (*at == '#')
			memset(at, ' ', (size_t)(end - at));
		if (!ascii_is_space(*at))
			last = *at;
	}
}

/* What a spreadsheet or a script writes above a column. No event has such a name. */
static bool is_title(struct span line)
{
	static const char *const titles[] = { "event",	    "events",	 "name", "event name",
					      "event_name", "eventname", "sep=" };

	while (line.length && strchr(SEPARATORS, span_end(line)[-1]))
		line.length--;
	for (size_t i = 0; i < COUNT_OF(titles); i++)
		if (span_is(span_trim(line), titles[i]))
			return true;
	return !line.length;
}

int list_file_read(struct arena *arena, const char *path, struct span *text,
		   struct tally_error *err)
{
	int status = file_read_text(arena, path, text, err);
	bool has_events = false;

	if (status)
		return status;
	for (char *line = (char *)text->start; *line; line += *line != '\0') {
		size_t length = strcspn(line, "\r\n");

		clean_line(line, length);
		if (!has_events && is_title((struct span){ line, length }))
			memset(line, ' ', length);
		else
			has_events = true;
		line += length;
		if (line[0] == '\r' && line[1] == '\n')
			*line++ = ' ';
		if (line[0] == '\r')
			line[0] = '\n';
	}
	if (has_events)
		return 0;
	error_set(err, TALLY_ERR_USAGE, "%.*s names no event", SPAN_ARGS(span_of(path)));
	error_hint(err, "write one or more a line");
	return TALLY_ERR_USAGE;
}

int fail_long_list(struct tally_error *err)
{
	error_set(err, TALLY_ERR_USAGE, "a list holds at most %d events", MAX_LIST_ITEMS);
	error_hint(err, "split the list");
	return TALLY_ERR_USAGE;
}
