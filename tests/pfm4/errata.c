#include "errata.h"

#include <fnmatch.h>

#include "support/test.h"

#define MAX_ERRATA 100
#define LONGEST_SPELLING 250 /* that libpfm4 is sure to give whole */

static struct erratum {
	char pmus[100], text[100], theirs[100], ours[100]; /* patterns */
} errata[MAX_ERRATA];
static size_t erratum_count;

#define print_to(array, ...) snprintf(array, sizeof(array), __VA_ARGS__)

static void replace_all(char *text, char old, char new)
{
	while ((text = strchr(text, old)))
		*text = new;
}

/* A corrected mask shows in the canonical text, whichever alias or default led to it. */
static void read_encoding(const struct tsv *row, struct erratum *erratum)
{
	char name[80];

	print_to(name, "%s", tsv_text(row, "text"));
	const char *event = strtok(name, ":");
	const char *mask = strtok(NULL, "");

	if (strchr(tsv_text(row, "ours"), ':')) { /* an alias, which no canonical text shows */
		print_to(erratum->text, "*::%s*[:.]%s*", event, mask);
		print_to(erratum->theirs, "*");
	} else {
		print_to(erratum->text, "*");
		print_to(erratum->theirs, "idx=*::%s?(:*):%s?(:*)", event, mask);
	}
	print_to(erratum->ours, "*");
}

void errata_read(void)
{
	struct tsv *row = tsv_open("data/libpfm/errata.tsv");

	while (tsv_next(row) && erratum_count < MAX_ERRATA) {
		struct erratum *erratum = &errata[erratum_count];

		print_to(erratum->pmus, "@(%s)::*", tsv_text(row, "pmus"));
		replace_all(erratum->pmus, ',', '|');
		print_to(erratum->text, "*::%s", tsv_text(row, "text"));
		print_to(erratum->theirs, "%s", tsv_text(row, "theirs"));
		print_to(erratum->ours, "%s", tsv_text(row, "ours"));
		if (tsv_is(row, "kind", "encoding"))
			read_encoding(row, erratum);
		erratum_count +=
			tsv_is(row, "kind", "encoding") || tsv_is(row, "kind", "behaviour");
	}
	tsv_close(row);
}

static bool matches(const char *pattern, const char *text)
{
	return fnmatch(pattern, text, FNM_EXTMATCH) == 0;
}

bool errata_allow(const char *text, const struct answer *ours, const struct answer *theirs)
{
	for (const struct erratum *erratum = errata; erratum < errata + erratum_count; erratum++)
		if (matches(erratum->pmus, text) && matches(erratum->text, text) &&
		    matches(erratum->ours, ours->text) && matches(erratum->theirs, theirs->text))
			return true;
	return false;
}

static void cut(char *from, const char *to)
{
	memmove(from, to, strlen(to) + 1);
}

static void drop_setting(char *answer, const char *setting)
{
	char *found = strstr(answer, setting);

	if (found)
		cut(found, strchrnul(found + 1, ':'));
}

static void drop_first_levels(char *answer)
{
	char *found = strstr(answer, ":mh=") ? strstr(answer, ":k=") : NULL;

	if (found)
		cut(found, found + strlen(":k=1:u=1"));
}

static void drop_raw_code(char *answer)
{
	char *found = strstr(answer, "::");

	if (found)
		cut(found + 2, strchrnul(found + 2, ':'));
}

static void join_filters(struct answer *answer)
{
	char *second = strstr(answer->text, "config=");
	char *rest;

	if (!second)
		return;
	second = strchr(second, '/') + 1;
	uint64_t low = strtoull(second, &rest, 16);
	uint64_t high = strtoull(rest + 1, &rest, 16);
	const struct answer before = *answer;

	if (high != UNTOUCHED)
		print_to(answer->text, "%.*s%" PRIx64 "/%" PRIx64 "%s",
			 (int)(second - answer->text), before.text, low | high << 32, UNTOUCHED,
			 before.text + (rest - answer->text));
}

void errata_mend(const char *text, struct answer *ours, struct answer *theirs)
{
	if (strstr(ours->text, ":period="))
		drop_setting(theirs->text, ":freq=");
	if (strstr(ours->text, ":freq="))
		drop_setting(theirs->text, ":period=");
	if (strstr(theirs->text, " ix86arch::") && !strstr(theirs->text, ":t="))
		drop_setting(ours->text, ":t=0");
	if (matches("netburst*", text)) {
		drop_first_levels(ours->text);
		drop_first_levels(theirs->text);
	}
	if (strrchr(theirs->text, ' ') && strlen(strrchr(theirs->text, ' ')) > LONGEST_SPELLING)
		ours->text[strlen(theirs->text)] = '\0';
	if (matches("perf_raw::*", text)) {
		drop_raw_code(ours->text);
		drop_raw_code(theirs->text);
	}
	if (strstr(text, "_cbo"))
		join_filters(theirs);
}
