/*
 * A table of cases: `#` comments, a row of column names, then a case a row. A table that is
 * missing, empty or malformed ends the test program with a message.
 *
 *	struct tsv *cases = tsv_open("tests/cases/grammar.tsv");
 *
 *	while (tsv_next(cases))
 *		tsv_expect(cases, config == tsv_number(cases, "config"), "got %#lx", config);
 *	assert_int_equal(tsv_close(cases), 0);
 */
#ifndef TALLY_SUPPORT_TSV_H
#define TALLY_SUPPORT_TSV_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct tsv;

/* A relative path starts at the top of the source tree. */
struct tsv *tsv_open(const char *path);

/* Returns how many expectations failed. */
size_t tsv_close(struct tsv *table);

bool tsv_next(struct tsv *table);

/* A cell of the current row; it lives until the next. Cells missing at a row's end are "". */
const char *tsv_text(const struct tsv *table, const char *column);
bool tsv_is(const struct tsv *table, const char *column, const char *text);

/* Decimal, or hexadecimal after 0x. */
uint64_t tsv_number(const struct tsv *table, const char *column);

/* Unless `holds`, reports the row and goes on, so that one run shows every row that fails. */
__attribute__((format(printf, 3, 4))) bool tsv_expect(struct tsv *table, bool holds,
						      const char *format, ...);

#endif
