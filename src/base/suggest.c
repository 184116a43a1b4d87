#include "base/suggest.h"

#include <limits.h>

#include "base/text.h"

#define MAX_COMPARED 127
#define TOO_FAR UINT_MAX
/* An edit costs more than anything that only ranks names within one number of edits. */
#define EDIT_COST 256U

static unsigned int smaller(unsigned int a, unsigned int b)
{
	return a < b ? a : b;
}

/* People mix up these separators more than any letters. */
static char fold(char c)
{
	return (char)(c == '.' || c == ':' || c == '-' ? '_' : ascii_lower(c));
}

/* Insertions, deletions, replacements and swaps of neighbours; TOO_FAR once past `limit`. */
static unsigned int count_edits(struct span a, struct span b, unsigned int limit)
{
	unsigned int rows[3][MAX_COMPARED + 1];

	for (unsigned int j = 0; j <= b.length; j++)
		rows[0][j] = j;
	for (unsigned int i = 1; i <= a.length; i++) {
		unsigned int *row = rows[i % 3];
		const unsigned int *above = rows[(i - 1) % 3];
		unsigned int best = row[0] = i;

		for (unsigned int j = 1; j <= b.length; j++) {
			row[j] = smaller(smaller(above[j], row[j - 1]) + 1,
					 above[j - 1] +
						 (fold(a.start[i - 1]) != fold(b.start[j - 1])));
			if (i > 1 && j > 1 && fold(a.start[i - 1]) == fold(b.start[j - 2]) &&
			    fold(a.start[i - 2]) == fold(b.start[j - 1]))
				row[j] = smaller(row[j], rows[(i - 2) % 3][j - 2] + 1);
			best = smaller(best, row[j]);
		}
		if (best > limit)
			return TOO_FAR;
	}
	unsigned int edits = rows[a.length % 3][b.length];

	return edits <= limit ? edits : TOO_FAR;
}

static bool contains(struct span name, struct span typed)
{
	for (size_t start = 0; start + typed.length <= name.length; start++) {
		size_t i = 0;

		while (i < typed.length && fold(name.start[start + i]) == fold(typed.start[i]))
			i++;
		if (i == typed.length)
			return true;
	}
	return false;
}

static unsigned int distance(struct span typed, struct span name)
{
	if (typed.length > MAX_COMPARED || name.length > MAX_COMPARED)
		return TOO_FAR;
	unsigned int limit = smaller(1 + (unsigned int)typed.length / 5, 4);
	unsigned int edits = count_edits(typed, name, limit);

	if (edits != TOO_FAR && edits < typed.length)
		return edits * EDIT_COST;
	/* A name left unfinished is as likely as one with two slips. */
	if (typed.length >= 3 && contains(name, typed))
		return 2 * EDIT_COST - MAX_COMPARED + (unsigned int)(name.length - typed.length);
	return TOO_FAR;
}

void suggestions_offer(struct suggestions *suggestions, const char *name)
{
	unsigned int found = distance(suggestions->typed, span_of(name));
	size_t place = suggestions->count;

	if (found == TOO_FAR)
		return;
	for (size_t i = 0; i < suggestions->count; i++)
		if (strcmp(suggestions->names[i], name) == 0)
			return;
	if (suggestions->count < MAX_SUGGESTIONS)
		suggestions->count++;
	for (; place > 0 && suggestions->distances[place - 1] > found; place--) {
		if (place == MAX_SUGGESTIONS)
			continue;
		suggestions->names[place] = suggestions->names[place - 1];
		suggestions->distances[place] = suggestions->distances[place - 1];
	}
	if (place < MAX_SUGGESTIONS) {
		suggestions->names[place] = name;
		suggestions->distances[place] = found;
	}
}

bool suggestions_hint(const struct suggestions *suggestions, struct tally_error *err)
{
	char buffer[sizeof(err->hint)];
	struct text names = TEXT_IN(buffer);
	size_t count = 0;

	/* A name that is a whole edit worse than the best only distracts. */
	while (count < suggestions->count &&
	       suggestions->distances[count] < suggestions->distances[0] + EDIT_COST)
		count++;
	for (size_t i = 0; i < count; i++) {
		text_add_joint(&names, i, count, " or ");
		text_add(&names, suggestions->names[i]);
	}
	if (count)
		error_hint(err, "did you mean %s?", buffer);
	return count > 0;
}
