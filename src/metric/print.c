#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "metric/token.h"

#define TIGHTEST 7

static void print_number(FILE *out, double number)
{
	char buffer[32];
	struct text text = TEXT_IN(buffer);

	text_printf(&text, "%.15g", number);
	if (isnan(number))
		fputs("NaN", out);
	else if (strtod(buffer, NULL) == number)
		fputs(buffer, out);
	else
		fprintf(out, "%.17g", number);
}

static void print_name(FILE *out, const char *name)
{
	if (name_is_plain(name)) {
		fputs(name, out);
		return;
	}
	fputc('"', out);
	for (; *name; name++) {
		if (*name == '"' || *name == '\\')
			fputc('\\', out);
		fputc(*name, out);
	}
	fputc('"', out);
}

static int precedence(const struct node *node)
{
	if (node->kind == NODE_IF)
		return 0;
	return notations[node->kind].precedence ? notations[node->kind].precedence : TIGHTEST;
}

static void print(FILE *out, const struct node *node, int loosest);

static void print_operation(FILE *out, const struct node *node)
{
	const struct notation *notation = &notations[node->kind];

	if (node->kind == NODE_NEGATE) {
		fputc('-', out);
		print(out, node->operands[0], TIGHTEST);
	} else if (node->kind == NODE_IF) {
		print(out, node->operands[1], 1);
		fputs(" if ", out);
		print(out, node->operands[0], 1);
		fputs(" else ", out);
		print(out, node->operands[2], 0);
	} else if (notation->precedence) {
		print(out, node->operands[0], notation->precedence);
		fprintf(out, " %s ", notation->text);
		print(out, node->operands[1], notation->precedence + 1);
	} else {
		fprintf(out, "%s(", notation->text);
		print(out, node->operands[0], 0);
		fputs(", ", out);
		print(out, node->operands[1], 0);
		fputc(')', out);
	}
}

/* In parentheses if it binds less tightly than `loosest`. */
static void print(FILE *out, const struct node *node, int loosest)
{
	bool enclosed = precedence(node) < loosest;

	if (enclosed)
		fputc('(', out);
	if (node->kind == NODE_NUMBER)
		print_number(out, node->number);
	else if (node->kind < NODE_NEGATE)
		print_name(out, node->name);
	else
		print_operation(out, node);
	if (enclosed)
		fputc(')', out);
}

const char *formula_text(struct arena *arena, const struct node *root)
{
	char *buffer = NULL;
	size_t length = 0;
	const char *text = NULL;
	locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);

	if (!plain)
		return NULL;
	FILE *out = open_memstream(&buffer, &length);
	locale_t callers = uselocale(plain);

	if (out) {
		print(out, root, 0);
		bool whole = !ferror(out);

		if (fclose(out) == 0 && whole)
			text = arena_string(arena, (struct span){ buffer, length });
	}
	uselocale(callers);
	freelocale(plain);
	free(buffer);
	return text;
}
