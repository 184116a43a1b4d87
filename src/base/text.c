#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/bits.h"

struct text text_in(char *buffer, size_t size)
{
	buffer[0] = '\0';
	return (struct text){ .buffer = buffer, .size = size };
}

/* Takes as much of `wanted` more bytes as fits. */
static size_t reserve(struct text *text, size_t wanted)
{
	size_t room = text->size - text->length - 1;

	if (wanted > room) {
		text->overflowed = true;
		wanted = room;
	}
	text->length += wanted;
	return wanted;
}

void text_add_span(struct text *text, struct span span)
{
	char *end = text->buffer + text->length;

	span.length = reserve(text, span.length);
	span_copy(span, end, span.length + 1);
}

void text_add(struct text *text, const char *string)
{
	text_add_span(text, span_of(string));
}

void text_printf(struct text *text, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	int wanted =
		vsnprintf(text->buffer + text->length, text->size - text->length, format, args);
	va_end(args);
	if (wanted > 0)
		reserve(text, (size_t)wanted);
}

void text_add_bits(struct text *text, uint64_t mask)
{
	while (mask) {
		unsigned int first = bits_lowest(mask);
		unsigned int last = first;

		while (last < 63 && (mask >> (last + 1) & 1))
			last++;
		mask &= ~bits_below(last + 1);
		text_printf(text, "%u", first);
		if (last > first)
			text_printf(text, "-%u", last);
		if (mask)
			text_add(text, ",");
	}
}

void text_add_joint(struct text *text, size_t index, size_t count, const char *last)
{
	if (index > 0)
		text_add(text, index + 1 == count ? last : ", ");
}
