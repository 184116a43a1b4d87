/* What the user is told: at once on standard error, and again in the file. */
#include "base/text.h"
#include "region/results.h"

/* In one write, since the ranks of a job share the stream. */
void region_tell(const char *message, const char *hint)
{
	char buffer[2048];
	struct text text = TEXT_IN(buffer);

	text_printf(&text, "tally: %s%s%s", message, hint && hint[0] ? "; " : "", hint ? hint : "");
	for (char *next = buffer; *next; next++)
		if ((unsigned char)*next < ' ' || *next == 0x7f)
			*next = '?';
	fprintf(stderr, "%s\n", buffer);
}

void region_note(struct results *results, const char *message, const char *hint)
{
	for (size_t i = 0; message && i < results->notes.count; i++)
		if (strcmp(results->notes.items[i], message) == 0)
			return;
	if (list_push(&results->arena, &results->notes, message))
		region_tell(message, hint);
}

void region_note_uncounted(struct results *results, const char *name, const char *cause,
			   const char *hint)
{
	region_note(results,
		    arena_printf(&results->arena, "%.*s is not counted: %s",
				 SPAN_ARGS(span_of(name)), cause),
		    hint);
}
