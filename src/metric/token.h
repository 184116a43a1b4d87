/* Cutting a formula into numbers, names and signs. */
#ifndef TALLY_METRIC_TOKEN_H
#define TALLY_METRIC_TOKEN_H

#include "metric/formula.h"

enum token_kind {
	TOKEN_END,
	TOKEN_NUMBER,
	TOKEN_WORD,	/* a name or a keyword */
	TOKEN_QUOTED,	/* a name between double quotes */
	TOKEN_LITERAL,	/* starts with '#' */
	TOKEN_SIGN,	/* any other character */
	TOKEN_UNCLOSED, /* a '"' or '@' with no partner */
};

struct token {
	enum token_kind kind;
	struct span text;
};

/* The first token at or after `at`. */
struct token token_read(const char *at, const struct vocabulary *vocabulary);

/* Past the number that starts at `at`; `at` itself if none does. */
const char *number_end(const char *at);

/* What a word, quoted name or literal stands for; NULL if memory runs out. */
char *token_name(struct arena *arena, struct token token);

/* Whether the name reads back as itself with no quotes. */
bool name_is_plain(const char *name);

#endif
