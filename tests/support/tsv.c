#include "support/tsv.h"

#include <err.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_COLUMNS 32

struct row {
	char *line;
	size_t capacity;
	const char *cells[MAX_COLUMNS];
	size_t count;
};

struct tsv {
	char path[PATH_MAX];
	FILE *file;
	struct row names, row;
	size_t line_number, rows, failures;
};

static bool read_row(struct tsv *table, struct row *row)
{
	do {
		if (getline(&row->line, &row->capacity, table->file) < 0)
			return false;
		table->line_number++;
		row->line[strcspn(row->line, "\n")] = '\0';
	} while (row->line[0] == '#' || row->line[0] == '\0');

	row->count = 0;
	for (char *rest = row->line; rest;) {
		if (row->count == MAX_COLUMNS)
			errx(1, "%s:%zu: too many columns", table->path, table->line_number);
		row->cells[row->count++] = strsep(&rest, "\t");
	}
	return true;
}

struct tsv *tsv_open(const char *path)
{
	struct tsv *table = calloc(1, sizeof(*table));

	if (!table)
		err(1, "%s", path);
	snprintf(table->path, sizeof(table->path), "%s%s", path[0] == '/' ? "" : SOURCE_ROOT "/",
		 path);
	table->file = fopen(table->path, "re");
	if (!table->file)
		err(1, "%s", table->path);
	if (!read_row(table, &table->names))
		errx(1, "%s: no column names", table->path);
	return table;
}

size_t tsv_close(struct tsv *table)
{
	size_t failures = table->failures;

	fclose(table->file);
	free(table->names.line);
	free(table->row.line);
	free(table);
	return failures;
}

bool tsv_next(struct tsv *table)
{
	if (read_row(table, &table->row)) {
		table->rows++;
		return true;
	}
	if (table->rows == 0)
		errx(1, "%s: no cases", table->path);
	return false;
}

const char *tsv_text(const struct tsv *table, const char *column)
{
	for (size_t i = 0; i < table->names.count; i++)
		if (strcmp(table->names.cells[i], column) == 0)
			return i < table->row.count ? table->row.cells[i] : "";
	errx(1, "%s: no column \"%s\"", table->path, column);
}

bool tsv_is(const struct tsv *table, const char *column, const char *text)
{
	return strcmp(tsv_text(table, column), text) == 0;
}

uint64_t tsv_number(const struct tsv *table, const char *column)
{
	const char *text = tsv_text(table, column);
	char *end;
	uint64_t number = strtoull(text, &end, strncmp(text, "0x", 2) == 0 ? 16 : 10);

	if (end == text || *end)
		errx(1, "%s:%zu: \"%s\" is no number", table->path, table->line_number, text);
	return number;
}

bool tsv_expect(struct tsv *table, bool holds, const char *format, ...)
{
	va_list arguments;

	if (holds)
		return true;
	table->failures++;
	fprintf(stderr, "%s:%zu: ", table->path, table->line_number);
	va_start(arguments, format);
	vfprintf(stderr, format, arguments);
	va_end(arguments);
	fputc('\n', stderr);
	return false;
}
