/* Building a string in a fixed buffer, which always stays terminated. */
#ifndef TALLY_BASE_TEXT_H
#define TALLY_BASE_TEXT_H

#include <stdint.h>

#include "base/error.h"
#include "base/span.h"

struct text {
	char *buffer;
	size_t size;
	size_t length;
	bool overflowed;
};

struct text text_in(char *buffer, size_t size);
#define TEXT_IN(array) text_in(array, sizeof(array))

void text_add_span(struct text *text, struct span span);
void text_add(struct text *text, const char *string);
PRINTF_LIKE(2, 3) void text_printf(struct text *text, const char *format, ...);

/* The set bits as a list with ranges: "0-3,8". */
void text_add_bits(struct text *text, uint64_t mask);

/* What goes before item `index` of `count` in "a, b or c"; `last` is " or " or " and ". */
void text_add_joint(struct text *text, size_t index, size_t count, const char *last);

static inline struct span text_span(const struct text *text)
{
	return (struct span){ text->buffer, text->length };
}

#endif
