#include "metric/token.h"

/* The most that a name has, as in L1-dcache-load-misses, with room to spare. */
#define MAX_HYPHENS 8

static bool is_letter(char c)
{
	return c == '_' || (ascii_lower(c) >= 'a' && ascii_lower(c) <= 'z');
}

static bool is_name_character(char c)
{
	return is_letter(c) || ascii_is_digit(c) || c == '.' || c == ':' || c == '?';
}

static const char *skip_digits(const char *at)
{
	while (ascii_is_digit(*at))
		at++;
	return at;
}

const char *number_end(const char *at)
{
	if (!ascii_is_digit(at[*at == '.']))
		return at;
	at = skip_digits(at);
	if (*at == '.')
		at = skip_digits(at + 1);
	if (ascii_lower(*at) != 'e')
		return at;
	const char *exponent = at + 1 + (at[1] == '-' || at[1] == '+');

	return ascii_is_digit(*exponent) ? skip_digits(exponent) : at;
}

/* Past the partner of the character at `at`; NULL if it has none. */
static const char *partner_end(const char *at)
{
	char mark = *at++;

	for (; *at != mark; at++) {
		at += *at == '\\';
		if (!*at)
			return NULL;
	}
	return at + 1;
}

/* NULL if an '@' is not closed. */
static const char *word_end(const char *at)
{
	bool has_colon = false;

	while (at) {
		has_colon |= *at == ':';
		if (*at == '@')
			at = partner_end(at);
		else if (*at == '\\' && at[1])
			at += 2;
		else if (is_name_character(*at) || (*at == '=' && has_colon))
			at++;
		else
			break;
	}
	return at;
}

/* Takes in as many hyphens as still leave a name that is known. */
static const char *hyphenated_end(const char *start, const char *end,
				  const struct vocabulary *vocabulary)
{
	const char *ends[MAX_HYPHENS];
	size_t count = 0;

	for (const char *at = end; count < MAX_HYPHENS && *at == '-' && is_name_character(at[1]);) {
		at = word_end(at + 1);
		if (!at)
			break;
		ends[count++] = at;
	}
	while (count--)
		if (vocabulary->has(vocabulary->data, span_between(start, ends[count])))
			return ends[count];
	return end;
}

static struct token token_to(enum token_kind kind, const char *start, const char *end)
{
	if (!end)
		return (struct token){ TOKEN_UNCLOSED, { start + strcspn(start, "\"@"), 1 } };
	return (struct token){ kind, span_between(start, end) };
}

static const char *character_end(const char *at)
{
	do
		at++;
	while ((*at & 0xc0) == 0x80);
	return at;
}

struct token token_read(const char *at, const struct vocabulary *vocabulary)
{
	while (ascii_is_space(*at))
		at++;
	if (!*at)
		return token_to(TOKEN_END, at, at);
	if (*at == '"')
		return token_to(TOKEN_QUOTED, at, partner_end(at));
	if (*at == '#')
		return token_to(TOKEN_LITERAL, at, word_end(at + 1));
	const char *number = number_end(at);
	const char *word = word_end(at);

	if (word == at)
		return token_to(TOKEN_SIGN, at, character_end(at));
	if (word && number >= word)
		return token_to(TOKEN_NUMBER, at, number);
	if (word && vocabulary)
		word = hyphenated_end(at, word, vocabulary);
	return token_to(TOKEN_WORD, at, word);
}

char *token_name(struct arena *arena, struct token token)
{
	bool quoted = token.kind == TOKEN_QUOTED;
	struct span text =
		quoted ? (struct span){ token.text.start + 1, token.text.length - 2 } : token.text;
	char *name = arena_string(arena, text);
	char *to = name;

	if (!name)
		return NULL;
	for (const char *from = name; *from; from++) {
		if (*from == '\\')
			*to++ = *++from;
		else
			*to++ = (char)(*from == '@' && !quoted ? '/' : *from);
	}
	*to = '\0';
	return name;
}

bool name_is_plain(const char *name)
{
	struct span text = span_of(name);

	for (const char *at = name; *at; at++)
		if (!is_name_character(*at))
			return false;
	return is_letter(name[0]) && !span_is(text, "if") && !span_is(text, "else") &&
	       !span_is(text, "NaN");
}
